import { expect, test } from 'vitest';
import { group } from '../../core/input/fields.ts';
import { jsonSchema } from '../../core/input/json-schema.ts';
import { refuseUnread } from '../../core/input/unread.ts';
import { validate } from '../../core/input/validate.ts';
import { mix } from '../../core/math/hash.ts';
import { Drawn, drawnField } from './drawn.ts';
import { RayLayout, rayLayoutSchema } from './rays.ts';

const schema = group('Test', { size: drawnField({ kind: 'uniform', a: 1, b: 3 }, 'A size.') });
function parsed(size, against = schema) {
  const value = validate(against, { size });
  refuseUnread(against, { size }, value);
  return value.size;
}
const drawsOf = (size, limits = {}) => {
  const drawn = new Drawn(parsed(size), limits);
  return Array.from({ length: 20_000 }, (_, i) => drawn.draw(mix(7, i)));
};
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const deviation = (values) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);

test("a partly given value keeps its field's defaults", () => {
  expect(parsed(undefined)).toEqual({ kind: 'uniform', a: 1, b: 3, min: null, max: null });
  expect(parsed({ b: 5 })).toEqual({ kind: 'uniform', a: 1, b: 5, min: null, max: null });
  expect(() => parsed({ mean: 5 })).toThrow('size.mean: unknown key');
  expect(() => parsed(5)).toThrow('size: must be an object');
  expect(jsonSchema(schema).$defs['drawn-value'].properties).toHaveProperty('kind');
});

test('each kind has its moments, and is clamped rather than redrawn', () => {
  expect(mean(drawsOf({}))).toBeCloseTo(2, 1);
  expect(deviation(drawsOf({}))).toBeCloseTo(2 / Math.sqrt(12), 1);
  expect(deviation(drawsOf({ kind: 'normal', max: 99 }))).toBeCloseTo(3, 1);
  expect(mean(drawsOf({ kind: 'log_normal', a: 6, b: 0.5, max: 999 }).map(Math.log))).toBeCloseTo(Math.log(6), 1);
  expect(mean(drawsOf({ kind: 'normal', max: 1 }).map((value) => +(value === 1)))).toBeCloseTo(0.5, 1);
  expect(Math.min(...drawsOf({ kind: 'normal', max: 9 }, { min: 0 }))).toBe(0);
  expect(new Set(drawsOf({ kind: 'constant' }))).toEqual(new Set([1]));
});

test.each([
  [{ b: 0 }, 'b: must be at least a'],
  [{ kind: 'normal' }, 'max: missing'],
  [{ kind: 'normal', b: -1, max: 2 }, 'b: is a standard deviation'],
  [{ kind: 'log_normal', a: 0, max: 2 }, 'a: is a median'],
  [{ min: 2, max: 1 }, 'max: must be at least min'],
  [{ kind: 'constant', max: 0.5 }, 'max: is 0.5, below the values'],
  [{ min: 3.5 }, 'min: is 3.5, above the values'],
  [{ b: 4 }, 'can draw 4, but every value must be at least 0 and below 4'],
  [{ a: -1 }, 'can draw -1'],
])('%j is refused', (size, message) => {
  expect(() => drawsOf(size, { min: 0, below: 4 })).toThrow(message);
});

test('a bell curve may be cut off past its middle, but only by a bound that was typed', () => {
  const bell = group('Bell', { size: drawnField({ kind: 'normal', a: 10, b: 3, min: 6, max: 20 }, 'A size.') });
  expect(parsed({ min: 14 }, bell)).toMatchObject({ a: 10, min: 14 });
  expect(() => parsed({ a: 24 }, bell)).toThrow('size.max: is 20, below the values');
});

test("rays follow Elliott's counts, and belong to the layout's seed and the crater", () => {
  const layout = (config) => new RayLayout(validate(rayLayoutSchema, config));
  const usual = layout({});
  const craters = Array.from({ length: 2000 }, (_, id) => usual.raysOf(2 ** 40 + id));
  expect(mean(craters.map((rays) => rays.length))).toBeCloseTo(10.8, 0);
  expect(mean(craters.flat().map(({ azimuth }) => azimuth))).toBeCloseTo(Math.PI, 1);
  expect(mean(craters.flat().map(({ halfWidthDiameters }) => halfWidthDiameters))).toBeCloseTo(0.19, 2);
  expect(layout({}).raysOf(5)).toEqual(usual.raysOf(5));
  expect(layout({ seed: 1 }).raysOf(5)).not.toEqual(usual.raysOf(5));
  expect(() => layout({ count: { max: 65 } })).toThrow('count: can draw 65');
});
