import { expect } from 'vitest';
import { terrainOf } from './sites.ts';

export const square = (half, x = 0, y = 0) => ({ minX: x - half, maxX: x + half, minY: y - half, maxY: y + half });

export const isIn =
  ({ minX, maxX, minY, maxY }) =>
  ({ x, y }) =>
    x >= minX && x < maxX && y >= minY && y < maxY;

/** The boulders centred in a window, for a layer with these fields over the given ones. */
export async function bouldersOf(fields, window, { beneath = [], files = {}, ...config } = {}) {
  const terrain = await terrainOf({ ...config, layers: [...beneath, { type: 'boulders', ...fields }] }, files);
  return terrain.features('boulders', window, 1e-3).filter(isIn(window));
}

/** Within four standard deviations of a Poisson count, and any further share allowed. */
export function expectCount(found, expected, share = 0) {
  const allowed = 4 * Math.sqrt(expected) + share * expected;
  expect(Math.abs(found - expected), `${found} against ${expected}`).toBeLessThanOrEqual(allowed);
}

/** Fields for a layer of the given boulders alone. */
export const only = (...manual) => ({ manual, completeness: { value: 0 } });
