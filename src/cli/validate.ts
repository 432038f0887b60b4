import { Command } from 'commander';
import type { Estimate } from '../commands/estimate.ts';
import { formatNumber } from '../core/input/errors.ts';
import { type OverrideOptions, type ThreadedOptions, withOutputDir, withOverrides, withThreads } from './options.ts';
import { formatBytes, formatSeconds, Terminal } from './terminal.ts';

export const validateCommand = () =>
  withThreads(withOutputDir(withOverrides(new Command('validate'))))
    .description('check a config and its files, and say what generating it would take')
    .argument('<source>', "a JSON config, a bake's folder, or a world's Planet.json")
    .action(async (config: string, options: ThreadedOptions & OverrideOptions & { outputDir?: string }) => {
      const { estimate } = await import('../commands/estimate.ts');
      const terminal = new Terminal(options);
      const { threads, outputDir, seed, set } = options;
      const report = await estimate(config, { threads, outputDir, seed, set, onWarning: terminal.warn });
      terminal.report(report, () =>
        [`${config} is valid.`, ...report.outputs.map(describeOutput), describeCost(report)].join('\n'),
      );
    });

function describeOutput({
  type,
  path,
  width,
  height,
  spacing_m,
  expected_features,
}: Estimate['outputs'][number]): string {
  const extent = width && height ? `${formatNumber(width)} × ${formatNumber(height)} cells` : 'the whole body';
  const counts = Object.entries(expected_features).map(([kind, count]) => `, about ${formatNumber(count)} ${kind}`);
  return `  ${path}: ${type} over ${extent}, at ${formatNumber(spacing_m)} m${counts.join('')}`;
}

const describeCost = ({ threads, estimated_seconds, estimated_bytes }: Estimate): string =>
  `Roughly ${formatSeconds(estimated_seconds)} and ${formatBytes(estimated_bytes)} of memory on ${threads} thread${threads > 1 ? 's' : ''}.`;
