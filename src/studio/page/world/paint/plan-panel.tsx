/** The right panel: the planet's own numbers, and what a plan says. */
import {
  count,
  degrees,
  formatBytes,
  formatSeconds,
  MOST_REGIONS_LISTED,
  percent,
} from '../../../../core/input/figures.ts';
import { renameKey, setValue } from '../../../../core/input/json-patch.ts';
import type { PlanReport } from '../../../../painting/plan/report.ts';
import { resolveManifest } from '../../../../painting/settings/manifest.ts';
import { Button, Fold, Problem, Section } from '../../ui/controls.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Facts, Table } from '../../ui/tables.tsx';
import type { World } from '../world.ts';
import type { Planning } from './planning.ts';
import { RangeSetting, Setting } from './setting.tsx';

export function reroll({ manifest, settings }: World): void {
  const seed = Math.floor(Math.random() * 99_999);
  manifest.set(['seed'], seed === settings.seed ? seed + 1 : seed);
}

/** It stays as wide, under the key that its new shape has for that. */
function reshape({ manifest }: World, shape: string): void {
  const [from, to] = shape === 'flat' ? ['circumference_km', 'width_km'] : ['width_km', 'circumference_km'];
  manifest.edit((text) => setValue(renameKey(text, ['planet'], from, to), ['planet', 'shape'], shape));
}

function PlanetFields({ world }: { world: World }) {
  const { planet } = resolveManifest(world.settings, world.sheets.painting.pixels.width);
  const at = (key: string) => ({ world, path: ['planet', key] });
  const isFlat = world.settings.planet.shape === 'flat';
  const km = (pixels: number) => `${Number(((pixels * world.pixelM) / 1000).toPrecision(2))} km`;
  const inPixels = (key: 'coast_jitter_px' | 'coast_jitter_wavelength_px' | 'border_jitter_px', words: string) => ({
    ...at(key),
    placeholder: Number(planet[key].toPrecision(3)),
    note: planet[key] === 0 ? 'As painted' : words.replace('#', km(planet[key])),
  });
  return (
    <Section
      title="Planet"
      actions={
        <Button icon="dice" label="Another seed" shortcut="r" quiet onClick={() => reroll(world)}>
          Re-roll
        </Button>
      }
    >
      <Setting world={world} path={['seed']} label="Seed" />
      <Setting {...inPixels('coast_jitter_px', 'Shores move by up to #')} label="Coast jitter" />
      <Setting {...inPixels('coast_jitter_wavelength_px', 'Bays are up to # wide')} label="Bay width" />
      <Fold title="Size, patterns and regions">
        <SelectField
          label="Shape"
          options={['flat', 'cylinder', 'sphere']}
          value={planet.shape}
          error={world.faultAt(['planet', 'shape'])}
          onChange={(shape) => reshape(world, shape)}
        />
        <Setting
          {...at(isFlat ? 'width_km' : 'circumference_km')}
          label={isFlat ? 'Width' : 'Circumference'}
          note={`A pixel is ${world.pixelM.toFixed(1)} m`}
        />
        <Setting {...at('cell_m')} label="Cell" />
        <RangeSetting {...at('elevation_range_m')} label="Heights" />
        <Setting {...at('coast_jitter_octaves')} label="Sizes of bay" />
        <Setting {...at('coast_jitter_gain')} label="Depth of small bays" />
        <Setting {...inPixels('border_jitter_px', 'Borders wander by up to #')} label="Border jitter" />
        <Setting {...at('massif_wavelength_km')} label="Massif spacing" />
        <Setting {...at('lithology_wavelength_km')} label="Rock provinces" />
        <Setting {...at('fault_grain_km')} label="Fault grain" />
        <Setting {...at('margin_km')} label="Region margin" />
        <Setting {...at('min_landmass_km2')} label="Smallest island" />
      </Fold>
    </Section>
  );
}

