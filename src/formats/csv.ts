import type { KernelMemory } from '../core/kernels/memory.ts';

const CELLS_AT_ONCE = 2 ** 14;
/** The longest number, with its comma. */
const CELL_BYTES = 32;
const encoder = new TextEncoder();

/**
 * A row for each record, of its values in their own order, with no line break after the last. Numbers have the digits
 * that it takes to read them back exactly. True is 1, and null is nothing. Words must need no quotes.
 */
export function csvRows(
  scratch: KernelMemory,
  records: Iterable<Record<string, number | string | boolean | null>>,
  columns: number,
): Uint8Array {
  return scratch.scoped(() => {
    const values = scratch.array(Float64Array, columns * Math.ceil(CELLS_AT_ONCE / columns));
    const texts: Uint8Array[] = [];
    let words = '';
    let count = 0;
    const print = () => {
      const spelt = encoder.encode(words);
      const { top } = scratch;
      const letters = scratch.array(Uint8Array, spelt.length);
      const out = scratch.array(Uint8Array, CELL_BYTES * count + spelt.length);
      letters.set(spelt);
      texts.push(out.slice(0, scratch.kernels.printRows({ values, count, columns, words: letters, out })));
      scratch.top = top;
      words = '';
      count = 0;
    };
    for (const record of records) {
      for (const column in record) {
        const value = record[column];
        if (typeof value === 'string') words += `${value}\0`;
        // The difference makes NaN of infinity, which stands for a word.
        if (typeof value === 'number') values[count++] = value + (value - value);
        else values[count++] = typeof value === 'string' ? Infinity : value === null ? Number.NaN : value ? 1 : 0;
      }
      if (count >= values.length) print();
    }
    print();
    const rows = new Uint8Array(texts.reduce((sum, { length }) => sum + length, 0));
    let end = 0;
    for (const text of texts) {
      rows.set(text, end);
      end += text.length;
    }
    return rows.subarray(0, -1);
  });
}
