import { cancelJob, isJobRunning, job } from '../job.ts';
import { Button } from './controls.tsx';

/** The running job's bar and Cancel; nothing when none runs. */
export function JobProgress() {
  if (!job.value || !isJobRunning.value) return null;
  const { kind, progress, status, seconds } = job.value;
  return (
    <div class="job">
      <span>{status === 'cancelling' ? 'stopping' : (progress?.label ?? kind)}</span>
      <progress aria-label={kind} max={1} value={progress?.total ? progress.done / progress.total : 0} />
      <span class="figure">{Math.round(seconds)} s</span>
      <Button onClick={cancelJob} disabled={status === 'cancelling'}>
        Cancel
      </Button>
    </div>
  );
}
