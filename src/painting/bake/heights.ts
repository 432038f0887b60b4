/** A planet's heights on their way into files. */

import { tileAt } from '../../core/geometry/grid.ts';
import { clamp } from '../../core/math/curves.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { type TiffLayout, tileEncoder } from '../../formats/geotiff/write.ts';
import { type PngStrip, pngStrip } from '../../formats/png.ts';
import { shrunkBy } from '../maps/survey.ts';
import { widened } from '../settings/elevation-range.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { Planet } from './planet.ts';

const TILE_SIZE = 256;

export const heightLayout = ({ width, height, cellM }: PlanetGrid): TiffLayout => ({
  grid: { width, height, transform: [0, cellM, 0, 0, 0, -cellM] },
  bands: 1,
  tileSize: TILE_SIZE,
  compression: 'lzw',
});

export interface TilesJob {
  readonly planet: Planet;
  readonly row: number;
  /** Only solved land then has a height. A bake that was stopped is waited for, so the rest is not even read. */
  readonly isBeforeCoast: boolean;
}

/** One row of the GeoTIFF's tiles, encoded. */
export async function heightTiles({ planet: { grid, heightsM, flow }, row, isBeforeCoast }: TilesJob) {
  const encode = await tileEncoder(heightLayout(grid));
  const across = Math.ceil(grid.width / TILE_SIZE);
  const values = new Float32Array(TILE_SIZE ** 2);
  const level = encode(values, { column: 0, row: 0, width: TILE_SIZE, height: TILE_SIZE });
  const flows = viewOf(flow);
  return Array.from({ length: across }, (_, column) => {
    const tile = tileAt(grid, TILE_SIZE, row * across + column);
    const starts = Array.from({ length: tile.height }, (_, y) => (tile.row + y) * grid.width + tile.column);
    const isUnsolved = (start: number) =>
      flow[start] === 0 && runEnd(flows, start, start + tile.width) === start + tile.width;
    if (isBeforeCoast && starts.every(isUnsolved)) return level;
    for (const [y, start] of starts.entries()) values.set(heightsM.subarray(start, start + tile.width), y * tile.width);
    return encode(values, tile);
  });
}

/** The same row of the classes' GeoTIFF. Most tiles hold one class, and those are encoded once. */
export async function classTiles({ planet: { grid, classes }, row }: Omit<TilesJob, 'isBeforeCoast'>) {
  const encode = await tileEncoder(heightLayout(grid));
  const across = Math.ceil(grid.width / TILE_SIZE);
  const values = new Float32Array(TILE_SIZE ** 2);
  const view = viewOf(classes);
  const plain: Uint8Array[] = [];
  return Array.from({ length: across }, (_, column) => {
    const tile = tileAt(grid, TILE_SIZE, row * across + column);
    const starts = Array.from({ length: tile.height }, (_, y) => (tile.row + y) * grid.width + tile.column);
    const first = classes[starts[0]];
    const isPlain = (start: number) =>
      classes[start] === first && runEnd(view, start, start + tile.width) === start + tile.width;
    if (starts.every(isPlain)) {
      plain[first] ??= encode(values.fill(first), { ...tile, width: TILE_SIZE, height: TILE_SIZE });
      return plain[first];
    }
    for (const [y, start] of starts.entries()) values.set(classes.subarray(start, start + tile.width), y * tile.width);
    return encode(values, tile);
  });
}

export interface HeightExtent {
  readonly lowestM: number;
  readonly highestM: number;
  /** Of all cells, those outside the range that was asked for. */
  readonly clippedShare: number;
  /** That range, widened to hold them. */
  readonly rangeM: number[];
}

export function heightExtent({
  planet: { heightsM },
  rangeM,
}: {
  planet: Planet;
  rangeM: readonly number[];
}): HeightExtent {
  const [lowM, highM] = rangeM;
  let lowestM = Infinity;
  let highestM = -Infinity;
  let clipped = 0;
  for (let cell = 0; cell < heightsM.length; cell++) {
    const heightM = heightsM[cell];
    if (heightM < lowestM) lowestM = heightM;
    if (heightM > highestM) highestM = heightM;
    if (heightM < lowM || heightM > highM) clipped++;
  }
  return { lowestM, highestM, clippedShare: clipped / heightsM.length, rangeM: widened(rangeM, lowestM, highestM) };
}

export interface LevelsJob {
  readonly planet: Planet;
  readonly rangeM: readonly number[];
  /** Cells along the side of a pixel. */
  readonly factor: number;
  readonly fromRow: number;
  readonly toRow: number;
}

/** One row of pixels: the mean height of each, from 0 to 65535 over the elevation range. */
function levelsAlong({ planet: { grid, heightsM }, rangeM, factor }: LevelsJob, row: number): Uint16Array {
  const levels = new Uint16Array(shrunkBy(grid, factor).width);
  const lowM = rangeM[0];
  const levelsPerM = 65_535 / (rangeM[1] - lowM);
  const [top, bottom] = [row * factor, Math.min(grid.height, (row + 1) * factor)];
  for (let column = 0; column < levels.length; column++) {
    const left = column * factor;
    const across = Math.min(factor, grid.width - left);
    let sumM = 0;
    for (let y = top; y < bottom; y++) for (let x = 0; x < across; x++) sumM += heightsM[y * grid.width + left + x];
    levels[column] = clamp((sumM / (across * (bottom - top)) - lowM) * levelsPerM + 0.5, 0, 65_535);
  }
  return levels;
}

/** Some rows of a 16-bit height PNG. */
export function heightStrip(job: LevelsJob): PngStrip {
  const { width } = shrunkBy(job.planet.grid, job.factor);
  const rows = job.toRow - job.fromRow;
  const levels = new Uint16Array(rows * width);
  for (let row = 0; row < rows; row++) levels.set(levelsAlong(job, job.fromRow + row), row * width);
  return pngStrip(levels, rows);
}
