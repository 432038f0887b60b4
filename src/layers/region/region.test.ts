import { expect, test } from 'vitest';
import { MOON, terrainOf } from '../../../test/support/sites.ts';

const raised = (shape, more = {}) => [{ type: 'region', shape, layer: { type: 'scale', offset: 1 }, ...more }];

test.each([
  ['linear', 0.75],
  ['smoothstep', 0.84375],
  ['smootherstep', 0.896484375],
  ['gaussian', (Math.exp(-4.5 / 16) - Math.exp(-4.5)) / (1 - Math.exp(-4.5))],
])('a %s feather falls with the distance from a rectangle, round its corners too', async (blend, quarterWay) => {
  const terrain = await terrainOf({
    layers: raised({ type: 'rectangle', max_x: 10, max_y: 10 }, { feather: 20, blend }),
  });
  const heights = terrain.heightsAt([5, 10, 15, 13, 30], [5, 10, 5, 14, 5], 1);
  expect([...heights]).toEqual([1, 1, quarterWay, quarterWay, 0].map((height) => expect.closeTo(height, 12)));
});

test('on a sphere a circle is in metres, and a rectangle may cross the date line', async () => {
  const circle = await terrainOf({ body: MOON, layers: raised({ type: 'circle', y: 89, radius: 3 * 30_323.35 }) });
  expect([...circle.heightsAt([0, 0, 180, 180], [86.01, 85.99, 88.01, 87.99], 1)]).toEqual([1, 0, 1, 0]);
  const rectangle = await terrainOf({
    body: MOON,
    layers: raised({ type: 'rectangle', min_x: 170, max_x: 190, max_y: 5 }),
  });
  expect([...rectangle.heightsAt([175, -175.3, -169, 0], [1, 1, 1, 1], 1)]).toEqual([1, 1, 0, 0]);
});

test('a clamp in a circle makes a level pad', async () => {
  const pad = { type: 'region', shape: { type: 'circle', radius: 50 }, layer: { type: 'clamp', min: 3, max: 3 } };
  const [plain, padded] = await Promise.all(
    [[], [pad]].map((more) => terrainOf({ layers: [{ type: 'noise' }, ...more] })),
  );
  expect([...padded.heightsAt([0, 49, 51], [0, 0, 0], 1)]).toEqual([3, 3, plain.heightAt(51, 0, 1)]);
});

test('lists only the craters that reach it', async () => {
  const craters = { type: 'craters', max_diameter: 20 };
  const window = { minX: -200, minY: -200, maxX: 200, maxY: 200 };
  const idsOf = async (layer, keep = () => true) =>
    (await terrainOf({ layers: [layer] }))
      .features('craters', window, 1)
      .filter(keep)
      .map(({ id }) => id);
  const within = await idsOf({ type: 'region', shape: { type: 'circle', radius: 50 }, feather: 10, layer: craters });
  expect(within.length).toBeGreaterThan(50);
  expect(within).toEqual(await idsOf(craters, ({ x, y, diameter }) => Math.hypot(x, y) <= 60 + diameter));
});

test.each([
  [
    raised({ type: 'rectangle', min_x: 170, max_x: -170 }),
    'shape.max_x: must be at least min_x (170), not -170; to cross the date line, write 190',
  ],
  [raised({ type: 'circle', y: 100 }), 'shape.y: is a latitude'],
  [[{ type: 'region', layer: { type: 'clamp', min: 2, max: 1 } }], 'layers[0].layer.max: must be at least min'],
])('refuses mistake %#', async (layers, message) => {
  await expect(terrainOf({ body: MOON, layers })).rejects.toThrow(message);
});
