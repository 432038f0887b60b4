/** A number that may vary from place to place: a map, or one value everywhere. */
import {
  clippedTo,
  type Grid,
  isRotated,
  type Tile,
  tileAt,
  tileCount,
  type Window,
  windowOf,
} from '../../core/geometry/grid.ts';
import { isGiven, isLeftOut } from '../../core/input/conditions.ts';
import { refuse } from '../../core/input/errors.ts';
import { boolean, group, integer, number, optional, type Parsed, text, when } from '../../core/input/fields.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import type { Cells } from '../../terrain/raster/cells.ts';
import { resamplingField } from '../../terrain/raster/interpolation.ts';
import { openRaster, type RasterContext } from '../../terrain/raster/open.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';

export const scalarFieldSchema = group('Map or value', {
  path: text({ default: '' }, "A raster in any coordinate system, relative to the config's folder."),
  ...when(isLeftOut('path'), { value: number({ default: 0 }, 'Holds everywhere if there is no path.') }),
  ...when(isGiven('path'), {
    band: integer({ default: 0, min: 0 }, 'Which band to read; the first is 0.'),
    method: resamplingField('bilinear', "How values are found between cell centres. They never leave the map's range."),
    scale: number({ default: 1, above: 0 }, "Multiplies the map's values, after the file's own scale and offset."),
    fallback: optional(number({}), 'Holds off the map and in its voids. Without it, the map has no say there.'),
    periodic_longitude: boolean(
      false,
      'Says that longitudes wrap, as those of any map in degrees do. Other maps refuse it.',
    ),
  }),
});

export type ScalarFieldConfig = Parsed<typeof scalarFieldSchema>;

export interface ScalarField {
  /** At surface coordinates; NaN where there is no value. */
  valueAt(x: number, y: number): number;
  /** The least and greatest value anywhere; NaN if there is none. The first call reads the whole map. */
  range(): readonly [lowest: number, highest: number];
  /** As `range`, or wider, for the values in a window; and whether any place there may have none. */
  rangeIn(window: Window): readonly [lowest: number, highest: number, hasGaps: boolean];
  /** The side of the map's cells in metres, if it is a map. */
  readonly cellM?: number;
}

/** Stands for an infinite cell, which interpolation could not weigh. */
export const ENDLESS = 1e30;
const SCAN_SIDE = 1024;
/** A window of more cells than this is given the whole map's range. */
const MOST_CELLS_IN_WINDOW = 4096;
/** The cells that interpolation reads beyond a point, and how far past their range a cubic can swing. */
const MARGIN_CELLS = 2;
const OVERSHOOT = 0.3;

export async function openScalarField(config: ScalarFieldConfig, context: RasterContext): Promise<ScalarField> {
  const { path, band, value, method } = config;
  if (path === '') return { valueAt: () => value, range: () => [value, value], rangeIn: () => [value, value, false] };

  const asStored = { path, band, scale: null, offset: null, keepsInfinite: true };
  const { name, grid, placement, cells: stored } = await openRaster(asStored, context);
  const cells: Cells = {
    ...stored,
    read: (tile) => stored.read(tile).map((cell) => clamp(cell * config.scale, -ENDLESS, ENDLESS)),
  };
  const sampler = new RasterSampler(cells, grid, placement, method);
  const { minX, maxX } = windowOf(grid);
  const slack = Math.abs(grid.transform[1]);
  const { warp } = placement;
  const isInDegrees = placement.period === 360;
  if (config.periodic_longitude && !isInDegrees)
    refuse('periodic_longitude', `${name} is not in degrees of longitude; remove this`);
  const isPeriodic = isInDegrees && (maxX > 180 + slack || minX < -180 - slack);

  const fallback = config.fallback ?? Number.NaN;
  let known: [number, number] | undefined;
  const range = () => {
    known ??= extremesOf(tilesOf(cells), fallback);
    return known;
  };
  return {
    range,
    cellM: Math.max(...placement.cellM),
    rangeIn(surface) {
      const window = warp ? warp.windowOf(surface) : surface;
      if (!window) return [...range(), Number.isNaN(fallback)];
      const goesRound = isPeriodic || (warp && isInDegrees);
      const shift = goesRound ? minX + wrap(window.minX - minX, 360) - window.minX : 0;
      const shifted = { ...window, minX: window.minX + shift, maxX: window.maxX + shift };
      const tile = tileUnder(shifted, grid);
      const mayWrap = isInDegrees && (goesRound ? shifted.maxX > maxX : window.minX < -180 || window.maxX > 180);
      const part = clippedTo(tile, grid);
      const isInside = part.width === tile.width && part.height === tile.height;
      const meetsSeam = part.width < tile.width && maxX - minX > placement.period - slack;
      if (mayWrap || meetsSeam || part.width * part.height > MOST_CELLS_IN_WINDOW)
        return [...range(), Number.isNaN(fallback)];
      const values = part.width * part.height > 0 ? cells.read(part) : new Float64Array(0);
      const hasGaps = !isInside || values.includes(Number.NaN);
      const [lowest, highest] = extremesOf([values], hasGaps ? fallback : Number.NaN);
      const swing = method === 'cubic' ? OVERSHOOT * (highest - lowest) : 0;
      return [lowest - swing, highest + swing, hasGaps && Number.isNaN(fallback)];
    },
    valueAt(x, y) {
      const east = isPeriodic && !warp ? minX + wrap(x - minX, 360) : x;
      const found = warp || (east >= minX - slack && east <= maxX + slack) ? sampler.valueAt(east, y) : Number.NaN;
      if (Number.isNaN(found)) return fallback;
      return method === 'cubic' ? clamp(found, ...range()) : found;
    },
  };
}

/** The cells that values in a window are read from, which may lie off the grid. For a rotated grid, all of them. */
function tileUnder({ minX, minY, maxX, maxY }: Window, grid: Grid): Tile {
  if (isRotated(grid)) return { column: -1, row: -1, width: grid.width + 2, height: grid.height + 2 };
  const [left, stepX, , top, , stepY] = grid.transform;
  const span = (one: number, other: number) => {
    const first = Math.floor(Math.min(one, other)) - MARGIN_CELLS;
    return [first, Math.ceil(Math.max(one, other)) + MARGIN_CELLS - first];
  };
  const [column, width] = span((minX - left) / stepX, (maxX - left) / stepX);
  const [row, height] = span((minY - top) / stepY, (maxY - top) / stepY);
  return { column, row, width, height };
}

function* tilesOf(cells: Cells): Generator<ArrayLike<number>> {
  for (let index = 0; index < tileCount(cells, SCAN_SIDE); index++) yield cells.read(tileAt(cells, SCAN_SIDE, index));
}

function extremesOf(tiles: Iterable<ArrayLike<number>>, fallback: number): [number, number] {
  let [lowest, highest] = Number.isNaN(fallback) ? [Infinity, -Infinity] : [fallback, fallback];
  for (const values of tiles) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] < lowest) lowest = values[i];
      if (values[i] > highest) highest = values[i];
    }
  }
  return lowest <= highest ? [lowest, highest] : [Number.NaN, Number.NaN];
}
