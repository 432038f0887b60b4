import { Project } from '../../outputs/project.ts';
import { viewedDocument } from '../../outputs/view/config-scene.ts';
import { DiskFiles } from '../../runtime/disk.ts';
import { openFoundation } from '../../scene/foundation.ts';
import { keptFoundation } from './foundation.ts';
import { type Held, HeldFiles } from './held-files.ts';

/** A config as it stands in the editor, saved or not. */
export interface Draft {
  readonly name: string;
  readonly folder: string;
  readonly text: string;
  readonly hasSolidRocks?: boolean;
  readonly held?: Held;
}

export const filesOf = ({ folder, held }: Draft): DiskFiles =>
  held ? new HeldFiles(folder, held) : new DiskFiles(folder);

export function openDraft(draft: Draft, files = filesOf(draft), onWarning?: (message: string) => void) {
  const foundationOf: typeof openFoundation = (config, inputs, warn) =>
    draft.held ? openFoundation(config, inputs, warn) : keptFoundation(files, config, warn);
  return Project.open(viewedDocument(draft.name, draft), files, onWarning, undefined, foundationOf);
}

/** Refuses a draft whose outputs cannot be made, and otherwise gives its warnings. */
export async function checkDraft(draft: Draft): Promise<string[]> {
  const warnings: string[] = [];
  const project = await openDraft(draft, filesOf(draft), (message) => warnings.push(message));
  for (const index of project.config.outputs.keys()) await project.plan(index);
  return warnings;
}
