/** Whatever the schema allows gives finite heights, or a refusal that says where the fault is. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generate } from '../../dist/index.js';
import { hostFiles } from '../live-fields/parts.ts';
import { openBytes, wholeBand } from '../support/tiff.ts';
import { workspace } from '../support/workspace.ts';
import { drawConfig } from './draw.ts';

/** SEEDS=500-3000 tries others. */
const [FIRST, END] = (process.env.SEEDS ?? '0-120').split('-').map(Number);

test(
  'random configs give finite heights or a named refusal',
  async () => {
    const { folder, path } = workspace(await hostFiles());
    let made = 0;
    for (let seed = FIRST; seed < END; seed++) {
      const { config, drawn } = drawConfig(seed);
      const context = `seed ${seed}: ${JSON.stringify(drawn)}`;
      const outcome = await generate(config, { folder, outputDir: path('out'), threads: 1 }).catch((error) => error);
      if (outcome instanceof Error) {
        expect.soft(outcome.name, `${context}\n${outcome.stack}`).toBe('InputError');
        // A fault within a file that the config names, such as a manifest, is placed in that file.
        const isPlaced = outcome.place?.path?.length > 0 || outcome.place?.file?.startsWith(folder);
        expect.soft(isPlaced, `${context}\n${outcome.message}`).toBe(true);
        continue;
      }
      made++;
      // Beyond a base, no data is right.
      const isRight = config.base ? (height) => Math.abs(height) !== Infinity : Number.isFinite;
      for (const file of outcome.files.filter((each) => each.path.endsWith('heights.tif')))
        expect.soft(wholeBand(await openBytes(readFileSync(file.path))).every(isRight), context).toBe(true);
    }
    expect(made).toBeGreaterThan((END - FIRST) / 3);
  },
  (END - FIRST) * 1000,
);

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
