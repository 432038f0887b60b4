/** Every setting of a world's three files, beside the land that they make. */
import '../../editor/editor.css';
import { useLayoutEffect } from 'preact/hooks';
import { Inspector } from '../../editor/inspector.tsx';
import { Part, StackSection } from '../../editor/outline.tsx';
import { Section } from '../../ui/controls.tsx';
import { LandPane } from '../paint/land-pane.tsx';
import type { LiveLand } from '../paint/live-land.ts';
import type { World } from '../world.ts';
import { type Editors, LAYERS, PARTS } from './world-editor.ts';

function SettingsOutline({ world, editors }: { world: World; editors: Editors }) {
  const entries = (key: 'classes' | 'marks', title: string, editor = editors[key]) =>
    editor && (
      <Section title={title}>
        <div>
          {world[key].map(({ name }, index) => (
            <Part key={index} editor={editor} path={[key, index]} label={name} />
          ))}
        </div>
      </Section>
    );
  return (
    <aside class="panel outline" aria-label="Parts">
      <Section title="World">
        <div>
          {Object.entries(PARTS).map(([label, path]) => (
            <Part key={label} editor={editors.manifest} path={path} label={label} />
          ))}
        </div>
      </Section>
      <StackSection editor={editors.manifest} path={LAYERS} title="Layers" adds="Add a layer" />
      {entries('classes', 'Classes')}
      {entries('marks', 'Marks')}
    </aside>
  );
}

export function SettingsTab({ world, editors, land }: { world: World; editors: Editors; land: LiveLand }) {
  const { selected } = editors.manifest;
  const [key, index] = selected.value;
  const list = key === 'classes' || key === 'marks' ? key : undefined;
  const entry = list && world[list][index as number];
  const isGone = !!list && !entry;
  useLayoutEffect(() => {
    if (isGone) selected.value = PARTS.Detail;
  }, [isGone]);
  const title = entry?.name ?? Object.keys(PARTS).find((label) => String(PARTS[label]) === String(selected.value));
  return (
    <>
      <SettingsOutline world={world} editors={editors} />
      <main class="workspace">
        <LandPane world={world} land={land} isWhole />
      </main>
      {!isGone && <Inspector editor={(list && editors[list]) || editors.manifest} title={title} />}
    </>
  );
}
