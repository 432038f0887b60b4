/** Forms made from the schema. A value that the file gives is bright, and a default is faint. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { describe, fieldsOf, type Kind } from '../../../core/input/describe.ts';
import type { Schema } from '../../../core/input/fields.ts';
import { insertItem, moveItem, setValue, valueAt } from '../../../core/input/json-patch.ts';
import { withGroupTurned, withKindChanged } from '../../shared/set-aside.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { CheckField } from '../ui/fields.tsx';
import { isObject, memberOf, nameInWords } from './editor.ts';
import { brief, Helped } from './help.tsx';
import { isColour, Scalar, Words } from './scalar.tsx';
import type { Slot } from './slot.ts';

const MOST_ITEMS_SHOWN = 100;
/** A longer list starts folded. */
const MOST_ITEMS_OPEN = 4;

/** The least that a user would write for a new one. */
function blankOf(schema: Schema): unknown {
  const kind = describe(schema);
  if (kind.kind === 'choice') return { type: kind.alternatives[0].type };
  if (kind.kind === 'enum') return Object.keys(kind.meanings)[0];
  return kind.kind === 'object' ? {} : kind.kind === 'array' ? [] : kind.kind === 'string' ? '' : null;
}

/** Fields that the new alternative has too are kept, with their comments. The rest are set aside. */
function choose(slot: Slot, kind: Extract<Kind, { kind: 'choice' }>, type: string): void {
  const { path } = slot;
  const chosen = kind.alternatives.find((each) => each.type === type);
  if (!chosen) {
    slot.turn(false, { type: memberOf(slot.given, 'type') });
    return;
  }
  // What was set aside by None comes back first.
  const revived = (text: string) => (isObject(slot.given) ? text : withGroupTurned(text, path, true, { type }));
  slot.replace((before) => {
    const text = revived(before);
    const given = valueAt(text, path);
    if (!isObject(given) || given.type === type) return text;
    const kept = fieldsOf(chosen.schema).filter(({ name, schema }) => schema.safeParse(given[name]).success);
    const unused = Object.keys(given).filter(
      (key) => key !== 'type' && !key.startsWith('_') && !kept.some(({ name }) => name === key),
    );
    return setValue(withKindChanged(text, path, String(given.type), type, unused), [...path, 'type'], type);
  });
}

function Items({ slot, kind }: { slot: Slot; kind: Extract<Kind, { kind: 'array' }> }) {
  const { path, items } = slot;
  const { minItems = 0, maxItems = Infinity } = kind;
  const add = () => slot.patch((text) => insertItem(text, path, items.length, blankOf(kind.of)));
  const actionsOf = (item: Slot, index: number) => (
    <>
      {index > 0 && (
        <Button
          icon="up"
          label={`Move ${index + 1} up`}
          quiet
          onClick={() => slot.patch((text) => moveItem(text, path, index, index - 1))}
        />
      )}
      {items.length > minItems && (
        <Button
          icon="trash"
          label={`Remove ${index + 1}`}
          quiet
          onClick={() => slot.patch((text) => setValue(text, item.path, undefined))}
        />
      )}
    </>
  );
  // A list that must have so many items shows a field for each at once.
  const missing = Array.from({ length: Math.max(0, minItems - items.length) }, (_, index) =>
    slot.item(items.length + index),
  );
  return (
    <>
      {[...items, ...missing].map((item, index) =>
        index < MOST_ITEMS_SHOWN || item.holdsFault ? (
          <div class="item" key={index}>
            <Entry
              slot={item}
              startsOpen={index === 0 || JSON.stringify(item.given) === JSON.stringify(blankOf(kind.of))}
            />
            {minItems < maxItems && <div class="item-actions">{actionsOf(item, index)}</div>}
          </div>
        ) : null,
      )}
      {items.length > MOST_ITEMS_SHOWN && <p class="note">{items.length - MOST_ITEMS_SHOWN} more are in the file.</p>}
      {items.length < maxItems && minItems < maxItems && (
        <Button icon="plus" quiet onClick={add}>
          Add to {nameInWords(slot.field.name).toLowerCase()}
        </Button>
      )}
    </>
  );
}

