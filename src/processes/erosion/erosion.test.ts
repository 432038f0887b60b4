import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countPits, drafted, island, PAINTED, sharedRivers, shareOfDivide } from '../../../test/support/islands.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { gridLattice } from '../drainage/lattice.ts';
import { accumulate, upstreamOrder } from '../drainage/network.ts';
import { erode, estimateErosion } from './erosion.ts';
import { measureLand, summariseLand } from './statistics.ts';

const summary = (problem, landscape = erode(problem)) => summariseLand(measureLand(landscape, problem)[0]);
const SOLVERS = ['stepwise', 'multigrid'];

function expectBetween(value, low, high) {
  expect(value).toBeGreaterThan(low);
  expect(value).toBeLessThan(high);
}

describe('against exact solutions', () => {
  const LAWS = [
    { m: 0.5, n: 1, k: 5e-5 },
    { m: 0.4, n: 1, k: 2e-4 },
    { m: 0.9, n: 2, k: 2e-5 },
    { m: 0.35, n: 0.7, k: 1e-4 },
  ];
  test.each(SOLVERS.flatMap((solver) => LAWS.map((law) => ({ solver, ...law }))))(
    '$solver without creep gives S = (U / K Aᵐ)^(1/n) for m $m, n $n',
    (options) => {
      // The fast solve stops while a few divides still move.
      const [steps, leastShare] = options.solver === 'stepwise' ? [300, 1] : [8000, 0.9];
      const problem = island(28, { ...PAINTED, ...options, diffusivityM2PerYr: 0, dtYr: 20_000, steps, reposeDeg: 80 });
      const { heightsM, receivers, areaM2 } = erode(problem);
      const { distanceM } = gridLattice(problem);
      const land = upstreamOrder(receivers);
      expect(land.length).toBeGreaterThan(300);
      const lawful = land.filter((cell) => {
        const power = problem.k * problem.erodibility[cell] * areaM2[cell] ** problem.m;
        const slope = (heightsM[cell] - heightsM[receivers[cell]]) / distanceM(cell, receivers[cell]);
        return Math.abs(slope / (problem.upliftMPerYr[cell] / power) ** (1 / problem.n) - 1) < 0.002;
      });
      expect(lawful.length / land.length).toBeGreaterThanOrEqual(leastShare);
    },
  );

  test.each(SOLVERS)('%s makes the parabola of creep where no stream reaches the critical area', (solver) => {
    const strip = { width: 12, height: 13, wrapsX: true, isLand: () => true, upliftMmYr: 0.05 };
    const { heightsM } = erode(island(0, { ...strip, criticalAreaM2: 1e9, solver, steps: 4000 }));
    for (const [cell, heightM] of heightsM.entries()) {
      const yM = 8 * Math.floor(cell / 12);
      expect(Math.abs(heightM - (5e-5 * yM * (96 - yM)) / (2 * 0.02))).toBeLessThan(
        solver === 'stepwise' ? 0.003 : 0.1,
      );
    }
  });

  test('the march raises the middle of a plateau by U t before any stream has reached it', () => {
    const problem = island(40, { isLand: () => true, solver: 'stepwise', steps: 4, dtYr: 500, k: 1e-9 });
    expect(erode(problem).heightsM[20 * 40 + 20]).toBeCloseTo(0.5, 2);
  });

  test.each(SOLVERS)('%s holds fast uplift to the angle of repose', (solver) => {
    const problem = island(48, { upliftMmYr: 3, reposeDeg: 30, solver, steps: 300 });
    const landscape = erode(problem);
    const lattice = gridLattice(problem);
    const around = new Int32Array(8);
    let steepest = 0;
    for (const [cell, heightM] of landscape.heightsM.entries()) {
      for (const next of around.subarray(0, lattice.neighbours(cell, around))) {
        steepest = Math.max(steepest, (heightM - landscape.heightsM[next]) / lattice.distanceM(cell, next));
      }
    }
    expect(steepest).toBeCloseTo(Math.tan(Math.PI / 6), 2);
    expect(summary(problem, landscape).medianSlopeDeg).toBeGreaterThan(25);
  });
});

