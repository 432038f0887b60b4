import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bake } from '../src/index.ts';
import { unpacked } from '../src/outputs/view/packing.ts';
import { serve } from './support/studio.ts';
import { correlationWithBake, liveLand } from './support/studio-land.ts';
import { workspace } from './support/workspace.ts';
import { DARK, disc, GREEN, OCEAN, paint, SEA, worldFiles } from './support/worlds.ts';

test('the live land is of what is on screen, with its sea and plants, and foretells the bake', async () => {
  const [island, range] = [disc(400, 200, 100, 80), disc(400, 220, 90, 40)];
  const painting = paint(400, 200, (x, y) => (range(x, y) ? DARK : island(x, y) ? GREEN : SEA));
  const classes = [OCEAN, { name: 'low', rgb: GREEN, peak_m: 60 }, { name: 'high', rgb: DARK, peak_m: 250 }];
  const { path } = workspace(await worldFiles(painting, { classes, planet: { circumference_km: 6, cell_m: 12 } }));
  await bake(path('Planet.json'), { threads: 1 });
  const { fetch } = await serve(path('Planet.json'));
  const send = (route, body, method = 'POST') => fetch(`/api/${route}`, { method, body: JSON.stringify(body) });
  for (const isSettled of [false, true]) {
    const land = await liveLand(send, !isSettled);
    expect(land.isSettled).toBe(isSettled);
    expect(await correlationWithBake(land.tiles, path('Bake_001'), 12)).toBeGreaterThan(0.9);
    expect(land.tiles[0].colours[3]).toBe(255);
  }

  // Unsaved, and no cause to erode again.
  const manifest = JSON.parse(readFileSync(path('Planet.json'), 'utf8'));
  const edit = (changes) => send('world/manifest', { text: JSON.stringify({ ...manifest, ...changes }) }, 'PUT');
  const plantsUnder = async (biome) => {
    await edit({ surface: { biome } });
    const { id, isSettled } = await liveLand(send, true);
    expect(isSettled).toBe(true);
    const asked = { id, keys: [{ root: 0, level: 6, i: 50, j: 32 }], cells: 128 };
    const [{ rocks }] = unpacked(await (await send('view/tiles', asked)).arrayBuffer());
    return rocks.reduce((sum, { nodes }) => sum + nodes.length, 0);
  };
  expect(await plantsUnder('jungle')).toBeGreaterThan(20);
  expect(await plantsUnder('ice')).toBe(0);

  await edit({ pipeline: { detail: { layers: [{ type: 'boulders', manual_file: '../rocks.csv' }] } } });
  for (const route of ['view/land', 'world/save'])
    expect((await (await send(route, {})).json()).reason).toContain('lies outside');
});
