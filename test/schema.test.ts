import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { definitionsIn, fieldsOf } from '../src/core/input/describe.ts';
import { JsonDocument } from '../src/core/input/document.ts';
import { configSchema } from '../src/outputs/config-schema.ts';
import { workspace } from './support/workspace.ts';

const printed = (...args) => JSON.parse(workspace().terrane(['schema', ...args]).stdout);

test('the JSON Schema accepts what Terrane does, and refuses what it refuses', () => {
  const isValid = new Ajv({ strict: false }).compile(printed());
  const example = new JsonDocument('', readFileSync('examples/landing-site.json', 'utf8')).value;
  expect(isValid({ ...example, $schema: 'schema.json', _note: 1 }), JSON.stringify(isValid.errors)).toBe(true);
  for (const layer of [
    { type: 'noise', stak: [] },
    { type: 'craters', min_diameter: 0 },
    { type: 'craters', seed: 0.5 },
  ]) {
    expect(isValid({ schema_version: 1, layers: [{ type: 'region', layer }] })).toBe(false);
  }
});

test('every field has a description, and every group a title of its own', () => {
  const definitions = definitionsIn(configSchema());
  const fields = definitions.flatMap(
    (kind) => kind.fields ?? kind.alternatives.flatMap(({ schema }) => fieldsOf(schema)),
  );
  expect(fields.filter(({ description }) => !description).map(({ name }) => name)).toEqual([]);
  const titles = definitions.map(({ title }) => title);
  expect(titles.filter((title, index) => titles.indexOf(title) !== index)).toEqual([]);
});
