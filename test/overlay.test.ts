import { readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { bakeWorld } from '../src/commands/painted/bake.ts';
import { loadWorld } from '../src/commands/painted/load.ts';
import { generateOverlay } from '../src/commands/painted/overlay.ts';
import { overlayWorld } from '../src/commands/painted/overlay-files.ts';
import { planWorld, writePlan } from '../src/commands/painted/plan.ts';
import { Pool } from '../src/commands/tasks.ts';
import { gdal, gdalValues } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';
import { DARK, differences, disc, HIGHLAND, imageOf, OCEAN, paint, SEA, worldFiles } from './support/worlds.ts';

const island = (radius) => paint(125, 80, (x, y) => (disc(125, 60, 40, radius)(x, y) ? DARK : SEA));
const marks = [
  { name: 'wood', rgb: [0, 128, 0], generate: { kind: 'forest', cover: 0.9, max_slope_deg: 9 } },
  { name: 'town', rgb: [220, 0, 0], min_area_px: 4, generate: { kind: 'settlement', count: 3, min_spacing_km: 0.2 } },
  { name: 'road', rgb: [90, 60, 30], kind: 'path', min_area_px: 4, generate: { kind: 'road' } },
];
const MANIFEST = `{ "planet": { "template": "painting.png", "legend": "legend.json", "circumference_km": 1,
  "overlay_legend": "marks.json" // what the marks mean
} }`;
async function world() {
  const files = await worldFiles(island(34), { classes: [OCEAN, HIGHLAND] });
  const space = workspace({ ...files, 'Planet.json': MANIFEST, 'marks.json': { marks } });
  const plan = () => planWorld(loadWorld(space.path('Planet.json')), () => {});
  const overlay = (options) => overlayWorld(space.path('Planet.json'), { threads: 1, ...options });
  const bake = async () => bakeWorld(await plan(), { folder: space.folder, threads: 1, mapWidthPx: 32, steps: 200 });
  return { ...space, plan, overlay, bake };
}

test('overlay saves to the next number, points the manifest at it, and a plan lists what it holds', async () => {
  const { terrane, overlay, plan, path, folder } = await world();
  const before = readdirSync(folder);
  expect(await overlay({ save: false })).toMatchObject({ saved: null, ground: 'painting' });
  expect(readdirSync(folder)).toEqual(before);
  expect(terrane(['overlay', '--threads', '1']).stdout).toMatch(/painting alone.*town: placed 3 of 3.*1 network/s);
  expect(await overlay({ seed: 4 })).toMatchObject({ painted_px: 0, saved: path('painting_002.overlay.png') });
  expect(await overlay({ replace: true, out: path('try') })).toMatchObject({ kept_px: 0 });
  expect(readFileSync(path('Planet.json'), 'utf8')).toMatch(
    /\/\/ what the marks mean\s+"overlay": "painting_002\.overlay\.png"/,
  );

  const report = await Pool.with({ threads: 1 }, async (pool) => writePlan(pool, await plan(), path('Plan'), 64));
  const { features } = JSON.parse(readFileSync(path('Plan/overlay.json'), 'utf8'));
  expect([report.overlay.marks[1].pieces, features.filter(({ mark }) => mark === 'town').length]).toEqual([3, 3]);
  expect(readdirSync(path('Plan'))).toContain('map_overlay.png');
});

testWith('gdaldem')(
  "marks follow a bake's slopes and change no height; another painting's bake is ignored",
  async () => {
    const { overlay, bake, plan, path, write, folder } = await world();
    await bake();
    const { ground, saved } = await overlay();
    gdal('gdaldem', 'slope', '-q', '-alg', 'ZevenbergenThorne', path('Bake_001/planet_height.tif'), path('slope.tif'));
    const [slopes, rgba] = [gdalValues(path('slope.tif')), await sharp(saved).raw().toBuffer()];
    const wooded = [...slopes].filter((_, pixel) => rgba[4 * pixel + 1] === 128);
    expect([ground, wooded.length > 100, wooded.filter((slope) => slope > 9).length]).toEqual(['bake', true, 0]);

    await bake();
    const [bare, marked] = ['Bake_001', 'Bake_002'].map((name) => readFileSync(path(name, 'planet_height.tif')));
    expect(differences(bare, marked)).toBe(0);
    expect(JSON.parse(readFileSync(path('Bake_002/overlay.json'), 'utf8')).features.length).toBeGreaterThan(4);

    write('painting.png', await imageOf(island(30)).png().toBuffer());
    const { report } = await generateOverlay(await plan(), { folder, bake: path('Bake_001'), threads: 1 });
    expect(report).toMatchObject({
      ground: 'painting',
      ignored_bakes: [{ reason: expect.stringMatching(/different painting/) }],
    });
    await expect(overlay({ bake: path('Bake_009') })).rejects.toThrow('no such folder');
    await expect(overlay({ signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
  },
);
