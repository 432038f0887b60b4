import { degrees } from '../../../../core/input/figures.ts';
import { setValue } from '../../../../core/input/json-patch.ts';
import { anglesOf } from '../../../../painting/geology/angles.ts';
import { withGroupTurned, withKindChanged } from '../../../shared/set-aside.ts';
import { Fold } from '../../ui/controls.tsx';
import { SelectField } from '../../ui/fields.tsx';
import type { World } from '../world.ts';
import { KIND_FLAGS, kindOf, LANDFORMS, NEW_PEAK_M, setLandform, withKind } from './landforms.ts';
import { RangeSetting, Setting, Switch, WordSetting } from './setting.tsx';

interface Props {
  world: World;
  index: number;
}

function KindField({ world, index }: Props) {
  const change = (kind: string) => world.legend.edit((text) => withKind(text, index, kind));
  return (
    <SelectField
      label="Kind"
      options={Object.keys(KIND_FLAGS)}
      value={kindOf(world.classes[index])}
      onChange={change}
    />
  );
}

/** Its summits in metres, or its rate of uplift. The one that is not in use is set aside. */
function HeightFields({ world, index, note }: Props & { note?: string }) {
  const path = ['classes', index];
  const { peak_m: peakM, uplift_mm_yr: uplift } = world.classes[index];
  const [isRate, ways] = [peakM === undefined && uplift !== undefined, ['height', 'uplift']];
  const change = (way: string) =>
    world.legend.edit((before) => {
      const [key, other, fresh] =
        way === 'height' ? ['peak_m', 'uplift_mm_yr', NEW_PEAK_M] : ['uplift_mm_yr', 'peak_m', 0.5];
      return withGroupTurned(withGroupTurned(before, [...path, other], false, undefined), [...path, key], true, fresh);
    });
  return (
    <>
      <SelectField label="Raised by" options={ways} value={ways[Number(isRate)]} onChange={change} />
      <Setting
        world={world}
        path={[...path, isRate ? 'uplift_mm_yr' : 'peak_m']}
        label={isRate ? 'Uplift' : 'Summits'}
        note={note}
      />
    </>
  );
}

function LandFields({ world, index }: Props) {
  const { uplift_mm_yr: uplift, k_mult: kMult, massif, peak_m: peakM } = world.classes[index];
  const at = (...keys: string[]) => ({ world, path: ['classes', index, ...keys] });
  const reading = (rate: number | null | undefined) => {
    const angles = anglesOf(rate ?? Number.NaN, kMult ?? 1, world.settings);
    if (!(angles.divide_deg >= 0)) return undefined;
    const divides = angles.past_repose ? 'landslides shape its divides' : `${degrees(angles.divide_deg)} at divides`;
    return `${degrees(angles.typical_deg)}, ${angles.reads_as}; ${divides}`;
  };
  return (
    <>
      <SelectField
        label="Start from"
        options={['a landform…', ...Object.keys(LANDFORMS)]}
        value="a landform…"
        onChange={(form) => setLandform(world, index, form)}
      />
      <HeightFields world={world} index={index} note={reading(uplift)} />
      <Setting {...at('k_mult')} label="Erodibility" placeholder={1} />
      <Switch {...at('massif')} label="Massifs" on={{ fraction: 0.2 }}>
        <Setting {...at('massif', 'fraction')} label="Share raised" />
        {!peakM && (
          <Setting {...at('massif', 'floor_mm_yr')} label="Plain's uplift" note={reading(massif?.floor_mm_yr)} />
        )}
      </Switch>
      <Fold title="Cliffs, ice and volcanoes">
        <Setting {...at('repose_deg')} label="Steepest slope" />
        <Setting {...at('ice_line_m')} label="Ice line" />
        <Switch {...at('beds')} label="Hard and soft beds" on={{}}>
          <Setting {...at('beds', 'thickness_m')} label="Thickness" />
          <Setting {...at('beds', 'contrast')} label="Contrast" />
          <Setting {...at('beds', 'plateau')} label="Share of plateau" />
        </Switch>
        <Switch {...at('volcano')} label="Volcano" on={{}}>
          <WordSetting {...at('volcano', 'kind')} label="Form" />
          <Setting {...at('volcano', 'erosion')} label="Ravines" />
        </Switch>
      </Fold>
      <Fold title="Cover">
        <WordSetting {...at('surface', 'biome')} label="Biome" />
        <Setting {...at('surface', 'tree_line')} label="Tree line" />
        <Setting {...at('surface', 'snow_line')} label="Snow line" />
        <Setting {...at('surface', 'forest')} label="Forest" />
        <Setting {...at('surface', 'rock_slope_degrees')} label="Bare rock from" />
      </Fold>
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
      {lake && (
        <>
          <Setting world={world} path={['classes', index, 'level_m']} label="Level" />
          <Setting world={world} path={['classes', index, 'depth_m']} label="Depth" placeholder={30} />
          <Switch world={world} path={['classes', index, 'dry']} label="Salt flat" on={true} />
        </>
      )}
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
      {kind === 'path' && <Switch {...at('river')} label="A river's course" on={true} />}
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
