import { Project } from '../../config/project.ts';
import { makeRocksSolid } from '../../config/view-scene.ts';
import { JsonDocument } from '../../input/document.ts';
import { DiskFiles } from '../disk.ts';
import { keptFoundation } from './foundation.ts';

/** A config as it stands in the editor, saved or not. */
export interface Draft {
  readonly name: string;
  readonly folder: string;
  readonly text: string;
  readonly hasSolidRocks?: boolean;
}

export function openDraft({ name, folder, text, hasSolidRocks }: Draft, onWarning?: (message: string) => void) {
  const document = new JsonDocument(name, text);
  if (hasSolidRocks) makeRocksSolid(document.value);
  return Project.open(document, new DiskFiles(folder), onWarning, undefined, (config, _inputs, warn) =>
    keptFoundation(folder, config, warn),
  );
}

/** Refuses a draft whose outputs cannot be made, and otherwise gives its warnings. */
export async function checkDraft(draft: Draft): Promise<string[]> {
  const warnings: string[] = [];
  const project = await openDraft(draft, (message) => warnings.push(message));
  for (const index of project.config.outputs.keys()) await project.plan(index);
  return warnings;
}
