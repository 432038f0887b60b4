import { computed, signal } from '@preact/signals';
import { type FieldPath, InputError } from '../../../core/input/errors.ts';
import { configSchema } from '../../../outputs/config-schema.ts';
import type { Fault } from '../../shared/messages.ts';
import { SWITCHABLE_LISTS, startsWith, unfoldedPath } from '../../shared/switched-off.ts';
import { Refusal } from '../api.ts';
import type { Draft } from '../draft.ts';
import { faultsIn } from '../faults.ts';
import { Editor } from './editor.ts';

/** Each has a form of its own. */
export const PARTS = ['body', 'site', 'base', 'materials', 'surface', 'albedo'];

/** What must be selected for a field to be in the form. The root holds only what belongs to no part. */
export function ownerOf(path: FieldPath): FieldPath {
  const list = SWITCHABLE_LISTS.find((each) => startsWith(path, each) && path.length > each.length);
  return path.slice(0, list ? list.length + 1 : PARTS.includes(String(path[0])) ? 1 : 0);
}

/** The config being edited. */
export class ConfigEditor extends Editor {
  /** Why the ground cannot be shown, and why the outputs cannot be made. */
  readonly viewFault = signal<Fault | null>(null);
  readonly outputFault = signal<Fault | null>(null);
  readonly fault = computed(() => this.viewFault.value ?? this.outputFault.value);
  /** That, and every other field that is wrong in itself. */
  readonly faults = computed(() =>
    this.fault.value ? [this.fault.value, ...faultsIn(this.schema, this.value.value)] : [],
  );
  readonly warnings = signal<string[]>([]);

  constructor(draft: Draft) {
    super(draft, configSchema(), signal(['layers', 0]), SWITCHABLE_LISTS);
  }

  shows(path: FieldPath): boolean {
    return ![...PARTS, ...SWITCHABLE_LISTS.map(String)].includes(String(path));
  }

  namesFor(): undefined {
    return undefined;
  }

  faultOf(error: Error): Fault {
    const place = error instanceof InputError ? { reason: error.reason, ...error.place } : {};
    const fault = error instanceof Refusal ? error.fault : { message: error.message, reason: error.message, ...place };
    return { ...fault, path: fault.path && unfoldedPath(this.text.peek(), fault.path) };
  }
}
