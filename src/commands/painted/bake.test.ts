import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { gdalValues } from '../../../test/support/gdal.ts';
import { testWith } from '../../../test/support/outside.ts';
import { workspace } from '../../../test/support/workspace.ts';
import {
  DARK,
  differences,
  disc,
  GREEN,
  HIGHLAND,
  LOWLAND,
  OCEAN,
  paint,
  planOf,
  SAND,
  SEA,
} from '../../../test/support/worlds.ts';
import { bakeWorld } from './bake.ts';
import { scheduleBake } from './schedule.ts';

async function summitOf(path, [lowM, highM]) {
  const { channels } = await sharp(path).stats();
  return lowM + ((highM - lowM) * channels[0].max) / 65_535;
}

const test = testWith('gdalinfo');
const [WIDTH, HEIGHT] = [320, 200];
const CRATER = {
  name: 'crater',
  rgb: SAND,
  uplift_mm_yr: 0.01,
  crater: { rim_m: 40, floor_m: 6, rim_at: 0.3, wall_at: 0.6 },
};

/** A pixel is a cell. */
const planFor = (colourAt, options = {}) =>
  planOf(paint(WIDTH, HEIGHT, colourAt), {
    classes: [OCEAN, LOWLAND, HIGHLAND, CRATER],
    ...options,
    planet: { circumference_km: 2.56, margin_km: 0.05, lithology_wavelength_km: 0.6, ...options.planet },
  });

const at = (x, y, radius) => disc(WIDTH, x, y, radius);
/** Region 0 lies across the seam, 1 rings the south pole, and 2 is an islet. */
const archipelago = (x, y) =>
  at(10, 75, 30)(x, y) ? DARK : at(0, 80, 65)(x, y) || at(160, 70, 22)(x, y) || y > 172 ? GREEN : SEA;

async function bake(plan, options = {}) {
  const { folder, meta } = await bakeWorld(plan, {
    folder: workspace().folder,
    threads: 1,
    mapWidthPx: 80,
    ...options,
  });
  const { features } = JSON.parse(readFileSync(join(folder, 'rivers.geojson'), 'utf8'));
  return { folder, meta, features, heightsM: gdalValues(join(folder, 'planet_height.tif')) };
}

/** Land cells with no lower neighbour. The poles are outlets. */
function pitsOf(heightsM) {
  const isPit = (heightM, cell) => {
    const [x, y] = [cell % WIDTH, Math.floor(cell / WIDTH)];
    const around = [-1, 0, 1].flatMap((dy) =>
      [-1, 0, 1].map((dx) => heightsM[(y + dy) * WIDTH + ((x + dx + WIDTH) % WIDTH)] ?? 0),
    );
    return heightM > 0 && Math.min(...around) >= heightM;
  };
  return [...heightsM.keys()].filter((cell) => isPit(heightsM[cell], cell));
}

