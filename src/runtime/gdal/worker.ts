/** GDAL's own thread, which answers every other. */
import { BroadcastChannel, parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../core/input/errors.ts';
import { loadGdal } from './emscripten.ts';
import type { Answer, Ask } from './messages.ts';
import { Rasters } from './rasters.ts';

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
