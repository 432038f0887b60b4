/** The right panel: the form of whatever is selected. */
import { useLayoutEffect } from 'preact/hooks';
import type { FieldPath } from '../../../core/input/errors.ts';
import { clamp } from '../../../core/math/curves.ts';
import { SWITCHABLE_LISTS, startsWith } from '../../shared/switched-off.ts';
import { useKeys } from '../keys.ts';
import { Button, Section } from '../ui/controls.tsx';
import { type Editor, memberOf, nameInWords } from './editor.ts';
import { Contents } from './form.tsx';
import { Help, helped } from './help.tsx';
import { Slot } from './slot.ts';
import { Stack } from './stack.ts';

const PARTS = ['body', 'site', 'base', 'albedo', 'materials', 'surface'];

const listOf = (path: FieldPath) =>
  SWITCHABLE_LISTS.find((list) => startsWith(path, list) && path.length > list.length);

/** What must be selected for a field to be in the form. The root holds only what belongs to no part. */
export function ownerOf(path: FieldPath): FieldPath {
  const list = listOf(path);
  return path.slice(0, list ? list.length + 1 : PARTS.includes(String(path[0])) ? 1 : 0);
}

function ItemActions({ stack }: { stack: Stack }) {
  const { selected: index, items } = stack;
  const actions = [
    { icon: 'up', does: 'Move up', keys: ['['], run: () => stack.move(index, index - 1), disabled: index === 0 },
    {
      icon: 'down',
      does: 'Move down',
      keys: [']'],
      run: () => stack.move(index, index + 1),
      disabled: index === items.length - 1,
    },
    { icon: 'copy', does: 'Duplicate', keys: ['Mod+d'], run: () => stack.duplicate(index), disabled: false },
    { icon: 'trash', does: 'Remove', keys: ['Delete'], run: () => stack.remove(index), disabled: false },
  ] as const;
  useKeys([
    {
      keys: ['j', 'k'],
      does: 'Select the next layer (K: the one before)',
      run: (key) => stack.select(clamp(index + (key === 'j' ? 1 : -1), 0, items.length - 1)),
    },
    { keys: ['h'], does: 'Switch the layer off or on', run: () => stack.switch(index) },
    ...actions.map(({ does, keys, run }) => ({
      does: `${does} (the layer)`,
      keys: [...keys],
      run,
      within: does === 'Remove' ? '.outline' : undefined,
    })),
  ]);
  return actions.map(({ icon, does, keys, run, disabled }) => (
    <Button key={icon} icon={icon} label={does} shortcut={keys[0]} quiet disabled={disabled} onClick={run} />
  ));
}

export function Inspector({ editor }: { editor: Editor }) {
  const list = listOf(editor.selected.value);
  const stack = list && new Stack(editor, list);
  const item = stack?.items[stack.selected];
  // An undo may take away what was selected.
  const slot = item ?? Slot.at(editor, stack ? ['body'] : editor.selected.value);
  const title = nameInWords(String(item ? (memberOf(item.given, 'type') ?? 'no type') : slot.field.name || 'config'));
  const key = `${slot.path.join()} ${title}`;
  useLayoutEffect(() => {
    helped.value = undefined;
  }, [key]);
  const only = (name: string) => (slot.path.length === 0 ? name === 'schema_version' : !!item || name !== 'layers');
  return (
    <aside class="panel inspector" aria-label="Settings">
      <div key={key} class="form">
        <Section title={title} actions={stack && item && <ItemActions stack={stack} />}>
          <p class="note">{item ? item.alternative?.description : slot.field.description}</p>
          {stack && item && !stack.switches[stack.selected] && (
            <p class="problem mild">Switched off: it stays in the file as a comment.</p>
          )}
          <Contents slot={slot} hasFixedType={!!item} only={only} />
        </Section>
      </div>
      <Help />
    </aside>
  );
}
