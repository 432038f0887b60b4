import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { demOf, MOON } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const over = (region) => [{ type: 'heightmap', path: 'out.tif', region }];

function statsOf(config, files = {}, flags = ['--threads', '1'], name = 'site.json') {
  const { terrane, path } = workspace({ [name]: { schema_version: 1, ...config }, ...files });
  const run = terrane(['stats', name, '--json', ...flags]);
  expect(run.status, run.stderr).toBe(0);
  const report = JSON.parse(run.stdout);
  return { ...report, html: readFileSync(path(report.page), 'utf8') };
}

test("a sine wave's slopes are the exact ones, with its void left out", async () => {
  const wave = (x, y) => (y > 590 ? Number.NaN : 5 * Math.sin((2 * Math.PI * x) / 50));
  const files = { 'dem.tif': await demOf({ left: 0, top: 600, cell: 1, width: 600, height: 600 }, wave) };
  const { rms_slope, slope_degrees, slope_histogram, cells_read, spectrum } = statsOf(
    { base: { type: 'raster', path: 'dem.tif' } },
    files,
  );
  expect(cells_read).toBe(600 * 590);
  expect(rms_slope.map(({ baseline_m }) => baseline_m)).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256]);
  // The mean square rise is 2A² sin²(πL / λ) along x, and 0 along y.
  for (const { baseline_m: lag, rise_over_run } of rms_slope)
    expect(Math.abs(rise_over_run / ((5 * Math.abs(Math.sin((Math.PI * lag) / 50))) / lag) - 1)).toBeLessThan(0.05);
  // The fourth difference of a wave of amplitude A has the amplitude A sin⁴(πΔ / λ).
  expect(spectrum[0].relief_m / ((5 / Math.SQRT2) * Math.sin(Math.PI / 50) ** 4)).toBeCloseTo(1, 0);
  expect(spectrum.map(({ ratio }) => ratio)).toEqual(spectrum.map(() => 1));
  const steepest = (2 * Math.PI * 5) / 50;
  expect(slope_degrees.percentile_99).toBeCloseTo((Math.atan(steepest) * 180) / Math.PI, 0);
  expect(slope_histogram.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 4);
});

test('counts and cover are those of the lists, beside the laws, on any number of threads', () => {
  const region = { width: 300, height: 300, pixel_size: 0.2 };
  const layers = [
    { type: 'craters', min_diameter: 1, max_diameter: 20 },
    {
      type: 'boulders',
      sizes: { type: 'power_law', coefficient: 0.05, exponent: 3 },
      min_diameter: 0.5,
      max_diameter: 4,
    },
  ];
  const outputs = ['crater', 'boulder'].map((kind) => ({ type: `${kind}_list`, path: `${kind}s.json`, region }));
  const { features, html } = statsOf({ layers, outputs });
  expect(statsOf({ layers, outputs }, {}, ['--threads', '2']).html).toBe(html);
  const { terrane, path } = workspace({ 'site.json': { schema_version: 1, layers, outputs } });
  terrane(['site.json']);
  for (const { kind, count, sizes } of features) {
    const listed = JSON.parse(readFileSync(path(`${kind}.json`), 'utf8'))[kind].filter(
      ({ x, y }) => Math.abs(x) < 30 && Math.abs(y) < 30,
    );
    expect(count).toBe(listed.length);
    expect(sizes[0].cover).toBeCloseTo(
      listed.reduce((sum, { diameter }) => sum + ((Math.PI / 4) * diameter ** 2) / 3600, 0),
      5,
    );
  }
  const [craters, boulders] = features;
  expect(craters.requested_count).toBeCloseTo(360 * (1 - 1 / 400), 2);
  expect(boulders.sizes.find(({ diameter_m }) => diameter_m === 1).requested_cover).toBeCloseTo(
    (Math.PI / 4) * 0.15 * 0.75,
    3,
  );
  for (const { diameter_m, age_gyr, depth_ratio } of craters.depths.filter((crater) => crater.diameter_m < 10))
    expect(depth_ratio, `${diameter_m} m`).toBeCloseTo(0.1 - 0.06 * age_gyr, 4);
  expect(html.match(/<svg/g)).toHaveLength(9);
  expect(html).not.toMatch(/NaN|Infinity|undefined|<script|https?:/);
});

test('a whole Moon of craters is sampled, and every size still follows its law', () => {
  const layers = [
    { type: 'craters', density: { type: 'power_law', coefficient: 0.004 }, min_diameter: 900, max_diameter: 200_000 },
  ];
  const outputs = [{ type: 'crater_list', path: 'c.csv', spacing: 450 }];
  const { features, grid, cells_read } = statsOf({ body: MOON, layers, outputs });
  const [{ count, counted, sizes }] = features;
  expect(cells_read / grid.width / grid.height).toBeLessThan(0.02);
  expect(counted).toBeLessThan(0.8 * count);
  for (const { diameter_m, per_m2, standard_error_per_m2 } of sizes.filter((row) => row.counted > 10))
    expect(Math.abs(per_m2 - 0.004 * (diameter_m ** -2 - 200_000 ** -2)), `${diameter_m} m`).toBeLessThan(
      5 * standard_error_per_m2,
    );
});

test("level ground gets a page too, on which the config's name stays text", () => {
  const { html, page, rms_slope } = statsOf({ outputs: over({ width: 8, height: 8 }) }, {}, [], "a&b 'c'.json");
  expect(page).toBe("a&b 'c'-stats.html");
  expect(html).toContain('<h1>a&#38;b &#39;c&#39;.json</h1>');
  expect(rms_slope.map(({ degrees }) => degrees)).toEqual([0, 0, 0]);
  expect(html).not.toMatch(/NaN|Infinity/);
});

test('with nothing to measure, or a page that is not one, nothing is written', () => {
  const { terrane, path } = workspace({ 'site.json': { schema_version: 1 } });
  expect(terrane(['stats', 'site.json'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no area to measure'),
  });
  expect(terrane(['stats', 'site.json', '--out', 'site.json']).status).toBe(2);
  expect(existsSync(path('site-stats.html'))).toBe(false);
});
