/** What a coordinator and its workers share. Redis only says who should make which batch: the store says what is done. */
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/input/errors.ts';
import type { StoreRecord } from './store.ts';

export const QUEUE_NAME = 'terrane';

export interface QueueTask {
  /** The store, which holds the run's record. */
  readonly folder: string;
  /** New each time a coordinator starts, so that workers look at the inputs afresh. */
  readonly run: string;
  readonly batch: number;
}

export interface RunRecord extends StoreRecord {
  readonly run: string;
  readonly recipe: object;
}

export const runRecordPath = (folder: string): string => join(folder, 'run.json');

/** A hash in Redis: why each worker that will not take a run's tasks refuses them. */
export const refusalsKey = (run: string): string => `${QUEUE_NAME}:refusals:${run}`;

/** A key that exists while a run's coordinator does. */
export const aliveKey = (run: string): string => `${QUEUE_NAME}:alive:${run}`;

const RECONNECT_MS = 500;

async function loadPeers() {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError(
      'a queue needs two more packages; run "npm install bullmq ioredis" where Terrane is installed',
      {},
      'unavailable',
    );
  }
}

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  /** For messages: it holds no password. */
  readonly address: string;
}

/** Fails if Redis is not there now, as a mistyped address would otherwise hang. Later, it waits out any absence. */
export async function connect(url: string, onWarning?: (message: string) => void): Promise<Connection> {
  const [bullmq, { Redis }] = await loadPeers();
  const { protocol, host } = new URL(url);
  const address = `${protocol}//${host}`;
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
  let cause: Error | undefined;
  redis.on('error', (error: NodeJS.ErrnoException) => {
    cause = new Error(error.message || error.code);
  });
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw new InputError(
      `cannot use Redis there: ${(cause ?? (error as Error)).message}`,
      { file: address },
      'unavailable',
    );
  }
  const warnOfLoss = () => redis.once('reconnecting', () => onWarning?.(`lost ${address}; waiting for it to return`));
  warnOfLoss();
  redis.on('ready', warnOfLoss);
  return { bullmq, redis, address };
}
