import { expect, test } from 'vitest';
import { demOf, MOON, projectOf } from '../../../test/support/sites.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { validate } from '../../core/input/validate.ts';
import { Inputs } from '../../terrain/inputs.ts';
import { powerLaw } from '../sizes/laws.ts';
import { DensityMap, densityMapSchema } from './density-map.ts';

async function mapOf(config, raster = undefined, body = { type: 'plane' }, warn = () => {}) {
  const context = {
    body: (await projectOf({ body })).body,
    inputs: new Inputs(memoryFiles({ m: await raster })),
    warn,
  };
  return DensityMap.open(validate(densityMapSchema, config), powerLaw(0.1, 3), context);
}
const ramp = () => demOf({ left: 0, top: 10, cell: 1, width: 10, height: 10 }, (x, y) => (y < 2 ? Number.NaN : x));

test('a map is scaled and interpolated, and has no say where it has no value', async () => {
  const map = await mapOf({ field: { path: 'm', scale: 2 } }, ramp());
  expect([map.peak, map.factorAt(3.25, 5), map.factorAt(3, 1), map.factorAt(30, 5)]).toEqual([19, 6.5, 1, 1]);
  const filled = await mapOf({ field: { path: 'm', fallback: 40, method: 'nearest' } }, ramp());
  expect([filled.peak, filled.factorAt(3.25, 5), filled.factorAt(3, 1), filled.factorAt(30, 5)]).toEqual([
    40, 3.5, 40, 40,
  ]);
});

test('counts and areal fractions are measured against the exact power law', async () => {
  const count = await mapOf({ field: { value: 7 }, measure: 'count', min_diameter: 1, max_diameter: 2, area_unit: 80 });
  expect(count.factorAt(0, 0)).toBeCloseTo(1, 12);
  expect([count.factorAt(0, 0, 3.5), count.factorAt(0, 0, 9)]).toEqual([expect.closeTo(0.5), 0]);
  const cover = await mapOf({ field: { value: 0.1 }, measure: 'areal_fraction', min_diameter: 2 });
  expect(cover.own).toBeCloseTo(((Math.PI / 4) * 0.3) / 2, 5);
});

test('a map from 0 to 360 serves western longitudes', async () => {
  const globe = () => demOf({ left: 0, top: 90, cell: 10, width: 36, height: 18 }, (x) => x);
  expect((await mapOf({ field: { path: 'm' } }, globe(), MOON)).factorAt(-90, 0)).toBe(270);
  expect((await mapOf({ field: { path: 'm', periodic_longitude: true } }, globe(), MOON)).factorAt(-90, 0)).toBe(270);
});

test.each([
  [{ measure: 'count' }, 'min_diameter: must be above 0'],
  [{ measure: 'count', min_diameter: 2, max_diameter: 2 }, 'max_diameter: must be above min_diameter'],
  [{ measure: 'areal_fraction', min_diameter: 1, field: { value: 5 } }, 'set scale to 0.01'],
])('%j is refused', (config, message) => expect(mapOf(config)).rejects.toThrow(message));
