import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadTerrain } from '../dist/index.js';
import { JsonDocument } from '../src/core/input/document.ts';
import { siteCrs } from '../src/formats/geotiff/crs.ts';
import { demOf, MOON, projectOf } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

function started(args, files) {
  const { terrane, path } = workspace(files);
  const run = terrane(['init', 'site', 'here', '--json', ...args.split(' ')]);
  if (run.status !== 0) return run;
  const config = new JsonDocument('site.json', readFileSync(path('here/site.json'), 'utf8')).value;
  return { ...JSON.parse(run.stdout), config, path: path('here/site.json'), terrane };
}

const around = (halfM) => ({ minX: -halfM, minY: -halfM, maxX: halfM, maxY: halfM });

test("a mare has Surveyor's rocks, and craters in equilibrium that are still deep enough to count", async () => {
  const { ground: kind, config, terrane } = started('--body moon --at 0.67N,23.47E');
  expect(kind).toBe('mare');
  const { ground, body } = await projectOf(config);
  const [craters, boulders] = ground.features;
  expect(boulders.requestedAbove(around(500), 1) / 1540).toBeGreaterThan(0.95);
  expect(boulders.requestedAbove(around(500), 1) / 1540).toBeLessThan(1.5);
  expect(craters.requestedAbove(around(500), 0.5) / (0.0794e6 / 0.5 ** 2)).toBeCloseTo(1, 2);
  const table = craters.near(body.discAround(around(10)), 0.1);
  const small = Array.from({ length: table.count }, (_, row) => craters.record(table, row * table.stride)).filter(
    ({ diameter }) => diameter < 1,
  );
  expect(small.filter(({ depth_ratio }) => depth_ratio > 0.035).length / small.length).toBeGreaterThan(0.9);

  const region = 'outputs[0].region={"width":16,"height":16}';
  const { sun } = JSON.parse(
    terrane(['render', 'here/site.json', '--out', 'a.png', '--time', '1969-07-20T20:17:39Z', '--set', region, '--json'])
      .stdout,
  );
  expect(sun).toEqual({ azimuth_degrees: expect.closeTo(88.8, 1), elevation_degrees: expect.closeTo(10.7, 1) });
});

test.each(['mars', 'earth'])('a site on %s has ground', async (body) => {
  const terrain = await loadTerrain(started(`--body ${body} --at -20,170`).path);
  expect(terrain.heightAt(0, 0, 2)).not.toBe(terrain.heightAt(30, 0, 2));
});

test('a DEM is refined, keeps its wide craters, and must hold the place', async () => {
  const layout = {
    left: -200,
    top: 200,
    cell: 5,
    width: 80,
    height: 80,
    crs: siteCrs([MOON.radius, MOON.radius], [126, -85]),
  };
  const files = { 'dem.tif': await demOf(layout, (x, y) => 700 + Math.sin(x / 20) * Math.cos(y / 30)) };
  const { ground, config, path } = started('--body moon --at -85,126 --dem dem.tif', files);
  expect([ground, config.layers[0].type, config.layers[1].max_diameter]).toEqual(['highland', 'refine', 50]);
  expect(Math.abs((await loadTerrain(path)).heightAt(0, 0, 2) - 700)).toBeLessThan(6);
  expect(started('--body moon --at -84,126 --dem dem.tif', files).stderr).toMatch(
    /its middle is at -85.000\d+,126.000/,
  );
  expect(started('--body moon --at 126,-85').status).toBe(2);
});

test('an angle may be typed in degrees', async () => {
  const strata = async (dip) => (await projectOf({ layers: [{ type: 'strata', dip }] })).config.layers[0].dip;
  for (const typed of ['30deg', '30°', ' 30.0 degrees']) expect(await strata(typed)).toBeCloseTo(Math.PI / 6, 14);
  await expect(strata('90deg')).rejects.toThrow('layers[0].dip');
  await expect(strata(30)).rejects.toThrow('"30deg"');
});