describe('the fast solve', () => {
  test.each([
    ['slow uplift of hard rock', { upliftMmYr: 0.012, kMult: 0.5 }],
    ['fast uplift of soft rock on 32 m cells', { upliftMmYr: 0.25, kMult: 2, cellM: 32, steps: 500 }],
    ['painted uplift, mixed rock and a ragged coast', PAINTED],
    ['m 0.9 and n 2', { m: 0.9, n: 2, k: 5e-6, steps: 500 }],
    ['little creep', { diffusivityM2PerYr: 0.002 }],
  ])('is within a tenth of the march in mean height, with %s', (_, options) => {
    const marched = summary(island(56, { ...options, solver: 'stepwise' }));
    expectBetween(summary(island(56, { ...options, steps: 1000 })).meanHeightM / marched.meanHeightM, 0.9, 1.1);
  });

  test.each([
    { upliftMmYr: 0.012, kMult: 2, cellM: 8 },
    { upliftMmYr: 0.25, kMult: 0.5, cellM: 32 },
  ])('makes land with the statistics of real land: %o', (options) => {
    const problem = island(500, options);
    const landscape = erode(problem);
    const { medianSlopeDeg, axisShare, hackExponent } = summary(problem, landscape);
    expectBetween(shareOfDivide(medianSlopeDeg, problem), 0.28, 0.38);
    expectBetween(axisShare, 0.85, 1.15);
    expectBetween(hackExponent, 0.5, 0.65);
    expect(countPits(landscape.heightsM, 500)).toBe(0);
  });

  test('gives drafts, by coarser cells or less effort, with the rivers and relief of the full solve', () => {
    const problem = island(560, PAINTED);
    const full = erode(problem);
    const { meanHeightM } = summary(problem, full);
    for (const draft of [drafted(problem, 2), drafted(problem, 4), drafted(problem, 8), { ...problem, steps: 200 }]) {
      const landscape = erode(draft);
      expectBetween(summary(draft, landscape).meanHeightM / meanHeightM, 0.88, 1.12);
      expect(sharedRivers(full, 560, landscape, draft.coarsening, 300_000)).toBeGreaterThan(0.85);
    }
    const otherWorld = erode(drafted({ ...problem, seed: 2 }, 4));
    expect(sharedRivers(full, 560, otherWorld, 4, 300_000)).toBeLessThan(0.75);
  });

  test('allows in a draft for a critical area that is smaller than its cells', () => {
    const problem = island(240, { criticalAreaM2: 1000, upliftMmYr: 0.04 });
    const { meanHeightM } = summary(problem);
    expect(meanHeightM).toBeGreaterThan(1.5 * summary({ ...problem, criticalAreaM2: 0 }).meanHeightM);
    expectBetween(summary(drafted(problem, 4)).meanHeightM / meanHeightM, 0.75, 1.3);
  });

  test('keeps the same rivers in a box with a wider margin, across the seam', () => {
    const tight = island(300, { originColumn: -130, originRow: 41, worldColumns: 1001 });
    const isLand = (x, y) =>
      x * 337 > 37 && y * 300 < 300 && tight.land[Math.floor(y * 300) * 300 + Math.floor(x * 337) - 37];
    const wide = erode(island(300, { width: 337, originColumn: 834, originRow: 41, worldColumns: 1001, isLand }));
    const cropped = { areaM2: wide.areaM2.filter((_, cell) => cell % 337 >= 37) };
    expect(sharedRivers(erode(tight), 300, cropped, 1, 100_000)).toBeGreaterThan(0.9);
  });

  test('shows no seam on land that rings the planet', () => {
    const [width, height] = [75, 900];
    const isLand = (_, y) => (y * 6) % 1 > 0.02;
    const { heightsM, receivers } = erode(island(0, { width, height, wrapsX: true, isLand }));
    const columns = Array.from({ length: width }, (_, x) => {
      const totals = { bendM: 0, crossings: 0 };
      for (let start = 0; start < heightsM.length; start += width) {
        const [west, here, east] = [width - 1, 0, 1].map((step) => start + ((x + step) % width));
        totals.bendM += Math.abs(heightsM[west] - 2 * heightsM[here] + heightsM[east]);
        totals.crossings += Number(receivers[here] % width === west % width || receivers[west] % width === x);
      }
      return totals;
    });
    for (const key of ['bendM', 'crossings']) {
      const mean = columns.reduce((sum, totals) => sum + totals[key], 0) / width;
      for (const x of [width - 1, 0]) expectBetween(columns[x][key] / mean, 0.7, 1.3);
    }
  });
});

