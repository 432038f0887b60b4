/** What the page and the server say to each other, whatever is open. */
import type { Place } from '../../core/input/errors.ts';
import type { Progress } from '../../runtime/progress.ts';

/** The body of every refusal. */
export interface Fault extends Place {
  /** The whole sentence, with its place. */
  message: string;
  /** The same without the place, to show beside a field. */
  reason: string;
}

export type ProjectKind = 'world' | 'config';

export interface ProjectName {
  kind: ProjectKind;
  name: string;
  path: string;
}

/** Names the project that a page is showing, which a restarted studio may not have open. */
export const PROJECT_HEADER = 'terrane-project';

export interface Session {
  project: ProjectName | null;
  /** Where a preset would be written. */
  folder: string;
}

export interface Preset {
  name: string;
  about: string;
  hasPicture: boolean;
}

export interface DocumentState {
  name: string;
  /** As edited. */
  text: string;
  /** As last read or written. */
  savedText: string;
}

export interface JobState<Result = unknown, Detail = unknown> {
  id: number;
  kind: string;
  status: 'running' | 'cancelling' | 'done' | 'cancelled' | 'failed';
  progress: Progress | null;
  warnings: string[];
  seconds: number;
  /** Whatever the job has told so far. */
  detail?: Detail;
  result?: Result;
  fault?: Fault;
}
