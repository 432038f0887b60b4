import './editor.css';
import type { ComponentType } from 'preact';
import { Draft } from '../draft.ts';
import { History } from '../history.ts';
import { EditActions, Shell } from '../shell.tsx';
import { say } from '../ui/status.tsx';
import { ConfigEditor } from './config.ts';
import { ConfigView } from './config-view.tsx';
import { Inspector } from './inspector.tsx';
import { Outline } from './outline.tsx';
import { Writing } from './writing.tsx';

export async function openEditor(): Promise<ComponentType> {
  const history = new History();
  const draft = await Draft.open('config/text', history);
  const editor = new ConfigEditor(draft);
  const save = async () => (await draft.save()) && say(`Saved ${draft.name}`);
  const Actions = () => (
    <>
      <EditActions
        history={history}
        unsaved={draft.isUnsaved.value ? [draft.name] : []}
        onSave={save}
        onRevert={draft.revert}
      />
      <Writing editor={editor} />
    </>
  );
  say('Drag to move, right-drag to turn, scroll to zoom, Shift-drag for the sun.');
  return () => (
    <Shell actions={<Actions />}>
      <Outline editor={editor} />
      <main class="stage">
        <ConfigView editor={editor} />
      </main>
      <Inspector editor={editor} />
    </Shell>
  );
}