/** Keys that the schema does not know can only be taken out. */
function Strangers({ slot, known }: { slot: Slot; known: string[] }) {
  const { given, editor, path } = slot;
  const keys = isObject(given)
    ? Object.keys(given).filter((key) => !known.includes(key) && !/^(_|\$schema$)/.test(key))
    : [];
  return keys.map((key) => (
    <div class="item" key={key}>
      <Problem>{editor.errorAt([...path, key]) ?? `unknown key "${key}"`}</Problem>
      <Button
        icon="trash"
        label={`Remove ${key}`}
        quiet
        onClick={() => slot.patch((text) => setValue(text, [...path, key], undefined))}
      />
    </div>
  ));
}

/** All that a group, choice or list holds. With `only`, just those of its fields. */
export function Contents({
  slot,
  hasFixedType,
  only,
}: {
  slot: Slot;
  hasFixedType?: boolean;
  only?(name: string): boolean;
}) {
  const { kind, shown, isOptional, field, editor, path } = slot;
  const { members } = slot;
  const typeError = editor.errorAt([...path, 'type']);
  const isThere = shown !== null && (shown !== undefined || !isOptional);
  const turn = (isOn: boolean) => slot.turn(isOn, blankOf(kind.kind === 'object' ? kind.schema : field.schema) ?? []);
  return (
    <div class="contents">
      <Problem>{slot.error}</Problem>
      {kind.kind === 'choice' && (!hasFixedType || !slot.alternative) && (
        <Helped slot={slot}>
          <Words
            label="Type"
            error={typeError}
            value={memberOf(shown, 'type')}
            words={kind.alternatives.map(({ type }) => type)}
            none={isOptional ? 'None' : undefined}
            onChange={(type) => choose(slot, kind, type)}
          />
        </Helped>
      )}
      {kind.kind !== 'choice' && isOptional && (
        <Helped slot={slot}>
          <CheckField label={`Use ${nameInWords(field.name).toLowerCase()}`} value={isThere} onChange={turn} />
        </Helped>
      )}
      {isThere && kind.kind === 'array' && <Items slot={slot} kind={kind} />}
      {isThere &&
        members
          .filter((member) => only?.(member.field.name) ?? true)
          .map((member) => <Entry key={member.field.name} slot={member} />)}
      {(kind.kind === 'object' || slot.alternative) && (
        <Strangers
          slot={slot}
          known={[...(slot.alternative ? ['type'] : []), ...members.map((member) => member.field.name)]}
        />
      )}
    </div>
  );
}

/** A few words on a group that is folded. */
function gistOf({ shown, given, kind }: Slot): string {
  if (shown === null) return 'none';
  if (Array.isArray(shown))
    return shown.length === 0 ? 'none' : shown.some(isObject) ? `${shown.length}` : shown.map(brief).join(', ');
  if (kind.kind === 'choice') return nameInWords(String(memberOf(shown, 'type') ?? ''));
  const count = Object.keys(given ?? {}).length;
  return count === 0 ? 'defaults' : `${count} set`;
}

function Entry({ slot, startsOpen }: { slot: Slot; startsOpen?: boolean }) {
  const { given, holdsFault, kind } = slot;
  const [isOpen, setOpen] = useState(
    startsOpen ?? (!!given && (!Array.isArray(given) || (given.some(isObject) && given.length <= MOST_ITEMS_OPEN))),
  );
  useLayoutEffect(() => {
    if (holdsFault) setOpen(true);
  }, [holdsFault]);
  if (!['object', 'choice', 'array'].includes(kind.kind) || isColour(slot)) {
    return (
      <Helped slot={slot}>
        <Scalar slot={slot} />
      </Helped>
    );
  }
  return (
    <div class="group">
      <Helped slot={slot}>
        <button
          type="button"
          class={holdsFault ? 'group-head faulty' : 'group-head'}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <span>{nameInWords(slot.field.name)}</span>
          <span class="gist">{isOpen ? '' : gistOf(slot)}</span>
        </button>
      </Helped>
      {isOpen && <Contents slot={slot} />}
    </div>
  );
}
