/** Says what the field in hand does, in one fixed place so that the form never shifts. */
import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { conditionsInWords } from '../../../core/input/conditions.ts';
import { rangeInWords } from '../../../core/input/describe.ts';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { Button } from '../ui/controls.tsx';
import { memberOf, nameInWords } from './editor.ts';
import type { Slot } from './slot.ts';

/** The field that was last pointed at or focused. */
export const helped = signal<Slot | undefined>(undefined);

export const brief = (value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value;

export const unitInWords = (unit: string): string => unit.replace(/^deg$/, '°').replace('^2', '²').replace('^3', '³');

/** An angle is stored in radians, and shown in degrees. */
function factsOf({ kind, field }: Slot): string {
  const isTurned = field.unit === 'rad';
  const shown = (value: unknown) => brief(isTurned && typeof value === 'number' ? value / RADIANS_PER_DEGREE : value);
  const range =
    (kind.kind === 'number' || kind.kind === 'integer') &&
    rangeInWords({ ...kind, minimum: shown(kind.minimum) as number, maximum: shown(kind.maximum) as number });
  const usual = typeof field.default !== 'object' && field.default !== '' && `default ${shown(field.default)}`;
  return [
    [range, isTurned ? '°' : unitInWords(field.unit)].filter(Boolean).join(' '),
    field.default === undefined ? 'required' : usual,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Help() {
  const slot = helped.value;
  if (!slot)
    return (
      <p class="help note">
        Point at a field to see what it does. Faint values are defaults: empty a field to go back to its own.
      </p>
    );
  const { field, kind, editor, path } = slot;
  const word =
    editor.valueAt(kind.kind === 'choice' ? [...path, 'type'] : path) ??
    memberOf(field.default, 'type') ??
    field.default;
  const meaning =
    kind.kind === 'enum'
      ? kind.meanings[String(word)]
      : kind.kind === 'choice' && kind.alternatives.find(({ type }) => type === word)?.description;
  return (
    <div class="help">
      <p>
        <code>{path.findLast((key) => typeof key === 'string')}</code> <span class="note">{factsOf(slot)}</span>
      </p>
      <p>{`${field.description} ${conditionsInWords(field.conditions)}`.replaceAll('`', '')}</p>
      {meaning && <p class="note">{`${nameInWords(String(word))}: ${meaning}`}</p>}
    </div>
  );
}

export function Helped({ slot, children }: { slot: Slot; children: ComponentChildren }) {
  const help = () => {
    helped.value = slot;
  };
  const { given, isUnread, error, field } = slot;
  return (
    <div
      class={['slot', given === undefined && 'by-default', isUnread && !error && 'unread'].filter(Boolean).join(' ')}
      data-path={slot.path.join('.')}
      onPointerEnter={help}
      onFocusIn={help}
    >
      {children}
      {isUnread && error && (
        <Button icon="trash" quiet onClick={() => slot.set(undefined)}>
          Remove {nameInWords(field.name).toLowerCase()}
        </Button>
      )}
    </div>
  );
}
