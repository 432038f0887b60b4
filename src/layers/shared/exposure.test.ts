import { expect, test } from 'vitest';
import { MOON, projectOf } from '../../../test/support/sites.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { Plane } from '../../terrain/bodies/plane.ts';
import { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { Exposure, exposureSchema } from './exposure.ts';
import { PatchNoise } from './patch-noise.ts';

const scratch = threadScratch();

const PLANE = new Plane();
const groundOf = (heightAt, body = PLANE) =>
  new Ground(body, {
    sample: ({ coordinates: { x, y } }, heights) => heights.set(x.map((_, i) => heightAt(x[i], y[i]))),
  });
const exposureOf = (ground, config = {}) => new Exposure(exposureSchema.parse(config), ground, 1);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function readGrid(field, side, spacingM, body = PLANE) {
  const axis = new Float64Array(side).map((_, i) => ((i - side / 2) * spacingM) / body.metresPerUnit);
  const out = new Float64Array(side * side);
  scratch.scoped(() => field.read(new Samples(body, { xs: axis, ys: axis.toReversed() }, spacingM), out));
  return out;
}

test.each([{ type: 'plane' }, MOON])(
  'a gradient of 0.3 is half bare on a $type, however it is read',
  async (config) => {
    const { body } = (await projectOf({ body: config })).ground;
    const exposure = exposureOf(groundOf((x, y) => (0.18 * x - 0.24 * y) * body.metresPerUnit, body));
    const found = [exposure.at(1e-4, -2e-4), ...readGrid(exposure, 5, 0.7, body), ...readGrid(exposure, 5, 50, body)];
    for (const value of found) expect(value).toBeCloseTo(0.5, 4);
  },
);

test('a knoll is bare by its rise, and a hollow is not', () => {
  // The top of z = −k r² stands k·reach reaches above its ring: 0.0225 is midway between the thresholds.
  const knoll = (k) => exposureOf(groundOf((x, y) => -k * (x * x + y * y))).at(0, 0);
  expect(knoll(0.0225 / 12)).toBeCloseTo(0.5, 1);
  expect(knoll(-0.0225 / 12)).toBe(0);
});

test('a grid reads as its points do', () => {
  const exposure = exposureOf(
    groundOf((x, y) => 4 * Math.sin(x / 11) * Math.cos(y / 7)),
    { floor_cover: 0.3 },
  );
  const grid = readGrid(exposure, 99, 0.9);
  for (let cell = 0; cell < grid.length; cell += 37) {
    expect(exposure.at(((cell % 99) - 49.5) * 0.9, (48.5 - Math.floor(cell / 99)) * 0.9)).toBeCloseTo(grid[cell], 6);
  }
});

test('no-data is soil, and the slope beside it is still seen', () => {
  const exposure = exposureOf(groundOf((x) => (x > 0 ? Number.NaN : 0.3 * x)));
  expect(exposure.at(5, 0)).toBe(0);
  expect(exposure.at(-5, 0)).toBeCloseTo(0.5, 6);
});

test.each([
  [0.1, 0.09],
  [0.3, 0.26],
  [0.5, 0.5],
])('floor_cover %f bares %f of level ground', (floor_cover, expected) => {
  const exposure = exposureOf(new Ground(PLANE, undefined), { floor_cover });
  expect(Math.abs(mean(readGrid(exposure, 200, 37)) - expected)).toBeLessThan(0.02);
});

test('patch noise has a standard deviation of 0.55', () => {
  const values = readGrid(new PatchNoise(PLANE, 10, 1), 200, 7.3);
  expect(Math.abs(Math.sqrt(mean(values.map((value) => value * value))) - 0.55)).toBeLessThan(0.02);
});

test('thresholds out of order are refused by name', () => {
  expect(() => exposureOf(undefined, { slope_boulder: 0.1 })).toThrow(
    /exposure.slope_boulder: must be above slope_soil/,
  );
});
