/** A JSON file as its forms see it: its text with switched-off items in view, what is selected, and what is wrong. */
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { Field } from '../../../core/input/describe.ts';
import { JsonDocument } from '../../../core/input/document.ts';
import { type FieldPath, InputError } from '../../../core/input/errors.ts';
import type { Schema } from '../../../core/input/fields.ts';
import { type Reindex, withReferencesKept } from '../../shared/layer-references.ts';
import type { Fault } from '../../shared/messages.ts';
import { folded, unfolded } from '../../shared/switched-off.ts';
import type { Draft } from '../draft.ts';
import { sayFault } from '../ui/status.tsx';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const memberOf = (value: unknown, key: string | number): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

export const nameInWords = (name: string): string =>
  name.replaceAll('_', ' ').replace(/\b(dem|fbm|rms|crs|icq|rgb)\b|^./g, (letters) => letters.toUpperCase());

/** A unit that the field shows beside its value is left out of its name. */
export const labelOf = ({ name, unit }: Field): string =>
  nameInWords(unit ? name.replace(/_(c|k?m2?|px|deg|degrees|hours|(mm_|m2_|g|m)?yr)$/, '') : name);

export abstract class Editor {
  readonly text = computed(() => unfolded(this.draft.text.value));
  readonly value = computed(() => JsonDocument.of(this.text.value).value);
  /** Their paths are into `value`. */
  abstract readonly faults: ReadonlySignal<Fault[]>;
  /** Forms follow it, so that a control whose edit was refused goes back. */
  private readonly refusals = signal(0);

  /** `selected` is a group of the file, or an item of one of its `stacks`, which are the lists shown item by item. */
  constructor(
    readonly draft: Draft,
    readonly schema: Schema,
    readonly selected: Signal<FieldPath>,
    readonly stacks: FieldPath[],
  ) {}

  /** Whether a field is in the form of the selected group that holds it. */
  abstract shows(path: FieldPath): boolean;

  /** All that the items of a list of names may be, where that is known. */
  abstract namesFor(list: string): string[] | undefined;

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
}
