import { Command, InvalidArgumentError } from 'commander';
import type { TilesReport, TilesRequest } from '../commands/tiles.ts';
import { InputError } from '../core/input/errors.ts';
import { count, fixed, headed } from './columns.ts';
import { type FarmOptions, makeShard, runOnQueue, withFarm } from './farm-options.ts';
import { type ThreadedOptions, wholeNumber, withOverwrite, withThreads } from './options.ts';
import { formatSeconds, Terminal } from './terminal.ts';

function rectangle(text: string): number[] {
  const numbers = /^\s*\d+(\s*,\s*\d+){3}\s*$/.test(text) ? text.split(',').map(Number) : [];
  const [west, north, east, south] = numbers;
  if (west <= east && north <= south) return numbers;
  throw new InvalidArgumentError(
    'It must be x,y of the north-west tile and then of the south-east one, such as 11,7,13,8.',
  );
}

export type TileChoices = Omit<TilesRequest, 'planet'>;

/** The flags that say which tiles are meant. */
export const withTileChoices = (command: Command): Command =>
  command
    .option('--bake <dir>', 'the bake; by default the newest whole Bake_NNN that is no draft, beside the manifest')
    .option('--seed <n>', "the bake's seed, if it is not the manifest's", wholeNumber(0))
    .option('--only <x0,y0,x1,y1>', 'only this rectangle of tiles, both corners included', rectangle)
    .option('--no-detail', 'the bake enlarged, and nothing else')
    .option('--out <dir>', 'where to write; by default Tiles, inside the bake');

export const tilesRecipe = (planet: string, { bake, seed, only, detail, out }: TileChoices) =>
  ({ command: 'tiles', planet, bake, seed, only, detail, out }) as const;

export const tilesCommand = (): Command =>
  withFarm(
    withTileChoices(
      withThreads(withOverwrite(new Command('tiles'))).option('--planet <file>', 'the manifest', './Planet.json'),
    ),
  )
    .description('turn a bake into tiles of detailed ground; a run that was stopped carries on')
    .action(tiles);

async function tiles(options: TilesRequest & ThreadedOptions & FarmOptions): Promise<void> {
  const terminal = new Terminal(options);
  const recipe = tilesRecipe(options.planet, options);
  if (options.shard) return makeShard(recipe, options.shard, options, terminal);
  if (options.queue) return tellTiles(await runOnQueue(recipe, options.queue, terminal), terminal);
  const { makeTiles } = await import('../commands/tiles.ts');
  const report = await terminal.running((running) =>
    makeTiles(options, { ...running, threads: options.threads }).catch((error) => {
      throw running.signal.aborted
        ? new InputError('stopped; finished tiles are kept, and the same command carries on', {}, 'stopped')
        : error;
    }),
  );
  tellTiles(report, terminal);
}

export function tellTiles(report: TilesReport, terminal: Terminal): void {
  terminal.report(report, tilesInWords);
  terminal.log('info', `Wrote ${report.folder}`);
}

function tilesInWords({ bake, grid, cell_m, tile_cells, made, kept, seconds, tiles }: TilesReport): string {
  const lowestM = tiles.reduce((low, tile) => Math.min(low, tile.lowest_m), Infinity);
  const highestM = tiles.reduce((high, tile) => Math.max(high, tile.highest_m), -Infinity);
  const layout = `${grid.tiles_across} × ${grid.tiles_down} tiles of ${count(tile_cells)} cells of ${Number(cell_m.toPrecision(6))} m`;
  return [
    ...headed('bake', bake),
    ...headed('grid', layout),
    ...headed('tiles', `${count(made)} made in ${formatSeconds(seconds)}, and ${count(kept)} already there`),
    ...headed('folder', `${count(tiles.length)} tiles, from ${fixed(lowestM, 1)} to ${fixed(highestM, 1)} m`),
  ].join('\n');
}
