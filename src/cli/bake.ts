import { Command, InvalidArgumentError, Option } from 'commander';
import type { BakeOptions } from '../commands/bake.ts';
import type { SolvedRegion } from '../painting/bake/regions.ts';
import { MAX_THREADS } from '../runtime/pool.ts';
import { count, percent } from './columns.ts';
import { type ThreadedOptions, wholeNumber, withOverwrite, withThreads } from './options.ts';
import { Terminal } from './terminal.ts';
import { type WorldOptions, withWorld } from './world-options.ts';

type Options = WorldOptions &
  ThreadedOptions &
  Pick<BakeOptions, 'only' | 'steps' | 'solver' | 'draft' | 'jobs' | 'coast'>;

function regionIds(text: string, earlier: number[] = []): number[] {
  if (!/^\s*\d+(\s*,\s*\d+)*\s*$/.test(text))
    throw new InvalidArgumentError('It must be region ids, such as 11 or 11,13.');
  return [...earlier, ...text.split(',').map(Number)];
}

export const bakeCommand = (): Command =>
  withThreads(withWorld(withOverwrite(new Command('bake'))))
    .description('erode a painted world, shape its coasts, and write its heights, rivers and maps')
    .option(
      '--out <dir>',
      'a new or empty folder, or an earlier bake; by default the next Bake_NNN, beside the manifest',
    )
    .option('--draft', 'the whole world at a coarser cell, with the same relief and main rivers')
    .option('--only <ids>', 'solve only these regions, such as 11,13', regionIds)
    .option(
      '--steps <n>',
      "effort: fewer give a quicker draft of the same world; 0 is the manifest's",
      wholeNumber(0, 1e6),
    )
    .addOption(
      new Option('--solver <name>', 'stepwise is the plain march through time').choices(['multigrid', 'stepwise']),
    )
    .option('--jobs <n>', 'the most threads to solve on; 0 is all', wholeNumber(0, MAX_THREADS))
    .option('--no-coast', 'leave the land as it was solved, and the sea at 0')
    .action(bake);

async function bake(options: Options): Promise<void> {
  const [{ bake }, { bakeInWords }] = await Promise.all([import('../commands/bake.ts'), import('./bake-words.ts')]);
  const terminal = new Terminal(options);
  const { folder } = await terminal.running((running) =>
    bake(options.planet, {
      ...options,
      ...running,
      mapWidthPx: options.mapPx,
      onRegion: (region) => terminal.log(region.id < REGIONS_ANNOUNCED ? 'info' : 'debug', regionLine(region)),
      onReport: (report) => terminal.report(report, bakeInWords),
    }),
  );
  terminal.log('info', `Wrote ${folder}`);
}

const REGIONS_ANNOUNCED = 30;

function regionLine({ id, statistics, heldShare }: SolvedRegion): string {
  const parts = [...statistics.values()];
  const cells = parts.reduce((sum, part) => sum + part.cells, 0);
  const highestM = Math.max(0, ...parts.map((part) => part.highestM));
  const held = heldShare > 0 ? `; faults held to the angle of repose on ${percent(heldShare, 1)} of it` : '';
  return `region ${id}: ${count(cells)} cells, up to ${highestM.toFixed(0)} m${held}`;
}
