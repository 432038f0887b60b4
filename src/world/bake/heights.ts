/** A planet's heights on their way into files. */
import { tileAt } from '../../bodies/grid.ts';
import { type TiffLayout, tileEncoder } from '../../formats/geotiff/write.ts';
import { clamp } from '../../math/curves.ts';
import { shrunkBy } from '../maps/survey.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import { sharedArray } from '../shared-array.ts';
import type { Planet } from './planet.ts';

const TILE_SIZE = 256;

export const heightLayout = ({ width, height, cellM }: PlanetGrid): TiffLayout => ({
  grid: { width, height, transform: [0, cellM, 0, 0, 0, -cellM] },
  bands: 1,
  tileSize: TILE_SIZE,
  compression: 'lzw',
});

/** One row of the GeoTIFF's tiles, encoded. */
export async function heightTiles({ planet: { grid, heightsM }, row }: { planet: Planet; row: number }) {
  const encode = await tileEncoder(heightLayout(grid));
  const across = Math.ceil(grid.width / TILE_SIZE);
  const values = new Float32Array(TILE_SIZE ** 2);
  // Before the coast pass most tiles are all sea, and a bake that was stopped is waited for.
  let level: Uint8Array | undefined;
  return Array.from({ length: across }, (_, column) => {
    const tile = tileAt(grid, TILE_SIZE, row * across + column);
    for (let y = 0; y < tile.height; y++) {
      const start = (tile.row + y) * grid.width + tile.column;
      values.set(heightsM.subarray(start, start + tile.width), y * tile.width);
    }
    let flat = 0;
    while (flat < tile.width * tile.height && values[flat] === 0) flat++;
    if (flat < tile.width * tile.height) return encode(values, tile);
    level ??= encode(values, tile);
    return level;
  });
}

export interface HeightExtent {
  readonly lowestM: number;
  readonly highestM: number;
  /** Of all cells, those outside the elevation range. */
  readonly clippedShare: number;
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
  return { lowestM, highestM, clippedShare: clipped / heightsM.length };
}

/** The mean height of each square of so many cells, from 0 to 65535 over the elevation range. */
export function heightLevels({
  planet,
  rangeM,
  factor,
}: {
  planet: Planet;
  rangeM: readonly number[];
  factor: number;
}) {
  const { grid, heightsM } = planet;
  const { width, height } = shrunkBy(grid, factor);
  const levels = sharedArray(Uint16Array, width * height);
  const lowM = rangeM[0];
  const levelsPerM = 65_535 / (rangeM[1] - lowM);
  const sumsM = new Float64Array(width);
  const columnOf = Int32Array.from({ length: grid.width }, (_, x) => x / factor);
  const shares = sumsM.map((_, column) => 1 / Math.min(factor, grid.width - column * factor));
  for (let row = 0; row < height; row++) {
    const rows = Math.min(factor, grid.height - row * factor);
    sumsM.fill(0);
    for (let y = 0, cell = row * factor * grid.width; y < rows; y++) {
      for (let x = 0; x < grid.width; x++) sumsM[columnOf[x]] += heightsM[cell++];
    }
    for (let column = 0, perRow = 1 / rows; column < width; column++) {
      levels[row * width + column] = clamp(
        (sumsM[column] * shares[column] * perRow - lowM) * levelsPerM + 0.5,
        0,
        65_535,
      );
    }
  }
  return { width, height, levels };
}