describe('an archipelago', () => {
  const plan = planFor(archipelago);
  let solved: ReturnType<typeof bake> | undefined;
  const beforeCoast = () => (solved ??= bake(plan, { coast: false }));

  test('drains to the sea, places its sediment, and has no step at the seam, also where land rings the planet', async () => {
    const { meta, heightsM } = await bake(plan);
    expect(meta.regions.map((region) => region.rings_planet)).toEqual([false, true, false]);
    expect(meta).toMatchObject({ status: 'complete', partial: false });
    expect(pitsOf(heightsM)).toEqual([]);
    expect(Math.abs(meta.coast.unplaced_share)).toBeLessThan(0.01);
    expect(meta.field.lowest_m).toBeLessThan(-80);
    for (const [top, bottom] of [
      [20, 140],
      [176, 200],
    ]) {
      const stepAt = (x) => {
        let sumM = 0;
        for (let y = top; y < bottom; y++)
          sumM += Math.abs(heightsM[y * WIDTH + x] - heightsM[y * WIDTH + ((x + 1) % WIDTH)]);
        return sumM;
      };
      expect(stepAt(WIDTH - 1)).toBeLessThan(1.3 * Math.max(stepAt(WIDTH - 2), stepAt(0)));
    }
    const [lowland, highland] = meta.by_class;
    expect(highland.median_slope_deg).toBeGreaterThan(2 * lowland.median_slope_deg);
  });

  test('has the same regions solved alone as together, and says when it is partial', async () => {
    const whole = await beforeCoast();
    const [one, others] = [
      await bake(plan, { coast: false, only: [1] }),
      await bake(plan, { coast: false, only: [2, 0] }),
    ];
    expect(
      differences(
        whole.heightsM,
        one.heightsM.map((heightM, cell) => heightM + others.heightsM[cell]),
      ),
    ).toBe(0);
    expect(one.meta).toMatchObject({ status: 'partial', partial: true, ground: whole.meta.regions[1].ground });
    await expect(bake(plan, { only: [3] })).rejects.toThrow(/no region 3; they run from 0 to 2/);
  });

  test('has rivers that lie on its heights and run downhill to the sea', async () => {
    const { features, heightsM } = await beforeCoast();
    const profiles = features.map(({ geometry }) =>
      geometry.coordinates.map(
        ([x, y]) => heightsM[Math.floor(-y / 8) * WIDTH + ((Math.floor(x / 8) + WIDTH) % WIDTH)] ?? 0,
      ),
    );
    expect(profiles.every((profile) => profile.every((heightM, i) => i === 0 || heightM < profile[i - 1]))).toBe(true);
    expect(profiles.filter((profile) => profile.at(-1) === 0).length).toBeGreaterThan(10);
    expect(Math.max(...features.map(({ properties }) => properties.order))).toBeGreaterThan(1);
  });

  test('has a draft of the same relief, at a coarser cell', async () => {
    const [full, draft] = [await beforeCoast(), await bake(plan, { draft: true })];
    expect(draft.meta.grid).toMatchObject({ width: WIDTH / 4, height: HEIGHT / 4, cell_m: 32 });
    expect(draft.meta.ground.mean_height_m / full.meta.ground.mean_height_m).toSatisfy(
      (ratio) => ratio > 0.8 && ratio < 1.25,
    );
  });

  test('writes 16-bit heights over the elevation range, and overviews of their means', async () => {
    const { folder, heightsM } = await bake(planFor(archipelago, { planet: { elevation_range_m: [-200, 300] } }), {
      steps: 100,
      coast: false,
    });
    const [levels, quarter] = ['', '_quarter'].map((size) => gdalValues(join(folder, `planet_height${size}.png`)));
    expect(levels.every((level, cell) => Math.abs(level - ((heightsM[cell] + 200) / 500) * 65_535) <= 0.501)).toBe(
      true,
    );
    const square = Array.from({ length: 16 }, (_, i) => levels[(72 + (i >> 2)) * WIDTH + 8 + (i & 3)]);
    expect(Math.abs(quarter[18 * 80 + 2] - square.reduce((a, b) => a + b) / 16)).toBeLessThan(1);
  });

  test('is drawn as its palette and its snow say, which change no height', async () => {
    const snowy = planFor(archipelago, { classes: [OCEAN, LOWLAND, { ...HIGHLAND, snow: true }, CRATER] });
    const land_stops = [0, 1].map((t) => ({ t, rgb: [200, 0, 0] }));
    const palette = { ...plan.palette, land_stops, ice: [0, 200, 0], land_top_m: 400, ambient: 1, gain: 0 };
    const [plain, drawn] = [await bake(plan, { draft: true }), await bake({ ...snowy, palette }, { draft: true })];
    const pixels = await sharp(join(drawn.folder, 'preview.png')).raw().toBuffer();
    const colourAt = (x, y) => [...pixels.subarray(3 * (y * 80 + x), 3 * (y * 80 + x + 1))];
    expect([colourAt(40, 17), colourAt(2, 18), drawn.meta.preview.top_m]).toEqual([[200, 0, 0], [0, 200, 0], 400]);
    expect(differences(plain.heightsM, drawn.heightsM)).toBe(0);
  });

  test('that is clipped keeps its float heights, and its 16-bit ones whole under another name', async () => {
    const { folder, meta, heightsM } = await bake(planFor(archipelago, { planet: { elevation_range_m: [-200, 5] } }), {
      draft: true,
    });
    expect([meta.status, Math.max(...heightsM) > 10]).toEqual(['clipped', true]);
    expect(readdirSync(folder)).not.toContain('planet_height.png');
    expect(await summitOf(join(folder, 'planet_height_wide.png'), meta.field.png_range_m)).toBeCloseTo(
      Math.max(...heightsM),
      1,
    );
  });

  test('fits the range to one small summit if none is stated, and is clipped by it if one is', async () => {
    const summit = paint(80, 40, (x, y) => (disc(80, 40, 20, 12)(x, y) ? GREEN : SEA));
    const classes = [OCEAN, { ...LOWLAND, crater: { rim_m: 4000, floor_m: 20 } }];
    const bakeWith = (planet) => bake(planOf(summit, { classes, planet: { cell_m: 25, ...planet } }));
    const { folder, meta, heightsM } = await bakeWith({});
    const highestM = Math.max(...heightsM);
    expect([meta.status, highestM > 3500]).toEqual(['complete', true]);
    const rangeM = meta.manifest.planet.elevation_range_m;
    expect(await summitOf(join(folder, 'planet_height.png'), rangeM)).toBeCloseTo(highestM, 0);
    expect((await bakeWith({ elevation_range_m: [-1024, highestM - 0.01] })).meta.status).toBe('clipped');
  });

  test('is clipped if it loses only the tip of one summit', async () => {
    const { meta } = await bake(plan, { draft: true });
    const elevation_range_m = [-1024, meta.field.highest_m - 0.01];
    const clipped = await bake(planFor(archipelago, { planet: { elevation_range_m } }), { draft: true });
    expect([meta.status, clipped.meta.status]).toEqual(['complete', 'clipped']);
    expect(clipped.meta.field.clipped_share).toBeLessThan(0.001);
  });

  test('that is stopped keeps the land if that was solved', async () => {
    const solved = await beforeCoast();
    const controller = new AbortController();
    const { folder, meta, heightsM } = await bake(plan, {
      coast: false,
      signal: controller.signal,
      onRegion: () => controller.abort(),
    });
    expect([folder.slice(-11), meta.status, meta.regions.map((region) => region.solved)]).toEqual([
      'Partial_001',
      'cancelled',
      [true, true, true],
    ]);
    expect(differences(heightsM, solved.heightsM)).toBe(0);
    expect(readdirSync(join(folder, '..'))).toEqual(['Partial_001']);
  });

  test('that is stopped part way keeps no land that is half made', async () => {
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 0 && controller.abort();
    const { meta, heightsM } = await bake(plan, { signal: controller.signal, draft: true, onProgress });
    expect([meta.status, meta.solved_share_of_land, Math.max(...heightsM)]).toEqual(['cancelled', 0, 0]);
  });

  test('has the same files on any number of threads, with water over its sea and sand on its shelf', async () => {
    const [one, two] = [await bake(plan), await bake(plan, { threads: 2 })];
    for (const file of readdirSync(one.folder).filter((name) => !name.startsWith('.'))) {
      expect(readFileSync(join(one.folder, file)).equals(readFileSync(join(two.folder, file))), file).toBe(true);
    }
    const [waterM, sedimentM] = ['water', 'sediment'].map((field) =>
      gdalValues(join(one.folder, `planet_${field}.tif`)),
    );
    expect(one.heightsM.every((heightM, cell) => (heightM < 0 ? waterM[cell] === 0 : Number.isNaN(waterM[cell])))).toBe(
      true,
    );
    expect(sedimentM.some((depthM, cell) => depthM > 0 && one.heightsM[cell] < 0)).toBe(true);
    const { eroded_m3, sea_cliffs_m3, on_land_m3, inshore_m3, carried_away_m3 } = one.meta.sediment;
    const mappedM3 = 64 * sedimentM.reduce((sum, depthM) => sum + depthM);
    expect(Math.abs((mappedM3 + carried_away_m3) / (eroded_m3 + sea_cliffs_m3) - 1)).toBeLessThan(0.01);
    expect(mappedM3 / (on_land_m3 + inshore_m3)).toBeCloseTo(1, 1);
  });

  test('takes no more threads than free memory holds, and warns if it holds not even one', () => {
    const warnings = [];
    const options = { spareBytes: 1e8, onWarning: (message) => warnings.push(message) };
    expect([scheduleBake(plan, options).threads, scheduleBake(plan, { ...options, threads: 3 }).threads]).toEqual([
      1, 3,
    ]);
    expect(warnings[0]).toMatch(/only 0\.1 GB is free/);
  });

  test('that would not fit in memory is refused before anything is solved', async () => {
    await expect(bake(plan, { memoryBytes: 1e8 })).rejects.toThrow(
      /planet\.cell_m: .* needs about 0\.\d+ GB of memory, and there is 0\.1 GB/,
    );
  });
});

