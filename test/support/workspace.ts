import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const COMMAND = resolve(import.meta.dirname, '../../dist/terrane.js');

/** A temporary folder that lasts for the running test, holding the given files: text, bytes, or an object as JSON. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'terrane-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (...parts) => join(folder, ...parts);
  const write = (name, contents) => {
    const isRaw = typeof contents === 'string' || contents instanceof Uint8Array;
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), isRaw ? contents : JSON.stringify(contents, null, 2));
    return path(name);
  };
  for (const [name, contents] of Object.entries(files)) write(name, contents);
  /** Runs the built command in the folder. */
  const terrane = (args, input = '') =>
    spawnSync(process.execPath, [COMMAND, ...args], { cwd: folder, input, encoding: 'utf8', maxBuffer: 1 << 28 });
  return { folder, path, write, terrane };
}
