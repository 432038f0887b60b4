import { Project } from '../../outputs/project.ts';
import { viewedDocument } from '../../outputs/view/config-scene.ts';
import { DiskFiles } from '../../runtime/disk.ts';
import { keptFoundation } from './foundation.ts';

/** A config as it stands in the editor, saved or not. */
export interface Draft {
  readonly name: string;
  readonly folder: string;
  readonly text: string;
  readonly hasSolidRocks?: boolean;
}

export const openDraft = (draft: Draft, files: DiskFiles, onWarning?: (message: string) => void) =>
  Project.open(viewedDocument(draft.name, draft), files, onWarning, undefined, (config, _inputs, warn) =>
    keptFoundation(files, config, warn),
  );

/** Refuses a draft whose outputs cannot be made, and otherwise gives its warnings. */
export async function checkDraft(draft: Draft): Promise<string[]> {
  const warnings: string[] = [];
  const project = await openDraft(draft, new DiskFiles(draft.folder), (message) => warnings.push(message));
  for (const index of project.config.outputs.keys()) await project.plan(index);
  return warnings;
}
