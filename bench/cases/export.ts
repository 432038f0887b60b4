// An Unreal landscape of the 100 km painted world, all land, with every map and its plants; then ten times the area.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { report, scratchFolder, timeCommand } from '../measure.ts';

const BAKE = '.cache/bench/atlas-bake';

const folder = scratchFolder();
cpSync('bench/worlds/atlas', folder, { recursive: true });
const planet = ['--planet', join(folder, 'Planet.json')];
if (!existsSync(join(BAKE, 'meta.json'))) timeCommand(['bake', ...planet, '--out', BAKE], 1);

function exported(extentM: number) {
  const out = join(folder, `${extentM}`);
  const region = ['--centre', '30000,-24000', '--extent', `${extentM}`];
  const timed = timeCommand(['export', BAKE, ...planet, '--target', 'unreal', ...region, '--out', out], 1);
  const { grid } = JSON.parse(readFileSync(join(out, 'export.json'), 'utf8'));
  return { ...timed, samples: grid.width * grid.height };
}

const [usual, large] = [exported(8064), exported(25_500)];
report('4033², wall time here', usual.seconds, 's', { atMost: 20 });
report('4033², peak memory', usual.megabytes, 'MB', { atMost: 1000 });
report('ten times the area', (10 * large.seconds * usual.samples) / usual.seconds / large.samples, 'times as long', {
  atMost: 11,
});
report('ten times the area, peak memory', large.megabytes, 'MB', { atMost: 1000 });
