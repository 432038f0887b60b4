/** Reports in words: tables and the numbers in them. */
export { count, degrees, fixed, percent } from '../core/input/figures.ts';

/** A table whose first `textColumns` columns, and last if `endsInText`, are set left, and the others right. */
export function table(
  rows: readonly (readonly (string | number)[])[],
  { textColumns = 1, endsInText = false } = {},
): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, row[column].length), 0));
  const isText = (column: number) => column < textColumns || (endsInText && column === widths.length - 1);
  return cells.map((row) =>
    `  ${row.map((cell, column) => (isText(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]))).join('  ')}`.trimEnd(),
  );
}

/** A user's text, without the control characters that a terminal would act on. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '?');

/** A paragraph with a word in the margin. */
export const headed = (heading: string, ...lines: string[]): string[] =>
  lines.map((line, index) => `${(index === 0 ? heading : '').padEnd(10)}${printable(line)}`);
