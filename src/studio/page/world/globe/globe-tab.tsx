import './globe.css';
import { useEffect, useMemo } from 'preact/hooks';
import type { ShownMap } from '../../../shared/world-messages.ts';
import { imageAt } from '../../api.ts';
import { isJobRunning, job } from '../../job.ts';
import { useKeys } from '../../keys.ts';
import { Button, Problem, Section, Tabs } from '../../ui/controls.tsx';
import { CheckField } from '../../ui/fields.tsx';
import { say, sayFault } from '../../ui/status.tsx';
import { MapKey } from '../map/key.tsx';
import { useImage } from '../map/layers.ts';
import { MapChoice, nextOf } from '../map/map-choice.tsx';
import { MapView, mapBindings } from '../map/map-view.tsx';
import { Setting } from '../paint/setting.tsx';
import type { World } from '../world.ts';
import { BallView } from './ball-view.tsx';
import { type Globe, SHAPES } from './globe.ts';
import { layersOf, pictureOf, savePng } from './picture.ts';

interface Props {
  world: World;
  globe: Globe;
}

/** Long enough to finish typing a number. */
const PAUSE_MS = 500;
const MOST_TEXTURE_PX = 4096;
const MOST_SAVED_PX = 8192;

const overlayOf = ({ world, globe }: Props) => (globe.showsOverlay.value ? world.sheets.overlay : null);

async function save(props: Props, map: ShownMap): Promise<void> {
  const overlay = overlayOf(props);
  const name = `globe_${map.name}${overlay ? '_overlay' : ''}.png`;
  await savePng(pictureOf(await imageAt(map.url), overlay, MOST_SAVED_PX), name);
  say(`Exported ${name}`);
}

function Planet(props: Props & { map: ShownMap }) {
  const { world, globe, map } = props;
  const loaded = useImage(map.url);
  const [overlay, isBall] = [overlayOf(props), globe.shape.value === 'globe'];
  const shown = useMemo(() => map, [loaded]);
  const picture = useMemo(
    () => (loaded && isBall ? pictureOf(loaded.image, overlay, MOST_TEXTURE_PX) : null),
    [loaded, isBall, overlay, overlay?.fingerprint.value],
  );
  const showFlat = (error: unknown) => {
    globe.shape.value = 'map';
    sayFault(error);
  };
  if (!loaded) return null;
  const label = `The ${globe.shape.value}, ${shown.name}`;
  return (
    <>
      {picture ? (
        <BallView
          orbit={globe.orbit}
          picture={picture}
          isRealistic={shown.name === 'satellite'}
          label={label}
          onFault={showFlat}
        />
      ) : (
        <MapView camera={world.camera} layers={layersOf(loaded.image, overlay)} label={label} />
      )}
      <MapKey entries={shown.key} />
    </>
  );
}

/** Why the globe is not yet of what is on screen. */
function Waiting({ world, globe }: Props) {
  const tried = globe.tried.value;
  if (isJobRunning.value) return <>{job.value?.kind === 'globe' ? 'Solving…' : `Waiting for the ${job.value?.kind}`}</>;
  if (tried?.version !== world.version) return <>Solving…</>;
  return (
    <>
      <Problem>{tried.refusal}</Problem>
      <Button onClick={globe.solve}>{globe.last.value ? 'Out of date: solve again' : 'Solve'}</Button>
    </>
  );
}

export function GlobeTab(props: Props) {
  const { world, globe } = props;
  const { shape, layerName, showsOverlay } = globe;
  const solved = globe.shown;
  const names = solved?.maps.map(({ name }) => name) ?? [];
  const map = solved?.maps.find(({ name }) => name === layerName.value);
  const isDue = globe.isStale && !isJobRunning.value && globe.tried.value?.version !== world.version;
  useEffect(() => {
    const timer = isDue ? setTimeout(globe.solve, solved ? PAUSE_MS : 0) : undefined;
    return () => clearTimeout(timer);
  }, [isDue, world.version]);

  const showOverlay = (value: boolean) => Object.assign(showsOverlay, { value });
  const exportMap = () => map && save(props, map);
  useKeys([
    { keys: ['m'], does: 'Next layer', run: () => nextOf(names, layerName) },
    { keys: ['g'], does: 'Globe or map', run: () => nextOf(Object.keys(SHAPES), shape) },
    { keys: ['o'], does: 'Show the overlay', run: () => world.overlayLegend && showOverlay(!showsOverlay.value) },
    { keys: ['x'], does: 'Export the layer', run: exportMap },
    ...mapBindings(globe.camera),
  ]);
  const setting = (name: string, label: string) => ({ world, label, path: ['pipeline', 'climate', name] });
  return (
    <>
      <aside class="panel">
        <div class="panel-tabs">
          <Tabs
            label="Shape"
            options={SHAPES}
            value={shape.value}
            onChange={(value) => Object.assign(shape, { value })}
          />
        </div>
        {solved && <MapChoice title="Layers" names={names} chosen={layerName} />}
        <Section title="Picture">
          {world.overlayLegend && (
            <CheckField label="Show the overlay" value={showsOverlay.value} onChange={showOverlay} />
          )}
          <Button
            icon="download"
            label="Save this layer as a flat map"
            shortcut="x"
            disabled={!map}
            onClick={exportMap}
          >
            Export PNG
          </Button>
        </Section>
        <Section title="Climate">
          <Setting {...setting('warming_c', 'Warming')} />
          <Setting {...setting('rain_scale', 'Rain scale')} />
          <Setting
            {...setting('height_scale', 'Height scale')}
            placeholder={solved ? Number(solved.heightScale.toPrecision(3)) : undefined}
          />
          <p class="note">
            The weather is that of a planet the size of the Earth. Rivers cut by its rain.
            {solved && ` The ground is solved on ${Number(solved.cellM.toPrecision(3))} m cells.`}
          </p>
        </Section>
      </aside>
      <main class="stage" aria-busy={globe.isStale}>
        {map && <Planet {...props} map={map} />}
        {globe.isStale && (
          <div class={solved ? 'floating top right waiting' : 'empty waiting'}>
            <Waiting {...props} />
          </div>
        )}
      </main>
    </>
  );
}
