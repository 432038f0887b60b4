import type { InputError } from '../../core/input/errors.ts';
import type { Schema } from '../../core/input/fields.ts';
import { refusalsOf } from '../../core/input/validate.ts';
import type { Fault } from '../shared/messages.ts';

/** Every field that is wrong in itself. If there is none, the fault that a fuller check found. */
export function faultsIn(schema: Schema, value: unknown, found?: InputError): Fault[] {
  const all = refusalsOf(schema, value);
  return (all.length === 0 && found ? [found] : all).map(({ message, reason, place }) => ({
    message,
    reason,
    path: place.path,
  }));
}
