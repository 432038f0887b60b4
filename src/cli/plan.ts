import { join } from 'node:path';
import { Command } from 'commander';
import { withThreads } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';
import { type WorldOptions, withWorld } from './world-options.ts';

const DEFAULT_MAP_WIDTH_PX = 2000;

export const planCommand = (): Command =>
  withThreads(withWorld(new Command('plan')))
    .description('read a painted world, draw its maps, and say what a bake would give and cost')
    .option('--out <dir>', 'where to write; by default Plan, beside the manifest')
    .action(async (options: WorldOptions & CommonOptions) => {
      const [{ loadWorld }, { planWorld, writePlan }, { Planner }, { planInWords }] = await Promise.all([
        import('../run/painted/load.ts'),
        import('../run/painted/plan.ts'),
        import('../world/plan/planner.ts'),

        import('./plan-words.ts'),
      ]);
      const terminal = new Terminal(options);
      const world = loadWorld(options.planet, options);
      const planner = new Planner();
      const plan = await planWorld(world, terminal.warn, planner);
      const folder = options.out ?? join(world.folder, 'Plan');
      terminal.report(await writePlan(plan, planner, folder, options.mapPx ?? DEFAULT_MAP_WIDTH_PX), planInWords);
      terminal.log('info', `Wrote ${folder}`);
    });
