/** Rounds of droplets over a window, and the maps of what they did. */
import { kernels, scratch } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { mix, stream } from '../../core/math/hash.ts';
import type { Patch } from './patch.ts';
import type { Surface } from './relief.ts';

const ROUNDS = 6;
const LIFETIME_STEPS = 21;
/** A round carries influence one lifetime, a cell to read the ground and one to tally it, and one more to settle. */
const ROUND_REACH_CELLS = LIFETIME_STEPS + 3;
/** Inside a margin this wide, a window comes out exactly as the whole world would. A multiple of 4. */
export const DROPLET_REACH_CELLS = ROUNDS * ROUND_REACH_CELLS;

/** A map's level is 255 √(value / full): droplets that crossed a cell, and the depth cut or laid, in cells. */
export const FULL_FLOW_DROPLETS = 64;
export const FULL_DEPTH_CELLS = 1;

/** Erodes a surface, whose width is a multiple of 4. `hold` is given the heights before and after. */
export function rainOn(patch: Patch, surface: Surface, mostPerCell: number, hold: (heightsM: Float32Array) => void) {
  const { column, row, width, height } = patch.window;
  const { cellM, width: worldColumns } = patch.detail;
  const cells = width * height;
  const key = stream(patch.bake.seed, 'droplets');
  const columnKeys = scratch.array(Int32Array, width);
  const rowKeys = scratch.array(Int32Array, height);
  for (let x = 0; x < width; x++) columnKeys[x] = mix(key, wrap(column + x, worldColumns));
  for (let y = 0; y < height; y++) rowKeys[y] = mix(~key, row + y);
  const tallies = scratch.array(Int32Array, 2 * cells).fill(0).byteOffset;
  const spares = [0, 1].map(() => scratch.array(Float32Array, cells).fill(0));
  // A cell starts at most one droplet in a shower.
  const showers = Math.ceil(mostPerCell / ROUNDS);

  hold(surface.heightsM);
  let { heightsM } = surface;
  for (let round = 0; round < ROUNDS; round++) {
    for (let shower = 0; shower < showers; shower++) {
      // biome-ignore format: arrays, then numbers
      kernels.rainDroplets({ heights: heightsM, densities: surface.dropletsPerCell, tallies, columnKeys, rowKeys, stride: width, rows: height, inset: round * ROUND_REACH_CELLS, round: mix(round, shower), share: 1 / (ROUNDS * showers), steps: LIFETIME_STEPS, cellM });
    }
    kernels.settleDroplets({
      heights: heightsM,
      tallies,
      stride: width,
      rows: height,
      cellM,
      out: spares[round % 2].byteOffset,
    });
    heightsM = spares[round % 2];
  }
  hold(heightsM);

  const [flow, wear, deposit] = [0, 1, 2].map(() => scratch.array(Uint8Array, cells));
  // biome-ignore format: inputs, then outputs
  kernels.mapDroplets({ before: surface.heightsM, after: heightsM, tallies, cells, fullVisits: FULL_FLOW_DROPLETS, fullM: FULL_DEPTH_CELLS * cellM, flow, wear, deposit });
  return { heightsM, flow, wear, deposit };
}
