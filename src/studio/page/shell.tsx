/** The frame around every screen: a top bar, a panel on each side of the stage, and a status bar. */
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { session } from './api.ts';
import type { History } from './history.ts';
import { bindingSets, keyLabel, useKeys } from './keys.ts';
import { waitingOutboxes } from './outbox.ts';
import { Button } from './ui/controls.tsx';
import { ask, Dialog, Question } from './ui/dialog.tsx';
import { JobProgress } from './ui/job-progress.tsx';
import { StatusMessage, say } from './ui/status.tsx';

const Shortcuts = ({ onClose }: { onClose(): void }) => (
  <Dialog title="Shortcuts" onClose={onClose}>
    <dl class="shortcuts">
      {bindingSets.value
        .flatMap(({ current }) => current)
        .map(({ keys, does }) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keyLabel(keys[0])}</kbd>
            </dd>
          </div>
        ))}
    </dl>
  </Dialog>
);

interface ShellProps {
  /** The middle of the top bar. */
  tabs?: ComponentChildren;
  /** Its right end. */
  actions?: ComponentChildren;
  /** The right end of the status bar. */
  readout?: ComponentChildren;
  /** `<aside class="panel">`s and a `<main class="stage">`, from left to right. */
  children: ComponentChildren;
}

export function Shell({ tabs, actions, readout, children }: ShellProps) {
  const [showsKeys, setShowsKeys] = useState(false);
  useKeys([{ keys: ['?'], does: 'Show these shortcuts', run: () => setShowsKeys(true) }]);
  const { project } = session.value;
  return (
    <>
      <header class="top-bar">
        <h1 title={project?.path}>
          <img src="/icon.svg" alt="" />
          Terrane <span>{project?.name}</span>
        </h1>
        <div>{tabs}</div>
        <div class="row">{actions}</div>
      </header>
      <div class="body">{children}</div>
      <footer class="status-bar" aria-busy={waitingOutboxes.value.length > 0}>
        <StatusMessage />
        <JobProgress />
        <span class="figure">{readout}</span>
        <Button icon="keyboard" label="Shortcuts" shortcut="?" quiet onClick={() => setShowsKeys(true)} />
      </footer>
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
      <Question />
    </>
  );
}

interface EditActionsProps {
  history: History;
  unsaved: string[];
  onSave(): unknown;
  onRevert(): unknown;
}

/** Undo, Redo, Revert and Save, with their keys, for the top bar. */
export function EditActions({ history, unsaved, onSave, onRevert }: EditActionsProps) {
  useKeys([
    { keys: ['Mod+z'], does: 'Undo', run: history.undo },
    { keys: ['Mod+Shift+z', 'Mod+y'], does: 'Redo', run: history.redo },
    { keys: ['Mod+s'], does: 'Save', run: () => onSave() },
  ]);
  const isSaved = unsaved.length === 0;
  useEffect(() => {
    if (!isSaved && !history.canUndo.peek()) say(`Unsaved changes are as you left them: ${unsaved.join(', ')}`);
  }, []);
  const revert = async () => {
    const question = `This drops all unsaved changes: ${unsaved.join(', ')}.`;
    if (await ask('Revert to what is on disk', question, ['Drop my changes'])) await onRevert();
  };
  return (
    <>
      <Button
        icon="undo"
        label="Undo"
        shortcut="Mod+z"
        quiet
        disabled={!history.canUndo.value}
        onClick={history.undo}
      />
      <Button
        icon="redo"
        label="Redo"
        shortcut="Mod+Shift+z"
        quiet
        disabled={!history.canRedo.value}
        onClick={history.redo}
      />
      <Button label="Drop all unsaved changes" quiet disabled={isSaved} onClick={revert}>
        Revert
      </Button>
      <Button
        label={`Save ${unsaved.join(', ')}`}
        shortcut="Mod+s"
        primary={!isSaved}
        disabled={isSaved}
        onClick={onSave}
      >
        {isSaved ? 'Saved' : 'Save'}
      </Button>
    </>
  );
}
