import { Command, InvalidArgumentError, Option } from 'commander';
import type { Request } from '../outputs/export/request.ts';
import { TARGET_NAMES, type TargetName } from '../outputs/export/targets/names.ts';
import { type FarmOptions, makeShard, mergeOf, runOnQueue, withFarm } from './farm-options.ts';
import {
  numeric,
  type OverrideOptions,
  positiveNumber,
  type ThreadedOptions,
  wholeNumber,
  withOverrides,
  withOverwrite,
  withThreads,
} from './options.ts';
import { formatBytes, formatSeconds, Terminal } from './terminal.ts';

interface ExportFlags extends ThreadedOptions, FarmOptions, OverrideOptions {
  merge?: boolean;
  target: TargetName;
  out: string;
  centre?: number[];
  extent?: number[];
  spacing?: number;
  tile?: number;
  sharedEdges?: boolean;
  error?: number;
  horizon?: number;
  voidHeight?: number;
  zero: Request['zero'];
  gravity?: number;
  time?: string;
  maps: boolean;
  plants: boolean;
  blend: boolean;
  detail: boolean;
  planet?: string;
}

function centre(text: string): number[] {
  const expected = 'two numbers with a comma between, such as 1500,-820.5';
  if (text.split(',').length !== 2) throw new InvalidArgumentError(`It must be ${expected}.`);
  return text.split(',').map(numeric(expected));
}

/** Sides are parted by an x, since 4,000 could be one number or two. */
function extent(text: string): number[] {
  const expected = 'metres above 0, such as 4000 or 4000x2500';
  const sides = text.split(/[x×]/i).map(numeric(expected, (value) => value > 0));
  if (sides.length > 2) throw new InvalidArgumentError(`It must be ${expected}.`);
  return [sides[0], sides[1] ?? sides[0]];
}

export const exportCommand = () =>
  withFarm(withThreads(withOverwrite(withOverrides(new Command('export')))))
    .description('write a config or a bake as a game engine, simulator or web map reads it')
    .argument('<source>', "a JSON config, a bake's folder or a world's manifest")
    .addOption(new Option('--target <name>', 'what will read it').choices(TARGET_NAMES).makeOptionMandatory())
    .requiredOption('--out <dir>', 'a new or empty folder, or an earlier export')
    .option('--centre <x,y>', 'the middle of a region: metres on a plane, or longitude and latitude', centre)
    .option('--extent <metres>', 'its side, or WIDTHxHEIGHT; it grows to a size that the target accepts', extent)
    .option(
      '--spacing <metres>',
      "between samples (default: about the source's own; for a region of a bake, its tiles')",
      positiveNumber,
    )
    .option('--tile <samples>', 'the side of each tile or chunk', wholeNumber(2))
    .option('--shared-edges', 'unreal: make each tile a landscape of its own, as World Composition needs')
    .option(
      '--error <metres>',
      'gltf, blender: how far the mesh may lie from any sample (default: a tenth of the spacing)',
      numeric('a number from 0 up', (value) => value >= 0),
    )
    .option(
      '--horizon <km>',
      'gltf, blender, usd: add ever coarser rings of ground, this far from the middle',
      positiveNumber,
    )
    .option('--void-height <metres>', 'where there is no data (default: the lowest ground)', numeric('a number'))
    .addOption(
      new Option('--zero <height>', 'what the files call height 0')
        .choices(['datum', 'ground', 'lowest'])
        .default('datum'),
    )
    .option('--gravity <m/s2>', "for simulators (default: the body's)", positiveNumber)
    .option('--time <utc>', 'place the sun by a date, such as 2027-01-14T06:00Z')
    .option('--no-maps', 'leave out the colour, normal, occlusion, flow, sediment and class maps')
    .option('--no-plants', 'leave out trees, shrubs and props')
    .option('--no-blend', 'blender: do not run Blender to save a .blend')
    .option('--no-detail', "leave out the detail and layers that a bake's tiles have")
    .option(
      '--planet <file>',
      "the manifest with a bake's detail settings and overlay (default: the Planet.json beside it)",
    )
    .addOption(
      new Option('--merge', 'join the shards that the same command made with --shard').conflicts(['shard', 'queue']),
    )
    .action(async (source: string, flags: ExportFlags) => {
      const terminal = new Terminal(flags);
      const { threads, logLevel, json, overwrite, shard, queue, merge, ...asked } = flags;
      const { extent, spacing, error, horizon, voidHeight, ...same } = asked;
      const request = {
        ...same,
        extentM: extent,
        spacingM: spacing,
        errorM: error,
        horizonKm: horizon,
        voidHeightM: voidHeight,
      };
      const recipe = { command: 'export', source, ...request } as const;
      if (shard) return makeShard(recipe, shard, flags, terminal);
      const here = async () => {
        const { exportTerrain } = await import('../commands/export.ts');
        return terminal.running((run) => exportTerrain(source, { ...run, ...request, threads }));
      };
      const report = await (queue ? runOnQueue(recipe, queue, terminal) : merge ? mergeOf(recipe, terminal) : here());
      const size = formatBytes(report.files.reduce((sum, { bytes }) => sum + bytes, 0));
      terminal.log(
        'info',
        `Wrote ${report.files.length} files to ${flags.out} (${size}) in ${formatSeconds(report.seconds)}`,
      );
      terminal.report(report, ({ instructions }) => instructions.trimEnd());
    });
