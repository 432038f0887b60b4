import { report, reportCommand, scratchFolder } from '../measure.ts';

/** synthterrain 0.2.0 on the same field, at the reference pace. It is stated, not run. */
const SYNTHTERRAIN_SECONDS = 16.8;

const seconds = reportCommand(
  'crater-field.json',
  ['bench/configs/crater-field.json', '--output-dir', scratchFolder()],
  { seconds: 0.67 },
);
report("against synthterrain's stated time", SYNTHTERRAIN_SECONDS / seconds, 'times', { atLeast: 25 });
