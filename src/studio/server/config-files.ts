/** Keeps a config that is edited in the page to the project's own files. */
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { type FieldPath, refuse, within } from '../../core/input/errors.ts';
import { pathFrom } from '../../runtime/disk.ts';
import { canonical } from '../../runtime/paths.ts';
import { unfolded } from '../shared/switched-off.ts';
import type { OpenDocument } from './documents.ts';

/** Every text in a config is taken for a path, so that no field of a later layer can be missed. */
function* textsIn(value: unknown, path: FieldPath = []): Generator<{ path: FieldPath; text: string }> {
  if (typeof value === 'string') yield { path, text: value };
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    if (!key.startsWith('_') && key !== '$schema')
      yield* textsIn(member, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}

const inputsIn = (text: string) =>
  [...textsIn(JsonDocument.of(text).value)].filter(({ path }) => path[0] !== 'outputs');

function isOutside(folder: string, path: FieldPath, typed: string): boolean {
  const target = canonical(resolve(within(path, () => pathFrom(folder, typed))));
  const way = relative(canonical(folder), target);
  return way.split(sep)[0] === '..' || isAbsolute(way);
}

/** The path of a folder to export to. */
export function exportFolder(folder: string, typed: string): string {
  if (isOutside(folder, ['out'], typed))
    refuse('out', 'lies outside the config\'s folder; "terrane export" writes anywhere');
  return pathFrom(folder, typed);
}

export class ConfigFiles {
  readonly folder: string;
  /** Inputs that the file has named on disk, where only its owner could have put them. */
  private readonly named = new Set<string>();

  constructor(private readonly document: OpenDocument) {
    this.folder = dirname(document.path);
  }

  checkInputs(text: string): void {
    for (const input of inputsIn(unfolded(this.document.savedText))) this.named.add(input.text);
    for (const { path, text: typed } of inputsIn(text)) {
      if (!this.named.has(typed) && isOutside(this.folder, path, typed))
        refuse(path, "lies outside the config's folder; move it there, or name it in the file by hand and reload");
    }
  }

  checkOutputs(text: string): void {
    for (const { path, text: typed } of textsIn(JsonDocument.of(text).value)) {
      if (path[0] === 'outputs' && isOutside(this.folder, path, typed))
        refuse(path, 'lies outside the config\'s folder, where the studio writes nothing; "terrane generate" will');
    }
  }
}
