import type { ComponentType } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { degrees } from '../../../../core/input/figures.ts';
import type { BakeSummary, ShownMap } from '../../../shared/world-messages.ts';
import { isJobRunning } from '../../job.ts';
import { useKeys } from '../../keys.ts';
import { Button, Problem, Section, Tabs } from '../../ui/controls.tsx';
import { TextField } from '../../ui/fields.tsx';
import { sayFault } from '../../ui/status.tsx';
import { MapKey } from '../map/key.tsx';
import { imageLayer, sheetLayer, useMap } from '../map/layers.ts';
import { MapChoice, nextOf } from '../map/map-choice.tsx';
import { MapView, mapBindings } from '../map/map-view.tsx';
import type { World } from '../world.ts';
import { type Baking, VIEWS } from './baking.ts';

interface Props {
  world: World;
  baking: Baking;
}

const WAITING_OPACITY = 0.3;

function BakeForm({ baking }: { baking: Baking }) {
  const refusal = baking.refusal.value;
  const setRegions = (text: string) => {
    baking.regions.value = text;
    baking.refusal.value = null;
  };
  return (
    <Section title="Bake what is on screen">
      <TextField
        label="Regions"
        placeholder="all"
        help="Ids from the regions map, such as 11, 13"
        value={baking.regions.value}
        error={refusal?.field && refusal.reason}
        onChange={setRegions}
      />
      <div class="row even">
        <Button
          label="Coarser cells, with the same relief and main rivers"
          disabled={isJobRunning.value}
          onClick={() => baking.start(true)}
        >
          Draft
        </Button>
        <Button primary disabled={isJobRunning.value} onClick={() => baking.start(false)}>
          Bake
        </Button>
      </div>
      <Problem>{refusal && !refusal.field && refusal.reason}</Problem>
    </Section>
  );
}

const aboutBake = ({ seed, cellM, draft, status }: BakeSummary): string =>
  [draft && 'draft', status !== 'complete' && status, `seed ${seed}`, `${Number(cellM.toPrecision(3))} m cells`]
    .filter(Boolean)
    .join(', ');

function BakeList({ baking, compares }: { baking: Baking; compares: boolean }) {
  const { bakes, chosen, chosenName, comparedName } = baking;
  useEffect(() => void baking.list(), [baking]);
  const compare = (name: string) => Object.assign(comparedName, { value: comparedName.value === name ? null : name });
  return (
    <Section title="Bakes">
      {bakes.value.length === 0 && <p class="note">None yet. Each goes to a new folder beside the manifest.</p>}
      <div class="choices">
        {bakes.value.map((bake) => (
          <div key={bake.name} class="row">
            <button
              type="button"
              class="choice"
              aria-pressed={bake === chosen}
              onClick={() => Object.assign(chosenName, { value: bake.name })}
            >
              <strong>{bake.name}</strong>
              <small>{aboutBake(bake)}</small>
            </button>
            {compares && bake !== chosen && (
              <Button
                icon="split"
                label={`Compare with ${bake.name}`}
                quiet
                pressed={comparedName.value === bake.name}
                onClick={() => compare(bake.name)}
              />
            )}
          </div>
        ))}
      </div>
      {baking.partials.value.map((name) => (
        <p key={name} class="note">
          <strong>{name}</strong> cancelled
        </p>
      ))}
    </Section>
  );
}

/** A map of a bake; until there is one, the painting, faintly. */
function Pane({ world, title, about, map }: { world: World; title: string; about: string; map?: ShownMap | null }) {
  const loaded = useMap(map);
  const layer = loaded ? imageLayer(loaded.image) : sheetLayer(world.sheets.painting, WAITING_OPACITY);
  return (
    <div class="stage">
      <MapView camera={world.camera} layers={[layer]} label={loaded ? `${title}, ${map?.name}` : 'The painting'} />
      <p class="floating top left caption">
        <strong>{title}</strong> {about}
      </p>
      {loaded && <MapKey entries={map?.key} />}
    </div>
  );
}

function BakePane({ world, bake, mapName }: { world: World; bake: BakeSummary; mapName: string }) {
  const map = bake.maps.find(({ name }) => name === mapName);
  const figures = `up to ${bake.highestM?.toFixed(0)} m, typically ${degrees(bake.medianSlopeDeg)}`;
  return <Pane world={world} title={bake.name} about={map ? figures : `has no ${mapName} map`} map={map} />;
}

function FirstPane({ world, baking }: Props) {
  const { running, chosen, mapName } = baking;
  if (running.value) {
    const { detail, progress } = running.value;
    const about = progress?.label ?? 'reading the painting';
    return <Pane world={world} title="Baking" about={about} map={detail?.preview} />;
  }
  if (chosen) return <BakePane world={world} bake={chosen} mapName={mapName.value} />;
  return <Pane world={world} title="No bake yet" about="A draft takes seconds" />;
}

function Maps({ world, baking }: Props) {
  const { compared, mapName, mapNames } = baking;
  useKeys([{ keys: ['m'], does: 'Next map', run: () => nextOf(mapNames, mapName) }, ...mapBindings(world.camera)]);
  return (
    <main class="panes">
      <FirstPane world={world} baking={baking} />
      {compared && <BakePane world={world} bake={compared} mapName={mapName.value} />}
    </main>
  );
}

function Ground({ bake }: { bake: string }) {
  const [loaded, setLoaded] = useState<{ BakeView: ComponentType<{ bake: string }> }>();
  // Loaded late, since three.js is most of the page's size.
  useEffect(() => void import('../../view3d/bake-view.tsx').then(setLoaded, sayFault), []);
  return <main class="stage">{loaded && <loaded.BakeView bake={bake} />}</main>;
}

export function BakeTab({ world, baking }: Props) {
  const { chosen, view } = baking;
  const isFlying = chosen && view.value === 'ground';
  useKeys([{ keys: ['v'], does: 'Maps or 3D', run: () => chosen && nextOf(Object.keys(VIEWS), view) }]);
  return (
    <>
      <aside class="panel">
        {chosen && (
          <div class="panel-tabs">
            <Tabs
              label="View"
              options={VIEWS}
              value={view.value}
              onChange={(value) => Object.assign(view, { value })}
            />
          </div>
        )}
        <BakeForm baking={baking} />
        <BakeList baking={baking} compares={!isFlying} />
        {chosen && !isFlying && <MapChoice title="Maps" names={baking.mapNames} chosen={baking.mapName} />}
      </aside>
      {isFlying ? <Ground bake={chosen.name} /> : <Maps world={world} baking={baking} />}
    </>
  );
}
