/** The config being edited: its text with switched-off items in view, what is selected, and what is wrong. */
import { computed, signal } from '@preact/signals';
import { JsonDocument } from '../../../core/input/document.ts';
import { type FieldPath, InputError } from '../../../core/input/errors.ts';
import { configSchema } from '../../../outputs/config-schema.ts';
import { type Reindex, withReferencesKept } from '../../shared/layer-references.ts';
import type { Fault } from '../../shared/messages.ts';
import { folded, unfolded, unfoldedPath } from '../../shared/switched-off.ts';
import { Refusal } from '../api.ts';
import type { Draft } from '../draft.ts';
import { faultsIn } from '../faults.ts';
import { sayFault } from '../ui/status.tsx';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const memberOf = (value: unknown, key: string | number): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

export const nameInWords = (name: string): string =>
  name.replaceAll('_', ' ').replace(/\b(dem|fbm|rms|crs|icq|rgb)\b|^./g, (letters) => letters.toUpperCase());

export class Editor {
  readonly schema = configSchema();
  readonly text = computed(() => unfolded(this.draft.text.value));
  readonly value = computed(() => JsonDocument.of(this.text.value).value);
  /** A key of the config, or an item of one of its lists. */
  readonly selected = signal<FieldPath>(['layers', 0]);
  /** Why the ground cannot be shown, and why the outputs cannot be made. Their paths are into `value`. */
  readonly viewFault = signal<Fault | null>(null);
  readonly outputFault = signal<Fault | null>(null);
  readonly fault = computed(() => this.viewFault.value ?? this.outputFault.value);
  /** That, and every other field that is wrong in itself. */
  readonly faults = computed(() =>
    this.fault.value ? [this.fault.value, ...faultsIn(this.schema, this.value.value)] : [],
  );
  /** Forms follow it, so that a control whose edit was refused goes back. */
  private readonly refusals = signal(0);
  readonly warnings = signal<string[]>([]);

  constructor(readonly draft: Draft) {}

  /** The file's name without its extension. */
  get stem(): string {
    return this.draft.name.replace(/\.[^.]*$/, '');
  }

  valueAt(path: FieldPath): unknown {
    void this.refusals.value;
    return path.reduce(memberOf, this.value.value);
  }

  /** What is wrong at just this place. */
  errorAt(path: FieldPath): string | undefined {
    return this.faults.value.find((fault) => fault.path?.join() === path.join())?.reason;
  }

  /** Patches the unfolded text, and says whether it could. One that moves layers says how, with `reindex`. */
  edit(patch: (text: string) => string, gesture?: string, reindex?: Reindex): boolean {
    const before = this.text.value;
    try {
      const after = withReferencesKept(before, patch(before), reindex);
      if (after !== before) this.draft.edit(() => folded(after), gesture);
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refusals.value++;
      sayFault(error);
      return false;
    }
  }

  faultOf(error: Error): Fault {
    const place = error instanceof InputError ? { reason: error.reason, ...error.place } : {};
    const fault = error instanceof Refusal ? error.fault : { message: error.message, reason: error.message, ...place };
    return { ...fault, path: fault.path && unfoldedPath(this.text.peek(), fault.path) };
  }
}
