/** A bake's climate, worked out from its heights when first asked for. */
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import type { Manifest } from '../../painting/settings/manifest.ts';
import { type Climate, climateOf } from '../../processes/climate/climate.ts';
import type { BakeSource } from './patch.ts';

/** Several to a cell of the weather's own grid, so that ridges are colder and wetter than their valleys. */
const MOST_COLUMNS = 1024;
const ROWS_A_READ = 256;
/** Rain is worked out only where there is some land. This leaves a little everywhere, so that no coast looks dry. */
const ALL_WATER = 254;

/** The mean height of each pixel's cells, and the share of them under the sea. */
function survey({ grid, heights }: BakeSource, width: number, height: number) {
  const [sumsM, wet, counts] = [0, 1, 2].map(() => new Float32Array(width * height));
  const columns = Int32Array.from({ length: grid.width }, (_, x) => (x * width) / grid.width);
  for (let row = 0; row < grid.height; row += ROWS_A_READ) {
    const rows = Math.min(ROWS_A_READ, grid.height - row);
    const band = heights.read(0, { column: 0, row, width: grid.width, height: rows });
    for (let y = 0, cell = 0; y < rows; y++) {
      const start = Math.floor(((row + y) * height) / grid.height) * width;
      for (let x = 0; x < grid.width; x++, cell++) {
        sumsM[start + columns[x]] += band[cell];
        counts[start + columns[x]]++;
        if (band[cell] < 0) wet[start + columns[x]]++;
      }
    }
  }
  const water = Uint8Array.from(wet, (count, pixel) => (ALL_WATER * count) / counts[pixel]);
  return { width, height, heightsM: sumsM.map((sumM, pixel) => sumM / counts[pixel]), water };
}

export function bakeClimate(bake: BakeSource, manifest: Manifest) {
  const width = Math.min(MOST_COLUMNS, bake.grid.width);
  const height = Math.max(1, Math.floor((bake.grid.height * width) / bake.grid.width));
  let climate: Climate | undefined;
  return {
    grid: { width, height, cellM: (bake.grid.height * bake.grid.cellM) / height },
    reader: (key: 'rainMm' | 'meanC') => (tile: Tile) => {
      climate ??= climateOf(survey(bake, width, height), manifest);
      const values = climate[key];
      return new Float64Array(tile.width * tile.height).map((_, at) => {
        const row = clamp(tile.row + Math.floor(at / tile.width), 0, height - 1);
        return values[row * width + wrap(tile.column + (at % tile.width), width)];
      });
    },
  };
}
