import { expect, test } from 'vitest';
import { JsonDocument } from './document.ts';
import { alternative, choice, group, integer, list, nested, number, oneOf, optional, text } from './fields.ts';
import { memoryFile } from './files.ts';
import { validate } from './validate.ts';

const shape = choice('Shape', [
  alternative('circle', '', { radius: number({ above: 0 }) }),
  alternative('square', '', { side: number({ default: 1 }) }),
]);
const schema = group('Drawing', {
  name: optional(text({})),
  count: integer({ default: 3, min: 1, max: 9 }),
  mode: oneOf({ fast: '', careful: '' }, 'fast', ''),
  main: nested(shape, { type: 'square' }, ''),
  others: list(shape, { default: [], maxItems: 2 }, ''),
});

function read(text) {
  const document = JsonDocument.read(memoryFile('a.json', typeof text === 'string' ? Buffer.from(text) : text));
  return document.locating(() => validate(schema, document.value));
}

test('fills in defaults, nested ones too', () => {
  expect(read('{}')).toEqual({ name: null, count: 3, mode: 'fast', main: { type: 'square', side: 1 }, others: [] });
});

test('reads a byte-order mark, CRLF, comments, remarks and trailing commas as a clean file', () => {
  const typed =
    '\uFEFF{\r\n// why\r\n"$schema": "x", "_note": 1, "_note": 2, "main": {"type": "circle", "_": 0, "radius": 2,},}';
  expect(read(typed)).toEqual(read('{"main": {"type": "circle", "radius": 2}}'));
});

test.each([
  ['{\n"cuont": 1}', 'a.json:2: cuont: unknown key "cuont"; did you mean "count"?'],
  ['{"colour": 1}', 'colour: unknown key "colour"; the choices are name, count, mode, main, others'],
  ['{"main": {"type": "circle", "radius_m": 1}}', 'did you mean "radius"?'],
  ['{"mode": "fsat"}', 'did you mean "fast"?'],
  ['{"count": 2.5}', 'a.json:1: count: must be a whole number at least 1 and at most 9, not 2.5'],
  ['{"count": "2"}', 'count: must be a whole number at least 1 and at most 9, not "2"'],
  ['{"mode": "Fast"}', 'mode: unknown value "Fast"; did you mean "fast"?'],
  ['{"others": [\n{"type": "circle"}]}', 'a.json:2: others[0].radius: missing; give a number above 0'],
  ['{"others": [{"type": "circle", "raduis": 1}]}', 'others[0].raduis: unknown key "raduis"; did you mean "radius"?'],
  ['{"main": {"type": "cirle"}}', 'main.type: unknown type "cirle"; did you mean "circle"?'],
  ['{"main": {}}', 'main.type: missing; give one of circle, square'],
  ['{"main": "circle"}', 'main: must be an object such as { "type": "circle" }, not "circle"'],
  ['{"main": {"type": "square", "side": 1e999}}', 'main.side: must be a number, not Infinity'],
  ['{"count": 1,\n"count": 2}', 'a.json:2: "count" is given twice'],
  ['{"count": 1\n"mode": "fast"}', 'a.json:2: expected a comma'],
  ['{"name": "C:\\dem"}', 'write paths with /'],
  ['', 'expected a value'],
  ['['.repeat(100_000), 'nested more than 64 levels'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'save it with the UTF-8 encoding'],
])('names the cause of fault %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
