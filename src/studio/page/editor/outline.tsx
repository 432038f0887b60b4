/** The left panel: every part of the config, with the layers in the order that they act. */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { FieldPath } from '../../../core/input/errors.ts';
import { startsWith } from '../../shared/switched-off.ts';
import { Button, Problem, Section } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { type ConfigEditor, PARTS } from './config.ts';
import { type Editor, memberOf, nameInWords } from './editor.ts';
import { Slot } from './slot.ts';
import { Stack } from './stack.ts';

/** What tells an item from others of its type. */
function detailOf(value: unknown): string {
  const [least, most, path, inner] = ['min_diameter', 'max_diameter', 'path', 'layer'].map((key) =>
    memberOf(value, key),
  );
  if (typeof least === 'number' && typeof most === 'number')
    return most >= 10_000 ? `${least / 1000}–${most / 1000} km` : `${least}–${most} m`;
  const word = memberOf(inner, 'type') ?? memberOf(value, 'shape');
  return typeof path === 'string' ? path : typeof word === 'string' ? word.replaceAll('_', ' ') : '';
}

function Pick({ slot, name, detail, isFaulty }: { slot: Slot; name: string; detail: string; isFaulty: boolean }) {
  const { selected } = slot.editor;
  const select = () => {
    selected.value = slot.path;
  };
  return (
    <button
      type="button"
      class={isFaulty ? 'pick faulty' : 'pick'}
      // Safari gives the focus, which Delete needs, only to a button that asks for it.
      tabIndex={0}
      aria-current={selected.value.join() === slot.path.join()}
      onClick={select}
    >
      <span>{name}</span> <span class="gist">{detail}</span>
    </button>
  );
}

/** A group with a form of its own. */
export function Part({ editor, path, label }: { editor: Editor; path: FieldPath; label?: string }) {
  const slot = Slot.at(editor, path);
  const type = memberOf(slot.shown, 'type') ?? memberOf(memberOf(slot.shown, 'source'), 'type') ?? '';
  const isFaulty = editor.faults.value.some(
    (fault) => fault.path && startsWith(fault.path, path) && editor.shows(fault.path.slice(0, path.length + 1)),
  );
  return (
    <div class="entry">
      <Pick
        slot={slot}
        name={label ?? nameInWords(slot.field.name)}
        detail={slot.shown ? String(type).replaceAll('_', ' ') : 'none'}
        isFaulty={isFaulty}
      />
    </div>
  );
}

function Catalogue({ stack, title, onClose }: { stack: Stack; title: string; onClose(): void }) {
  const add = (type: string) => {
    stack.add(type);
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="catalogue">
        {stack.alternatives.map(({ type, description }) => (
          <button key={type} type="button" onClick={() => add(type)}>
            <strong>{nameInWords(type)}</strong> <span class="note">{description}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

export function StackSection(props: {
  editor: Editor;
  path: FieldPath;
  title: string;
  adds: string;
  children?: ComponentChildren;
}) {
  const stack = new Stack(props.editor, props.path);
  const [isAdding, setAdding] = useState(false);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const over = (event: DragEvent, to: number) => {
    if (!drag) return;
    event.preventDefault();
    if (to !== drag.to) setDrag({ ...drag, to });
  };
  const markOf = (index: number) =>
    drag?.to !== index || drag.from === index ? '' : drag.from < index ? 'drop-after' : 'drop-before';
  return (
    <Section
      title={props.title}
      actions={<Button icon="plus" label={props.adds} quiet onClick={() => setAdding(true)} />}
    >
      <div>
        {props.children}
        <ol>
          {stack.items.map((item, index) => {
            const name = nameInWords(String(memberOf(item.given, 'type') ?? 'no type'));
            return (
              <li
                key={index}
                class={`entry ${stack.switches[index] ? '' : 'off'} ${markOf(index)}`}
                draggable
                onDragStart={() => setDrag({ from: index, to: index })}
                onDragOver={(event) => over(event, index)}
                onDrop={() => drag && stack.move(drag.from, index)}
                onDragEnd={() => setDrag(undefined)}
              >
                {stack.hasSwitches && (
                  <input
                    type="checkbox"
                    aria-label={`${name} is on`}
                    checked={stack.switches[index]}
                    onChange={() => stack.switch(index)}
                  />
                )}
                <Pick slot={item} name={name} detail={detailOf(item.given)} isFaulty={item.holdsFault} />
              </li>
            );
          })}
        </ol>
      </div>
      {stack.items.length === 0 && !props.children && <p class="note">None yet.</p>}
      <Problem>{stack.slot.error}</Problem>
      {isAdding && <Catalogue stack={stack} title={props.adds} onClose={() => setAdding(false)} />}
    </Section>
  );
}

export const Outline = ({ editor }: { editor: ConfigEditor }) => (
  <aside class="panel outline" aria-label="Parts">
    <Section title="Ground">
      <div>
        <Part editor={editor} path={[]} label="General" />
        {PARTS.filter((name) => name !== 'albedo').map((name) => (
          <Part key={name} editor={editor} path={[name]} />
        ))}
      </div>
    </Section>
    <StackSection editor={editor} path={['layers']} title="Layers" adds="Add a layer" />
    <StackSection editor={editor} path={['albedo', 'layers']} title="Albedo" adds="Add an albedo layer">
      <Part editor={editor} path={['albedo']} label="Source" />
    </StackSection>
    <StackSection editor={editor} path={['outputs']} title="Outputs" adds="Add an output" />
    {editor.warnings.value.length > 0 && (
      <Section title="Warnings">
        {editor.warnings.value.map((warning) => (
          <Problem key={warning} mild>
            {warning}
          </Problem>
        ))}
      </Section>
    )}
  </aside>
);
