/** An export's further options, of which each target takes some. */
import { describe, type Field, fieldsOf } from '../../../core/input/describe.ts';
import { requestSchema } from '../../../outputs/export/request.ts';
import { TARGET_NAMES, type TargetName } from '../../../outputs/export/targets/names.ts';
import { CheckField, NumberField, SelectField, TextField } from '../ui/fields.tsx';

const allBut = (...names: TargetName[]) => TARGET_NAMES.filter((name) => !names.includes(name));
const SCENES = allBut('terrarium', 'cesium');

interface Option {
  label: string;
  flag: string;
  targets: readonly TargetName[];
  placeholder?: string;
  unit?: string;
}

export const OPTIONS = {
  time: { label: "Sun's date", flag: '--time', targets: SCENES, placeholder: '2027-01-14T06:00Z' },
  zero: { label: 'Height 0 is the', flag: '--zero', targets: SCENES },
  gravity: { label: 'Gravity', flag: '--gravity', targets: SCENES, placeholder: "the body's", unit: 'm/s²' },
  horizonKm: { label: 'Horizon', flag: '--horizon', targets: ['gltf', 'blender', 'usd'], placeholder: 'none' },
  errorM: { label: 'Mesh error', flag: '--error', targets: ['gltf', 'blender'], placeholder: 'a tenth of the spacing' },
  tile: {
    label: 'Tile',
    flag: '--tile',
    targets: allBut('gazebo', 'mujoco', 'cesium'),
    placeholder: 'its own',
    unit: 'samples',
  },
  voidHeightM: {
    label: 'Height of voids',
    flag: '--void-height',
    targets: TARGET_NAMES,
    placeholder: 'the lowest ground',
  },
  sharedEdges: { label: 'Shared edges', flag: '--shared-edges', targets: ['unreal'] },
  maps: { label: 'Maps', flag: '--no-maps', targets: TARGET_NAMES },
  plants: { label: 'Plants', flag: '--no-plants', targets: TARGET_NAMES },
} satisfies Record<string, Option>;

export type Options = { [Name in keyof typeof OPTIONS]?: unknown };

const takenBy = (target: TargetName) =>
  (Object.entries(OPTIONS) as [keyof Options, Option][]).filter(([, { targets }]) => targets.includes(target));

/** What was typed for another target is kept, and not sent. */
export const optionsFor = (target: TargetName, options: Options): Options =>
  Object.fromEntries(takenBy(target).map(([name]) => [name, options[name]]));

interface Props {
  target: TargetName;
  options: Options;
  errorOf(name: string): string | undefined;
  onChange(options: Options): void;
}

export const OptionFields = ({ target, options, errorOf, onChange }: Props) =>
  takenBy(target).map(([name, { label, placeholder, unit }]) => {
    const field = fieldsOf(requestSchema).find((each) => each.name === name) as Field;
    const outer = describe(field.schema);
    const kind = outer.kind === 'optional' ? describe(outer.of) : outer;
    const value = options[name] ?? field.default;
    const set = (next: unknown) => onChange({ [name]: next });
    const own = { label, help: field.description, error: errorOf(name), onChange: set };
    if (kind.kind === 'boolean') return <CheckField key={name} {...own} value={!!value} />;
    if (kind.kind === 'enum')
      return (
        <SelectField
          key={name}
          {...own}
          options={Object.keys(kind.meanings)}
          value={String(value)}
          note={kind.meanings[String(value)]}
        />
      );
    if (kind.kind === 'string')
      return (
        <TextField
          key={name}
          {...own}
          placeholder={placeholder}
          value={String(value ?? '')}
          onChange={(text) => set(text || undefined)}
        />
      );
    return (
      <NumberField
        key={name}
        {...own}
        placeholder={placeholder}
        unit={unit ?? field.unit}
        value={value as number | null}
      />
    );
  });
