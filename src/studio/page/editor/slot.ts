/** A place in the config that a form edits, whether or not the file has it yet. */
import { unmetOf } from '../../../core/input/conditions.ts';
import { describe, type Field, type Kind } from '../../../core/input/describe.ts';
import type { FieldPath } from '../../../core/input/errors.ts';
import type { Schema } from '../../../core/input/fields.ts';
import { setValue } from '../../../core/input/json-patch.ts';
import { asTyped } from '../../../core/input/reference.ts';
import { withGroupTurned } from '../../shared/set-aside.ts';
import { startsWith } from '../../shared/switched-off.ts';
import { type Editor, isObject, memberOf } from './editor.ts';

export class Slot {
  /** Without the `optional` around it. */
  readonly kind: Kind;
  readonly isOptional: boolean;
  /** What the file has here. */
  readonly given: unknown;

  constructor(
    readonly editor: Editor,
    readonly path: FieldPath,
    readonly field: Field,
    private readonly parent?: Slot,
  ) {
    const outer = describe(field.schema);
    this.isOptional = outer.kind === 'optional';
    this.kind = outer.kind === 'optional' ? describe(outer.of) : outer;
    this.given = editor.valueAt(path);
  }

  static at(editor: Editor, path: FieldPath): Slot {
    const root = new Slot(editor, [], {
      name: '',
      description: '',
      unit: '',
      schema: editor.schema,
      default: undefined,
      conditions: [],
    });
    return path.reduce(
      (slot, key) =>
        typeof key === 'number' ? slot.item(key) : (slot.members.find(({ field }) => field.name === key) ?? slot),
      root,
    );
  }

  /** What the engine takes it to be. */
  get shown(): unknown {
    return this.given === undefined ? this.field.default : this.given;
  }

  get error(): string | undefined {
    return this.editor.errorAt(this.path);
  }

  get holdsFault(): boolean {
    return this.editor.faults.value.some(({ path }) => !!path && startsWith(path, this.path));
  }

  /** Whether the options chosen around it leave it with no effect. */
  get isUnread(): boolean {
    const settingAt = (path: FieldPath) => {
      const { given, shown, path: found } = Slot.at(this.editor, path);
      // A choice's type has no slot, and nor has a field of a group that is left out.
      const value = found.length < path.length ? memberOf(shown, path[path.length - 1]) : shown;
      return { value, isTyped: given !== undefined };
    };
    return !!unmetOf(this.field.conditions, this.path.slice(0, -1), settingAt);
  }

  get alternative() {
    const { kind, shown } = this;
    return kind.kind === 'choice' ? kind.alternatives.find(({ type }) => type === memberOf(shown, 'type')) : undefined;
  }

  /** The fields of a group, or of the alternative that is chosen. */
  get members(): Slot[] {
    const kind = this.alternative ? describe(this.alternative.schema) : this.kind;
    if (kind.kind !== 'object') return [];
    // A field may give its group other defaults than the group's own, even for one that is partly written.
    const defaults = isObject(this.given)
      ? (this.field.schema.safeParse({ type: this.given.type }).data ?? this.field.schema.safeParse({}).data)
      : this.field.default;
    return kind.fields.map(
      (field) =>
        new Slot(
          this.editor,
          [...this.path, field.name],
          { ...field, default: memberOf(defaults, field.name) ?? field.default },
          this,
        ),
    );
  }

  get items(): Slot[] {
    return Array.isArray(this.shown) ? this.shown.map((_, index) => this.item(index)) : [];
  }

  item(index: number): Slot {
    const schema = 'of' in this.kind ? this.kind.of : this.field.schema;
    const field = {
      ...this.field,
      name: String(index + 1),
      schema,
      conditions: [],
      default: this.given === undefined ? memberOf(this.shown, index) : undefined,
    };
    return new Slot(this.editor, [...this.path, index], field, this);
  }

  /** Writes out a default that is about to be changed in part, so that the rest of it stays as it was. */
  private written(text: string): string {
    if (this.given !== undefined) return text;
    const around = this.parent?.written(text) ?? text;
    return this.field.default ? setValue(around, this.path, asTyped(this.kindSchema, this.field.default)) : around;
  }

  private get kindSchema(): Schema {
    const outer = describe(this.field.schema);
    return outer.kind === 'optional' ? outer.of : this.field.schema;
  }

  /** Changes something within it. */
  patch(change: (text: string) => string, gesture?: string): void {
    this.editor.edit((text) => change(this.written(text)), gesture);
  }

  /** Changes it as a whole. */
  replace(change: (text: string) => string): void {
    this.parent?.patch(change);
  }

  /** Switches an optional group, which starts as `fresh`. */
  turn(isOn: boolean, fresh: unknown): void {
    this.replace((text) => withGroupTurned(text, this.path, isOn, fresh, this.field.default ? null : undefined));
  }

  /** `undefined` takes it out of the file. */
  readonly set = (value: unknown): void => {
    if (value === undefined && this.given === undefined) return;
    this.parent?.patch(
      (text) => setValue(text, this.path, value),
      typeof value === 'object' ? undefined : this.path.join(),
    );
  };
}
