/** No field is accepted and then ignored: for each, in some config, a change to it changes what is written. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../dist/index.js';
import { configSchema } from '../../src/config/schema.ts';
import { definitionsIn } from '../../src/input/describe.ts';
import { validate } from '../../src/input/validate.ts';
import { workspace } from '../support/workspace.ts';
import { changesTo, fieldNames, placesIn, withChange } from './changes.ts';
import { CANNOT_CHANGE_OUTPUT, DECIDE_A_REFUSAL, hosts } from './hosts.ts';
import { hostFiles } from './parts.ts';

/** How many places a field is tried in before it is given up on. */
const ATTEMPTS = 12;

test('every field is live', async () => {
  const { folder, path } = workspace(await hostFiles());
  async function outputOf(config) {
    const { files } = await generate(config, { folder, outputDir: path('out'), threads: 1 });
    const hash = createHash('md5');
    for (const file of files) hash.update(basename(file.path)).update(readFileSync(file.path));
    return hash.digest('hex');
  }

  const schema = configSchema();
  // Innermost first, since a live field also shows that each group around it is.
  const names = definitionsIn(schema).flatMap(fieldNames).reverse();
  const placesOf = new Map(names.map((name) => [name, []]));
  for (const typed of hosts()) {
    const host = { config: validate(schema, typed), output: await outputOf(typed) };
    for (const place of placesIn(schema, host.config, typed)) {
      for (const name of place.names) placesOf.get(name).push({ host, place });
    }
  }

  async function isLive({ config, output }, place) {
    for (const change of changesTo(place.schema, place.value)) {
      const changed = await outputOf(withChange(config, place.path, change)).catch((error) => {
        if (error.name !== 'InputError')
          throw new Error(`${place.path.join('.')} = ${JSON.stringify(change)}`, { cause: error });
        return place.names.at(-1) in DECIDE_A_REFUSAL ? 'refused' : output;
      });
      if (changed !== output) return true;
    }
    return false;
  }

  const live = new Set();
  for (const name of names) {
    if (live.has(name) || name in CANNOT_CHANGE_OUTPUT) continue;
    // A field most likely applies where the host spells it out.
    const likeliest = placesOf.get(name).sort((a, b) => a.place.distance - b.place.distance);
    for (const { host, place } of likeliest.slice(0, ATTEMPTS)) {
      if (!(await isLive(host, place))) continue;
      for (const each of place.names) live.add(each);
      break;
    }
  }
  expect(names.filter((name) => !live.has(name)).sort()).toEqual(Object.keys(CANNOT_CHANGE_OUTPUT).sort());
}, 600_000);
