import { degrees } from '../../../../core/input/figures.ts';
import { setValue, valueAt } from '../../../../core/input/json-patch.ts';
import { anglesOf } from '../../../../painting/geology/angles.ts';
import { KEYS_OF_KIND } from '../../../../painting/settings/legend.ts';
import { withKindChanged } from '../../../shared/set-aside.ts';
import { Fold } from '../../ui/controls.tsx';
import { SelectField } from '../../ui/fields.tsx';
import type { World } from '../world.ts';
import { NEW_PEAK_M } from './entries.ts';
import { RangeSetting, Setting, Switch } from './setting.tsx';

interface Props {
  world: World;
  index: number;
}

/** The flag that makes a class of each kind. Land has none. */
const KIND_FLAGS: Record<string, string | null> = { land: null, sea: 'sea', lake: 'lake', outline: 'stroke' };

function KindField({ world, index }: Props) {
  const path = ['classes', index];
  const { sea, stroke, lake } = world.classes[index];
  const value = sea ? 'sea' : stroke ? 'outline' : lake ? 'lake' : 'land';
  const changed = (before: string, kind: string) => {
    let text = withKindChanged(before, path, value, kind, Object.values(KEYS_OF_KIND).flat());
    for (const [each, flag] of Object.entries(KIND_FLAGS)) {
      if (flag) text = setValue(text, [...path, flag], each === kind || undefined);
    }
    const hasHeight = ['peak_m', 'uplift_mm_yr', 'crater'].some((key) => valueAt(text, [...path, key]) !== undefined);
    return kind === 'land' && !hasHeight ? setValue(text, [...path, 'peak_m'], NEW_PEAK_M) : text;
  };
  const change = (kind: string) => world.legend.edit((text) => changed(text, kind));
  return <SelectField label="Kind" options={Object.keys(KIND_FLAGS)} value={value} onChange={change} />;
}

function LandFields({ world, index }: Props) {
  const { uplift_mm_yr: uplift, k_mult: kMult, massif } = world.classes[index];
  const at = (...keys: string[]) => ({ world, path: ['classes', index, ...keys] });
  const reading = (rate: number | null | undefined) => {
    const angles = anglesOf(rate ?? Number.NaN, kMult ?? 1, world.settings);
    if (!(angles.divide_deg >= 0)) return undefined;
    const divides = angles.past_repose ? 'landslides shape its divides' : `${degrees(angles.divide_deg)} at divides`;
    return `${degrees(angles.typical_deg)}, ${angles.reads_as}; ${divides}`;
  };
  return (
    <>
      <Setting {...at('uplift_mm_yr')} label="Uplift" note={reading(uplift)} />
      <Setting {...at('k_mult')} label="Erodibility" placeholder={1} />
      <Switch
        {...at('massif')}
        label="Massifs"
        on={{ floor_mm_yr: Number(((uplift ?? 0) / 10).toPrecision(2)), fraction: 0.2 }}
      >
        <Setting {...at('massif', 'fraction')} label="Share raised" />
        <Setting {...at('massif', 'floor_mm_yr')} label="Plain's uplift" note={reading(massif?.floor_mm_yr)} />
      </Switch>
      <Fold title="Coast, faults, crater and rock">
        <Setting {...at('coastal_plain_km')} label="Coastal plain" />
        <Setting {...at('coastal_floor_mm_yr')} label="Uplift at the shore" placeholder={0.02} />
        <Setting {...at('lithology_mix')} label="Rock variety" placeholder={1} />
        <Switch {...at('faults')} label="Faults" on={{ per_1000km2: 25, throw_m: [120, 400], length_km: [6, 18] }}>
          <Setting {...at('faults', 'per_1000km2')} label="In 1000 km²" />
          <RangeSetting {...at('faults', 'throw_m')} label="Throw" />
          <RangeSetting {...at('faults', 'length_km')} label="Length" />
        </Switch>
        <Switch {...at('crater')} label="Crater" on={{ rim_m: 340, floor_m: 60 }}>
          <Setting {...at('crater', 'rim_m')} label="Rim" />
          <Setting {...at('crater', 'floor_m')} label="Floor" />
          <Setting {...at('crater', 'rim_at')} label="Rim at" />
          <Setting {...at('crater', 'wall_at')} label="Wall ends at" />
        </Switch>
        <Switch {...at('snow')} label="Under ice" on={true} />
      </Fold>
    </>
  );
}

export function ClassFields({ world, index }: Props) {
  const { sea, stroke, lake, derived } = world.classes[index];
  return (
    <>
      {!derived && <KindField world={world} index={index} />}
      {sea && <Setting world={world} path={['classes', index, 'depth_m']} label="Depth" placeholder={200} />}
      {!sea && !stroke && !lake && <LandFields world={world} index={index} />}
    </>
  );
}

export function MarkFields({ world, index }: Props) {
  const { kind = 'area', generate } = world.marks[index];
  const at = (...keys: string[]) => ({ world, path: ['marks', index, ...keys] });
  const setKind = (next: string) =>
    world.overlayLegend?.edit((text) =>
      setValue(withKindChanged(text, at().path, kind, next, ['width_m', 'river']), at('kind').path, next),
    );
  return (
    <>
      <SelectField
        label="Kind"
        options={['area', 'path']}
        value={kind}
        error={world.faultAt(at('kind').path)}
        onChange={setKind}
      />
      {kind === 'path' && <Setting {...at('width_m')} label="Width" />}
      <Setting {...at('coast_jitter')} label="Coast roughness" />
      {generate?.kind === 'forest' && (
        <>
          <Setting {...at('generate', 'cover')} label="Cover" />
          <Setting {...at('generate', 'wavelength_km')} label="Patch size" />
        </>
      )}
      {generate?.kind === 'settlement' && (
        <>
          <Setting {...at('generate', 'count')} label="How many" />
          <Setting {...at('generate', 'min_spacing_km')} label="Least spacing" />
        </>
      )}
      {generate && generate.kind !== 'coast' && (
        <Setting {...at('generate', 'max_slope_deg')} label="Steepest ground" />
      )}
    </>
  );
}
