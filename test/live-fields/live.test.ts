/**
 * No field is accepted and then ignored: a change to it changes what is written, or else is refused by name.
 *
 * Trying every field under every switch takes minutes, so surveyed.json lists those that have been, and only pairs with
 * a new field, a new switch or a changed condition are run. If they pass, SURVEY=new adds them to that file. SURVEY=all
 * runs every pair and writes it again.
 */
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { conditionsInWords } from '../../src/core/input/conditions.ts';
import { definitionsIn, fieldsOf } from '../../src/core/input/describe.ts';
import { configSchema } from '../../src/outputs/config-schema.ts';
import { workspace } from '../support/workspace.ts';
import { fieldNames, valueAt, withChange } from './changes.ts';
import { CANNOT_CHANGE_OUTPUT, hosts, LIVE_BEYOND_THE_HOSTS, writeHostFiles } from './hosts.ts';
import { switchesBeside, withoutUnread } from './switches.ts';
import { Trials } from './trials.ts';

const SURVEYED = 'test/live-fields/surveyed.json';

async function firstWitnesses(trials, names) {
  const witnesses = new Map();
  // Innermost first, since a live field also shows that each group around it is.
  for (const name of names.toReversed()) {
    if (witnesses.has(name) || name in CANNOT_CHANGE_OUTPUT) continue;
    const { value: witness } = await trials.witnessesOf(name).next();
    for (const step of witness?.place.way ?? [])
      if (!witnesses.has(step.name)) witnesses.set(step.name, { ...witness, step });
  }
  return witnesses;
}

/** As `effectOf`, with a switch thrown; "invalid" also where that shows nothing about the field. */
async function effectUnder(trials, { config, place, change, step }, key, value) {
  const at = step.path.with(-1, key);
  const switched = withChange(config, at, value);
  const effect = await trials.effectOf(switched, place.path, change);
  if (effect !== 'none') return effect;
  // A user who spells out that a feature is off may keep its settings.
  const isOff = value === 0 || (key === 'enabled' && !value);
  if (isOff && valueAt(withoutUnread(switched), at) !== undefined) return 'unread';
  // A sparse law or a filter may leave this small host with no feature to act on.
  const seed = [...step.path.slice(0, step.path[0] === 'albedo' ? 3 : 2), 'seed'];
  const isSeeded = (each) => trials.effectOf(each, seed, 99);
  const isEmptied = valueAt(config, seed) !== undefined && (await isSeeded(switched)) === 'none';
  return isEmptied && (await isSeeded(config)) === 'changes' && value !== 0 ? 'invalid' : 'none';
}

async function isDeadUnder(trials, first, { key, values }) {
  let isDead = false;
  async function* witnesses() {
    yield first;
    yield* trials.witnessesOf(first.step.name);
  }
  for await (const witness of witnesses()) {
    for (const value of values) {
      const effect = await effectUnder(trials, witness, key, value);
      if (effect === 'changes' || (effect === 'unread' && witness === first)) return false;
      isDead ||= effect === 'none';
    }
    if (!isDead) break;
  }
  return isDead;
}

/** A field's name, and a mark of its conditions. */
function entryOf({ group, path }) {
  const { name, conditions } = fieldsOf(group).find((field) => field.name === path.at(-1));
  const mark = createHash('md5').update(conditionsInWords(conditions)).digest('hex').slice(0, 3);
  return conditions.length > 0 ? `${name}?${mark}` : name;
}

test('every field is live or refused, under each switch of its group', async () => {
  const { folder } = workspace();
  await writeHostFiles(folder);
  const trials = new Trials(folder);
  for (const host of hosts()) await trials.hashOf(host);
  const names = definitionsIn(configSchema()).flatMap(fieldNames);
  const witnesses = await firstWitnesses(trials, names);
  expect.soft(names.filter((name) => !witnesses.has(name)).sort()).toEqual(Object.keys(CANNOT_CHANGE_OUTPUT).sort());

  const earlier = process.env.SURVEY === 'all' ? {} : JSON.parse(readFileSync(SURVEYED, 'utf8'));
  const [surveyed, dead] = [{}, []];
  // The root's fields are whole parts of a config, and no switches for one another.
  for (const name of names.filter((each) => witnesses.has(each) && !each.startsWith('Config.'))) {
    const witness = witnesses.get(name);
    const group = name.split('.')[0];
    for (const each of switchesBeside(witness, (key) => trials.examplesOf(`${group}.${key}`))) {
      const pair = [entryOf(witness.step), each.label];
      surveyed[group] = [...new Set([...(surveyed[group]?.split(' ') ?? []), ...pair])].sort().join(' ');
      if (pair.every((entry) => earlier[group]?.split(' ').includes(entry))) continue;
      const label = `${name} under ${each.label}`;
      if (LIVE_BEYOND_THE_HOSTS.some(([pattern]) => pattern.test(label))) continue;
      if (await isDeadUnder(trials, witness, each)) dead.push(label);
    }
  }
  expect(dead.join('\n'), 'declare these with when(), or give them a host that shows their effect').toBe('');
  if (process.env.SURVEY) writeFileSync(SURVEYED, `${JSON.stringify(surveyed, null, 2)}\n`);
}, 900_000);
