import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';
import { addPoint, fitLine } from '../statistics/sums.ts';
import { buildDrainageGraph, LAKE, NO_GROUND, SEA } from './drainage-graph.ts';
import { upstreamOrder } from './network.ts';
import { NodeLattice } from './node-lattice.ts';

const RADIUS_M = 1e6;
const SPHERE = { type: 'sphere', radius: RADIUS_M };
const SQUARE = { minX: 0, minY: 0, maxX: 1e6, maxY: 1e6 };
const LAND = { type: 'noise', stack: [{ wavelength: 1.2e6, amplitude: 4000, octaves: 12, gain: 0.58 }] };
const SETTINGS = { seed: 1, seaLevelM: null, sourceAreaM2: 1, valleyDepthM: null, basinDepthM: null };
const cubeCellM = (cells) => (Math.PI * RADIUS_M) / 2 / cells;

async function solve(bodyConfig, cellM, settings, heightAt) {
  const { body, ground } = await projectOf({ body: bodyConfig, layers: [LAND] });
  const lattice = new NodeLattice(body, body.whole ?? SQUARE, cellM);
  let heightsM = new Float64Array();
  const heightsAt = (places) => {
    heightsM = heightAt ? places.x.map((x, i) => heightAt(x, places.y[i])) : ground.heightsAt(places, cellM / 4);
    return heightsM;
  };
  return { lattice, graph: buildDrainageGraph(lattice, heightsAt, { ...SETTINGS, ...settings }), heightsM };
}

const nodesOf = ({ kinds }, isWanted) => [...kinds.keys()].filter(isWanted);
const outletsOf = (graph) => nodesOf(graph, (node) => graph.receivers[node] === node && graph.areaM2[node] > 0);
const drainedM2 = (graph) => outletsOf(graph).reduce((sum, node) => sum + graph.areaM2[node], 0);

test('on a cube-sphere neighbours are mutual, and only the 24 corner cells have seven', async () => {
  const { lattice } = await solve(SPHERE, cubeCellM(8));
  const rings = Array.from({ length: lattice.nodeCount }, (_, node) => {
    const ring = new Int32Array(8);
    lattice.ring(node, ring);
    return new Set(ring.filter((other) => other !== node));
  });
  expect(rings).toHaveLength(6 * 64);
  expect(rings.filter((ring) => ring.size !== 8).map((ring) => ring.size)).toEqual(Array(24).fill(7));
  expect(rings.every((ring, node) => [...ring].every((other) => rings[other].has(node)))).toBe(true);
});

describe.each([
  ['a wet sphere', SPHERE, cubeCellM(64), -200],
  ['a dry sphere', SPHERE, cubeCellM(64), null],
  ['a plane', { type: 'plane' }, 1e6 / 160, -2000],
])('%s', async (_name, body, cellM, seaLevelM) => {
  const { graph, heightsM } = await solve(body, cellM, { seaLevelM, basinDepthM: 120 });
  const { kinds, receivers, floorsM, areaM2, positions } = graph;
  // This throws on a loop, so every node reaches an outlet.
  const order = upstreamOrder(receivers);

  test("the outlets' areas sum to the land's", () => {
    const wholeM2 = body === SPHERE ? 4 * Math.PI * RADIUS_M ** 2 : 1e12;
    const landShare = kinds.filter((kind) => kind !== SEA && kind !== NO_GROUND).length / kinds.length;
    // A count of cells is only roughly an area, where they differ in size and some are sea.
    expect(drainedM2(graph) / wholeM2).toBeCloseTo(landShare, kinds.includes(SEA) ? 1.7 : 4);
    if (body === SPHERE && seaLevelM !== null) expect(outletsOf(graph).every((node) => kinds[node] === SEA)).toBe(true);
  });

  test('no floor rises downstream, and lakes stand above their beds', () => {
    expect(order.filter((node) => floorsM[node] < floorsM[receivers[node]])).toHaveLength(0);
    const lakes = nodesOf(graph, (node) => kinds[node] === LAKE);
    expect(lakes.length > 0).toBe(seaLevelM !== null);
    expect(lakes.every((node) => floorsM[node] > heightsM[node])).toBe(true);
  });

  test("Hack's exponent is that of real rivers", () => {
    const longestM = new Float64Array(kinds.length);
    const sums = new Float64Array(6);
    for (const node of order.toReversed()) {
      const to = receivers[node];
      const lengthM =
        longestM[node] + Math.hypot(...[0, 1, 2].map((k) => positions[3 * node + k] - positions[3 * to + k]));
      longestM[to] = Math.max(longestM[to], lengthM);
      if (areaM2[node] > 32 * cellM ** 2) addPoint(sums, Math.log(areaM2[node]), Math.log(lengthM));
    }
    const { slope } = fitLine(sums);

    // A closed basin drains inward from all sides, so its rivers lengthen as √area. Basins open to a sea are longer.
    const [least, most] = seaLevelM === null ? [0.46, 0.54] : [0.5, 0.65];
    expect(slope).toBeGreaterThan(least);
    expect(slope).toBeLessThan(most);
  });
});

test('a basin in a slope holds one lake at its lowest rim, or on a dry world ends its rivers', async () => {
  const cone = (x, y) => Math.min(0, Math.hypot(x - 5e5, y - 5e5) / 200 - 1000);
  const basin = (x, y) => x / 1e4 + cone(x, y);
  const wet = await solve({ type: 'plane' }, 1e4, { seaLevelM: -5000 }, basin);
  const levels = new Set(wet.graph.floorsM.filter((_, node) => wet.graph.kinds[node] === LAKE));
  expect(levels.size).toBe(1);
  expect(Math.abs([...levels][0] - 30)).toBeLessThan(1);

  const { graph } = await solve({ type: 'plane' }, 1e4, {}, basin);
  const [largest] = outletsOf(graph).sort((a, b) => graph.areaM2[b] - graph.areaM2[a]);
  expect(Math.hypot(graph.positions[3 * largest] - 5e5, graph.positions[3 * largest + 1] - 5e5)).toBeLessThan(1e4);
});

test('ground with voids drains into them, and all the rest is counted', async () => {
  const { graph } = await solve({ type: 'plane' }, 1e4, {}, (x, y) => (x > 5e5 ? Number.NaN : y / 1e3 - x / 1e3));
  expect(drainedM2(graph) / 5e11).toBeCloseTo(1, 5);
});
