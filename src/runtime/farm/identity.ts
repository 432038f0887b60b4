/** What must be the same on two machines for their parts to belong together. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import type { InputFile } from '../../core/input/files.ts';
import type { Sources } from '../work.ts';

export interface Identity {
  readonly version: string;
  readonly backend: string;
  /** SHA-256 of the settings, and of each input file. */
  readonly settings: string;
  readonly inputs: Record<string, string>;
}

const CHUNK_BYTES = 2 ** 23;

const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

/** Builds between releases share a number. The worker's file has the digest of all the code, so it tells them apart. */
function buildVersion(): string {
  const require = createRequire(import.meta.url);
  const { version } = require('#package') as { version: string };
  return `${version}+${sha256(readFileSync(require.resolve('#worker'))).slice(0, 8)}`;
}

/** Taken at the start, since an upgrade may replace the files under a running worker. */
export const VERSION = buildVersion();

async function hashOf(file: InputFile, signal: AbortSignal | undefined): Promise<string> {
  const hash = createHash('sha256');
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
    hash.update(file.read(offset, CHUNK_BYTES));
    await setImmediate(undefined, { signal });
  }
  return hash.digest('hex');
}

export async function identityOf({ backend, settings, inputs }: Sources, signal?: AbortSignal): Promise<Identity> {
  const hashes: [string, string][] = [];
  for (const name of [...inputs.keys()].sort())
    hashes.push([name, await hashOf(inputs.get(name) as InputFile, signal)]);
  return { version: VERSION, backend, settings: sha256(JSON.stringify(settings)), inputs: Object.fromEntries(hashes) };
}

export const digestOf = ({ version, backend, settings, inputs }: Identity): string =>
  sha256(JSON.stringify([version, backend, settings, inputs])).slice(0, 16);

/** How `theirs` differs from `ours`, to follow "is from"; undefined if it does not. */
export function differenceOf(theirs: Identity, ours: Identity): string | undefined {
  if (theirs.version !== ours.version) return `Terrane ${theirs.version}, not ${ours.version}`;
  if (theirs.settings !== ours.settings) return 'another config';
  if (theirs.backend !== ours.backend) return `the ${theirs.backend} back end, not ${ours.backend}`;
  const names = Object.keys({ ...theirs.inputs, ...ours.inputs });
  const changed = names.filter((name) => theirs.inputs[name] !== ours.inputs[name]);
  return changed.length > 0 ? `a different ${changed.join(' and ')}` : undefined;
}
