import { describe, expect, test } from 'vitest';
import { demOf, MOON, projectOf, terrainOf } from '../../../test/support/sites.ts';
import { Terrain } from '../../scene/terrain.ts';
import { Throw } from './throw.ts';

const square = (half, x = 0, y = 0) => ({ minX: x - half, maxX: x + half, minY: y - half, maxY: y + half });
const primary = (fields = {}) => ({
  type: 'craters',
  generate: false,
  manual: [{ diameter: 1000, age_gyr: 0.2, ...fields }],
});
const within =
  ({ minX, maxX, minY, maxY }) =>
  ({ x, y }) =>
    x >= minX && x < maxX && y >= minY && y < maxY;
const expectPoisson = (count, mean) =>
  expect(Math.abs(count - mean), `${count} for ${mean}`).toBeLessThan(4 * Math.sqrt(mean));

async function thrown(fields, { body, window = square(5000), crater = primary() } = {}) {
  const project = await projectOf({
    body,
    layers: [crater, { type: 'secondaries', onset_count: 20, min_diameter: 5, ...fields }],
  });
  const terrain = new Terrain(project);
  const list = terrain.features('craters', window, 1).filter(({ manual }) => !manual);
  for (const each of list)
    each.range = project.body.distanceM(crater.manual[0].x ?? 0, crater.manual[0].y ?? 0, each.x, each.y);
  return { list, terrain, expected: project.ground.features[1].expectedCount(window, 1) };
}

/** For the 1 km primary: ∫ 2πr (1 + (r − r₀) / D)⁻² dr in closed form, times the density of sizes from d to 22 m. */
function countOf(nearM, farM, diameterM, onsetCount = 20) {
  const primitive = (rangeM) => Math.log(rangeM - 1300) - 1300 / (rangeM - 1300);
  return 8 * onsetCount * (primitive(farM) - primitive(nearM)) * ((diameterM / 10) ** -4 - 2.2 ** -4);
}

test.each([
  [250, 575, 752, 1.31, 1.38],
  [1000, 2300, 4372, 22, 22],
  [10_000, 20_420, 81_410, 759, 486],
  [93_000, 167_400, 1_383_000, 6159, 1613],
])("a %d m primary has Singer's and Elliott's ranges and sizes", (diameterM, ...expected) => {
  const each = new Throw({ outer_range: null, max_diameter: null }, diameterM);
  const found = [each.onsetM, each.outerM, each.largestM(each.onsetM), each.largestM(each.outerM)];
  expect(found.map((value, i) => value / expected[i])).toEqual(Array(4).fill(expect.closeTo(1, 2)));
});

describe.each([
  ['a plane', {}],
  [
    'the Moon, around its pole',
    { body: MOON, crater: primary({ x: 40, y: 89.95 }), window: { minX: -180, maxX: 180, minY: 89.7, maxY: 90 } },
  ],
])('on %s', (_name, site) => {
  test.each([
    ['evenly', {}],
    ['in small cells', { cell_size_factor: 0.7 }],
    ['in rays', { rays: { enabled: true, share: 1, clustering: 0 } }],
    ['in very wide rays', { rays: { enabled: true, share: 1, clustering: 0, min_half_angle_degrees: 80 } }],
  ])('%s, counts follow the law by range and size, within strict limits', async (_how, fields) => {
    const { list, expected } = await thrown(fields, site);
    expectPoisson(list.filter(({ range }) => range < 3000).length, countOf(2300, 3000, 5));
    expectPoisson(list.filter(({ range }) => range >= 3000).length, countOf(3000, 4372, 5));
    expectPoisson(list.filter(({ diameter }) => diameter >= 9).length, countOf(2300, 4372, 9));
    expect(expected / countOf(2300, 4372, 5)).toBeCloseTo(1, 1);
    expect(list.every(({ range, diameter }) => range >= 2300 && range < 4373 && diameter >= 5 && diameter < 22)).toBe(
      true,
    );
    expect(new Set(list.map(({ id }) => id)).size).toBe(list.length);
  });
});

test('rays and clumps move secondaries, and add none', async () => {
  const layout = { count: { kind: 'constant', a: 2, min: 0 }, width_degrees: { kind: 'constant', a: 6 } };
  const { list } = await thrown({ rays: { enabled: true, share: 0.8, clustering: 1, layout } });
  expectPoisson(list.length, countOf(2300, 4372, 5));
  const tally = (bins, binOf) =>
    list.reduce((counts, each) => counts.with(binOf(each), counts[binOf(each)] + 1), Array(bins).fill(0));
  const sectors = tally(36, ({ x, y }) => Math.floor((Math.atan2(y, x) / Math.PI + 1) * 18)).sort((a, b) => b - a);
  expect((sectors[0] + sectors[1] + sectors[2] + sectors[3]) / list.length).toBeCloseTo(0.8 + 0.2 / 9, 1);
  const rings = tally(21, ({ range }) => Math.floor((range - 2300) / 100)).slice(0, 20);
  const clumping = rings.map((count, i) => count / countOf(2300 + 100 * i, 2400 + 100 * i, 5));
  expect(Math.max(...clumping) / Math.min(...clumping)).toBeGreaterThan(2.5);
});

