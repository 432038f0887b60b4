/** One device for all threads: they write programs, and send them to the thread that holds it. */
import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import { InputError } from '../../core/input/errors.ts';
import type { Device, Program } from '../../core/kernels/device/program.ts';

type Request = { program: Program; replyTo: string };
type Reply = { result: Float32Array } | { failure: string };

function send(name: string, message: Request | Reply): void {
  const channel = new BroadcastChannel(name);
  channel.postMessage(message);
  channel.close();
}

/** Serves a device for as long as the process has other work. Returns the name that `relayTo` takes. */
export function serveDevice(device: Device): string {
  const channel = new BroadcastChannel(randomUUID()).unref();
  channel.onmessage = async (event) => {
    const { program, replyTo }: Request = event.data;
    const reply = await device.run(program).then(
      (result) => ({ result }),
      (error: Error) => ({ failure: error.message }),
    );
    send(replyTo, reply);
  };
  return channel.name;
}

export const relayTo = (name: string): Device => ({
  run: (program) =>
    new Promise((resolve, reject) => {
      const channel = new BroadcastChannel(randomUUID());
      channel.onmessage = (event) => {
        const reply: Reply = event.data;
        channel.close();
        if ('result' in reply) resolve(reply.result);
        else reject(new InputError(reply.failure, {}, 'unavailable'));
      };
      send(name, { program, replyTo: channel.name });
    }),
});
