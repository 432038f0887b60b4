/** One device for all threads: they write programs, and send them to the thread that holds it. */
import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import { InputError } from '../../core/input/errors.ts';
import type { Device, Program } from '../../core/kernels/device/program.ts';
import type { WebGpuDevice } from '../../core/kernels/device/webgpu.ts';

/** The result goes to shared memory, since the thread that holds the device has no time to copy it twice more. */
type Request = { program: Program; into: Float32Array; replyTo: string };

function send(name: string, message: Request | { failure?: string }): void {
  const channel = new BroadcastChannel(name);
  channel.postMessage(message);
  channel.close();
}

/** Serves a device for as long as the process has other work. Returns the name that `relayTo` takes. */
export function serveDevice(device: () => Promise<WebGpuDevice>): string {
  const channel = new BroadcastChannel(randomUUID()).unref();
  channel.onmessage = async (event) => {
    const { program, into, replyTo }: Request = event.data;
    try {
      await (await device()).run(program, into);
      send(replyTo, {});
    } catch (error) {
      send(replyTo, { failure: (error as Error).message });
    }
  };
  return channel.name;
}

const spare: SharedArrayBuffer[] = [];

export const relayTo = (name: string): Device => ({
  async run(program) {
    const held = spare.pop();
    const bytes = 4 * program.resultWords;
    const shared = held && held.byteLength >= bytes ? held : new SharedArrayBuffer(bytes);
    const into = new Float32Array(shared, 0, program.resultWords);
    const channel = new BroadcastChannel(randomUUID());
    const { failure } = await new Promise<{ failure?: string }>((resolve) => {
      channel.onmessage = (event) => resolve(event.data);
      send(name, { program, into, replyTo: channel.name });
    });
    channel.close();
    if (failure) throw new InputError(failure, {}, 'unavailable');
    spare.push(shared);
    return into.slice();
  },
});
