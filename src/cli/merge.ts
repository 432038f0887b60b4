import { Command } from 'commander';
import type { SeedRange } from '../commands/seeds/range.ts';
import { InputError } from '../core/input/errors.ts';
import { mergeOf } from './farm-options.ts';
import { tellFiles } from './generate.ts';
import { type OverrideOptions, withOutputDir, withOverwrite, withReport, withSet } from './options.ts';
import { seedsOption, tellSeeds } from './seeds.ts';
import { type CommonOptions, Terminal } from './terminal.ts';
import { type TileChoices, tellTiles, tilesRecipe, withTileChoices } from './tiles.ts';

type Options = CommonOptions &
  TileChoices &
  OverrideOptions & { seeds?: SeedRange; outputDir?: string; keep?: boolean };

export const mergeCommand = () =>
  withReport(
    withTileChoices(
      withOutputDir(withOverwrite(withSet(new Command('merge').addOption(seedsOption())))).optionsGroup(
        'For tiles, as the shards had them:',
      ),
    ).optionsGroup('Options:'),
  )
    .description('join the shards that --shard made, into the files that one run would have written')
    .argument('<config>', "the JSON config that the shards were made from or, for tiles, the world's manifest")
    .option('--keep', 'leave the shards in place afterwards')
    .action(merge);

async function merge(config: string, options: Options): Promise<void> {
  const [{ JsonDocument }, { diskFile }] = await Promise.all([
    import('../core/input/document.ts'),
    import('../runtime/disk.ts'),
  ]);
  const terminal = new Terminal(options);
  const { outputDir, keep, bake, seed, seeds, set, only, out, detail } = options;

  if ('planet' in Object(JsonDocument.read(diskFile(config)).value)) {
    if (seeds || set) throw new InputError('is a manifest, and --seeds and --set are for a config', { file: config });
    if (outputDir)
      throw new InputError("is a world's manifest, so use --out in place of --output-dir", { file: config });
    return tellTiles(await mergeOf(tilesRecipe(config, options), terminal, keep), terminal);
  }
  const given = Object.entries({ bake, only, out, 'no-detail': !detail || undefined });
  const [flag] = given.find(([, value]) => value !== undefined) ?? [];
  if (flag) throw new InputError(`is a config, and --${flag} is only for tiles`, { file: config });
  const recipe = { config, outputDir, set };
  if (seeds) return tellSeeds(await mergeOf({ command: 'seeds', ...recipe, seeds }, terminal, keep), options, terminal);
  tellFiles(await mergeOf({ command: 'generate', ...recipe, seed }, terminal, keep), options, terminal);
}
