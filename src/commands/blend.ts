/** Only Blender can write a .blend, so it is asked to, where it is installed. */
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { BLEND_FILE, SCRIPT_FILE } from '../outputs/export/targets/blender.ts';
import type { PendingFolder } from '../runtime/folders.ts';

/** Adds the scene to a finished `blender` export. Without it the export is still whole, so a failure is a warning. */
export async function saveBlend(folder: PendingFolder, warn: (message: string) => void, signal?: AbortSignal) {
  const program = process.env.BLENDER || 'blender';
  const [script, blend] = [SCRIPT_FILE, BLEND_FILE].map((name) => resolve(folder.path(name)));
  const args = [
    '--background',
    '--factory-startup',
    '--python-exit-code',
    '1',
    '--python',
    script,
    '--',
    '--save',
    blend,
  ];
  try {
    await promisify(execFile)(program, args, { signal, maxBuffer: Infinity, killSignal: 'SIGKILL' });
  } catch (error) {
    signal?.throwIfAborted();
    // Blender writes under a name that ends in @, and then renames.
    for (const partial of [blend, `${blend}@`]) rmSync(partial, { force: true });
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    const lines = stderr?.trim().split(/\r?\n/) ?? [];
    const cause =
      code === 'ENOENT'
        ? `"${program}" was not found; put Blender on the path, or set BLENDER to its program`
        : `Blender failed: ${lines.findLast((line) => /^\w+Error/.test(line)) || lines.at(-1) || message}`;
    warn(`there is no ${BLEND_FILE}, since ${cause}. ${SCRIPT_FILE} opens the same scene`);
  }
}
