/** The surfaces of fans and deltas. */
import type { Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { power } from '../../core/math/power.ts';
import { unitNoise } from '../cylinder-noise.ts';
import type { LandGrid } from '../land.ts';
import { readNoise } from '../sampling.ts';
import { forEachUnder } from '../stamps.ts';
import { type Fan, WING_RADII } from './floors.ts';

export const isDelta = ({ toeM }: Fan): boolean => toeM === 0;

/** It steepens towards its apex, and beyond its toe it dives under any ground. */
export function fanHeightM({ apexM, toeM, radiusM }: Fan, distanceM: number): number {
  const left = 1 - distanceM / radiusM;
  return toeM + (apexM - toeM) * (left > 0 ? left * (0.6 + 0.4 * left) : left * (0.6 - 6 * left));
}

/**
 * From the apex, and the radius all along the toe. Waves spread a delta into two hollow wings, which meet in a point at
 * the mouth.
 */
function distanceOn({ seaward, radiusM }: Fan, eastM: number, southM: number): number {
  if (!seaward) return Math.sqrt(eastM * eastM + southM * southM);
  const outM = eastM * seaward[0] + southM * seaward[1];
  const along = (southM * seaward[0] - eastM * seaward[1]) / radiusM;
  const left = 1 - (Math.sqrt(along * along + 0.04) - 0.2) / WING_RADII;
  // Half as steep to landward, with no crease between.
  const acrossM = 0.25 * outM + 0.75 * Math.sqrt(outM * outM + (0.15 * radiusM) ** 2);
  return acrossM + radiusM * (1 - (left > 0 ? power(left, 1.7) : left));
}

/** Visits the cells of a tile that a fan reaches, by column and row within it, with the fan's height there. */
export function forEachOnFan(
  grid: LandGrid,
  tile: Tile,
  fan: Fan,
  seed: number,
  visit: (x: number, y: number, heightM: number) => void,
): void {
  const scratch = threadScratch();
  const { top } = scratch;
  const places = scratch.array(Int32Array, tile.width * tile.height);
  const distancesM = scratch.array(Float32Array, places.length);
  let [count, left, right] = [0, tile.width, 0];
  forEachUnder(grid, tile, fan, (at, eastM, southM) => {
    places[count] = at;
    distancesM[count++] = distanceOn(fan, eastM, southM);
    left = Math.min(left, at % tile.width);
    right = Math.max(right, (at % tile.width) + 1);
  });
  if (count > 0) {
    const [first, last] = [places[0], places[count - 1]].map((at) => Math.floor(at / tile.width));
    const box = { column: tile.column + left, row: tile.row + first, width: right - left, height: last + 1 - first };
    const sizeM = 2 ** Math.round(Math.log2(fan.radiusM / 2));
    const step = Math.max(1, Math.floor(sizeM / grid.cellM / 12));
    const lobes = scratch.array(Float32Array, box.width * box.height);
    readNoise(unitNoise(seed, 'lobes', sizeM, 3, 0.45), grid, box, step, lobes);
    for (let i = 0; i < count; i++) {
      const [x, y] = [places[i] % tile.width, (places[i] / tile.width) | 0];
      visit(x, y, fanHeightM(fan, distancesM[i] * (1 + 0.03 * lobes[(y - first) * box.width + x - left])));
    }
  }
  scratch.top = top;
}
