/** GDAL's own thread, which answers every other. */
import { BroadcastChannel, parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../core/input/errors.ts';
import { loadGdal } from './emscripten.ts';
import { Rasters } from './rasters.ts';

export type Task = 'describe' | 'read' | 'cellWithCrs';

export interface Ask {
  readonly task: Task;
  readonly input: unknown;
  /** The channel to answer on, and a flag to raise once the answer is there. */
  readonly replyTo: string;
  readonly answered: Int32Array;
}

export type Answer = { result: unknown } | { refusal: string };

const { channel, spillFolder } = workerData as { channel: string; spillFolder: string };
const rasters = new Rasters(await loadGdal(), spillFolder);

function answerTo({ task, input }: Ask): Answer {
  try {
    return { result: rasters[task](input as never) };
  } catch (error) {
    return { refusal: error instanceof InputError ? error.message : `GDAL failed with ${String(error)}` };
  }
}

new BroadcastChannel(channel).onmessage = (event) => {
  const ask = (event as { data: Ask }).data;
  const back = new BroadcastChannel(ask.replyTo);
  back.postMessage(answerTo(ask));
  back.close();
  Atomics.store(ask.answered, 0, 1);
  Atomics.notify(ask.answered, 0);
};
parentPort?.postMessage('ready');
