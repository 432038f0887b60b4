/** One small bake for all the tests of detail: an island across the seam, highland in the north and desert in the south. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { bakeWorld } from '../../src/commands/painted/bake.ts';
import { loadWorld } from '../../src/commands/painted/load.ts';
import { planWorld } from '../../src/commands/painted/plan.ts';
import { workspace } from './workspace.ts';
import { DARK, disc, HIGHLAND, OCEAN, paint, SAND, SEA, worldFiles } from './worlds.ts';

export const DESERT = {
  name: 'desert',
  rgb: SAND,
  uplift_mm_yr: 0.25,
  detail: { droplets_per_cell: 0.035, strata_contrast: 0.92, amplitude_m: [7, 14] },
};
export const CLASSES = [OCEAN, HIGHLAND, DESERT];
export const PAINTING = paint(200, 150, (x, y) => (disc(200, 10, 75, 66)(x, y) ? (y < 85 ? DARK : SAND) : SEA));

/** Bakes before the file's tests. The world is 800 × 600 detail cells, in tiles of 500. */
export function bakedIsland() {
  const folder = mkdtempSync(join(tmpdir(), 'terrane-island-'));
  const manifestWith = ({ detail = {}, planet = {}, seed = 1 } = {}) => ({
    seed,
    planet: { template: 'painting.png', legend: 'legend.json', circumference_km: 1.6, ...planet },
    pipeline: { detail: { tile_km: 1, ...detail } },
  });
  beforeAll(async () => {
    const files = { ...(await worldFiles(PAINTING, { classes: CLASSES })), 'Planet.json': manifestWith() };
    for (const [name, data] of Object.entries(files)) {
      writeFileSync(join(folder, name), data instanceof Uint8Array ? data : JSON.stringify(data));
    }
    const plan = await planWorld(loadWorld(join(folder, 'Planet.json')), () => {});
    await bakeWorld(plan, { folder, threads: 1, mapWidthPx: 32 });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  /** A copy of the world that a test may change. */
  const copy = () => {
    const space = workspace();
    cpSync(folder, space.folder, { recursive: true });
    return { ...space, edit: (changes) => space.write('Planet.json', manifestWith(changes)) };
  };
  return { bake: join(folder, 'Bake_001'), manifestWith, copy };
}
