/** The outline of a given heightmap: uplift is adjusted until the land that it holds up has the map's large forms. */
import { threadScratch } from '../../core/kernels/memory.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp } from '../../core/math/curves.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { HELD, PIT } from '../drainage/directions.ts';
import { Pits } from '../drainage/pits.ts';
import { emptyLand, type Land, type LandGrid, wrapsX } from '../land.ts';
import { KEPT_FORM_CELLS } from '../retarget/index.ts';
import { readCells, readNearest, writeCells } from '../sampling.ts';
import { type Geology, SEA, type Setting } from './law.ts';
import { landOf } from './outline.ts';
import { Slopes } from './slopes.ts';

const JITTER = 0.4;
/** The first rounds keep the map's own drainage, until the uplift is near enough not to overturn it. */
const [FROZEN_ROUNDS, ROUNDS, SWEEPS] = [6, 16, 2];
const [LEAST_RATE, MOST_RATE] = [1e-7, 0.05];

/** The map with faint noise on it, and every pit cut open. */
function drained(grid: LandGrid, targetM: Float32Array, { seed, classes, kinds }: Setting): Land {
  const land = emptyLand(grid);
  const painted = readNearest(classes, grid, { column: 0, row: 0, ...grid });
  const key = stream(seed, 'first relief');
  for (const [cell, heightM] of targetM.entries()) {
    if (kinds[painted[cell]] !== SEA)
      land.heightsM[cell] = Math.max(heightM, 0.01) * (1 + 1e-3 * uniform(mix(key, cell)));
  }
  const pits = new Pits(land);
  const found = [...targetM.keys()].filter((cell) => pits.isPit(cell));
  for (const pit of found.sort((a, b) => land.heightsM[a] - land.heightsM[b])) pits.cutOpen(pit);
  return land;
}

/** U ← U · blur(target) / blur(z), with both measured from the outlet that each cell drains to. */
export function fitHeightmap(
  grid: LandGrid,
  targetM: Float32Array,
  setting: Setting,
): { outline: Land; geology: Geology } {
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const slopes = new Slopes(grid, { column: 0, row: 0, ...grid }, setting, scratch, wrapsX(grid));
    const { box, cells, heightsM, links, order, receivers } = slopes;
    slopes.load(drained(grid, targetM, setting).heightsM);
    const wantedM = readCells(targetM, grid, box, slopes.floats(), 0);
    slopes.findReceivers(JITTER);
    const outlets = [...links.keys()].filter((at) => links[at] === PIT);
    for (const at of outlets) links[at] = HELD;
    const [basesM, spare] = [slopes.floats(), slopes.floats()];
    const blurredAbove = (valuesM: Float32Array) => {
      for (let at = 0; at < spare.length; at++)
        spare[at] = links[at] === HELD ? 0 : Math.max(valuesM[at] - basesM[at], 0);
      const out = new Float32Array(targetM.length);
      writeCells(spare, box, cells, grid, out);
      return blur(out, { ...grid, wrapsX: wrapsX(grid) }, KEPT_FORM_CELLS);
    };
    const [ratesMPerYr, upliftMPerYr] = [0, 1].map(() => sharedArray(Float32Array, targetM.length).fill(1e-4));
    const geology = { ...setting.geology, ratesMPerYr, upliftMPerYr };
    for (let round = 0; round < ROUNDS; round++) {
      slopes.setGeology(geology);
      for (let sweep = 0; sweep < SWEEPS; sweep++) {
        if (round + sweep === 0 || round >= FROZEN_ROUNDS) slopes.route(JITTER);
        slopes.findRises();
        slopes.climb();
      }
      basesM.set(heightsM);
      for (let i = slopes.freeCount - 1; i >= 0; i--) basesM[order[i]] = basesM[receivers[order[i]]];
      const [wanted, solved] = [blurredAbove(wantedM), blurredAbove(heightsM)];
      for (let node = 0; round < ROUNDS - 1 && node < wanted.length; node++) {
        const factor = clamp((wanted[node] + 0.01) / (solved[node] + 0.01), 0.4, 2.5);
        upliftMPerYr[node] = ratesMPerYr[node] = clamp(ratesMPerYr[node] * factor, LEAST_RATE, MOST_RATE);
      }
    }
    return { outline: landOf(slopes, outlets), geology };
  });
}
