/** What can be done to a list of layers or outputs. Each keeps the selection on the item in hand. */
import { fieldsOf } from '../../../core/input/describe.ts';
import type { FieldPath } from '../../../core/input/errors.ts';
import { insertItem, moveItem, setValue } from '../../../core/input/json-patch.ts';
import type { Reindex } from '../../shared/layer-references.ts';
import { SWITCHABLE_LISTS, startsWith, switched, switchesOf } from '../../shared/switched-off.ts';
import { type Editor, memberOf } from './editor.ts';
import { Slot } from './slot.ts';

/** What a new output's name ends in, where that is not .tif. */
const EXTENSIONS: Record<string, string> = {
  crater_list: '.csv',
  boulder_list: '.csv',
  river_list: '.geojson',
  boulder_models: '.glb',
  mesh: '.glb',
  terrain_mesh: '.glb',
  preview: '.png',
};

export class Stack {
  readonly slot: Slot;
  readonly items: Slot[];
  readonly switches: boolean[];

  constructor(
    private readonly editor: Editor,
    readonly path: FieldPath,
  ) {
    this.slot = Slot.at(editor, path);
    this.items = this.slot.items;
    this.switches = switchesOf(editor.text.value, path);
  }

  get hasSwitches(): boolean {
    return SWITCHABLE_LISTS.some((list) => startsWith(this.path, list));
  }

  get alternatives() {
    const { kind } = this.slot.item(0);
    return kind.kind === 'choice' ? kind.alternatives : [];
  }

  /** The item that is selected, or −1. */
  get selected(): number {
    return this.items.findIndex(({ path }) => startsWith(this.editor.selected.value, path));
  }

  select(index: number): void {
    this.editor.selected.value = [...this.path, index];
  }

  /** Adds one after the selected item, or else last. An output covers what the others do. */
  add(type: string): void {
    const { alternatives, items, path } = this;
    const fields = fieldsOf(alternatives.find((each) => each.type === type)?.schema ?? this.slot.field.schema);
    const region = items.map(({ given }) => memberOf(given, 'region')).find(Boolean);
    const needsRegion = fields.some(({ name }) => name === 'region') && !this.editor.valueAt(['base']);
    const output = {
      path: this.freeName(type),
      region: region && fields.some(({ name }) => name === 'region') ? region : needsRegion ? {} : undefined,
    };
    this.insert(this.selected < 0 ? items.length : this.selected + 1, { type, ...(path[0] === 'outputs' && output) });
  }

  private freeName(type: string): string {
    const stem = `${this.editor.stem}-${type.replaceAll('_', '-')}`;
    for (let copy = 1; ; copy++) {
      const name = `${stem}${copy > 1 ? `-${copy}` : ''}${EXTENSIONS[type] ?? '.tif'}`;
      if (!this.items.some(({ given }) => memberOf(given, 'path') === name)) return name;
    }
  }

  duplicate(index: number): void {
    const given = this.items[index].given as { type: string };
    this.insert(index + 1, { ...given, ...(this.path[0] === 'outputs' && { path: this.freeName(given.type) }) });
  }

  private rearrange(patch: (text: string) => string, reindex: Reindex): boolean {
    return this.editor.edit(patch, undefined, this.path[0] === 'layers' ? reindex : undefined);
  }

  private insert(index: number, value: object): void {
    this.rearrange(
      (text) => insertItem(text, this.path, index, value),
      (at) => (at < index ? at : at + 1),
    );
    this.select(index);
  }

  move(from: number, to: number): void {
    if (to < 0 || to >= this.items.length) return;
    const order = [...this.items.keys()].toSpliced(from, 1).toSpliced(to, 0, from);
    this.rearrange(
      (text) => moveItem(text, this.path, from, to),
      (at) => order.indexOf(at),
    );
    this.select(to);
  }

  remove(index: number): void {
    const order = [...this.items.keys()].toSpliced(index, 1);
    const without = (text: string) => setValue(text, [...this.path, index], undefined);
    if (this.rearrange(without, (at) => order.indexOf(at)))
      this.select(Math.max(0, Math.min(index, this.items.length - 2)));
  }

  switch(index: number): void {
    this.editor.edit((text) => switched(text, this.path, index, !this.switches[index]));
  }
}
