/** Generate and Export, and what they wrote. */
import { useState } from 'preact/hooks';
import type { Fault, JobState } from '../../shared/messages.ts';
import { Refusal } from '../api.ts';
import { isJobRunning, job, runJob } from '../job.ts';
import { useKeys } from '../keys.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { say } from '../ui/status.tsx';
import { refuseMistyped } from '../ui/typing.ts';
import type { Editor } from './editor.ts';
import { type ExportChoice, ExportDialog } from './export-dialog.tsx';

interface Written {
  files: { path: string; bytes: number }[];
  /** An export's. */
  instructions?: string;
  folder?: string;
}

const MOST_FILES_LISTED = 12;

const sizeOf = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

function Outcome({ state, onClose, onOverwrite }: { state: JobState<Written>; onClose(): void; onOverwrite(): void }) {
  const { result, fault, warnings, seconds } = state;
  const files = result?.files ?? [];
  const title = fault
    ? 'Nothing was written'
    : `Wrote ${files.length} ${files.length === 1 ? 'file' : 'files'} in ${seconds.toFixed(1)} s`;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="outcome">
        <Problem>{fault?.message}</Problem>
        {fault?.message.includes('--overwrite') && <Button onClick={onOverwrite}>Overwrite</Button>}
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

export function Writing({ editor }: { editor: Editor }) {
  const { draft } = editor;
  const [seen, setSeen] = useState(0);
  // A job that ran while this page was open is reported, even if another load of the page began it.
  const [watched, setWatched] = useState(0);
  const state = job.value as JobState<Written> | null;
  if (state && isJobRunning.value && watched !== state.id) setWatched(state.id);

  const [choice, setChoice] = useState<ExportChoice>({ target: 'unreal' });
  const [asking, setAsking] = useState<{ fault?: Fault }>();

  const run = async (route: string, body?: object) => {
    if (isJobRunning.value || (draft.isUnsaved.value && !(await draft.save()))) return undefined;
    refuseMistyped();
    await draft.sent();
    const ended = await runJob<Written>(route, body);
    setWatched(ended.id);
    if (ended.status === 'cancelled') say('Cancelled; nothing was written.');
    return ended;
  };
  const generate = () => run('config/generate', {});
  /** A refusal brings the form back, to be shown beside its field. */
  const startExport = async (request: object) => {
    setAsking(undefined);
    const fault = await run('config/export', request).then(
      (ended) => ended?.fault,
      (error) => (error instanceof Refusal ? error.fault : Promise.reject(error)),
    );
    if (fault) setAsking({ fault });
  };
  useKeys([
    { keys: ['Mod+Enter'], does: 'Save and generate', run: generate },
    { keys: ['Mod+e'], does: 'Export', run: () => setAsking({}) },
  ]);
  const isToTell = state?.status === 'done' || (state?.status === 'failed' && state.kind === 'generate');
  return (
    <>
      <Button
        label="For a game engine, simulator or web map"
        shortcut="Mod+e"
        disabled={isJobRunning.value}
        onClick={() => setAsking({})}
      >
        Export…
      </Button>
      <Button label="Save, and write the outputs" shortcut="Mod+Enter" disabled={isJobRunning.value} onClick={generate}>
        Generate
      </Button>
      {asking && (
        <ExportDialog
          editor={editor}
          choice={choice}
          fault={asking.fault}
          onChange={(next) => {
            setChoice(next);
            setAsking({});
          }}
          onExport={startExport}
          onClose={() => setAsking(undefined)}
        />
      )}
      {isToTell && state.id === watched && state.id !== seen && (
        <Outcome
          state={state}
          onClose={() => setSeen(state.id)}
          onOverwrite={() => run('config/generate', { overwrite: true })}
        />
      )}
    </>
  );
}
