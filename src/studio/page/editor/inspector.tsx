/** The right panel: the form of whatever is selected. */
import { useLayoutEffect } from 'preact/hooks';
import { clamp } from '../../../core/math/curves.ts';
import { startsWith } from '../../shared/switched-off.ts';
import { useKeys } from '../keys.ts';
import { Button, Section } from '../ui/controls.tsx';
import { type Editor, memberOf, nameInWords } from './editor.ts';
import { Contents } from './form.tsx';
import { Help, helped } from './help.tsx';
import { Slot } from './slot.ts';
import { Stack } from './stack.ts';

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
    ...(stack.hasSwitches ? [{ keys: ['h'], does: 'Switch the layer off or on', run: () => stack.switch(index) }] : []),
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

/** `title` is for a selection that has a name of its own. */
export function Inspector({ editor, title: named }: { editor: Editor; title?: string }) {
  const selected = editor.selected.value;
  const list = editor.stacks.find((each) => startsWith(selected, each) && selected.length > each.length);
  const stack = list && new Stack(editor, list);
  const item = stack?.items[stack.selected];
  // An undo may take away what was selected.
  const slot = item ?? Slot.at(editor, stack ? [] : selected);
  const title =
    named ?? nameInWords(String(item ? (memberOf(item.given, 'type') ?? 'no type') : slot.field.name || 'general'));
  const key = `${slot.path.join()} ${title}`;
  useLayoutEffect(() => {
    helped.value = undefined;
  }, [key]);
  return (
    <aside class="panel inspector" aria-label="Settings">
      <div key={key} class="form">
        <Section title={title} actions={stack && item && <ItemActions stack={stack} />}>
          <p class="note">{(item ? item.alternative?.description : slot.field.description)?.replaceAll('`', '')}</p>
          {stack && item && !stack.switches[stack.selected] && (
            <p class="problem mild">Switched off: it stays in the file as a comment.</p>
          )}
          <Contents slot={slot} hasFixedType={!!item} only={(name) => editor.shows([...slot.path, name])} />
        </Section>
      </div>
      <Help />
    </aside>
  );
}
