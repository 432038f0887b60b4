/** One of many seeds: its folder, and the record there that says it is whole. */
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { withSlashes } from '../../core/input/files.ts';
import { Destinations } from '../../runtime/destinations.ts';
import { onFile } from '../../runtime/disk.ts';
import { stampOf } from '../../runtime/receipts.ts';
import { type GenerateOptions, generate } from '../generate.ts';

export const RECORD_FILE = 'seed.json';
export const FORMAT_VERSION = 1;

export interface SeedRecord {
  format_version: number;
  seed: number;
  /** Names the config, its inputs and the build of Terrane. */
  job: string;
  /** Paths start in the seed's folder. */
  files: { type: string; path: string; bytes: number; crc32: string }[];
}

export interface SeedTask {
  readonly config: object;
  readonly seed: number;
  readonly job: string;
  /** False makes it again even if it is there. */
  readonly resumes: boolean;
  readonly options: GenerateOptions & { outputDir: string };
}

export interface SeedOutcome {
  readonly wasThere: boolean;
  readonly warnings: string[];
}

/** Undefined unless the folder holds a record of this job. */
export function recordIn(folder: string, job: string): SeedRecord | undefined {
  const path = join(folder, RECORD_FILE);
  if (!existsSync(path)) return undefined;
  try {
    const record = JSON.parse(onFile(path, () => readFileSync(path, 'utf8')));
    const isThere = ({ path }: { path: string }) => existsSync(join(folder, path));
    return record?.job === job && record.files.every(isThere) ? record : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

const checksumOf = async (path: string): Promise<string> =>
  (await onFile(path, () => stampOf(path))).split(' ')[1].padStart(8, '0');

async function isWhole(folder: string, job: string): Promise<boolean> {
  const record = recordIn(folder, job);
  for (const { path, crc32 } of record?.files ?? []) if ((await checksumOf(join(folder, path))) !== crc32) return false;
  return record !== undefined;
}

export async function makeSeed({ config, seed, job, resumes, options }: SeedTask): Promise<SeedOutcome> {
  const { outputDir: folder, overwrite } = options;
  if (resumes && (await isWhole(folder, job))) return { wasThere: true, warnings: [] };
  const warnings: string[] = [];
  const made = await generate(config, { ...options, seed, onWarning: (message) => warnings.push(message) });
  const record: SeedRecord = { format_version: FORMAT_VERSION, seed, job, files: [] };
  for (const { type, path, bytes } of made.files)
    record.files.push({ type, path: withSlashes(relative(folder, path)), bytes, crc32: await checksumOf(path) });
  await writeJson(join(folder, RECORD_FILE), record, overwrite);
  return { wasThere: false, warnings };
}

export const writeJson = (path: string, value: object, overwrite: boolean | undefined): Promise<void> =>
  new Destinations({ overwrite, isBrief: true }).write(async (create) =>
    create(path).append(`${JSON.stringify(value, null, 2)}\n`),
  );
