import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { meanOf, surfaceOf } from '../../../../test/support/surfaces.ts';
import { workspace } from '../../../../test/support/workspace.ts';

const BOULDERS = { type: 'boulders', coverage: 0.05, min_diameter: 0.1, max_diameter: 1 };

async function rockShares(pixel_size, layer = {}) {
  const { over } = await surfaceOf({ layers: [BOULDERS], albedo: { layers: [{ type: 'rocks', ...layer }] } });
  return over({ width: 400, height: 400, pixel_size }).bands[0].map((albedo) => (albedo / 0.11 - 1) / 1.5);
}

test('unresolved rock has the mean cover of Golombek and Rapp, and the scatter of rocks thrown at random', async () => {
  const q = 1.79 + 0.152 / 0.05;
  const cover = 0.05 * (Math.exp(-0.1 * q) - Math.exp(-q));
  // ∫ a dF, with a = πD²/4 and F = k exp(−qD).
  const moment = (d) => 0.05 * Math.exp(-q * d) * (Math.PI / 4) * (d * d + (2 * d) / q + 2 / q ** 2);
  const shares = await rockShares(4);
  expect(meanOf(shares) / cover).toBeCloseTo(1, 1);
  expect(meanOf(shares.map((share) => (share - cover) ** 2)) / ((moment(0.1) - moment(1)) / 16)).toBeCloseTo(1, 1);
  expect(Math.max(...new Set(await rockShares(4, { unresolved: false })))).toBeCloseTo(0, 6);
});

test('resolving the rocks keeps the mean brightness, and shows them at their own', async () => {
  const [coarse, fine] = [await rockShares(4), await rockShares(0.1)];
  expect(Math.abs(meanOf(fine) / meanOf(coarse) - 1)).toBeLessThan(0.2);
  expect(fine.reduce((most, share) => Math.max(most, share))).toBeCloseTo(1, 5);
});

test('the albedo of shaped rocks is the same with a heightmap beside it, whose drawing it shares', () => {
  const region = { width: 600, height: 40, pixel_size: 0.1 };
  const albedoWith = (...types) => {
    const layers = [1, 2].map((seed) => ({ ...BOULDERS, seed, relief: 'shape' }));
    const outputs = types.map((type) => ({ type, path: `${type}.tif`, region }));
    const config = { schema_version: 1, layers, albedo: { layers: [{ type: 'rocks' }] }, outputs };
    const { terrane, path } = workspace({ 'site.json': config });
    terrane(['site.json', '--threads', '1']);
    return readFileSync(path('albedo.tif'));
  };
  expect(albedoWith('heightmap', 'albedo').equals(albedoWith('albedo'))).toBe(true);
});