function Report({ report }: { report: PlanReport }) {
  const { grid, seam, match, estimate, regions, classes, rock, fault_sets: faults, overlay } = report;
  const classRows = classes.flatMap(({ name, share, typical_deg, divide_deg, massif }) => [
    [name, percent(share, 1), degrees(typical_deg), degrees(divide_deg)],
    ...(massif ? [['\u2003its plains', '', degrees(massif.typical_deg), degrees(massif.divide_deg)]] : []),
  ]);
  const regionRows = regions.map(({ id, main_class, land_km2, seconds }) => [
    `${id}\u2003${main_class}`,
    land_km2.toFixed(land_km2 < 10 ? 2 : 0),
    formatSeconds(seconds),
  ]);
  return (
    <>
      <Facts
        facts={{
          Land: `${percent(report.land_share)}, in ${regions.length} region${regions.length === 1 ? '' : 's'}`,
          Grid: `${count(grid.width)} × ${count(grid.height)} cells`,
          Seam:
            seam.disagreeing_rows === 0
              ? 'the edges agree'
              : `${count(seam.disagreeing_rows)} of ${count(seam.rows)} rows differ`,
          'A bake': `about ${formatSeconds(estimate.seconds)}, ${formatBytes(estimate.bytes)}`,
        }}
      />
      <Table heading={['Class', 'Share', 'Typical', 'Divide']} rows={classRows} />
      <Fold title="Regions">
        <Table heading={['Region', 'km²', 'Time']} rows={regionRows.slice(0, MOST_REGIONS_LISTED)} />
        {regions.length > MOST_REGIONS_LISTED && <p class="note">and {regions.length - MOST_REGIONS_LISTED} smaller</p>}
      </Fold>
      <Fold title="Rock and faults">
        <Table
          heading={['Erodibility', 'Of land']}
          rows={rock.map((each) => [`× ${each.k_multiplier}`, percent(each.share_of_land)])}
        />
        <Table
          heading={['Faults in', 'Faults', 'Segments']}
          rows={faults.map((set) => [set.class, set.faults, set.segments])}
        />
      </Fold>
      {overlay && (
        <Fold title="Marks">
          <Table
            heading={['Mark', 'Share', 'Pieces']}
            rows={overlay.marks.map((mark) => [mark.name, percent(mark.share, 2), mark.pieces])}
          />
        </Fold>
      )}
      <Fold title="How the painting was read">
        <Facts
          facts={{
            'Near no class': `${count(match.unmatched_px)} px`,
            Despeckled: `${count(match.despeckled_px)} px`,
            'Outline at poles': `${count(match.rescued_at_poles_px)} px`,
            'Outline dissolved': `${count(match.dissolved_px)} px`,
            'Islets dropped': count(report.shore.sunk_landmasses),
          }}
        />
      </Fold>
    </>
  );
}

function stateOf({ last, isBusy, isStale }: Planning): string {
  if (isBusy.value) return 'Planning…';
  if (!last.value) return 'Reads the painting as it is on screen, and says what a bake would give.';
  if (isStale) return 'Out of date: the world has changed since.';
  return `${last.value.report.reused_painting ? 'Only the numbers redone' : 'Planned in full'}, in ${formatSeconds(last.value.seconds)}.`;
}

export function PlanPanel({ world, planning }: { world: World; planning: Planning }) {
  const last = planning.last.value;
  return (
    <aside class="panel" aria-label="Planet and plan">
      <PlanetFields world={world} />
      <Section
        title="Plan"
        actions={
          <Button label="Plan what is on screen" shortcut="p" onClick={planning.plan}>
            Plan
          </Button>
        }
      >
        <p class="note">{stateOf(planning)}</p>
        {world.faults.map(({ message }) => (
          <Problem key={message}>{message}</Problem>
        ))}
        {last && (
          <div class={planning.isStale ? 'report stale' : 'report'}>
            {last.warnings.map((warning) => (
              <Problem key={warning} mild>
                {warning}
              </Problem>
            ))}
            <Report report={last.report} />
          </div>
        )}
      </Section>
    </aside>
  );
}
