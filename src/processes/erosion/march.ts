/** The plain march through time, from almost flat ground, on plain steepest descent. It is the check on the steady solve. */

import { KernelMemory } from '../../core/kernels/memory.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { LEAST_FALL } from '../drainage/directions.ts';
import { linkLengthM } from '../drainage/neighbours.ts';
import { wrapsX } from '../land.ts';
import type { Fields } from '../process.ts';
import { readSmooth, writeCells } from '../sampling.ts';
import { limitFor, type Setting, unlimitedSlope } from './law.ts';
import { openOutlets } from './outline.ts';
import { Slopes } from './slopes.ts';

/** The most cells that can be marched: they must fit one WebAssembly memory, at addresses under 2 GB. */
export const MAX_MARCHED_CELLS = 36_000_000;
const BYTES_A_CELL = 48;

export interface MarchJob {
  readonly land: Fields<'heightsM'>;
  readonly setting: Setting;
  readonly steps: number;
  readonly dtYr: number;
}

/**
 * The slope after a step that erodes by U Δt (S₀(S) / steady S₀)ⁿ, with S₀(S) = S / (1 − (S / S_c)²): the root of
 * S + weight · S₀(S)ⁿ = uncut, by Newton's method from above.
 */
function slopeAfter(uncut: number, weight: number, n: number, limit: number): number {
  const unlimited = power(uncut / weight, 1 / n);
  let slope = Math.min(uncut, 2 / (1 / unlimited + Math.sqrt(1 / (unlimited * unlimited) + 4 / (limit * limit))));
  for (let change = slope; change > 1e-4 * slope; slope -= change) {
    const near = (slope * slope) / (limit * limit);
    const cut = weight * (n === 1 ? slope / (1 - near) : power(slope / (1 - near), n));
    change = (slope + cut - uncut) / (1 + (n * cut * (1 + near)) / (slope * (1 - near)));
  }
  return slope;
}

/** Uplift is explicit, and erosion implicit from the outlets up (Braun and Willett 2013). Yields each step. */
export function* march({ land, setting, steps, dtYr }: MarchJob): Generator<void> {
  const { grid } = land;
  const { law, geology, seed } = setting;
  const memory = new KernelMemory(BYTES_A_CELL * (grid.width + 6) * (grid.height + 4) + 2 ** 16);
  const slopes = new Slopes(grid, { column: 0, row: 0, ...grid }, setting, memory, wrapsX(grid));
  const { box, heightsM, risesM, links, receivers, order, drained, ratesMPerYr, limits, stride } = slopes;
  const upliftMPerYr = readSmooth({ ...geology, values: geology.upliftMPerYr }, grid, box);
  openOutlets(slopes, setting);
  const key = stream(seed, 'first relief');
  for (let at = 0; at < risesM.length; at++) risesM[at] = 1e-5 * grid.cellM * power(uniform(mix(key, at)), 4);
  slopes.spread();
  for (let step = 0; step < steps; step++) {
    yield;
    slopes.route(0);
    for (let i = slopes.freeCount - 1; i >= 0; i--) {
      const at = order[i];
      const belowM = heightsM[receivers[at]];
      const lengthM = linkLengthM(grid, box.row + Math.floor(at / stride), links[at]) || grid.cellM;
      const areaM2 = drained[at] * grid.cellM ** 2;
      const risenM = upliftMPerYr[at] * dtYr;
      const weight = risenM / lengthM / power(unlimitedSlope(law, ratesMPerYr[at], areaM2, grid.cellM), law.n);
      const uncut = Math.max(heightsM[at] + risenM - belowM, 1e-6) / lengthM;
      heightsM[at] =
        (belowM + lengthM * slopeAfter(uncut, weight, law.n, limitFor(limits[at], areaM2))) * (1 + LEAST_FALL);
    }
  }
  writeCells(heightsM, box, slopes.cells, grid, land.heightsM);
}

/** A part with no work. The march stays on its caller's thread, and learns by this that its crew was stopped. */
export function pause(): void {}
