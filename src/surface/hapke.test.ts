import fc from 'fast-check';
import { expect, test } from 'vitest';
import { radianceFactor } from './hapke.ts';
import { MARS_PANCAM } from './photometry.ts';

function factorAt(surface, ...degrees) {
  const [i, e, azimuth] = degrees.map((angle) => (angle * Math.PI) / 180);
  const cosPhase = Math.cos(i) * Math.cos(e) + Math.sin(i) * Math.sin(e) * Math.cos(azimuth);
  return radianceFactor(surface, Math.cos(i), Math.cos(e), cosPhase);
}

test.each([
  ['soil', [0.2396, 0.138, 0.0696, 0.2787]],
  ['sand', [0.1015, 0.0653, 0.0614, 0.1172]],
  ['dust', [0.1602, 0.0807, 0.0686, 0.2252]],
  ['bedrock', [0.2957, 0.1789, 0.1224, 0.3264]],
  ['rock', [0.1643, 0.1006, 0.0793, 2.8974]],
])("Pancam's %s has the known radiance factors", (name, factors) => {
  const geometries = [
    [30, 0, 0],
    [60, 30, 90],
    [75, 60, 180],
    [30, 30, 0],
  ];
  expect(geometries.map((angles) => Number(factorAt(MARS_PANCAM[name], ...angles).toFixed(4)))).toEqual(factors);
});

test('the BRDF is finite and reciprocal everywhere', () => {
  const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
  const surfaces = fc.record({
    albedo: between(0, 1),
    b: between(0, 0.95),
    c: between(0, 1),
    roughness: between(0, 80),
  });
  const brdf = (surface, i, e, azimuth) => factorAt(surface, i, e, azimuth) / Math.cos((i * Math.PI) / 180);
  const property = fc.property(surfaces, between(0, 89), between(0, 89), between(0, 180), (surface, i, e, azimuth) => {
    expect(brdf(surface, i, e, azimuth)).toBeGreaterThanOrEqual(0);
    expect(brdf(surface, i, e, azimuth)).toBeCloseTo(brdf(surface, e, i, azimuth), 6);
  });
  fc.assert(property, { numRuns: 500 });
});
