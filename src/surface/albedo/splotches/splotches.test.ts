import { expect, test } from 'vitest';
import { MOON } from '../../../../test/support/sites.ts';
import { meanOf, surfaceOf } from '../../../../test/support/surfaces.ts';
import { DIAMETER, FeatureTable, X, Y } from '../../../terrain/features/table.ts';
import { POINTING, STRIDE } from './columns.ts';
import { Swarms } from './swarms.ts';

const splotched = (layer, more = {}) => surfaceOf({ albedo: { layers: [{ type: 'splotches', ...layer }] }, ...more });

/** The cells of each connected mark on a square map. */
function marksIn(values, side) {
  const left = values.map((value) => value !== Math.fround(0.11));
  const marks = [];
  for (let start = 0; start < left.length; start++) {
    if (!left[start]) continue;
    left[start] = 0;
    const cells = [start];
    for (const cell of cells) {
      for (const next of [cell - side, cell + side, cell % side ? cell - 1 : -1, (cell + 1) % side ? cell + 1 : -1]) {
        if (left[next]) cells.push(next);
        if (left[next]) left[next] = 0;
      }
    }
    marks.push(cells);
  }
  return marks;
}

test.each([
  ['a plane', {}],
  ['the Moon', { body: MOON }],
])('counted on a map of %s, 233 splotches of 10 m and more lie on a km², nine in ten of them dark', async (_, more) => {
  const [values] = (await splotched({ min_diameter: 10 }, more)).over({
    width: 1000,
    height: 1000,
    pixel_size: 2,
  }).bands;
  const marks = marksIn(values, 1000);
  // About one in sixteen merges with a neighbour.
  expect(marks.length / 4 / 233.1).toBeGreaterThan(0.85);
  expect(marks.length / 4 / 233.1).toBeLessThan(1.03);
  expect(meanOf(marks.map((cells) => cells.every((cell) => values[cell] < 0.11)))).toBeCloseTo(0.9, 1);
  const wide = marks.filter((cells) => 4 * cells.length > (Math.PI / 4) * (0.925 * 20) ** 2).length;
  expect(wide / marks.length).toBeGreaterThan(0.6 * 2 ** -4.144);
  expect(wide / marks.length).toBeLessThan(1.8 * 2 ** -4.144);
});

test('splotches hide each other and do not add up', async () => {
  const { over } = await splotched({ dark_share: 1, bright_share: 0 });
  const [values] = over({ width: 100, height: 100, pixel_size: 0.25 }).bands;
  expect(Math.min(...values) / 0.11).toBeGreaterThan(0.95999);
  expect(meanOf(values) / 0.11).toBeLessThan(0.975);
});

test('steep ground has its own share of bright ones', async () => {
  const brightShare = async (amplitude) => {
    const layers = [{ type: 'noise', stack: [{ wavelength: 300, amplitude, octaves: 1 }] }];
    const { over } = await splotched({ min_diameter: 4, steep_bright_share: 0.9 }, { layers });
    const [values] = over({ width: 200, height: 200 }).bands;
    return meanOf(values.filter((value) => value !== Math.fround(0.11)).map((value) => value > 0.11));
  };
  expect(await brightShare(10)).toBeLessThan(0.2);
  expect(await brightShare(3000)).toBeGreaterThan(0.8);
});

async function swarmWithin(radius, swarms) {
  const { project } = await splotched({ swarms: { enabled: true, ...swarms } });
  const found = new FeatureTable(STRIDE);
  const search = { disc: { x: 0, y: 0, z: 0, radius }, aboveM: 0, reachPerDiameter: 0 };
  new Swarms(project.config.albedo.layers[0], project).search(search, found);
  return Array.from({ length: found.count }, (_, row) => found.values.subarray(row * STRIDE, (row + 1) * STRIDE));
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

test('a 50 m crater throws 8,514 splotches a median 8,633 m, and its wedges point back', async () => {
  const rows = await swarmWithin(31_000, { crater_rate: 1e-20, craters: [{ diameter: 50 }] });
  expect(Math.abs(rows.length - 8514)).toBeLessThan(300);
  expect(Math.abs(median(rows.map((row) => Math.hypot(row[X], row[Y]))) - 8633)).toBeLessThan(250);
  expect(median(rows.map((row) => row[DIAMETER]))).toBeCloseTo(6, 0);
  const wedges = rows.filter((row) => !Number.isNaN(row[POINTING]));
  expect(wedges.length / rows.length).toBeCloseTo(0.2, 1);
  expect(Math.max(...wedges.map((row) => Math.abs(row[POINTING] - Math.atan2(-row[Y], -row[X]))))).toBeLessThan(1e-9);
});

test('0.389 new craters a km² throw about 200 splotches each, from far outside the map', async () => {
  const meanThrown = (25.3 * 3.06 * (5 ** 0.555 - 1)) / 0.555 / (1 - 5 ** -3.06);
  const perKm2 = (await swarmWithin(4000, {})).length / (16 * Math.PI);
  expect(Math.abs(Math.log(perKm2 / (0.389 * meanThrown)))).toBeLessThan(0.3);
});

test.each([
  [{ rate_exponent: 200 }, /rate_exponent: gives more splotches/],
  [{ dark_share: 0.95 }, /bright_share: must be at most what dark_share leaves \(0.05\)/],
  [{ swarms: { enabled: true, craters: [{ diameter: 1000 }] } }, /swarms: .* over the limit/],
])('refuses %j', async (layer, message) => {
  await expect(splotched(layer)).rejects.toThrow(message);
});
