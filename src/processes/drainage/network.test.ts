import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridLattice } from '../../../test/support/lattice.ts';
import { mix } from '../../core/math/hash.ts';
import { flood, routeFlood } from './flood.ts';
import { accumulate, strahlerOrders, upstreamOrder } from './network.ts';
import { channelWidthM, riverReaches } from './rivers.ts';

/** Lowers water from infinity until it can fall no further (Planchon and Darboux 2002). */
function drainedLevels(lattice, heightsM, isOutlet) {
  const levelsM = heightsM.map((heightM, node) => (isOutlet(node) ? heightM : Infinity));
  const around = new Int32Array(8);
  for (let pass = 0; pass < levelsM.length; pass++) {
    for (let node = 0; node < levelsM.length; node++) {
      for (const next of around.subarray(0, lattice.neighbours(node, around))) {
        levelsM[node] = Math.min(levelsM[node], Math.max(heightsM[node], levelsM[next]));
      }
    }
  }
  return levelsM;
}

test('a flood finds each spill level, and routes every node to an outlet without a climb', () => {
  const check = (seed, wrapsX) => {
    const lattice = gridLattice({ width: 9, height: 7, cellM: 10, wrapsX });
    const heightsM = Float64Array.from({ length: 63 }, (_, node) => mix(seed, node) & 7);
    const isOutlet = (node) => node === 0 || node === seed % 63;
    const flooded = flood(lattice, heightsM, isOutlet);
    expect(flooded.levelsM).toEqual(drainedLevels(lattice, heightsM, isOutlet));
    const receivers = routeFlood(lattice, flooded);
    const order = upstreamOrder(receivers);
    expect(order.every((node) => flooded.levelsM[receivers[node]] <= flooded.levelsM[node])).toBe(true);
    const drained = accumulate(new Float64Array(63).fill(1), receivers, order);
    expect(drained.reduce((sum, count, node) => sum + (isOutlet(node) ? count : 0), 0)).toBe(63);
  };
  fc.assert(fc.property(fc.nat(), fc.boolean(), check), { seed: 1, numRuns: 30 });
});

test('routing weighs a drop by its distance', () => {
  const lattice = gridLattice({ width: 2, height: 2, cellM: 1, wrapsX: false });
  const receiverOver = (cornerM) =>
    routeFlood(
      lattice,
      flood(lattice, [2, 1, 3, cornerM], (node) => node > 0),
    )[0];
  expect([receiverOver(0.6), receiverOver(0.5)]).toEqual([1, 3]);
});

test('Strahler order rises only where equals meet', () => {
  // 7 and 8 meet at 4, 5 and 6 at 3; those meet at 2, which the source 9 joins at 1.
  const receivers = Int32Array.of(0, 0, 1, 2, 2, 3, 3, 4, 4, 1);
  expect([...strahlerOrders(receivers, upstreamOrder(receivers))]).toEqual([0, 3, 3, 2, 2, 1, 1, 1, 1, 1]);
});

test('a loop is refused', () => {
  expect(() => upstreamOrder(Int32Array.of(0, 2, 1))).toThrow('loop');
});

test('reaches cover each channel once, from source or confluence to confluence or outlet', () => {
  const receivers = Int32Array.of(0, 0, 1, 2, 2, 3, 4, 5);
  const reaches = riverReaches({ receivers, areaM2: Float32Array.of(8, 7, 6, 3, 2, 2, 1, 1) }, 2);
  expect(reaches.map(({ cells, order }) => `${cells}:${order}`).sort()).toEqual(['2,1,0:2', '4,2:1', '5,3,2:1']);
});

test('a river of 100 km² is 14 m wide, as Bieger et al. found', () => {
  expect(channelWidthM(100e6)).toBeCloseTo(14, 0);
});
