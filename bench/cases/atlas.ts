// The 100 km painted world, from the command line: plan, draft and bake. Then a plan again, after a change of number.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadWorld } from '../../src/commands/painted/load.ts';
import { pictureHash } from '../../src/commands/painted/picture-hash.ts';
import { rateMaps } from '../../src/painting/maps/plan-maps.ts';
import { Planner } from '../../src/painting/plan/planner.ts';
import { planReport } from '../../src/painting/plan/report.ts';
import { sketched } from '../../src/painting/sketch/sketch.ts';
import { bestSeconds, paceFactor, report, reportCommand, scratchFolder } from '../measure.ts';

const PLANET = 'bench/worlds/atlas/Planet.json';
const folder = scratchFolder();
const command = (out: string, ...args: string[]) => [...args, '--planet', PLANET, '--out', join(folder, out)];
const metaOf = (out: string) => JSON.parse(readFileSync(join(folder, out, 'meta.json'), 'utf8'));

async function replan(): Promise<void> {
  const { settings, readSheets } = loadWorld(PLANET);
  const [planner, sheets] = [new Planner(pictureHash), await readSheets()];
  const planWith = (scale: number) => {
    const classes = settings.legend.classes.map((each) => ({ ...each, k_mult: each.k_mult && each.k_mult * scale }));
    const plan = sketched(planner.plan({ ...settings, legend: { ...settings.legend, classes } }, sheets));
    const fabric = planner.mapFabric(plan, 2000);
    return [planReport(plan, fabric), rateMaps(plan, fabric)];
  };
  planWith(1);
  const seconds = bestSeconds(() => planWith(1.1));
  report('report and maps again, at the reference pace', seconds * paceFactor(), 's', { atMost: 0.3 });
}

reportCommand('plan', command('plan', 'plan'), { seconds: 5 });
await replan();
reportCommand('draft', command('draft', 'bake', '--draft'), { seconds: 15 }, 1);
reportCommand('bake', command('full', 'bake'), { seconds: 180, megabytes: 3000 }, 1);
const [draft, full] = ['draft', 'full'].map(metaOf);
report("draft, mean height over the bake's", draft.ground.mean_height_m / full.ground.mean_height_m, '');
report('draft, unplaced sediment', 100 * Math.abs(draft.coast.unplaced_share), '%', { atMost: 1 });
report('bake, unplaced sediment', 100 * Math.abs(full.coast.unplaced_share), '%', { atMost: 1 });
