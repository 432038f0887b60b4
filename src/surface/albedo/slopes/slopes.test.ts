import { expect, test } from 'vitest';
import { demOf, MOON } from '../../../../test/support/sites.ts';
import { surfaceOf } from '../../../../test/support/surfaces.ts';

async function albedoOnRamp(degrees, body, metresPerUnit, spacingM) {
  const cell = 20 / metresPerUnit;
  const rise = Math.tan((degrees * Math.PI) / 180) * metresPerUnit;
  const dem = await demOf(
    { left: -50 * cell, top: 50 * cell, cell, width: 100, height: 100 },
    (x, y) => rise * (0.6 * x + 0.8 * y),
  );
  const config = { body, base: { type: 'raster', path: 'dem.tif' }, albedo: { layers: [{ type: 'slopes' }] } };
  return (await surfaceOf(config, { 'dem.tif': dem })).at([[cell / 3, cell / 7]], spacingM)[0][0];
}

test.each([
  ['a plane', { type: 'plane' }, 1],
  ['the Moon', MOON, 30_323.35],
])(
  'on %s, a slope of 30° brightens 0.11 to 0.1295 at any spacing, and one of 19° not at all',
  async (_, body, unit) => {
    expect(await albedoOnRamp(30, body, unit, 1)).toBeCloseTo(0.1295, 5);
    expect(await albedoOnRamp(30, body, unit, 100)).toBeCloseTo(0.1295, 5);
    expect(await albedoOnRamp(19, body, unit, 1)).toBe(0.11);
  },
);
