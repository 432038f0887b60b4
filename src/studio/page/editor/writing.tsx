/** Generate and Export, and what they wrote. */
import { useState } from 'preact/hooks';
import type { JobState } from '../../shared/messages.ts';
import { isJobRunning, job, runJob } from '../job.ts';
import { useKeys } from '../keys.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { say } from '../ui/status.tsx';
import type { Editor } from './editor.ts';

interface Written {
  files: { path: string; bytes: number }[];
}

const MOST_FILES_LISTED = 12;

const sizeOf = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

function Outcome({ state, onClose }: { state: JobState<Written>; onClose(): void }) {
  const { result, fault, warnings, seconds } = state;
  const files = result?.files ?? [];
  const title = fault
    ? 'Nothing was written'
    : `Wrote ${files.length} ${files.length === 1 ? 'file' : 'files'} in ${seconds.toFixed(1)} s`;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="outcome">
        <Problem>{fault?.message}</Problem>
        {files.slice(0, MOST_FILES_LISTED).map(({ path, bytes }) => (
          <p key={path} class="file">
            <span>{path}</span> <span class="note figure">{sizeOf(bytes)}</span>
          </p>
        ))}
        {files.length > MOST_FILES_LISTED && <p class="note">and {files.length - MOST_FILES_LISTED} more</p>}
        {warnings.map((warning) => (
          <Problem key={warning} mild>
            {warning}
          </Problem>
        ))}
      </div>
    </Dialog>
  );
}

export function Writing({ editor }: { editor: Editor }) {
  const { draft } = editor;
  const [seen, setSeen] = useState(0);
  // A job that ran while this page was open is reported, even if another load of the page began it.
  const [watched, setWatched] = useState(0);
  const state = job.value as JobState<Written> | null;
  if (state && isJobRunning.value && watched !== state.id) setWatched(state.id);

  const run = async (route: string, body?: object) => {
    if (isJobRunning.value || (draft.isUnsaved.value && !(await draft.save()))) return;
    const { id, status } = await runJob<Written>(route, body);
    setWatched(id);
    if (status === 'cancelled') say('Cancelled; nothing was written.');
  };
  const generate = () => run('config/generate');
  useKeys([{ keys: ['Mod+Enter'], does: 'Save and generate', run: generate }]);
  const hasEnded = state?.status === 'done' || state?.status === 'failed';
  return (
    <>
      <Button label="Save, and write the outputs" shortcut="Mod+Enter" disabled={isJobRunning.value} onClick={generate}>
        Generate
      </Button>
      {hasEnded && state.id === watched && state.id !== seen && (
        <Outcome state={state} onClose={() => setSeen(state.id)} />
      )}
    </>
  );
}
