/** Whatever the schemas allow gives finite ground or a clear refusal. `npm run check:random` tries many more. */
import { expect, test } from 'vitest';
import { generate } from '../../dist/index.js';
import { workspace } from '../support/workspace.ts';
import { attemptConfig, attemptWorld } from './attempts.ts';

test.each([
  ['configs', 120, 41, attemptConfig],
  ['worlds', 4, 1, attemptWorld],
])('random %s give finite ground or a named refusal', async (_, count, leastMade, attempt) => {
  const { path } = workspace();
  const results = [];
  for (let seed = 0; seed < count; seed++) results.push({ seed, ...(await attempt({ seed, folder: path('in') })) });
  expect(results.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  expect(results.filter(({ outcome }) => outcome === 'made').length).toBeGreaterThanOrEqual(leastMade);
});

const noise = (amplitude) => ({ type: 'noise', stack: [{ wavelength: 30, amplitude }] });

test.each([
  [noise(1e300), 'gives heights that are not within'],
  [{ type: 'craters', max_diameter: 1e15 }, 'features reach'],
])('%j is refused under its place in the stack', async (layer, message) => {
  const { folder, path } = workspace();
  const region = { width: 8, height: 8, pixel_size: 1 };
  const config = {
    schema_version: 1,
    layers: [noise(1), layer, noise(1)],
    outputs: [{ type: 'heightmap', path: path('out.tif'), region }],
  };
  await expect(generate(config, { folder })).rejects.toThrow(`layers[1]: ${message}`);
});

test('secondaries from craters that lie thousands deep are refused, not worked at for ever', async () => {
  const density = { type: 'piecewise_uniform', bands: [{ min: 400, max: 420, density: 0.02 }] };
  const layers = [
    { type: 'craters', density, min_diameter: 400, max_diameter: 420 },
    { type: 'secondaries', onset_count: 5 },
  ];
  const outputs = [{ type: 'heightmap', path: 'out.tif', region: { width: 8, height: 8, pixel_size: 1 } }];
  const { folder } = workspace();
  await expect(generate({ schema_version: 1, layers, outputs }, { folder })).rejects.toThrow(
    /secondaries to one place/,
  );
});
