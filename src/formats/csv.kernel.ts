import { dtoa_buffered, itoa_buffered } from '~lib/util/number';

const COMMA = 0x2c;
const NEWLINE = 0x0a;
/** The library writes UTF-16. */
const LETTERS = memory.data(64, 16);

/**
 * Writes float64 values as rows of text, with nothing for NaN. Infinity takes the next of `words`, which each end in a
 * zero. Returns the length.
 */
export function printRows(values: usize, count: i32, columns: i32, words: usize, out: usize): i32 {
  let end = out;
  for (let i = 0, column = 1; i < count; i++, column = column < columns ? column + 1 : 1) {
    const value = load<f64>(values + 8 * i);
    if (value === Infinity) {
      while (load<u8>(words++)) store<u8>(end++, load<u8>(words - 1));
    } else if (abs(value) < Infinity) {
      const isWhole = value === floor(value) && abs(value) < 1e18;
      const length = isWhole ? itoa_buffered<i64>(LETTERS, <i64>value) : dtoa_buffered<f64>(LETTERS, value);
      v128.store(end, i8x16.narrow_i16x8_u(v128.load(LETTERS), v128.load(LETTERS, 16)));
      v128.store(end, i8x16.narrow_i16x8_u(v128.load(LETTERS, 32), v128.load(LETTERS, 48)), 16);
      end += length;
    }
    store<u8>(end++, column < columns ? COMMA : NEWLINE);
  }
  return <i32>(end - out);
}
