import './export.css';
import { useState } from 'preact/hooks';
import type { Fault, JobState } from '../../shared/messages.ts';
import { Refusal } from '../api.ts';
import { isJobRunning, runJob } from '../job.ts';
import { useKeys } from '../keys.ts';
import { Button } from '../ui/controls.tsx';
import { say } from '../ui/status.tsx';
import { type Exportable, type ExportChoice, ExportDialog } from './export-dialog.tsx';
import { Outcome } from './outcome.tsx';

/** Jobs that write read the files on disk, so that those always say how the results were made. */
export async function saveAndRun(save: Exportable['save'], route: string, body: object): Promise<JobState | undefined> {
  if (isJobRunning.value || !(await save())) return undefined;
  const ended = await runJob(route, body);
  if (ended.status === 'cancelled') say('Cancelled; nothing was written.');
  return ended;
}

/** `find` gives nothing, and says why, if there is nothing to export yet. */
export function ExportButton({ find }: { find(): Promise<Exportable | undefined> }) {
  const [choice, setChoice] = useState<ExportChoice>({ target: 'unreal', folder: '' });
  const [asking, setAsking] = useState<{ source: Exportable; fault?: Fault }>();
  const ask = async () => {
    const source = await find();
    setAsking(source && { source });
  };
  /** A refusal brings the form back, to be shown beside its field. */
  const start = async (source: Exportable, request: object) => {
    setAsking(undefined);
    const fault = await saveAndRun(source.save, source.route, request).then(
      (ended) => ended?.fault,
      (error) => (error instanceof Refusal ? error.fault : Promise.reject(error)),
    );
    if (fault) setAsking({ source, fault });
  };
  useKeys([{ keys: ['Mod+e'], does: 'Export', run: ask }]);
  return (
    <>
      <Button
        label="For a game engine, simulator or web map"
        shortcut="Mod+e"
        disabled={isJobRunning.value}
        onClick={ask}
      >
        Export…
      </Button>
      {asking && (
        <ExportDialog
          {...asking}
          fault={asking.fault}
          choice={choice}
          onChange={(next) => {
            setChoice(next);
            setAsking({ source: asking.source });
          }}
          onExport={(request) => start(asking.source, request)}
          onClose={() => setAsking(undefined)}
        />
      )}
      <Outcome kind="export" />
    </>
  );
}
