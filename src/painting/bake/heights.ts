/** A planet's heights on their way into files. */

import { tileAt } from '../../core/geometry/grid.ts';
import { clamp } from '../../core/math/curves.ts';
import { type TiffLayout, tileEncoder } from '../../formats/geotiff/write.ts';
import { type PngStrip, pngStrip } from '../../formats/png.ts';
import { DEEPEST_BAR_M } from '../../processes/coast/beaches.ts';
import { shrunkBy } from '../maps/survey.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { Planet } from './planet.ts';

const TILE_SIZE = 256;

export type TiffField = 'height' | 'classes' | 'water' | 'sediment';

export const tiffLayout = ({ width, height, cellM }: PlanetGrid, field: TiffField): TiffLayout => ({
  grid: { width, height, transform: [0, cellM, 0, 0, 0, -cellM] },
  bands: 1,
  tileSize: TILE_SIZE,
  compression: 'lzw',
  noData: field === 'water' ? Number.NaN : undefined,
});

interface TilesJob {
  readonly planet: Planet;
  /** 1 for each class that is land. */
  readonly land: Uint8Array;
  readonly field: TiffField;
  readonly row: number;
}

/** Writes a field's values for the cells from `start` to `end` into `out`. */
function readField({ planet, land, field }: TilesJob, start: number, end: number, out: Float32Array): void {
  const { heightsM, classes, sedimentCm, hollows, lakeLevelsM } = planet;
  if (field === 'height' || field === 'classes')
    out.set((field === 'height' ? heightsM : classes).subarray(start, end));
  else if (field === 'sediment')
    for (let cell = start; cell < end; cell++)
      out[cell - start] = heightsM[cell] > -DEEPEST_BAR_M ? sedimentCm[cell] * 0.01 : 0;
  else {
    for (let cell = start; cell < end; cell++) {
      const isSea = heightsM[cell] < 0 || (heightsM[cell] === 0 && !land[classes[cell]]);
      out[cell - start] = isSea ? 0 : (hollows[cell] && lakeLevelsM[cell]) || Number.NaN;
    }
  }
}

function isUniform(bits: Int32Array): boolean {
  for (let i = 1; i < bits.length; i++) if (bits[i] !== bits[0]) return false;
  return true;
}

/** One row of a GeoTIFF's tiles, encoded. Many hold one value, and those are encoded once. */
export async function tiffTiles(job: TilesJob) {
  const { grid } = job.planet;
  const encode = await tileEncoder(tiffLayout(grid, job.field));
  const across = Math.ceil(grid.width / TILE_SIZE);
  const values = new Float32Array(TILE_SIZE ** 2);
  const bits = new Int32Array(values.buffer);
  const plain = new Map<number, Uint8Array>();
  return Array.from({ length: across }, (_, column) => {
    const tile = tileAt(grid, TILE_SIZE, job.row * across + column);
    for (let y = 0, start = tile.row * grid.width + tile.column; y < tile.height; y++, start += grid.width) {
      readField(job, start, start + tile.width, values.subarray(y * tile.width));
    }
    if (!isUniform(bits.subarray(0, tile.width * tile.height))) return encode(values, tile);
    if (!plain.has(bits[0]))
      plain.set(bits[0], encode(values.fill(values[0]), { ...tile, width: TILE_SIZE, height: TILE_SIZE }));
    return plain.get(bits[0]) as Uint8Array;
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

export function heightExtent({ heightsM, rangeM }: { heightsM: Float32Array; rangeM: readonly number[] }) {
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
  return { lowestM, highestM, clipped };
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
  if (factor === 1) {
    const start = row * grid.width;
    for (let x = 0; x < levels.length; x++)
      levels[x] = clamp((heightsM[start + x] - lowM) * levelsPerM + 0.5, 0, 65_535);
    return levels;
  }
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
