import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { island } from './support/runs.ts';
import { disc, GREEN, imageOf, paint, SEA } from './support/worlds.ts';

const [TOWN, ROAD] = [
  [220, 30, 30],
  [90, 60, 30],
];

test("a bake's towns and roads are exported on its samples, and at its heights", async () => {
  const { path, write, planet, bake } = await island();
  await bake();
  // Pixels are 8 m. The town's middle is at 104, -48, and the road rings the world along y = -76.
  const markAt = (x, y) => (x >= 12 && x < 14 && y >= 5 && y < 7 ? TOWN : y === 9 ? ROAD : [0, 0, 0, 0]);
  write(
    'overlay.png',
    await imageOf(paint(32, 16, markAt))
      .png()
      .toBuffer(),
  );
  const marks = [
    { name: 'Old Town', rgb: TOWN },
    { name: 'road', rgb: ROAD, kind: 'path', width_m: 6 },
    { name: 'unused', rgb: [0, 0, 255] },
  ];
  write('overlay.json', { min_area_px: 1, marks });
  const manifest = JSON.parse(readFileSync(planet, 'utf8'));
  write('Planet.json', {
    ...manifest,
    planet: { ...manifest.planet, overlay: 'overlay.png', overlay_legend: 'overlay.json' },
  });

  const options = { target: 'gazebo', centre: [120, -60], extentM: [64, 64], spacingM: 2, detail: false, threads: 1 };
  const { origin, grid, heights, overlay } = await exportTerrain(path('Bake_001'), { ...options, out: path('out') });
  expect(overlay.map(({ file }) => file)).toEqual(['overlay/old_town.png', 'overlay/road.png']);
  const cellOf = ([eastM, northM]) =>
    Math.round((grid.first_north_m - northM) / 2) * grid.width + Math.round((eastM - grid.first_east_m) / 2);
  const [town, ...roads] = JSON.parse(readFileSync(path('out/overlay/features.json'), 'utf8')).features;
  expect(town.centre_m.slice(0, 2)).toEqual([104 - origin.x, -48 - origin.y]);
  const points = roads.flatMap(({ points_m }) => points_m);
  expect(new Set(points.map(([, northM]) => northM))).toEqual(new Set([-76 - origin.y]));
  const easts = points.map(([eastM]) => eastM);
  expect(Math.max(...easts) - Math.min(...easts)).toBeGreaterThanOrEqual(48);
  expect(Math.max(...easts.map(Math.abs))).toBeLessThanOrEqual(32);

  const levels = await sharp(path('out/height.png')).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  for (const point of [town.centre_m, ...points])
    expect(point[2]).toBeCloseTo(heights.lowest_m + levels.readUInt16LE(2 * cellOf(point)) * heights.step_m, 2);
  const mask = await sharp(path('out/overlay/old_town.png')).extractChannel(0).raw().toBuffer();
  expect(mask[cellOf(town.centre_m)]).toBe(255);
  expect((mask.reduce((sum, level) => sum + level) / 255) * 4).toBeCloseTo(town.area_m2, -1);

  write(
    'painting.png',
    await imageOf(paint(32, 16, (x, y) => (disc(32, 9, 8, 5)(x, y) ? GREEN : SEA)))
      .png()
      .toBuffer(),
  );
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const stale = await exportTerrain(path('Bake_001'), { ...options, out: path('stale'), onWarning });
  expect([stale.overlay, warnings]).toEqual([[], [expect.stringMatching(/the overlay is left out/)]]);
});
