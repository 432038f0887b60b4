import type { Tile } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import type { LandGrid, WorldForm } from '../../processes/land.ts';
import type { Size } from '../picture/picture.ts';
import type { Region } from './regions.ts';

/** Square cells over the whole painting. Column 0 lies east of the seam, and row 0 at the top painted row. */
export interface PlanetGrid {
  readonly width: number;
  readonly height: number;
  /** Exactly a whole number of these go round. */
  readonly cellM: number;
}

/** A cell's index must fit a signed 32-bit number. */
const MAX_CELLS = 2_000_000_000;
const MIN_SIDE = 8;

/** A grid so many cells wide, with a painting's aspect. */
export const gridAcross = (width: number, circumferenceM: number, painting: Size): PlanetGrid => ({
  width,
  height: Math.max(1, Math.round((width * painting.height) / painting.width)),
  cellM: circumferenceM / width,
});

/** The grid that a manifest asks for. */
export function geologyGrid(
  planet: { circumference_km: number; cell_m: number; shape: WorldForm },
  painting: Size,
): LandGrid {
  if (planet.shape === 'sphere' && Math.abs(painting.width - 2 * painting.height) > 2) {
    refuse(
      ['planet', 'shape'],
      `a sphere is painted twice as wide as high, and this painting is ${painting.width} × ${painting.height}`,
    );
  }
  const circumferenceM = planet.circumference_km * 1000;
  const grid = gridAcross(Math.round(circumferenceM / planet.cell_m), circumferenceM, painting);
  const made = `makes a grid of ${formatNumber(grid.width)} × ${formatNumber(grid.height)} cells`;
  if (Math.min(grid.width, grid.height) < MIN_SIDE) {
    refuse(['planet', 'cell_m'], `${made}, and ${MIN_SIDE} a side is the least; lower it, or raise circumference_km`);
  }
  if (grid.width * grid.height > MAX_CELLS) {
    const limit = `too large for memory: the limit is ${formatNumber(MAX_CELLS)} cells`;
    refuse(['planet', 'cell_m'], `${made}, ${limit}; raise it, or lower circumference_km`);
  }
  return { ...grid, shape: planet.shape };
}

/** The grid that a bake is made on: the geology grid, or for a draft one cell of it in so many. */
export interface BakeGrid extends LandGrid {
  readonly full: PlanetGrid;
  readonly coarsening: number;
}

export const coarsened = (full: LandGrid, coarsening: number): BakeGrid => ({
  width: Math.ceil(full.width / coarsening),
  height: Math.ceil(full.height / coarsening),
  cellM: full.cellM * coarsening,
  shape: full.shape,
  full,
  coarsening,
});

/** How far round or down the planet, from 0 to 1, a column or row of a bake reads the painting. */
export const samplePlace = (grid: BakeGrid, side: 'width' | 'height', index: number): number =>
  (index + 0.5) / grid[side];

/** The cells that a region is solved on. They may run past the seam, and past the poles into added water. */
export interface Box extends Tile {
  /** It goes right round the planet. */
  readonly wrapsX: boolean;
}

/** Rows of water beyond a pole, for a cap to drain into. */
const POLAR_PAD = 2;

export function boxOf({ west, east, north, south }: Region, grid: BakeGrid, painting: Size): Box {
  const [perPxX, perPxY] = (['width', 'height'] as const).map(
    (side) => grid.full[side] / grid.coarsening / painting[side],
  );
  const row = Math.floor(north * perPxY) - POLAR_PAD;
  const height = Math.ceil(south * perPxY) + POLAR_PAD - row;
  const column = Math.floor(west * perPxX) - 1;
  const width = Math.ceil(east * perPxX) + 2 - column;
  if (width >= grid.width) return { column: 0, row, width: grid.width, height, wrapsX: true };
  return { column: column < 0 ? column + grid.width : column, row, width, height, wrapsX: false };
}