test('all land drains to the sea, and the areas add up, whatever is painted', () => {
  const options = fc.record({
    width: fc.integer({ min: 3, max: 45 }),
    height: fc.integer({ min: 1, max: 45 }),
    originColumn: fc.integer({ min: -200, max: 200 }),
    originRow: fc.integer({ min: -9, max: 200 }),
    wrapsX: fc.boolean(),
    seed: fc.nat(),
    solver: fc.constantFrom(...SOLVERS),
    steps: fc.constantFrom(1, 30),
    n: fc.constantFrom(1, 0.6, 2),
    diffusivityM2PerYr: fc.constantFrom(0, 0.02),
    criticalAreaM2: fc.constantFrom(0, 3000),
    upliftMmYr: fc.constantFrom(0, 0.1, (x) => (x < 0.5 ? 0 : 5)),
  });
  const check = (chosen, seaShare) => {
    const isLand = (x, y) => uniform(mix(mix(chosen.seed, 1e4 * x), 1e4 * y)) >= seaShare;
    const problem = island(0, { ...chosen, isLand });
    const { heightsM, receivers, areaM2 } = erode(problem);
    const order = upstreamOrder(receivers);
    const inner = problem.land.filter((isLand, cell) => {
      const isRim = !problem.wrapsX && (cell + 1) % problem.width < 2;
      return isLand && !isRim && cell >= problem.width && cell < problem.land.length - problem.width;
    });
    expect(order.length).toBe(inner.length);
    expect(order.every((cell) => heightsM[cell] > heightsM[receivers[cell]] && heightsM[cell] < 1e4)).toBe(true);
    expect(countPits(heightsM, problem.width)).toBe(0);
    const ownM2 = Float32Array.from(receivers, (receiver, cell) => (receiver === cell ? 0 : 64));
    expect(areaM2).toEqual(accumulate(ownM2, receivers, order));
  };
  fc.assert(fc.property(options, fc.constantFrom(0, 0.02, 0.5, 1), check), { seed: 1, numRuns: 150 });
});

test('the same problem gives the same bytes, and progress rises to 1', () => {
  const shares = [];
  const first = erode(island(70), (share) => shares.push(share));
  expect(erode(island(70))).toEqual(first);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

test.each(SOLVERS)('%s stops when progress throws', (solver) => {
  const cancel = (share) => {
    if (share > 0.1) throw new Error('cancelled');
  };
  expect(() => erode(island(40, { solver }), cancel)).toThrow('cancelled');
});

test('the estimate grows with land and with effort', () => {
  const size = { width: 1000, height: 1000, landCells: 5e5, steps: 1000, solver: 'multigrid', coarsening: 1 };
  const { seconds } = estimateErosion(size);
  expect(estimateErosion({ ...size, landCells: 1e6 }).seconds).toBeGreaterThan(1.8 * seconds);
  expect(estimateErosion({ ...size, steps: 200 }).seconds).toBeLessThan(0.6 * seconds);
  expect(estimateErosion({ ...size, solver: 'stepwise' }).seconds).toBeGreaterThan(20 * seconds);
});
