/** Any source, written as a game engine, a simulator or a web map reads it. */
import { rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { validate } from '../core/input/validate.ts';
import type { Block } from '../outputs/export/blocks.ts';
import { MANIFEST_FILE, type Manifest } from '../outputs/export/manifest.ts';
import { planExport } from '../outputs/export/plan.ts';
import { type Request, requestSchema } from '../outputs/export/request.ts';
import { runHere } from '../runtime/farm/resume.ts';
import { PendingFolder } from '../runtime/folders.ts';
import { threadsFor } from '../runtime/pool.ts';
import type { Checkpoint, RunOptions } from '../runtime/progress.ts';
import { spoolIn } from '../runtime/spool.ts';
import type { Work } from '../runtime/work.ts';
import type { WorldOverlay } from '../scene/bake/overlay.ts';
import { saveBlend } from './blend.ts';
import { type LoadOptions, type OpenProject, openProject } from './open.ts';
import { planWork } from './output-work.ts';
import { pictureHash } from './painted/picture-hash.ts';
import type { Pool } from './tasks.ts';

export type ExportRequest = Pick<Request, 'target' | 'out'> & Partial<Request> & Pick<LoadOptions, 'seed' | 'set'>;

export interface ExportOptions extends RunOptions, ExportRequest {
  /** For a config given as an object, the folder that its paths are relative to. */
  folder?: string;
  /** Whether finished ground is kept on disk, so that a stopped run can resume. The default is only in long runs. */
  checkpoint?: Checkpoint;
}

export interface WrittenExport extends Manifest {
  folder: string;
  /** Within the folder, with / between names. */
  files: { path: string; bytes: number }[];
  instructions: string;
}

export interface ExportReport extends WrittenExport {
  threads: number;
  seconds: number;
  /** The share of the ground that an earlier run had made. */
  resumed_share: number;
}

const SPOOL = 'spool';
/** An export makes arrays and few objects. This saves each thread 40 MB, and costs it no time. */
const YOUNG_HEAP_MB = 12;

async function overlayOf({ world, project }: OpenProject): Promise<WorldOverlay | undefined> {
  const { bake } = project;
  if (!world || !bake?.overlay || !world.findOverlay(project.warn)) return undefined;
  const { painting } = await world.readSheets(project.warn, { blankOverlay: true });
  const isSameSize = world.settings.manifest.planet.circumference_km === bake.meta.manifest.planet.circumference_km;
  if (isSameSize && pictureHash(painting) === bake.meta.painting.sha256) return bake.overlay();
  project.warn(
    'the overlay is left out, since this bake is of another painting or circumference than the manifest now has',
  );
  return undefined;
}

/** @internal */
export async function exportWork(
  source: string | object,
  asked: ExportRequest,
  options: RunOptions & { folder?: string },
) {
  const { signal, onProgress, onWarning = () => {}, overwrite } = options;
  const { seed, set, ...typed } = asked;
  const request = validate(requestSchema, typed);
  const { out, planet, ...settings } = request;
  const open = await openProject(source, {
    folder: options.folder,
    planet,
    detail: request.detail,
    seed,
    set,
    onWarning,
  });
  const { project } = open;
  const plan = await planExport(project, request);
  plan.check();
  const overlay = await overlayOf(open);
  for (const warning of plan.warnings) onWarning(warning);
  const threads = project.hasRegisteredLayers ? 1 : threadsFor(plan.costNs, options.threads);
  let folder: PendingFolder;
  const { spreading, ...common } = planWork(open, { export: request }, plan, { threads, signal }, () =>
    folder.path(SPOOL),
  );

  async function write(parts: AsyncGenerator<unknown>, pool?: Pool): Promise<WrittenExport> {
    const inputs = [...open.inputs, ...(open.world?.inputs ?? [])];
    folder = await PendingFolder.filling(out, MANIFEST_FILE, { inputs, overwrite, onWarning });
    let done = 0;
    const desk = {
      create: (name: string) => folder.create(name),
      spool: spoolIn(folder.path(SPOOL)),
      warn: onWarning,
      advance(label: string, costNs: number) {
        done = Math.min(plan.costNs, done + costNs);
        onProgress?.({ label, done, total: plan.costNs });
      },
    };
    try {
      const blocks = parts as AsyncIterable<Block>;
      const name = typeof source === 'string' ? basename(resolve(source)) : 'config';
      const written = await spreading(pool, (spread) => plan.write(blocks, { ...desk, spread }, name, overlay));
      rmSync(folder.path(SPOOL), { recursive: true, force: true });
      if (request.target === 'blender' && request.blend) await saveBlend(folder, onWarning, signal);
      signal?.throwIfAborted();
      const { files } = folder;
      await folder.publish();
      return { ...written, files, folder: out };
    } catch (error) {
      // Threads that are still at work would spool into a folder that has gone, and so make it again.
      await pool?.stop();
      throw error;
    } finally {
      folder.discard();
    }
  }

  const sources = { backend: 'cpu', settings: [project.config, settings], inputs: open.named };
  const work: Work<WrittenExport> = {
    ...common,
    sources,
    storePath: join(out, 'export'),
    youngHeapMb: YOUNG_HEAP_MB,
    write,
  };
  return { work, open };
}

/** Writes a config, a bake's folder or a world's manifest as a target reads it. A run that fails leaves `out` as it was. */
export async function exportTerrain(source: string | object, options: ExportOptions): Promise<ExportReport> {
  const startMs = performance.now();
  const { threads, signal, onProgress, onWarning, overwrite, folder, checkpoint, ...request } = options;
  const { work, open } = await exportWork(source, request, options);
  const report = await runHere(work, {
    ...options,
    checkpoint: open.project.hasRegisteredLayers ? 'never' : checkpoint,
  });
  return { ...report, threads: work.threads, seconds: (performance.now() - startMs) / 1000 };
}
