import fc from 'fast-check';
import { expect, test } from 'vitest';
import { demOf, MOON, projectOf } from '../../../test/support/sites.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { mixReal, uniform } from '../../core/math/hash.ts';
import { Inputs } from '../../terrain/inputs.ts';
import { openScalarField, scalarFieldSchema } from './scalar-field.ts';

test.each([
  [{ method: 'cubic' }, -180],
  [{ periodic_longitude: true, fallback: -1 }, 0],
])('the range in a window holds every value there, also across the seam, with %j', async (fields, left) => {
  const cellAt = (x, y) => (y > 50 ? Number.NaN : Math.abs(x) + 40 * uniform(mixReal(mixReal(0, x), y)));
  const files = memoryFiles({ 'map.tif': await demOf({ left, top: 60, cell: 5, width: 72, height: 24 }, cellAt) });
  const context = { body: (await projectOf({ body: MOON })).body, inputs: new Inputs(files), warn() {} };
  const field = await openScalarField(scalarFieldSchema.parse({ path: 'map.tif', ...fields }), context);
  const longitude = fc.oneof(fc.constantFrom(-180, -1, 0, 179), fc.integer({ min: -180, max: 180 }));
  const property = fc.property(longitude, fc.integer({ min: -70, max: 70 }), (x, y) => {
    const [lowest, highest, hasGaps] = field.rangeIn({ minX: x - 4, maxX: x + 4, minY: y - 4, maxY: y + 4 });
    const values = [-4, -1.5, 1.5, 4].map((step) => field.valueAt(((x + step + 540) % 360) - 180, y + step));
    expect(values.every((value) => (Number.isNaN(value) ? hasGaps : value >= lowest && value <= highest))).toBe(true);
  });
  fc.assert(property, { numRuns: 100 });
  expect(field.rangeIn({ minX: 20, maxX: 21, minY: 0, maxY: 1 })[1]).toBeLessThan(100);
});
