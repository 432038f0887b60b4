import { constants, copyFileSync, existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { InputError } from '../input/errors.ts';
import { makeFolder } from './destinations.ts';
import { onFile } from './disk.ts';

const EXAMPLES = join(dirname(createRequire(import.meta.url).resolve('#package')), 'examples');

/** Every shipped example is a preset. */
export const presetNames = (): string[] =>
  readdirSync(EXAMPLES)
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.slice(0, -'.json'.length));

/** Copies a preset into a folder, and returns the new file's path. */
export function copyPreset(name: string, folder: string): string {
  const path = join(folder, `${name}.json`);
  if (existsSync(path)) throw new InputError('already exists; name another folder', { file: path });
  onFile(path, () => {
    makeFolder(folder);
    copyFileSync(join(EXAMPLES, `${name}.json`), path, constants.COPYFILE_EXCL);
  });
  return path;
}
