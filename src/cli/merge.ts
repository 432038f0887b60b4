import { Command } from 'commander';
import { timed } from './farm-options.ts';
import { tellFiles } from './generate.ts';
import { withOutputDir, withReport } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const mergeCommand = () =>
  withReport(withOutputDir(new Command('merge')))
    .description('join the shards that --shard made, into the files that one run would have written')
    .argument('<config>', 'the JSON config that the shards were made from')
    .option('--keep', 'leave the shards in place afterwards')
    .action(async (config: string, options: CommonOptions & { outputDir?: string; keep?: boolean }) => {
      const [{ openWork }, { mergeShards }] = await Promise.all([
        import('../run/farm/recipes.ts'),
        import('../run/farm/shards.ts'),
      ]);
      const terminal = new Terminal(options);
      const { outputDir, keep } = options;
      const report = await timed(() =>
        terminal.running(async (run) =>
          mergeShards(await openWork({ command: 'generate', config, outputDir }, run), { ...run, keep }),
        ),
      );
      tellFiles(report, options, terminal);
    });
