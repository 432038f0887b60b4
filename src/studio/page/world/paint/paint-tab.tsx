import { useKeys } from '../../keys.ts';
import { Button } from '../../ui/controls.tsx';
import { MapKey } from '../map/key.tsx';
import { imageLayer, sheetLayer, useMap } from '../map/layers.ts';
import { MapView, mapBindings } from '../map/map-view.tsx';
import type { World } from '../world.ts';
import { BrushPanel } from './brush-panel.tsx';
import { type Brushes, ERASER, MAX_BRUSH_PX } from './brushes.ts';
import { ConfirmClasses } from './confirm-classes.tsx';
import { LandPane } from './land-pane.tsx';
import type { LiveLand } from './live-land.ts';
import { PlanPanel, reroll } from './plan-panel.tsx';
import type { Planning } from './planning.ts';

interface Props {
  world: World;
  brushes: Brushes;
  planning: Planning;
  land: LiveLand;
}

const TOOLS = [
  { name: 'brush', label: 'Brush', key: 'b' },
  { name: 'fill', label: 'Fill', key: 'g' },
  { name: 'pick', label: 'Pick a brush from the map', key: 'i' },
] as const;
const MAPS = { class: 'Class', uplift: 'Uplift', regions: 'Regions', erodibility: 'Erodibility', overlay: 'Overlay' };
/** While the classes are painted, so that a road is never taken for ground. */
const DIMMED = 0.35;

const mapNames = (world: World) =>
  (Object.keys(MAPS) as (keyof typeof MAPS)[]).filter((name) => name !== 'overlay' || world.overlayLegend);

function take({ brushes, planning }: Props, name: Brushes['toolName']['value']): void {
  brushes.toolName.value = name;
  planning.show(null);
}

const toggleLand = ({ land }: Props) => Object.assign(land.isShown, { value: !land.isShown.value });

function Toolbar(props: Props) {
  const { world, brushes, planning } = props;
  const [sizePx, shown] = [brushes.sizePx, planning.mapName.value];
  const sizeM = sizePx * world.pixelM;
  return (
    <div class="toolbar">
      <div class="row">
        {TOOLS.map(({ name, label, key }) => (
          <Button
            key={name}
            icon={name}
            label={label}
            shortcut={key}
            quiet
            pressed={!shown && brushes.toolName.value === name}
            onClick={() => take(props, name)}
          />
        ))}
        <input
          type="range"
          aria-label="Brush size"
          title="Brush size ([ and ])"
          max={Math.log(MAX_BRUSH_PX)}
          step="any"
          value={Math.log(sizePx)}
          onInput={(event) => brushes.resize(Math.exp(event.currentTarget.valueAsNumber))}
        />
        <span class="note figure">
          {sizePx} px, {sizeM < 1000 ? `${Math.round(sizeM)} m` : `${(sizeM / 1000).toFixed(1)} km`}
        </span>
      </div>
      <fieldset class="row" aria-label="Maps">
        {mapNames(world).map((name) => (
          <Button
            key={name}
            label={`The plan's ${name} map`}
            shortcut="m"
            quiet
            pressed={shown === name}
            onClick={() => planning.show(shown === name ? null : name)}
          >
            {MAPS[name]}
          </Button>
        ))}
        <Button
          label="Show the eroded land as you paint"
          shortcut="v"
          quiet
          pressed={props.land.isShown.value}
          onClick={() => toggleLand(props)}
        >
          3D
        </Button>
        <Button icon="fit" label="Fit the whole world" shortcut="0" quiet onClick={world.camera.fit} />
      </fieldset>
    </div>
  );
}

function Canvas({ world, brushes, planning }: Props) {
  const map = planning.map;
  const loaded = useMap(map);
  const { painting, overlay } = world.sheets;
  const canPaint = !planning.mapName.value && !(brushes.isOverlay && !world.overlayLegend);
  return (
    <div class="stage">
      <MapView
        camera={world.camera}
        label={loaded ? `The ${map?.name} map` : 'The painting'}
        layers={
          loaded
            ? [imageLayer(loaded.image)]
            : [sheetLayer(painting), sheetLayer(overlay, brushes.isOverlay ? 1 : DIMMED)]
        }
        tool={canPaint ? brushes.tool : undefined}
      />
      {loaded && <MapKey entries={map?.key} />}
      {planning.mapName.value && planning.isBusy.value && <p class="floating top busy">Planning…</p>}
    </div>
  );
}

export function PaintTab(props: Props) {
  const { world, brushes, planning } = props;
  const toSheet = (name: Brushes['sheetName']['value']) => Object.assign(brushes.sheetName, { value: name });
  const nextMap = () => {
    const names: (string | null)[] = [null, ...mapNames(world)];
    planning.show(names[(names.indexOf(planning.mapName.value) + 1) % names.length]);
  };
  useKeys([
    ...TOOLS.map(({ name, label, key }) => ({ keys: [key], does: label, run: () => take(props, name) })),
    { keys: ['Enter'], does: 'With the focus on the map, use the tool at its middle' },
    { keys: ['Alt+click'], does: 'Pick, with any tool' },
    { keys: ['[ and ]', '[', ']'], does: 'Brush size', run: (key) => brushes.step(key === '[' ? -1 : 1) },
    {
      keys: ['1 to 9', ...'123456789'],
      does: 'Choose a brush',
      run: (key) => Number(key) <= brushes.entries.length && brushes.choose(Number(key) - 1),
    },
    { keys: ['o'], does: 'Classes or overlay', run: () => toSheet(brushes.isOverlay ? 'painting' : 'overlay') },
    { keys: ['e'], does: "The overlay's eraser", run: () => brushes.isOverlay && brushes.choose(ERASER) },
    { keys: ['v'], does: 'Show the eroded land', run: () => toggleLand(props) },
    { keys: ['p'], does: 'Plan', run: planning.plan },
    { keys: ['m'], does: 'Next map', run: nextMap },
    { keys: ['Escape'], does: 'Back to painting', run: () => planning.show(null) },
    { keys: ['r'], does: 'Re-roll the seed', run: () => reroll(world) },
    ...mapBindings(world.camera),
  ]);
  return (
    <>
      <BrushPanel {...props} />
      <main class="workspace">
        {brushes.isConfirming.value && !brushes.isOverlay ? <ConfirmClasses {...props} /> : <Toolbar {...props} />}
        <div class="easel">
          <Canvas {...props} />
          {props.land.isShown.value && <LandPane {...props} />}
        </div>
      </main>
      <PlanPanel {...props} />
    </>
  );
}
