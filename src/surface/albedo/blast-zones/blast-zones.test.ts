import { expect, test } from 'vitest';
import { meanOf, surfaceOf } from '../../../../test/support/surfaces.ts';

const blasted = (...zones) => surfaceOf({ albedo: { layers: [{ type: 'blast_zones', zones }] } });
const changeOf = (albedo) => albedo / 0.11 - 1;

test("Apollo's zone is 102.20 by 89.65 m, peaks at 19.4% and averages 10.9%", async () => {
  const { at, over } = await blasted({ raggedness: 0 });
  const [peak, north, east] = at([
    [0, 0],
    [0, 102.2],
    [89.65, 0],
  ])[0].map(changeOf);
  expect([peak, north, east].map((change) => Number(change.toFixed(5)))).toEqual([0.19436, 0.04, 0.04]);
  const { bands, placeOf } = over({ width: 220, height: 220 });
  const inside = bands[0].filter((_, cell) => Math.hypot(placeOf(cell)[0] / 89.65, placeOf(cell)[1] / 102.2) < 1);
  expect(changeOf(meanOf(inside))).toBeCloseTo(0.109, 3);
  expect(
    at([
      [0, 1.89 * 102.2],
      [0, 1.91 * 102.2],
    ])[0].map((albedo) => albedo > 0.11),
  ).toEqual([true, false]);
});

test('a core replaces the middle, and two landers add', async () => {
  const { at } = await blasted({ core_radius: 5 }, { x: 10 });
  expect(changeOf(at([[0, 0]])[0][0])).toBeCloseTo(-0.2 + 0.19436, 5);
});
