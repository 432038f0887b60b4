import type { Grid, Tile } from '../../core/geometry/grid.ts';

const SIDE = 48;
const SHARES = [0.1, 0.3, 0.5, 0.7, 0.9];

/** Small windows spread over a raster, by which to tell what kind of values it holds without reading it all. */
export function surveyOf(grid: Grid): Tile[] {
  const [width, height] = [Math.min(SIDE, grid.width), Math.min(SIDE, grid.height)];
  const starts = (room: number) => [...new Set(SHARES.map((share) => Math.round(share * room)))];
  return starts(grid.height - height).flatMap((row) =>
    starts(grid.width - width).map((column) => ({ column, row, width, height })),
  );
}
