/** The server's one job, as last heard of. */
import { computed, signal } from '@preact/signals';
import type { JobState } from '../shared/messages.ts';
import { api } from './api.ts';

const POLL_MS = 100;

export const job = signal<JobState | null>(null);
export const isJobRunning = computed(() => job.value?.status === 'running' || job.value?.status === 'cancelling');

/** Keeps `job` current until it ends. */
export async function followJob(): Promise<void> {
  try {
    for (job.value = await api('GET', 'job'); isJobRunning.value; job.value = await api('GET', 'job')) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  } catch (error) {
    job.value = null;
    throw error;
  }
}

/** Posts to a route that answers with `jobs.start(…)`, and resolves when the job has ended, however it did. */
export async function runJob<Result>(path: string, body: unknown = {}): Promise<JobState<Result>> {
  job.value = await api<JobState>('POST', path, body);
  await followJob();
  return job.value as JobState<Result>;
}

export async function cancelJob(): Promise<void> {
  await api('DELETE', 'job');
}
