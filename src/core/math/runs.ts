/** Scans of byte rasters that pass over even ground many cells at a time. */

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The first index from `from` whose byte differs from the one `step` away; `to` if there is none before it. */
export function firstChange(view: DataView, from: number, to: number, step: number): number {
  let at = from;
  for (; at + 16 <= to; at += 16) {
    const first =
      (view.getInt32(at, true) ^ view.getInt32(at + step, true)) |
      (view.getInt32(at + 4, true) ^ view.getInt32(at + 4 + step, true));
    const second =
      (view.getInt32(at + 8, true) ^ view.getInt32(at + 8 + step, true)) |
      (view.getInt32(at + 12, true) ^ view.getInt32(at + 12 + step, true));
    if ((first | second) !== 0) break;
  }
  while (at + 4 <= to && view.getInt32(at, true) === view.getInt32(at + step, true)) at += 4;
  while (at < to && view.getUint8(at) === view.getUint8(at + step)) at++;
  return at;
}

/** Where the run of equal bytes that starts at `from` ends, at `to` or before. */
export const runEnd = (view: DataView, from: number, to: number): number => firstChange(view, from + 1, to, -1);

/** The columns of a row, in order, whose cell differs from one of its four neighbours. X wraps. */
export function borderColumns(view: DataView, width: number, y: number): number[] {
  const [row, end] = [y * width, (y + 1) * width];
  const columns = new Set<number>();
  if (view.getUint8(row) !== view.getUint8(end - 1)) columns.add(0).add(width - 1);
  for (let at = runEnd(view, row, end); at < end; at = runEnd(view, at, end)) columns.add(at - row - 1).add(at - row);
  for (const step of [-width, width]) {
    if (row + step < 0 || end + step > view.byteLength) continue;
    for (let at = firstChange(view, row, end, step); at < end; at = firstChange(view, at + 1, end, step)) {
      columns.add(at - row);
    }
  }
  return [...columns].sort((a, b) => a - b);
}
