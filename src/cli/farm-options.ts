/** What the commands that can run on many machines share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Recipe } from '../commands/recipes.ts';
import type { Shard } from '../runtime/farm/shards.ts';
import type { ThreadedOptions } from './options.ts';
import { formatSeconds, type Terminal } from './terminal.ts';

export interface FarmOptions {
  shard?: Shard;
  queue?: string;
}

const MAX_SHARDS = 100_000;

function shardOf(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (index < count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`It must be I/N, such as 0/8, with I from 0 to N - 1 and N up to ${MAX_SHARDS}.`);
}

/** Commander's own refusal would repeat the address, and any password in it. */
export const queueOption = (command: Command, description: string): Option =>
  new Option('--queue <url>', description).argParser((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url?.hostname && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname)) return text;
    return command.error("error: option '--queue <url>' must be redis://HOST:PORT, or rediss:// for TLS");
  });

/** Adds --shard and --queue. */
export const withFarm = (command: Command): Command =>
  command
    .addOption(
      new Option('--shard <i/n>', 'make only share I of N, counted from 0, for "terrane merge" to join')
        .argParser(shardOf)
        .conflicts('queue'),
    )
    .addOption(
      queueOption(command, 'have each "terrane worker" on this Redis server do the work').conflicts('threads'),
    );

export async function makeShard(recipe: Recipe, shard: Shard, options: ThreadedOptions, terminal: Terminal) {
  const [{ openWork }, { runShard }] = await Promise.all([
    import('../commands/recipes.ts'),
    import('../runtime/farm/shards.ts'),
  ]);
  const report = await timed(() =>
    terminal.running(async (run) =>
      runShard(
        await openWork(recipe, { ...run, onProgress: undefined, onInfo: terminal.inform, threads: options.threads }),
        shard,
        run,
      ),
    ),
  );
  const { folder, batches, resumed_batches: resumed, seconds } = report;
  if (resumed > 0) terminal.log('info', `Resumed: ${resumed} of ${batches} batches were already done`);
  terminal.log('info', `Shard ${shard.index}/${shard.count} is in ${folder}, after ${formatSeconds(seconds)}`);
  if (options.json) console.log(JSON.stringify(report, null, 2));
}

export async function runOnQueue<Kind extends Recipe>(recipe: Kind, url: string, terminal: Terminal) {
  const [{ openWork }, { coordinate }] = await Promise.all([
    import('../commands/recipes.ts'),
    import('../runtime/farm/coordinate.ts'),
  ]);
  return timed(() => terminal.running(async (run) => coordinate(await openWork(recipe, run), url, run)));
}

export async function mergeOf<Kind extends Recipe>(recipe: Kind, terminal: Terminal, keep?: boolean) {
  const [{ openWork }, { mergeShards }] = await Promise.all([
    import('../commands/recipes.ts'),
    import('../runtime/farm/shards.ts'),
  ]);
  return timed(() => terminal.running(async (run) => mergeShards(await openWork(recipe, run), { ...run, keep })));
}

export async function timed<Report>(work: () => Promise<Report>): Promise<Report & { seconds: number }> {
  const startMs = performance.now();
  return { ...(await work()), seconds: (performance.now() - startMs) / 1000 };
}
