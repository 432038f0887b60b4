import './world.css';
import { signal } from '@preact/signals';
import { wrap } from '../../../core/math/curves.ts';
import { ExportButton } from '../export/export-button.tsx';
import { useKeys } from '../keys.ts';
import { EditActions, Shell } from '../shell.tsx';
import { Tabs } from '../ui/controls.tsx';
import { say } from '../ui/status.tsx';
import { serverSource } from '../view3d/source.ts';
import { BakeTab } from './bake/bake-tab.tsx';
import { Baking } from './bake/baking.ts';
import { Globe } from './globe/globe.ts';
import { GlobeTab } from './globe/globe-tab.tsx';
import { GlobeReadout } from './globe/readout.tsx';
import { nextOf } from './map/map-choice.tsx';
import { Brushes } from './paint/brushes.ts';
import { LiveLand } from './paint/live-land.ts';
import { PaintTab } from './paint/paint-tab.tsx';
import { Planning } from './paint/planning.ts';
import { SettingsTab } from './settings/settings-tab.tsx';
import { editorsOf } from './settings/world-editor.ts';
import { World } from './world.ts';

const TABS = { paint: 'Paint', settings: 'Settings', globe: 'Globe', bake: 'Bake' };

/** Where the pointer is, and what is painted there. */
function Readout({ world, brushes }: { world: World; brushes: Brushes }) {
  const at = world.camera.pointer.value;
  const pixel = at && brushes.pixelAt(at);
  if (!at || pixel === null) return null;
  const km = (pixels: number) => ((pixels * world.pixelM) / 1000).toFixed(2);
  const read = (name: 'painting' | 'overlay') => brushes.reader(name)(world.sheets[name].pixels.words[pixel]);
  const names = [world.marks[read('overlay')]?.name, world.classes[read('painting')]?.name].filter(Boolean);
  return <>{`${names.join(' on ')} · ${km(wrap(at.x, world.camera.width))} km east, ${km(at.y)} km south`}</>;
}

export async function openWorld() {
  const world = await World.open();
  const parts = {
    world,
    brushes: new Brushes(world),
    planning: new Planning(world),
    baking: new Baking(world),
    land: new LiveLand(world),
  };
  const [globe, editors] = [new Globe(world), editorsOf(world)];
  // The address remembers the tab, so that a reload comes back to it.
  const asked = location.hash.slice(1);
  const tab = signal(Object.hasOwn(TABS, asked) ? asked : 'paint');
  tab.subscribe((name) => history.replaceState(null, '', `#${name}`));
  parts.brushes.isConfirming.value = asked === 'confirm';
  if (asked === 'overlay') parts.brushes.sheetName.value = 'overlay';

  const findBake = async () => {
    await parts.baking.list();
    const bake = parts.baking.chosen?.name;
    if (!bake) {
      tab.value = 'bake';
      return void say('Bake the world first: an export is of a bake.');
    }
    return {
      name: bake,
      isWhole: world.settings.planet.shape === 'sphere',
      route: `export/${bake}`,
      save: () => world.save().then(() => world.unsaved.length === 0),
      open: () => serverSource('view/bake', { bake, isAside: true }),
    };
  };
  const Actions = () => (
    <>
      <EditActions history={world.history} unsaved={world.unsaved} onSave={world.save} onRevert={world.revert} />
      <ExportButton find={findBake} />
    </>
  );
  return function WorldScreen() {
    useKeys([{ keys: ['t'], does: 'Next tab', run: () => nextOf(Object.keys(TABS), tab) }]);
    return (
      <Shell
        tabs={
          <Tabs<string>
            label="Task"
            options={TABS}
            value={tab.value}
            onChange={(name) => Object.assign(tab, { value: name })}
          />
        }
        actions={<Actions />}
        readout={tab.value === 'globe' ? <GlobeReadout globe={globe} /> : <Readout {...parts} />}
      >
        {tab.value === 'paint' && <PaintTab {...parts} />}
        {tab.value === 'settings' && <SettingsTab {...parts} editors={editors} />}
        {tab.value === 'globe' && <GlobeTab world={world} globe={globe} />}
        {tab.value === 'bake' && <BakeTab {...parts} />}
      </Shell>
    );
  };
}
