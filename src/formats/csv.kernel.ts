import { dtoa_buffered, itoa_buffered } from '~lib/util/number';

const COMMA = 0x2c;
const QUESTION_MARK = 0x3f;
const NEWLINE = 0x0a;
/** The library writes UTF-16. */
const LETTERS = memory.data(64);

/** Writes float64 values as rows of text, with nothing for NaN, and a question mark for infinity. Returns the length. */
export function printRows(values: usize, count: i32, columns: i32, out: usize): i32 {
  let end = out;
  for (let i = 0; i < count; i++) {
    if (i > 0) store<u8>(end++, i % columns ? COMMA : NEWLINE);
    const value = load<f64>(values + 8 * i);
    if (value === Infinity) store<u8>(end++, QUESTION_MARK);
    if (!(abs(value) < Infinity)) continue;
    const isWhole = value === floor(value) && abs(value) < 1e18;
    const length = isWhole ? itoa_buffered<i64>(LETTERS, <i64>value) : dtoa_buffered<f64>(LETTERS, value);
    for (let letter: u32 = 0; letter < length; letter++) store<u8>(end++, load<u8>(LETTERS + 2 * letter));
  }
  return <i32>(end - out);
}
