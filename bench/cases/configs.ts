// Whole commands on configs.
import { truncateSync } from 'node:fs';
import {
  exampleOf,
  galleryScene,
  generating,
  HAS_LOLA,
  LANDING_SITE,
  moonPatches,
  savedConfig,
  square,
} from '../jobs.ts';
import { compareBuilds, saved, skip, timeCommand } from '../measure.ts';

const compareConfig = (job: string, config: () => string, ...more: string[]) =>
  compareBuilds(job, (build) => timeCommand([...generating(config()), ...more], build));

const LANDING_JOB = '`landing-site`: 4000² on a LOLA DEM, 50,000 craters';
if (HAS_LOLA) await compareConfig(LANDING_JOB, () => LANDING_SITE);
else skip(LANDING_JOB, '../shared/data');

for (const [name, what] of Object.entries({
  'crater-field': '1000², 2,000 craters',
  'boulder-field': 'a list of 91,000',
  'blocky-site': '4000² at 5 cm, shaped ejecta',
  noise: '8192², 8 octaves',
}))
  await compareConfig(`\`${name}\`: ${what}`, () => `bench/configs/${name}.json`);

const SCENES = 'lunar-pole rubble-pile rayed-crater mars-dunes layered-buttes cracked-pavement whole-moon';
for (const name of SCENES.split(' '))
  await compareConfig(`\`${name}\`: 2048², with albedo and materials`, () => galleryScene(name));

const CENTRES = [-75, -45, -15, 15, 45, 75].map((latitude, index) => [60 * index - 150, latitude]);
await compareConfig(
  'The Moon at 10 m: six patches of 1024², one thread',
  () => moonPatches(1024, CENTRES),
  '--threads=1',
);

await compareConfig('A catalogue of a million craters, on 4000²', () => {
  const spread = (index: number, step: number) => (4000 * (((index * step) % 1) - 0.5)).toFixed(2);
  const rows = Array.from({ length: 1e6 }, (_, row) => `${spread(row, 0.754877666)},${spread(row, 0.569840291)},4\n`);
  const manual_file = saved('craters.csv', `x,y,diameter\n${rows.join('')}`);
  const outputs = [{ type: 'heightmap', path: 'a.tif', region: square(4000, 1) }];
  return savedConfig({ layers: [{ type: 'craters', generate: false, manual_file }], outputs });
});

await compareBuilds('Start-up: `--version`', (build) => timeCommand(['--version'], build));
await compareBuilds('Start-up: `validate`', (build) =>
  timeCommand(['validate', savedConfig(exampleOf('landing-site'))], build),
);

const oversized = (layer: object, side = 60_000) =>
  savedConfig({ layers: [layer], outputs: [{ type: 'heightmap', path: 'a.tif', region: square(side, 1) }] });
const PAST_LIMITS = [
  () => oversized({ type: 'roughness' }, 1e6),
  () => oversized({ type: 'craters', density: { type: 'power_law', coefficient: 1e4 } }),
  () => oversized({ type: 'valleys', cell_size: 1, region: square(60_000, 20) }),
  () => saved('deep.json', '['.repeat(1e6)),
  () => {
    const manual_file = saved('huge.csv', 'x,y,diameter\n');
    truncateSync(manual_file, 2e9);
    return oversized({ type: 'craters', manual_file }, 64);
  },
];
await compareBuilds('Refusing five inputs past a limit', (build) => {
  const runs = PAST_LIMITS.map((config) => timeCommand([config()], build, 1));
  const other = runs.find(({ log }) => !/limit|at most|more than|over this|from 1 to/.test(log));
  if (other) throw new Error(`refused for another reason: ${other.log}`);
  const seconds = runs.reduce((sum, run) => sum + run.seconds, 0);
  return { seconds, megabytes: Math.max(...runs.map((run) => run.megabytes)) };
});
