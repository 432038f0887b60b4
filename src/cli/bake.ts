import { Command, InvalidArgumentError, Option } from 'commander';
import type { BakeOptions } from '../commands/painted/bake.ts';
import { InputError } from '../core/input/errors.ts';
import type { BakeMeta } from '../painting/bake/meta.ts';
import type { SolvedRegion } from '../painting/bake/solve-region.ts';
import { clippingOf } from '../painting/settings/elevation-range.ts';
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
    .option('--jobs <n>', 'the most regions to solve at once; 0 is one for each thread', wholeNumber(0, MAX_THREADS))
    .option('--no-coast', 'leave the land as it was solved, and the sea at 0')
    .action(bake);

async function bake(options: Options): Promise<void> {
  const [{ loadWorld }, { planWorld }, { bakeWorld }, { bakeInWords }] = await Promise.all([
    import('../commands/painted/load.ts'),
    import('../commands/painted/plan.ts'),
    import('../commands/painted/bake.ts'),

    import('./bake-words.ts'),
  ]);
  const terminal = new Terminal(options);
  const world = loadWorld(options.planet, options);
  const plan = await planWorld(world, terminal.warn);
  const onRegion = (region: SolvedRegion) =>
    terminal.log(region.id < REGIONS_ANNOUNCED ? 'info' : 'debug', regionLine(region));
  const settings = {
    ...options,
    steps: options.steps || undefined,
    folder: world.folder,
    inputs: world.inputs,
    mapWidthPx: options.mapPx,
    onRegion,
  };
  const { folder, meta } = await terminal.running((running) =>
    world.locating(() => bakeWorld(plan, { ...settings, ...running })),
  );

  if (meta.status === 'cancelled') {
    const kept = meta.regions.filter(({ solved }) => solved).length;
    throw new InputError(
      `stopped; ${kept} of ${meta.regions.length} regions were finished, and are kept in ${folder}`,
      {},
      'stopped',
    );
  }
  terminal.report({ folder, ...meta }, bakeInWords);
  if (meta.status === 'clipped') world.locating(() => refuseClipped(meta, folder));
  terminal.log('info', `Wrote ${folder}`);
}

const REGIONS_ANNOUNCED = 30;

function regionLine({ id, statistics, heldCells }: SolvedRegion): string {
  const parts = [...statistics.values()];
  const cells = parts.reduce((sum, part) => sum + part.cells, 0);
  const highestM = Math.max(0, ...parts.map((part) => part.highestM));
  const held = heldCells > 0 ? `; faults held to the angle of repose on ${percent(heldCells / cells, 1)} of it` : '';
  return `region ${id}: ${count(cells)} cells, up to ${highestM.toFixed(0)} m${held}`;
}

function refuseClipped({ field, manifest }: BakeMeta, folder: string): never {
  const { lowest_m, highest_m } = field as NonNullable<BakeMeta['field']>;
  const reason =
    `${clippingOf(manifest.planet.elevation_range_m, lowest_m, highest_m)}. No new bake is needed: ` +
    `${folder} is whole, with planet_height_wide.png over that range in place of planet_height.png`;
  throw new InputError(reason, { path: ['planet', 'elevation_range_m'] });
}