test('a crater across the seam is one crater, with its rim and floor where the legend puts them', async () => {
  const { heightsM } = await bake(
    planFor((x, y) => (at(0, 100, 60)(x, y) ? SAND : SEA), { planet: { coast_jitter_px: 0 } }),
    { coast: false },
  );
  for (const side of [1, -1]) {
    const inward = Array.from(
      { length: 60 },
      (_, step) => heightsM[100 * WIDTH + ((WIDTH + side * (59 - step)) % WIDTH)],
    );
    expect(Math.max(...inward)).toBeCloseTo(40, -0.65);
    expect(Math.abs(inward.indexOf(Math.max(...inward)) - 0.3 * 60)).toBeLessThan(2.5);
    for (const heightM of inward.slice(38)) expect(heightM).toBeCloseTo(6, 0);
  }
});

test('land that a crater dams still drains', async () => {
  const inCrater = (x, y) => [70, 100, 130].some((row) => at(215, row, 17)(x, y));
  const colourAt = (x, y) => (inCrater(x, y) ? SAND : at(160, 100, 90)(x, y) ? GREEN : SEA);
  const pits = pitsOf((await bake(planFor(colourAt), { coast: false })).heightsM);
  expect(pits.length).toBeGreaterThan(0);
  expect(pits.filter((cell) => !inCrater(cell % WIDTH, Math.floor(cell / WIDTH)))).toEqual([]);
});
