import { type LandGrid, rowWidth } from '../land.ts';
import type { Fields } from '../process.ts';

/** The step of each link: none, west, east, north, south, the four corners, and none again. */
export const EAST = Int8Array.of(0, -1, 1, 0, 0, -1, 1, -1, 1, 0);
export const SOUTH = Int8Array.of(0, 0, 0, -1, 1, -1, -1, 1, 1, 0);
/** The link that leads back. */
export const OPPOSITE = Uint8Array.of(0, 2, 1, 4, 3, 8, 7, 6, 5, 9);

/** The cell that a link leads to, or −1 beyond the world. */
export function neighbour({ width, height, shape }: LandGrid, cell: number, link: number): number {
  const row = (cell / width) | 0;
  const y = row + SOUTH[link];
  const x = cell - row * width + EAST[link];
  if (y < 0 || y >= height) return -1;
  if (x >= 0 && x < width) return y * width + x;
  return shape === 'flat' ? -1 : y * width + (x < 0 ? width - 1 : 0);
}

export function linkLengthM(grid: LandGrid, row: number, link: number): number {
  const east = EAST[link] * rowWidth(grid, row);
  return grid.cellM * Math.sqrt(east * east + SOUTH[link] * SOUTH[link]);
}

/** The cell that each drains to: its own at an outlet. */
export const receiversOf = ({ grid, links }: Fields<'links'>): Int32Array =>
  Int32Array.from(links, (link, cell) => {
    const next = neighbour(grid, cell, link);
    return next < 0 ? cell : next;
  });
