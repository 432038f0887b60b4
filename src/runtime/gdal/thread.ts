/**
 * The way to GDAL's thread. It is large and slow to start, so a process has one, started when first wanted by the
 * thread that loaded this module first. That thread's workers learn of it as they are made.
 */
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import {
  BroadcastChannel,
  getEnvironmentData,
  receiveMessageOnPort,
  setEnvironmentData,
  Worker,
} from 'node:worker_threads';
import { InputError } from '../../core/input/errors.ts';
import type { Answer, Ask, GdalTasks } from './messages.ts';

const KEY = 'terrane-gdal';
const inherited = getEnvironmentData(KEY) as string | undefined;
const unique = () => `${KEY}-${process.pid}-${Math.random().toString(36).slice(2)}`;
const channel = inherited ?? unique();
const answered = new Int32Array(new SharedArrayBuffer(4));

/** Resolves to why it did not start, if it did not. */
let starting: Promise<string | undefined> | undefined;

async function startWorker(): Promise<string | undefined> {
  const spillFolder = join(tmpdir(), channel);
  process.once('exit', () => rmSync(spillFolder, { recursive: true, force: true }));
  const path = createRequire(import.meta.url).resolve('#gdal-worker');
  const worker = new Worker(path, { workerData: { channel, spillFolder }, execArgv: [] });
  try {
    await once(worker, 'message');
    worker.unref();
    return undefined;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'MODULE_NOT_FOUND' ? 'it is not installed; run: npm install gdal3.js' : message;
  }
}

async function askOwnerToStart(): Promise<string | undefined> {
  const [owner, news] = [new BroadcastChannel(`${channel} start`), new BroadcastChannel(`${channel} started`)];
  const started = new Promise<string>((resolve) => {
    news.onmessage = (event) => resolve((event as { data: string }).data);
  });
  owner.postMessage('');
  owner.close();
  return (await started.finally(() => news.close())) || undefined;
}

function start(): Promise<string | undefined> {
  starting ??= inherited ? askOwnerToStart() : startWorker();
  return starting;
}

if (!inherited) {
  setEnvironmentData(KEY, channel);
  const wishes = new BroadcastChannel(`${channel} start`);
  wishes.onmessage = async () => {
    const failure = await start();
    const news = new BroadcastChannel(`${channel} started`);
    news.postMessage(failure ?? '');
    news.close();
  };
  wishes.unref();
}

/** Await this before the first `askGdal` about a file. */
export async function gdalReadyFor(file: string): Promise<void> {
  const failure = await start();
  if (failure)
    throw new InputError(`reading this needs GDAL, which did not start: ${failure}`, { file }, 'unavailable');
  // Without a turn of the event loop, a signal to stop would not be heard among a thousand tiles.
  await setImmediate();
}

/** Blocks until the answer comes, because a height query cannot wait on an event loop. */
export function askGdal<Name extends keyof GdalTasks>(task: Name, input: Parameters<GdalTasks[Name]>[0], file: string) {
  const ask: Ask = { task, input, replyTo: unique(), answered };
  const [out, back] = [new BroadcastChannel(channel), new BroadcastChannel(ask.replyTo)];
  Atomics.store(answered, 0, 0);
  out.postMessage(ask);
  out.close();
  Atomics.wait(answered, 0, 0);
  const answer = receiveMessageOnPort(back as never)?.message as Answer;
  back.close();
  if ('refusal' in answer) throw new InputError(`cannot be read: ${answer.refusal}`, { file });
  return answer.result as ReturnType<GdalTasks[Name]>;
}
