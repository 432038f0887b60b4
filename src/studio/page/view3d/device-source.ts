/** The choice of the browser's own GPU for a config's heights. Drafts, which must not wait for shaders, stay the server's. */
import { signal } from '@preact/signals';
import { type AdapterSummary, summarise } from '../../../core/kernels/device/webgpu.ts';
import { TILE_CELLS } from '../../../outputs/view/layout.ts';
import type { ViewedText } from '../../shared/view-messages.ts';
import { authorization } from '../api.ts';
import { sayFault } from '../ui/status.tsx';
import type { DeviceAnswer, DeviceAsk } from './device.worker.ts';
import type { ServerSource, TileSource } from './source.ts';

const STORED = 'terrane-view-on-gpu';

/** Null until one is found. */
export const adapter = signal<AdapterSummary | null>(null);
export const isOnDevice = signal(localStorage.getItem(STORED) === 'true');

export async function findAdapter(): Promise<void> {
  const found = await navigator.gpu?.requestAdapter();
  adapter.value = found ? summarise(found) : null;
}

export function chooseDevice(isChosen: boolean): void {
  localStorage.setItem(STORED, String(isChosen));
  isOnDevice.value = isChosen;
}

let running: { worker: Worker; died: Promise<DeviceAnswer> } | undefined;

function start() {
  const worker = new Worker('/device.worker.js', { type: 'module' });
  const died = new Promise<DeviceAnswer>((resolve) =>
    worker.addEventListener('error', ({ message }) => resolve({ failure: message ?? 'its worker did not start' })),
  );
  return { worker, died };
}

function ask(message: DeviceAsk): Promise<DeviceAnswer> {
  running ??= start();
  const { port1, port2 } = new MessageChannel();
  running.worker.postMessage(message, [port2]);
  const answered = new Promise<DeviceAnswer>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  return Promise.race([answered, running.died]).finally(() => port1.close());
}

function giveUp(failure: string): void {
  if (!running) return;
  running.worker.terminate();
  running = undefined;
  chooseDevice(false);
  sayFault(new Error(`The view is back on the CPU: ${failure}`));
}

export function deviceSource(server: ServerSource, viewed: ViewedText): TileSource {
  const scene = { ...server.scene, ...viewed, authorization: authorization() };
  return {
    ...server,
    async tiles(keys, cells) {
      if (cells === TILE_CELLS && isOnDevice.peek()) {
        const answer = await ask({ scene, keys });
        if ('tiles' in answer) return answer.tiles;
        giveUp(answer.failure);
      }
      return server.tiles(keys, cells);
    },
  };
}
