import { InputError, type Place } from '../core/input/errors.ts';
import { runTask, type TaskInput, type TaskName } from './tasks.ts';

/** An error loses its class on the way between threads, so a user's mistake travels as a value. */
export type Reply = { result: unknown } | { refusal: { reason: string; place: Place } };

export default async function serve({ name, input }: { name: TaskName; input: TaskInput<TaskName> }): Promise<Reply> {
  try {
    return { result: await runTask(name, input) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: { reason: error.reason, place: error.place } };
    throw error;
  }
}
