import { Command, Option } from 'commander';
import type { GenerateOptions } from '../commands/generate.ts';
import type { WrittenFiles } from '../commands/job.ts';
import type { SeedRange } from '../commands/seeds/range.ts';
import { formatNumber } from '../core/input/errors.ts';
import { type FarmOptions, makeShard, runOnQueue, withFarm } from './farm-options.ts';
import {
  type OverrideOptions,
  type ThreadedOptions,
  withOutputDir,
  withOverrides,
  withOverwrite,
  withThreads,
} from './options.ts';
import { seedsOption, tellSeeds } from './seeds.ts';
import { formatBytes, formatSeconds, Terminal } from './terminal.ts';

type Options = ThreadedOptions &
  FarmOptions &
  OverrideOptions & { seeds?: SeedRange } & Pick<GenerateOptions, 'outputDir' | 'checkpoint' | 'backend'>;

export const generateCommand = () =>
  withFarm(withThreads(withOutputDir(withOverwrite(withOverrides(new Command('generate'))))))
    .description("write a config's outputs")
    .argument('<config>', 'a JSON config')
    .addOption(seedsOption())
    .addOption(new Option('--backend <name>', 'where heightmaps are worked out').choices(['cpu', 'gpu']).default('cpu'))
    .addOption(
      new Option('--checkpoint <when>', 'keep finished parts, so that a stopped run resumes; auto is in long runs')
        .choices(['auto', 'always', 'never'])
        .default('auto')
        .conflicts(['shard', 'queue']),
    )
    .action(async (config: string, options: Options) => {
      const terminal = new Terminal(options);
      const { threads, outputDir, checkpoint, backend, seed, seeds, set, overwrite, shard, queue } = options;
      const recipe = { command: 'generate', config, outputDir, backend, seed, set } as const;
      const asked = { threads, outputDir, checkpoint, backend, seed, set, onInfo: terminal.inform };
      if (seeds) {
        const many = { ...recipe, command: 'seeds', seeds, overwrite } as const;
        if (shard) return makeShard(many, shard, options, terminal);
        if (queue) return tellSeeds(await runOnQueue(many, queue, terminal), options, terminal);
        const { generateSeeds } = await import('../commands/seeds/work.ts');
        const report = await terminal.running((run) => generateSeeds(config, seeds, { ...run, ...asked }));
        return tellSeeds(report, options, terminal);
      }
      if (shard) return makeShard(recipe, shard, options, terminal);
      if (queue) return tellFiles(await runOnQueue(recipe, queue, terminal), options, terminal);
      const { generate } = await import('../commands/generate.ts');
      const report = await terminal.running((run) =>
        generate(config, { ...run, ...asked, mayBlock: backend === 'cpu' }),
      );
      terminal.log('debug', `${report.threads} threads`);
      tellFiles(report, options, terminal);
    });

export function tellFiles(
  report: WrittenFiles & { seconds: number; resumed_share?: number },
  { json }: { json?: boolean },
  terminal: Terminal,
): void {
  const { files, seconds, resumed_share: resumed } = report;
  if (resumed) terminal.log('info', `Resumed: ${Math.round(100 * resumed)}% was already done`);
  for (const { path, bytes, left_out } of files) {
    terminal.log('info', `Wrote ${path} (${formatBytes(bytes)})`);
    if (!left_out?.count) continue;
    const missing = `about ${formatNumber(left_out.count)} ${left_out.kind}`;
    const spacing = `a spacing of ${formatNumber(left_out.spacing_m)} m`;
    terminal.log('info', `  It leaves out ${missing} too small for ${spacing}; give it a finer "spacing" for those`);
  }
  terminal.log('info', `Done in ${formatSeconds(seconds)}`);
  if (json) console.log(JSON.stringify(report, null, 2));
}
