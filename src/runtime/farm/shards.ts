/** A job shared among runs that never talk to each other: of N shards, number I takes every Nth batch from the Ith. */
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../core/input/errors.ts';
import { checkWritable, namesIn } from '../paths.ts';
import { TaskPool } from '../pool.ts';
import type { RunOptions } from '../progress.ts';
import { storeFolders, take, type Work, wantedBatches } from '../work.ts';
import { differenceOf, type Identity, identityOf } from './identity.ts';
import { PartStore, readRecord, removeStore, writeRecord } from './store.ts';

export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface ShardReport {
  shard: number;
  shards: number;
  folder: string;
  batches: number;
  /** Those of them that an earlier run had finished. */
  resumed_batches: number;
}

const shardsFolderOf = (work: Work): string => storeFolders(work.storePath)[1];
const recordPath = (folder: string, { index, count }: Shard) => join(folder, `shard-${index}-of-${count}.json`);

const batchesOf = (wanted: readonly number[], { index, count }: Shard) =>
  wanted.filter((batch) => batch % count === index);

/** Makes what is missing or damaged of one shard. Its record is written last, and says that it has finished. */
export async function runShard(work: Work, shard: Shard, { signal, onProgress }: RunOptions): Promise<ShardReport> {
  const folder = shardsFolderOf(work);
  const store = new PartStore(folder, await identityOf(work.sources, signal));
  checkWritable(recordPath(folder, shard));
  const own = batchesOf(await wantedBatches(work), shard);
  const missing: number[] = [];
  for (const batch of own) {
    if (!store.read(batch)) missing.push(batch);
    await setImmediate(undefined, { signal });
  }
  const progress = {
    label: `shard ${shard.index}/${shard.count}`,
    done: 0,
    total: missing.reduce((sum, batch) => sum + work.batches[batch].cost, 0),
  };
  await TaskPool.with(work.tasks, { threads: missing.length > 0 ? work.threads : 1, signal }, async (pool) => {
    const made = work.make(pool, missing, folder);
    for (const batch of missing) {
      const parts = [];
      for await (const part of take(made, work.batches[batch].partCount)) parts.push(part);
      await store.write(batch, parts);
      progress.done += work.batches[batch].cost;
      onProgress?.({ ...progress });
    }
  });
  await writeRecord(recordPath(folder, shard), { identity: store.identity });
  const resumed = own.length - missing.length;
  return { shard: shard.index, shards: shard.count, folder, batches: own.length, resumed_batches: resumed };
}

/** Writes a job's results from its shards, and then removes them unless told to keep them. */
export async function mergeShards<Report>(work: Work<Report>, { signal, keep }: RunOptions & { keep?: boolean }) {
  const folder = shardsFolderOf(work);
  const wanted = await wantedBatches(work);
  const { store, count } = chooseShards(wanted, folder, await identityOf(work.sources, signal));
  async function* parts() {
    for (const batch of wanted) {
      await setImmediate(undefined, { signal });
      const kept = store.read(batch);
      if (!kept) throw faultyShards(folder, count, new Map([[`damaged (${store.pathOf(batch)})`, [batch % count]]]));
      yield* kept;
    }
  }
  const report = await work.write(parts());
  if (!keep) removeStore(folder);
  return { ...report, shards: count };
}

/** Shards by what is wrong with them. */
type Faults = Map<string, number[]>;

/** The folder may hold runs with several counts or back ends. This finds a whole set, or blames the nearest to one. */
function chooseShards(wanted: number[], folder: string, ours: Identity): { store: PartStore; count: number } {
  const records = new Map<number, Map<number, Identity | undefined>>();
  for (const name of namesIn(folder)) {
    const [, index, count] = (/^shard-(\d{1,6})-of-([1-9]\d{0,5})\.json$/.exec(name) ?? []).map(Number);
    if (!count) continue;
    records.set(count, (records.get(count) ?? new Map()).set(index, readRecord(join(folder, name))?.identity));
  }
  if (records.size === 0) {
    const reason = 'no shard has finished here; run them all with --shard I/N, and with the same output folder';
    throw new InputError(reason, { file: folder });
  }
  const sets = [...records].flatMap(([count, identities]) => {
    // Merging works nothing out, so it needs no back end of its own.
    const backends = new Set(Array.from(identities.values(), (identity) => (identity ?? ours).backend));
    return Array.from(backends, (backend) => {
      const store = new PartStore(folder, { ...ours, backend });
      const faults = faultsOf(wanted, store, count, identities);
      return { store, count, faults, faultyShare: [...faults.values()].flat().length / count };
    });
  });
  const [best] = sets.sort((a, b) => a.faultyShare - b.faultyShare);
  if (best.faults.size > 0) throw faultyShards(folder, best.count, best.faults);
  return best;
}

function faultsOf(
  wanted: number[],
  store: PartStore,
  count: number,
  identities: Map<number, Identity | undefined>,
): Faults {
  const short = new Set(wanted.filter((batch) => !store.has(batch)).map((batch) => batch % count));
  const faultOf = (index: number) => {
    if (!identities.has(index)) return 'missing or unfinished';
    const identity = identities.get(index);
    if (!identity) return 'truncated';
    const difference = differenceOf(identity, store.identity);
    if (difference) return `from ${difference}`;
    return short.has(index) ? 'truncated' : undefined;
  };
  const faults: Faults = new Map();
  for (let index = 0; index < count; index++) {
    const fault = faultOf(index);
    if (fault && !faults.get(fault)?.push(index)) faults.set(fault, [index]);
  }
  return faults;
}

function faultyShards(folder: string, count: number, faults: Faults): InputError {
  const clauses = Array.from(faults, ([fault, shards]) =>
    shards.length === 1
      ? `shard ${shards[0]}/${count} is ${fault}`
      : `shards ${ranges(shards)} of ${count} are ${fault}`,
  );
  return new InputError(`${clauses.join('; ')}. Run each again, and then merge`, { file: folder });
}

/** As Slurm's --array takes them: 0-3,7. */
function ranges(sorted: number[]): string {
  const firsts = sorted.filter((value, at) => sorted[at - 1] !== value - 1);
  const lasts = sorted.filter((value, at) => sorted[at + 1] !== value + 1);
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(',');
}
