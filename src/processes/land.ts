/** The grid that whole-map processes work on, and the fields that they hand to each other. */

import { wrap } from '../core/math/curves.ts';
import { power } from '../core/math/power.ts';
import { sharedArray } from '../core/shared-array.ts';

export type WorldForm = 'cylinder' | 'flat' | 'sphere';

/**
 * Cells in rows from the north-west. A cylinder has open water beyond its top and bottom rows. A sphere's cells are
 * equal in latitude and longitude, so they are `cellM` wide only at the equator. A flat world ends at all four edges.
 */
export interface LandGrid {
  readonly width: number;
  readonly height: number;
  readonly cellM: number;
  readonly shape: WorldForm;
}

export const wrapsX = ({ shape }: { shape: WorldForm }): boolean => shape !== 'flat';

/** The width of a row's cells, as a share of `cellM`. */
export const rowWidth = ({ shape, height }: Pick<LandGrid, 'shape' | 'height'>, row: number): number =>
  shape === 'sphere' ? Math.sin((Math.PI * (Math.min(Math.max(row, 0), height - 1) + 0.5)) / height) : 1;

/** The grid's own column for any whole number, or −1 off the edge of a flat world. */
export const columnOn = ({ shape, width }: LandGrid, column: number): number =>
  shape !== 'flat' ? wrap(column, width) : column >= 0 && column < width ? column : -1;

/** The columns from one place to another, by the shorter way round. */
export const columnsEast = ({ shape, width }: LandGrid, from: number, to: number): number =>
  shape === 'flat' ? to - from : to - from - width * Math.round((to - from) / width);

/** The same world with another count of columns. */
export function gridWith({ width, height, cellM, shape }: LandGrid, columns: number): LandGrid {
  const rows = Math.max(1, Math.round((height * columns) / width));
  return { width: columns, height: rows, cellM: (cellM * width) / columns, shape };
}

export const FIELDS = {
  heightsM: { type: Float32Array, unit: 'm', meaning: 'The ground, or the surface of a lake. At or below 0 is sea' },
  links: { type: Uint8Array, unit: 'direction', meaning: 'The neighbour that each cell drains to; see links.ts' },
  flow: { type: Uint8Array, unit: 'flowCode', meaning: 'The area that drains through each cell; 0 at sea' },
  sedimentCm: { type: Uint16Array, unit: 'cm', meaning: 'The depth of loose ground over bedrock' },
  hollows: { type: Uint8Array, unit: 'kind', meaning: 'What a pit here becomes: DRAINED, LAKE_BED or CLOSED_BASIN' },
} as const;

export const [DRAINED, LAKE_BED, CLOSED_BASIN] = [0, 1, 2];

export type FieldName = keyof typeof FIELDS;

/** A value for each cell, shared between threads. Memory is taken only where a field is written. */
export interface Land {
  readonly grid: LandGrid;
  readonly heightsM: Float32Array;
  readonly links: Uint8Array;
  readonly flow: Uint8Array;
  readonly sedimentCm: Uint16Array;
  readonly hollows: Uint8Array;
}

export function emptyLand(grid: LandGrid): Land {
  const cells = grid.width * grid.height;
  const [links, flow, hollows] = [0, 1, 2].map(() => sharedArray(Uint8Array, cells));
  const heightsM = sharedArray(Float32Array, cells);
  return { grid, heightsM, links, flow, hollows, sedimentCm: sharedArray(Uint16Array, cells) };
}

const STEPS_A_DOUBLING = 8;

/** A count of cells in a byte, to within 5%. */
export const flowCode = (cells: number): number => 1 + Math.round(STEPS_A_DOUBLING * Math.log2(Math.max(cells, 1)));

export const flowCells = (code: number): number => power(2, (code - 1) / STEPS_A_DOUBLING);
