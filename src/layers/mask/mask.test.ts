import { expect, test } from 'vitest';
import { groundOf, groundOver, survey } from '../../../test/support/layers.ts';
import { demOf, projectOf } from '../../../test/support/sites.ts';
import { FeatureListing } from '../../terrain/features/source.ts';

/** Raises the ground by a metre wherever it is below 1000 m. */
const lift = (mask) => ({ type: 'scale', offset: 1, mask });
const heightsAt = (ground, places, spacing = 1) => survey(ground, places.length, (i) => places[i], spacing).heights;
const geojson = (type, coordinates) =>
  new TextEncoder().encode(JSON.stringify({ type: 'Feature', geometry: { type, coordinates } }));
const box = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

test('a height range has its full effect inside, half of it half a feather out, and none beyond', async () => {
  const ground = await groundOver((x) => x, [lift({ height: { min: 0, max: 10, feather: 4 } })]);
  const xs = [-5, -2, 0.5, 9.5, 12, 15];
  const added = heightsAt(
    ground,
    xs.map((x) => [x, 0]),
  ).map((height, i) => height - xs[i]);
  expect(added).toEqual([0, 0.5, 1, 1, 0.5, 0].map((share) => expect.closeTo(share, 4)));
});

test('a slope range follows the true slope of a parabola', async () => {
  // The gradient is x / 40, so 20° and 30° lie at 14.6 m and 23.1 m.
  const mask = { slope: { min_degrees: 20, max_degrees: 30, feather_degrees: 0 } };
  const ground = await groundOver((x) => (x * x) / 80, [lift(mask)]);
  const xs = [0, 14.3, 14.9, -20, 22.8, 23.4];
  const added = heightsAt(
    ground,
    xs.map((x) => [x, 3]),
  ).map((height, i) => Number(height - xs[i] ** 2 / 80 > 0.5));
  expect(added).toEqual([0, 0, 1, 1, 1, 0]);
});

test('polygons join where they overlap, keep their holes, and feather by distance', async () => {
  const shapes = [[box(0, 0, 100, 100), box(20, 20, 60, 60)], [box(80, 80, 150, 150).reverse()]];
  const files = { 'a.geojson': geojson('MultiPolygon', shapes) };
  const places = [
    [10, 10],
    [90, 90],
    [140, 140],
    [40, 40],
    [-5, 50],
    [-3, -4],
    [25, 40],
    [300, 50],
  ];
  const shares = [1, 1, 1, 0, 0.5, 0.5, 0.5, 0];
  for (const key of ['polygons', 'outside']) {
    const ground = await groundOf([lift({ [key]: { path: 'a.geojson', feather: 10 } })], {}, files);
    const expected = shares.map((share) => expect.closeTo(key === 'outside' ? 1 - share : share, 9));
    expect(heightsAt(ground, places)).toEqual(expected);
  }
});

test('on a sphere a polygon may cross the date line, and its feather is in metres', async () => {
  const files = { 'a.geojson': geojson('Polygon', [box(170, -10, 190, 10)]) };
  const body = { type: 'sphere', radius: 180_000 / Math.PI };
  const ground = await groundOf([lift({ polygons: { path: 'a.geojson', feather: 2000 } })], { body }, files);
  const found = heightsAt(ground, [
    [-175, 0],
    [175, 5],
    [-169, 0],
    [0, 0],
  ]);
  expect(found).toEqual([1, 1, 0.5, 0].map((share) => expect.closeTo(share, 3)));
});

test('a raster scales the effect, and one past 1 is refused', async () => {
  const extent = { left: 0, top: 8, cell: 1, width: 8, height: 8 };
  const open = async (valueAt) =>
    groundOf([lift({ raster: { path: 'm.tif' } })], {}, { 'm.tif': await demOf(extent, valueAt) });
  expect(
    heightsAt(await open((x) => x / 8), [
      [2, 4],
      [40, 4],
    ]),
  ).toEqual([0.25, 0]);
  await expect(open(() => 255)).rejects.toThrow(/layers\[0\]\.mask\.raster: runs from 255/);
});

test('lists hold the features that a mask keeps, and later layers build on those alone', async () => {
  const files = { 'a.geojson': geojson('Polygon', [box(0, -50, 50, 50)]) };
  const manual = [-20, 20].map((x) => ({ x, y: 0, diameter: 4 }));
  const boulders = { type: 'boulders', coverage: 1e-9, manual, mask: { polygons: { path: 'a.geojson' } } };
  const { ground } = await projectOf({ layers: [boulders, { type: 'sand_shadow', wind_azimuth: 0 }] }, files);
  const listing = new FeatureListing(ground.body, ground.features, { minX: -50, minY: -50, maxX: 50, maxY: 50 }, 0.1);
  expect([...listing.piece(0)].map(({ x }) => x)).toEqual([20]);
  const raised = heightsAt(
    ground,
    [
      [-20, 0],
      [-17, 0],
      [20, 0],
      [23, 0],
    ],
    0.1,
  ).map((height) => height > 0);
  expect(raised).toEqual([false, false, true, true]);
});

test.each([
  [{ classes: ['desert'] }, /mask\.classes: needs a painted world/],
  [{ height: {} }, /needs a min, a max or both/],
  [{ polygons: { path: 'line.geojson' } }, /line\.geojson:1: geometry\.type: must be Polygon/],
])('%j is refused', async (mask, message) => {
  const files = { 'line.geojson': geojson('LineString', box(0, 0, 1, 1)) };
  await expect(groundOf([lift(mask)], {}, files)).rejects.toThrow(message);
});