test("a secondary is unworn, of its primary's age, and stretched toward it with its area kept", async () => {
  const shapes = { elongated_share: 1, ellipticity: { kind: 'constant', a: 2 } };
  const { list, terrain } = await thrown({ min_diameter: 12, onset_count: 2, depth_ratio: 0.15, shapes });
  const { x, y, diameter, range, ...rest } = list[0];
  expect(rest).toMatchObject({ age_gyr: 0.2, freshness: 1, depth_ratio: expect.closeTo(0.15), complex: false });
  const long = Math.sqrt(1 + (4372 - range) / 2072);
  const at = (along, across) =>
    terrain.heightAt(
      x + ((along * x - across * y) * diameter) / 2 / range,
      y + ((along * y + across * x) * diameter) / 2 / range,
      1,
    ) / diameter;
  expect([at(0, 0), at(long, 0), at(0, 1 / long)]).toEqual(
    [0.0368 - 0.15, 0.0368, 0.0368].map((h) => expect.closeTo(h, 3)),
  );
});

test.each([
  { manual: false },
  { min_primary_diameter: 1001 },
  { max_primary_diameter: 999 },
  { min_age_gyr: 0.3 },
  { max_age_gyr: 0.1 },
  { outer_range: 2 },
])('with %j the primary throws nothing', async (fields) => expect((await thrown(fields)).list).toEqual([]));

test('a site far from a 93 km primary draws only its own secondaries', async () => {
  const window = square(100, 600_000);
  const { list, expected } = await thrown(
    { onset_count: 5, min_diameter: 1 },
    { crater: primary({ diameter: 93_000 }), window },
  );
  const exact = ((200 ** 2 * 5) / ((Math.PI / 4) * 93_000 ** 2)) * (1 + 432.6 / 93) ** -2 * (930 / 2) ** 4;
  expectPoisson(list.filter(within(window)).length, exact);
  expect(expected / exact).toBeCloseTo(1, 3);
});

describe('a density map', () => {
  const window = square(600, 3000);
  const field = { type: 'craters', min_diameter: 5, max_diameter: 20 };

  test('is reproduced, with the layer left as it is off the map', async () => {
    const files = {
      m: await demOf({ left: 2400, top: 600, cell: 300, width: 3, height: 4 }, (x) => (3000 * (x - 2550)) / 300),
    };
    const density_map = {
      field: { path: 'm', method: 'nearest' },
      measure: 'count',
      min_diameter: 5,
      max_diameter: 20,
      area_unit: 1e6,
    };
    const project = await projectOf({ layers: [{ ...field, density_map }] }, files);
    const list = new Terrain(project).features('craters', window, 1).filter(within(window));
    const strips = [0, 1, 2, 3].map((strip) => list.filter(({ x }) => Math.floor((x - 2400) / 300) === strip).length);
    expect(strips[0]).toBe(0);
    for (const [i, perKm2] of [3000, 6000, 3750].entries()) expectPoisson(strips[i + 1], 0.36 * perKm2);
    expect(project.ground.features[0].expectedCount(window, 1)).toBeCloseTo(0.36 * 12_750, 0);
  });

  test.each([
    ['count', 0.003, () => 1],
    ['areal_fraction', 0.15, (diameter) => (Math.PI / 4) * diameter ** 2],
  ])('of the total %s leaves room for secondaries', async (measure, value, weigh) => {
    const measured = async (total) => {
      const density_map = { field: { value }, measure, min_diameter: 5, max_diameter: 20, total };
      const layers = [
        { ...field, density_map, manual: [{ diameter: 1000 }] },
        { type: 'secondaries', onset_count: 100, min_diameter: 5, max_diameter: 20 },
      ];
      const list = (await terrainOf({ layers })).features('craters', window, 1).filter(within(window));
      return list.reduce((sum, { diameter }) => sum + weigh(diameter), 0) / 1200 ** 2 / value;
    };
    expect(await measured(true)).toBeCloseTo(1, 1);
    expect(await measured(false)).toBeGreaterThan(1.15);
  });

  test('and completeness drop generated craters from their diameter up, and no manual one', async () => {
    const files = {
      m: await demOf({ left: 2400, top: 600, cell: 600, width: 2, height: 2 }, (x) => (x < 3000 ? 8 : Infinity)),
    };
    const listOf = async (fields) =>
      (await terrainOf({ layers: [{ ...field, manual: [{ x: 2500, diameter: 15 }], ...fields }] }, files))
        .features('craters', window, 1)
        .filter(within(window));
    const all = await listOf({});
    const kept = await listOf({ completeness: { path: 'm', method: 'nearest', fallback: 0 } });
    expect(kept).toEqual(all.filter(({ x, diameter, manual }) => manual || x >= 3000 || diameter < 8));
  });
});

test.each([
  [[{ type: 'secondaries', onset_count: 1 }], 'layers[0]: secondaries need a craters layer'],
  [[primary(), { type: 'secondaries' }], 'layers[1].onset_count: missing'],
  [[primary(), { type: 'secondaries', onset_count: 1, max_diameter: 1 }], 'max_diameter: must be above min_diameter'],
])('a bad stack is refused: %#', (layers, message) => expect(projectOf({ layers })).rejects.toThrow(message));

test('secondaries too many to draw are refused at once', async () => {
  const terrain = await terrainOf({
    layers: [primary({ diameter: 93_000 }), { type: 'secondaries', onset_count: 50, min_diameter: 0.001 }],
  });
  expect(() => terrain.features('craters', square(500, 200_000), 0.5)).toThrow('over the limit');
  expect(() => terrain.heightAt(200_000, 0, 0.01)).toThrow('secondaries of about');
});
