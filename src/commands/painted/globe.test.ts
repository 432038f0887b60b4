import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/workspace.ts';
import { DARK, differences, disc, HIGHLAND, OCEAN, paint, planOf, SEA } from '../../../test/support/worlds.ts';
import { WATER } from '../../painting/maps/image.ts';
import { bakeWorld } from './bake.ts';
import { GLOBE_LAYERS, solveGlobe } from './globe.ts';

const painting = paint(256, 128, (x, y) => (disc(256, 0, 64, 44)(x, y) ? DARK : SEA));
const planAt = (circumference_km) => planOf(painting, { classes: [OCEAN, HIGHLAND], planet: { circumference_km } });

test("the globe's ground and climate are a draft bake's, and its basins are whole across the seam", async () => {
  const plan = planAt(4.096);
  const { maps, survey } = await solveGlobe(plan, { threads: 1, mostCells: 128 * 64 });
  expect(GLOBE_LAYERS.map((name) => maps[name].rgb.length)).toEqual(GLOBE_LAYERS.map(() => 3 * 128 * 64));
  const { folder } = await bakeWorld(plan, { folder: workspace({}).folder, threads: 1, draft: true });
  for (const [layer, file] of [
    ['relief', 'preview.png'],
    ['drainage', 'map_flow.png'],
    ['koppen', 'map_koppen.png'],
    ['satellite', 'map_satellite.png'],
  ]) {
    expect(differences(maps[layer].rgb, await sharp(join(folder, file)).raw().toBuffer()), layer).toBe(0);
  }

  const colourAt = (pixel) => maps.basins.rgb.subarray(3 * pixel, 3 * pixel + 3).join();
  const rows = Array.from({ length: 30 }, (_, row) => 128 * (17 + row));
  expect(rows.filter((start) => colourAt(start) === colourAt(start + 127)).length).toBeGreaterThan(15);
  expect(new Set(rows.map(colourAt)).size).toBeGreaterThan(2);
  expect(colourAt(64)).toBe(WATER.join());
  // The largest basin is what drains through the largest river.
  const drainedKm2 = (2 ** ((Math.max(...survey.flow) - 1) / 8) * survey.cellM ** 2) / 1e6;
  expect(Number.parseFloat(maps.basins.key[0].label) / drainedKm2).toBeCloseTo(1, 0.7);
});

test('a world too large to draft is solved on as few cells, and a solve can be cancelled', async () => {
  const plan = planAt(131.072);
  const { survey } = await solveGlobe(plan, { threads: 1, mostCells: 128 * 64 });
  const heightsM = survey.heightsM.filter((_, pixel) => survey.water[pixel] < 255);
  expect([survey.width, heightsM.every((heightM) => heightM >= 0 && heightM < 3000)]).toEqual([128, true]);
  expect(Math.max(...heightsM)).toBeGreaterThan(50);
  await expect(solveGlobe(plan, { threads: 1, signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
});
