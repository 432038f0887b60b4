/** Runs the hosts with a field changed, to see what the change does. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { generate } from '../../dist/index.js';
import { validate } from '../../src/core/input/validate.ts';
import { configSchema } from '../../src/outputs/config-schema.ts';
import { changesTo, placesIn, withChange } from './changes.ts';
import { DECIDE_A_REFUSAL, hosts } from './hosts.ts';
import { withoutUnread } from './switches.ts';

/** How many places a field is tried in before it is given up on. */
const ATTEMPTS = 12;

export class Trials {
  outputs = new Map();
  /** By a field's name, each place at it or within it. */
  places = new Map();

  constructor(folder) {
    this.folder = folder;
    for (const typed of hosts()) {
      const config = validate(configSchema(), typed);
      for (const place of placesIn(configSchema(), config, typed)) {
        for (const step of place.way) {
          if (!this.places.has(step.name)) this.places.set(step.name, []);
          this.places.get(step.name).push({ config, place, step });
        }
      }
    }
  }

  async hashOf(config) {
    const outputDir = `${this.folder}/out`;
    const { files } = await generate(config, { folder: this.folder, outputDir, threads: 1 });
    const hash = createHash('md5');
    for (const file of files) hash.update(relative(outputDir, file.path)).update(readFileSync(file.path));
    return hash.digest('hex');
  }

  /** Undefined for a config that is refused. */
  outputOf(text) {
    const unlessRefused = (error) => {
      if (error.name !== 'InputError') throw new Error(text, { cause: error });
    };
    if (!this.outputs.has(text)) this.outputs.set(text, this.hashOf(JSON.parse(text)).catch(unlessRefused));
    return this.outputs.get(text);
  }

  /** "changes", "none", "unread" if the field is refused as such, or "invalid" if something else is refused. */
  async effectOf(config, path, change) {
    const [before, after] = [config, withChange(config, path, change)].map((each) =>
      JSON.stringify(withoutUnread(each)),
    );
    if (before === after) return 'unread';
    const [first, second] = [await this.outputOf(before), await this.outputOf(after)];
    if (first && second) return first === second ? 'none' : 'changes';
    return first && Object.keys(DECIDE_A_REFUSAL).some((name) => name.endsWith(`.${path.at(-1)}`))
      ? 'changes'
      : 'invalid';
  }

  /** Each host and change in which a field is seen to matter. */
  async *witnessesOf(name) {
    // A field most likely applies where the host spells it out.
    const likeliest = (this.places.get(name) ?? []).toSorted((a, b) => a.place.distance - b.place.distance);
    for (const trial of likeliest.slice(0, ATTEMPTS)) {
      const { schema, value, path } = trial.place;
      for (const change of changesTo(schema, value))
        if ((await this.effectOf(trial.config, path, change)) === 'changes') yield { ...trial, change };
    }
  }

  /** The values that hosts spell out for a field. */
  examplesOf(name) {
    const typed = (this.places.get(name) ?? []).filter(
      ({ place, step }) => place.path === step.path && !place.distance,
    );
    return typed.map(({ place }) => place.value);
  }
}
