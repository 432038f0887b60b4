/** Gaskell's ICQ is its header line and then every node of the cube, in order. */
export const icqHeader = (q: number): string => `${String(q).padStart(12)}\n`;

/** Lines for nodes given in metres. The file holds kilometres. */
export function encodeIcq(positionsM: Float64Array): Uint8Array {
  const column = (at: number) => (positionsM[at] / 1000).toFixed(9).padStart(17);
  const lines = Array.from(
    { length: positionsM.length / 3 },
    (_, node) => ` ${column(3 * node)} ${column(3 * node + 1)} ${column(3 * node + 2)}\n`,
  );
  return new TextEncoder().encode(lines.join(''));
}
