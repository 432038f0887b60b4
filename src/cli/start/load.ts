/**
 * Loads the engine with V8's compiled code from an earlier run, which halves the start of a command or a thread.
 * Node 20 can do that for a script, but not for modules.
 */
import { createRequire } from 'node:module';
import type * as Engine from './engine.ts';

const require = createRequire(import.meta.url);
// Importing node:fs would load its streams and promises too.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const filename = require.resolve('./engine.js');
const cachePath = `${filename}.cache`;
const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

export const engine: typeof Engine = script.runInThisContext()(
  require,
  import.meta.url,
  (name: string) => import(name),
);

/** Keeps what this run has compiled, if the cache is missing or is from another version of Node. */
export function keepCompiledCode(): void {
  if (cachedData && !script.cachedDataRejected) return;
  const partial = `${cachePath}.${process.pid}`;
  try {
    // V8 does not check a cache's bytes, so only a whole one may have the name.
    writeFileSync(partial, script.createCachedData(), { flush: true });
    renameSync(partial, cachePath);
  } catch {
    // A read-only install only starts more slowly.
    if (existsSync(partial)) rmSync(partial);
  }
}
