import type { KernelMemory } from '../core/kernels/memory.ts';

const ROWS_AT_ONCE = 1024;
/** The longest number, with its comma. */
const CELL_BYTES = 32;
const decoder = new TextDecoder();

/** Rows of numbers, each with the digits that it takes to read it back exactly. True is 1, and null is nothing. Words must need no quotes. */
export function csvRows(
  scratch: KernelMemory,
  records: Iterable<Record<string, number | string | boolean | null>>,
  columns: string[],
): string {
  return scratch.scoped(() => {
    const values = scratch.array(Float64Array, ROWS_AT_ONCE * columns.length);
    const out = scratch.array(Uint8Array, CELL_BYTES * values.length);
    const texts: string[] = [];
    const words: string[] = [];
    let count = 0;
    const print = () => {
      texts.push(
        decoder.decode(out.subarray(0, scratch.kernels.printRows({ values, count, columns: columns.length, out }))),
      );
      count = 0;
    };
    for (const record of records) {
      for (const column of columns) {
        const value = record[column];
        if (typeof value === 'string') words.push(value);
        values[count++] = typeof value === 'string' ? Infinity : Number(value ?? Number.NaN);
        if (typeof value === 'number' && !Number.isFinite(value)) values[count - 1] = Number.NaN;
      }
      if (count === values.length) print();
    }
    if (count > 0) print();
    let word = 0;
    return texts.join('\n').replaceAll('?', () => words[word++]);
  });
}
