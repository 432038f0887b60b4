import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const EXAMPLES = join(dirname(createRequire(import.meta.url).resolve('#package')), 'examples');

/** Every shipped example is a preset. */
export const presetNames = (): string[] =>
  readdirSync(EXAMPLES)
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.slice(0, -'.json'.length));

/** Copies a preset into a folder, and returns the new file's path. */
export async function copyPreset(name: string, folder: string, overwrite = false): Promise<string> {
  const path = join(folder, `${name}.json`);
  const { writeStarters } = await import('../runtime/destinations.ts');
  await writeStarters([[path, readFileSync(join(EXAMPLES, `${name}.json`))]], { overwrite });
  return path;
}
