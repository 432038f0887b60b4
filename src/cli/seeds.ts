import { InvalidArgumentError, Option } from 'commander';
import { MAX_SEEDS, type SeedRange } from '../commands/seeds/range.ts';
import type { SeedsReport } from '../commands/seeds/work.ts';
import { formatBytes, formatSeconds, type Terminal } from './terminal.ts';

function rangeOf(text: string): SeedRange {
  const [, first, last] = (/^\s*(\d{1,15})\s*\.\.\s*(\d{1,15})\s*$/.exec(text) ?? []).map(Number);
  if (first <= last && last - first < MAX_SEEDS) return { first, last };
  throw new InvalidArgumentError(`It must be FIRST..LAST, such as 0..499, and at most ${MAX_SEEDS} seeds.`);
}

export const seedsOption = (): Option =>
  new Option('--seeds <a..b>', 'a folder seed_N for each master seed from A to B, and index.json')
    .argParser(rangeOf)
    .conflicts('seed');

export function tellSeeds(report: SeedsReport & { seconds: number }, { json }: { json?: boolean }, terminal: Terminal) {
  const { index, seeds, resumed_seeds: resumed, seconds } = report;
  const bytes = seeds.flatMap(({ files }) => files).reduce((sum, file) => sum + file.bytes, 0);
  if (resumed > 0) terminal.inform(`Resumed: ${resumed} of ${seeds.length} seeds were already done`);
  terminal.inform(`${index} lists ${seeds.length} seeds (${formatBytes(bytes)}), after ${formatSeconds(seconds)}`);
  if (json) console.log(JSON.stringify(report, null, 2));
}
