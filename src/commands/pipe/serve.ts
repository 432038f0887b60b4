import type { Readable, Writable } from 'node:stream';
import { InputError } from '../../core/input/errors.ts';
import { isOutOfMemory } from '../../runtime/address-space.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { CALLS } from './calls.ts';
import { decode, encode } from './messages.ts';

/** Raised whenever a call or a result changes, since the Python package is installed apart from Terrane. */
const PROTOCOL = 1;

function faultOf(error: unknown) {
  if (error instanceof InputError) return { code: error.code, message: error.message, ...error.place };
  if (isOutOfMemory(error)) return { code: 'out_of_memory', message: 'out of memory' };
  throw error;
}

/** Answers calls one at a time, until the input ends. Warnings, progress and parts come before the result or the error. */
export async function serveCalls(input: Readable, output: Writable, signal: AbortSignal): Promise<void> {
  async function send(message: object): Promise<void> {
    await Promise.all(encode(message).map((chunk) => new Promise((written) => output.write(chunk, written))));
  }
  const running: RunOptions = {
    signal,
    onWarning: (warning) => send({ warning }),
    onProgress: (progress) => send({ progress }),
  };
  signal.addEventListener('abort', () => input.destroy(signal.reason));
  await send({ protocol: PROTOCOL });
  for await (const message of decode(input)) {
    const { call, given } = message as { call: keyof typeof CALLS; given: never };
    try {
      await send({ result: await CALLS[call](given, running, (part) => send({ part })) });
    } catch (error) {
      await send({ error: faultOf(error) });
    }
  }
}
