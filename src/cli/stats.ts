import { parse } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { extensionOf } from '../core/input/files.ts';
import { printable } from './columns.ts';
import { type OverrideOptions, type ThreadedOptions, withOverrides, withOverwrite, withThreads } from './options.ts';
import { Terminal } from './terminal.ts';

function pagePath(path: string): string {
  if (!['.html', '.htm'].includes(extensionOf(path))) throw new InvalidArgumentError('It must end in .html.');
  return path;
}

export const statsCommand = () =>
  withThreads(withOverwrite(withOverrides(new Command('stats'))))
    .description('measure slopes, craters and boulders against what a config asks for, and plot them')
    .argument('<source>', "a JSON config, a bake's folder, or a world's Planet.json")
    .option('--out <file>', 'the HTML page to write (default: NAME-stats.html here, for NAME.json)', pagePath)
    .action(async (config: string, flags: ThreadedOptions & OverrideOptions & { out?: string }) => {
      const { stats } = await import('../commands/stats.ts');
      const { describeFeatures, describeGround, describeHazard, titleOf } = await import('../outputs/stats/page.ts');
      const terminal = new Terminal(flags);
      const page = flags.out ?? `${parse(config).name}-stats.html`;
      const { threads, seed, set } = flags;
      const report = await terminal.running((run) => stats(config, page, { ...run, threads, seed, set }));
      const layers = report.features.map((features) => `${titleOf(features)}: ${describeFeatures(features)}`);
      terminal.report(report, () =>
        [describeGround(report), ...layers, ...report.hazards.map(describeHazard).map(printable)].join('\n'),
      );
      terminal.log('info', `Wrote ${printable(page)}`);
    });
