/** What a job wrote, and where. */
import { useState } from 'preact/hooks';
import type { JobState } from '../../shared/messages.ts';
import { isJobRunning, job } from '../job.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface Written {
  files: { path: string; bytes: number }[];
  /** An export's. */
  instructions?: string;
  folder?: string;
}

const MOST_FILES_LISTED = 12;

const sizeOf = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

function Report({ state, onClose, onOverwrite }: { state: JobState<Written>; onClose(): void; onOverwrite?(): void }) {
  const { result, fault, warnings, seconds } = state;
  const files = result?.files ?? [];
  const title = fault
    ? 'Nothing was written'
    : `Wrote ${files.length} ${files.length === 1 ? 'file' : 'files'} in ${seconds.toFixed(1)} s`;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="outcome">
        <Problem>{fault?.message}</Problem>
        {onOverwrite && fault?.message.includes('--overwrite') && <Button onClick={onOverwrite}>Overwrite</Button>}
        {result?.folder && <p>In {result.folder}</p>}
        {files.slice(0, MOST_FILES_LISTED).map(({ path, bytes }) => (
          <p key={path} class="file">
            <span>{path}</span> <span class="note figure">{sizeOf(bytes)}</span>
          </p>
        ))}
        {files.length > MOST_FILES_LISTED && <p class="note">and {files.length - MOST_FILES_LISTED} more</p>}
        {result?.instructions && <pre>{result.instructions}</pre>}
        {warnings.map((warning) => (
          <Problem key={warning} mild>
            {warning}
          </Problem>
        ))}
      </div>
    </Dialog>
  );
}

/** Reports a job of one kind that ran while this page was open, even if another load of the page began it. */
export function Outcome({ kind, onOverwrite }: { kind: 'generate' | 'export'; onOverwrite?(): void }) {
  const [watched, setWatched] = useState(0);
  const state = job.value as JobState<Written> | null;
  if (state?.kind !== kind) return null;
  if (isJobRunning.value && watched !== state.id) setWatched(state.id);
  // An export that fails goes back to its form.
  const isToTell =
    state.id === watched && (state.status === 'done' || (state.status === 'failed' && kind === 'generate'));
  return isToTell ? <Report state={state} onClose={() => setWatched(0)} onOverwrite={onOverwrite} /> : null;
}
