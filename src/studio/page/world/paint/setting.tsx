/** Fields of the world's three files, with the units, help and defaults of their schemas. */
import type { ComponentChildren } from 'preact';
import { type Field as Described, describe } from '../../../../core/input/describe.ts';
import type { FieldPath } from '../../../../core/input/errors.ts';
import type { Schema } from '../../../../core/input/fields.ts';
import { legendSchema } from '../../../../painting/settings/legend.ts';
import { manifestSchema } from '../../../../painting/settings/manifest.ts';
import { overlayLegendSchema } from '../../../../painting/settings/overlay-legend.ts';
import { withGroupTurned } from '../../../shared/set-aside.ts';
import type { Draft } from '../../draft.ts';
import { unitInWords } from '../../editor/help.tsx';
import { Problem } from '../../ui/controls.tsx';
import { CheckField, NumberField, SelectField } from '../../ui/fields.tsx';
import type { World } from '../world.ts';

/** The innermost named field on a path. */
function fieldAt(schema: Schema, path: FieldPath, outer?: Described): Described | undefined {
  if (path.length === 0) return outer;
  const kind = describe(schema);
  if (kind.kind === 'optional') return fieldAt(kind.of, path, outer);
  if (kind.kind === 'array') return fieldAt(kind.of, path.slice(1), outer);
  const field = kind.kind === 'object' ? kind.fields.find(({ name }) => name === path[0]) : undefined;
  return field && fieldAt(field.schema, path.slice(1), field);
}

const described = new Map<string, Described>();

function placeOf(world: World, path: FieldPath) {
  const files: Record<string, [Draft, Schema]> = {
    classes: [world.legend, legendSchema],
    marks: [world.overlayLegend as Draft, overlayLegendSchema],
  };
  const [draft, schema] = files[path[0]] ?? [world.manifest, manifestSchema];
  const field = described.get(path.join()) ?? (fieldAt(schema, path) as Described);
  described.set(path.join(), field);
  const value = path.reduce((inside, key) => (inside as Record<string, unknown> | undefined)?.[key], draft.value.value);
  return { draft, field, value, help: `${field.name}: ${field.description}` };
}

interface Props {
  world: World;
  path: FieldPath;
  label: string;
}

export function Setting({ world, path, label, ...rest }: Props & { placeholder?: number; note?: ComponentChildren }) {
  const { draft, field, value, help } = placeOf(world, path);
  return (
    <NumberField
      key={path.join()}
      label={label}
      help={help}
      unit={unitInWords(field.unit)}
      value={value as number | undefined}
      placeholder={field.default as number | null}
      error={world.faultAt(path)}
      onChange={(next) => draft.set(path, next)}
      {...rest}
    />
  );
}

const UNSET = 'not set';

export function WordSetting({ world, path, label }: Props) {
  const { draft, field, value, help } = placeOf(world, path);
  const outer = describe(field.schema);
  const kind = outer.kind === 'optional' ? describe(outer.of) : outer;
  const words = [...(field.default ? [] : [UNSET]), ...Object.keys(kind.kind === 'enum' ? kind.meanings : {})];
  return (
    <SelectField
      label={label}
      help={help}
      options={words}
      value={String(value ?? field.default ?? UNSET)}
      error={world.faultAt(path)}
      onChange={(word) => draft.set(path, word === UNSET ? undefined : word)}
    />
  );
}

/** A least and a greatest value. Neither can be left out, so an emptied one keeps its last. */
export function RangeSetting({ world, path, label }: Props) {
  const { draft, field, value, help } = placeOf(world, path);
  const pair = (value ?? field.default) as number[];
  return (
    <>
      {['from', 'to'].map((end, index) => (
        <NumberField
          key={path.join() + end}
          label={`${label} ${end}`}
          help={help}
          unit={field.unit}
          value={pair[index]}
          error={index === 1 ? world.faultAt(path) : undefined}
          onChange={(next) => next !== undefined && draft.set(path, pair.with(index, next))}
        />
      ))}
    </>
  );
}

/** A flag or an optional group, with the group's fields beneath it while it is on. */
export function Switch({ world, path, label, on, children }: Props & { on: unknown; children?: ComponentChildren }) {
  const { draft, value, help } = placeOf(world, path);
  const own = world.faults.find((fault) => fault.path?.join() === path.join());
  return (
    <>
      <CheckField
        label={label}
        help={help}
        value={!!value}
        onChange={(isOn) => draft.edit((text) => withGroupTurned(text, path, isOn, on))}
      />
      <Problem>{own?.reason}</Problem>
      {!!value && children && <div class="nested">{children}</div>}
    </>
  );
}
