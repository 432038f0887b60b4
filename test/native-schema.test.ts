import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { shared, testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

/** Whether `ours` holds all of `theirs`. It may hold more: our own added fields. */
function holds(ours, theirs) {
  if (typeof theirs === 'number') return Math.abs(ours - theirs) <= 1e-12 * Math.abs(theirs) && ours !== null;
  if (theirs === null || typeof theirs !== 'object') return ours === theirs;
  if (Array.isArray(theirs) && ours?.length !== theirs.length) return false;
  return Object.entries(theirs).every(([key, value]) => holds(ours?.[key], value));
}

function differences(ours, theirs) {
  const found = [];
  const compared = new Set();
  const note = (path, what, a, b) => found.push(`${path}: ${what} is ${JSON.stringify(a)}, not ${JSON.stringify(b)}`);

  function compareFields(a, b, path) {
    for (const field of b) {
      const own = a.find(({ name }) => name === field.name);
      const at = path ? `${path}.${field.name}` : field.name;
      if (!own) found.push(`${at}: missing`);
      if (!own) continue;
      for (const key of ['unit', 'minimum', 'maximum', 'exclusive_minimum', 'exclusive_maximum']) {
        if (!holds(own[key], field[key])) note(at, key, own[key], field[key]);
      }
      if (!holds(own.default, field.default)) note(at, 'default', own.default, field.default);
      compare(own.schema, field.schema, at);
    }
  }

  function compare(a, b, path) {
    if (a.kind !== b.kind) return note(path, 'kind', a.kind, b.kind);
    for (const key of ['minimum', 'fixed']) if (key in b && a[key] !== b[key]) note(path, key, a[key], b[key]);
    if (b.of) compare(a.of, b.of, path);
    if (b.choices?.some((word) => !a.choices.includes(word))) note(path, 'choices', a.choices, b.choices);
    if (b.fields) compareFields(a.fields, b.fields, path);
    for (const { type, fields } of b.alternatives ?? []) {
      const own = a.alternatives.find((alternative) => alternative.type === type);
      if (own) compareFields(own.fields, fields, `${path}[${type}]`);
      else found.push(`${path}[${type}]: missing`);
    }
    if (b.ref && !compared.has(`${a.ref} ${b.ref}`)) {
      compared.add(`${a.ref} ${b.ref}`);
      compare(ours.definitions[a.ref], theirs.definitions[b.ref], path);
    }
  }

  compare(ours.root, theirs.root, '');
  return found;
}

testWith('shared')('the native schema holds every field, alternative, unit, default and range of the format', () => {
  const format = JSON.parse(readFileSync(shared('spec/config-schema.json'), 'utf8'));
  const ours = JSON.parse(workspace().terrane(['schema', '--format', 'native']).stdout);
  expect(differences(ours, format)).toEqual([]);
});
