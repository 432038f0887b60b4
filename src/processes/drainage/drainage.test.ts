import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridOf, landOf, pitsOf, siteOf, sumOf } from '../../../test/support/islands.ts';
import { gridLattice } from '../../../test/support/lattice.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { CLOSED_BASIN, flowCells, LAKE_BED, rowWidth } from '../land.ts';
import { flood } from './flood.ts';
import { drainage } from './index.ts';
import { receiversOf } from './neighbours.ts';
import { accumulate, upstreamOrder } from './network.ts';

test('any ground drains, and its tiles gather the areas that one pass over the whole would', async () => {
  const worlds = fc.record({
    width: fc.constantFrom(9, 257, 300),
    height: fc.constantFrom(8, 40, 258),
    shape: fc.constantFrom('flat', 'cylinder', 'sphere'),
    roughM: fc.constantFrom(0, 0.3, 30),
    seed: fc.nat(),
  });
  const check = async ({ width, height, shape, roughM, seed }) => {
    const grid = gridOf(width, height, 10, shape);
    const land = landOf(grid, (x, y) =>
      x === 3 && y === 3 ? 0 : 50 + 20 * Math.sin(x / 30) + y / 9 + roughM * uniform(mix(mix(seed, x), y)),
    );
    const { rivers } = await drainage.run(land, { seed, riverCells: 30 }, siteOf(land));
    expect(pitsOf(land)).toEqual([]);
    const receivers = receiversOf(land);
    const own = Float64Array.from(land.heightsM, (heightM, cell) =>
      heightM > 0 ? rowWidth(grid, Math.floor(cell / width)) : 0,
    );
    const cells = accumulate(own, receivers, upstreamOrder(receivers));
    expect(rivers.cells.every((cell, node) => Math.abs(rivers.areasM2[node] / (100 * cells[cell]) - 1) < 1e-3)).toBe(
      true,
    );
    expect(
      land.flow.every(
        (code, cell) => code === 0 || cells[cell] < 20 || Math.abs(flowCells(code) / cells[cell] - 1) < 0.08,
      ),
    ).toBe(true);
  };
  await fc.assert(fc.asyncProperty(worlds, check), { seed: 1, numRuns: 10 });
});

test("a sphere's rivers drain 4πR²", async () => {
  const land = landOf(gridOf(300, 150, 1000, 'sphere'), (x, y) =>
    x === 0 && y === 75 ? 0 : 1 + Math.hypot(Math.min(x, 300 - x), y - 75),
  );
  const { receivers, areasM2 } = (await drainage.run(land, { seed: 1, riverCells: 0 }, siteOf(land))).rivers;
  const drainedM2 = sumOf(areasM2, (areaM2, node) => (receivers[node] === node ? areaM2 : 0));
  expect(drainedM2 / (300_000 ** 2 / Math.PI)).toBeCloseTo(1, 3);
});

const bowl = () => landOf(gridOf(60), (x, y) => x + 1 - Math.max(0, 30 - 2 * Math.hypot(x - 30, y - 30)) / 1.1);

test('a hollow in a lake bed holds the lake that a flood of the whole map finds', async () => {
  const land = bowl();
  const beforeM = land.heightsM.slice();
  const { levelsM } = flood(gridLattice({ ...land.grid, wrapsX: false }), beforeM, (cell) => cell % 60 === 0);
  land.hollows.fill(LAKE_BED);
  const [lake, ...others] = (await drainage.run(land, { seed: 1, keepsLakes: true }, siteOf(land))).lakes;
  expect([lake.levelM, others]).toEqual([levelsM[30 * 60 + 30], []]);
  expect([...lake.cells].sort()).toEqual([...levelsM.keys()].filter((cell) => levelsM[cell] > beforeM[cell]).sort());
  expect(lake.cells.every((cell, i) => lake.bedsM[i] === beforeM[cell])).toBe(true);
});

test('any other deep hollow fills with sediment, unless it is a closed basin', async () => {
  const [filled, closed] = [bowl(), bowl()];
  closed.hollows.fill(CLOSED_BASIN);
  for (const land of [filled, closed]) await drainage.run(land, { seed: 1 }, siteOf(land));
  expect([pitsOf(filled), pitsOf(closed)]).toEqual([[], [30 * 60 + 30]]);
  const raisedM = sumOf(filled.heightsM) - sumOf(closed.heightsM);
  expect(raisedM).toBeGreaterThan(100);
  expect(sumOf(filled.sedimentCm) / 100 / raisedM).toBeCloseTo(1, 2);
});

test('the lowest hollow of a flat world with no sea spills over the lowest part of its edge', async () => {
  const land = landOf(gridOf(40, 30), (x, y) => 5 + Math.abs(y - 12) + 0.3 * Math.abs(x - 8));
  await drainage.run(land, { seed: 1 }, siteOf(land));
  expect(pitsOf(land)).toEqual([]);
  expect(land.flow.indexOf(Math.max(...land.flow))).toBe(12 * 40);
});
