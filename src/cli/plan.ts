import { join } from 'node:path';
import { Command } from 'commander';
import { type ThreadedOptions, withOverwrite, withThreads } from './options.ts';
import { Terminal } from './terminal.ts';
import { type WorldOptions, withWorld } from './world-options.ts';

const DEFAULT_MAP_WIDTH_PX = 2000;

export const planCommand = (): Command =>
  withThreads(withWorld(withOverwrite(new Command('plan'))))
    .description('read a painted world, draw its maps, and say what a bake would give and cost')
    .option('--out <dir>', 'where to write; by default Plan, beside the manifest')
    .action(async (options: WorldOptions & ThreadedOptions) => {
      const [{ loadWorld }, { planWorld, writePlan }, { crewOn }, { Pool }, { planInWords }] = await Promise.all([
        import('../commands/painted/load.ts'),
        import('../commands/painted/plan.ts'),
        import('../commands/painted/crew.ts'),
        import('../commands/tasks.ts'),
        import('./plan-words.ts'),
      ]);
      const terminal = new Terminal(options);
      const world = loadWorld(options.planet, options);
      const folder = options.out ?? join(world.folder, 'Plan');
      const rules = { inputs: world.inputs, overwrite: options.overwrite, onWarning: terminal.warn };
      // The threads start while the painting is read.
      const report = await Pool.with(options, async (pool) =>
        writePlan(
          pool,
          await planWorld(world, terminal.warn, crewOn(pool)),
          folder,
          options.mapPx ?? DEFAULT_MAP_WIDTH_PX,
          rules,
        ),
      );
      terminal.report(report, planInWords);
      terminal.log('info', `Wrote ${folder}`);
    });
