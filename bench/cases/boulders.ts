import { report, reportCommand, scratchFolder } from '../measure.ts';

/** synthterrain 0.2.0 on the same field, at the reference pace. It is stated, not run. */
const SYNTHTERRAIN_SECONDS = 30.2;

const run = (name, targets, runs = 3) =>
  reportCommand(name, [`bench/configs/${name}`, '--output-dir', scratchFolder()], targets, runs);

const seconds = run('boulder-field.json', { seconds: 0.75 });
report("against synthterrain's stated time", SYNTHTERRAIN_SECONDS / seconds, 'times', { atLeast: 40 });
run('blocky-site.json', { seconds: 8, megabytes: 700 }, 1);
