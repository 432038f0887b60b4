import { rmSync } from 'node:fs';
import { prepareForThreads } from '../../commands/open.ts';
import { Pool } from '../../commands/tasks.ts';
import { tileCount } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { validate } from '../../core/input/validate.ts';
import type { WriteRules } from '../../runtime/destinations.ts';
import { PendingFolder } from '../../runtime/folders.ts';
import { threadsFor, WORTH_THREADS_NS } from '../../runtime/pool.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import { areaOf } from './area.ts';
import { planBoulders } from './boulders.ts';
import type { Heights } from './images.ts';
import { INSTRUCTIONS_FILE, instructionsOf, MANIFEST_FILE, type Manifest, manifestOf, VOIDS_FILE } from './manifest.ts';
import { openSource } from './open.ts';
import { writeOverlay } from './overlay.ts';
import { type Request, requestSchema } from './request.ts';
import { wholeOf, windowUnder } from './sheet.ts';
import type { Source, SourceHandle } from './source.ts';
import type { Spool, Survey } from './spool.ts';
import { planTarget } from './targets/index.ts';
import type { TargetPlan } from './targets/target.ts';
import { Writer } from './writer.ts';

export type ExportOptions = RunOptions & Pick<Request, 'target' | 'out'> & Partial<Request>;

export interface ExportReport extends Manifest {
  folder: string;
  /** Within the folder, with / between names. */
  files: { path: string; bytes: number }[];
  instructions: string;
  threads: number;
  seconds: number;
}

/** Refuses now what would otherwise fail part way. */
function checkFeatures(source: Source, { sheets, boulders }: TargetPlan): void {
  const sheet = sheets[sheets.length - 1];
  for (const features of source.ground.features)
    checkFeatureCount(features.kind, features.expectedCount(windowUnder(source.body, sheet), sheet.spacingM));
  if (boulders) planBoulders(source, { sheet, format: boulders });
}

async function evaluate(pool: Pool, source: SourceHandle, spools: Spool[], advance: (share: number) => void) {
  const blocks = spools.flatMap((spool) =>
    Array.from({ length: tileCount(spool.sheet.grid, spool.blockSide) }, (_, block) => ({ source, spool, block })),
  );
  const all: Survey = { lowestM: Infinity, highestM: -Infinity, voids: 0, weights: [] };
  for await (const survey of pool.inOrder('exportBlock', blocks.length, (index) => blocks[index])) {
    all.lowestM = Math.min(all.lowestM, survey.lowestM);
    all.highestM = Math.max(all.highestM, survey.highestM);
    all.voids += survey.voids;
    all.weights = survey.weights.map((weight, layer) => weight + (all.weights[layer] ?? 0));
    advance(1 / blocks.length);
  }
  return all;
}

function heightsOf(survey: Survey, { voidHeightM }: Request): Heights {
  if (survey.lowestM === Infinity) throw new InputError('there is no data anywhere in this region; check --centre');
  const voidM = voidHeightM ?? survey.lowestM;
  const held = [survey.lowestM, survey.highestM, ...(survey.voids > 0 ? [voidM] : [])];
  const [lowestM, highestM] = [Math.min(...held), Math.max(...held)];
  return { lowestM, highestM: highestM > lowestM ? highestM : lowestM + 1, voidM };
}

/** Fills a folder. If the work fails, it is left as it was. */
async function filling<Result>(out: string, rules: WriteRules, work: (folder: PendingFolder) => Promise<Result>) {
  const folder = await PendingFolder.filling(out, MANIFEST_FILE, rules);
  try {
    const result = { ...(await work(folder)), files: folder.files };
    await folder.publish();
    return result;
  } finally {
    folder.discard();
  }
}

/** Writes a config file or a bake folder as a target reads it. */
export async function exportTerrain(path: string, options: ExportOptions): Promise<ExportReport> {
  const startMs = performance.now();
  const { threads: asked, signal, onProgress, onWarning, overwrite, ...rest } = options;
  const { handle, source, request, open, overlay, inputs } = await openSource(
    path,
    validate(requestSchema, rest),
    onWarning,
  );
  const area = areaOf(source, request);
  const plan = planTarget(area, request);
  checkFeatures(source, plan);
  for (const warning of plan.warnings) onWarning?.(warning);

  const { sheets, wants } = plan;
  const overSheets = (each: (spacingM: number) => number) =>
    sheets.reduce((sum, { grid, spacingM }) => sum + grid.width * grid.height * each(spacingM), 0);
  const [groundNs, writingNs] = [overSheets((m) => source.costNs(m, wants)), overSheets(() => plan.writingNs)];
  const total = groundNs + writingNs;
  const isLong = total > WORTH_THREADS_NS && !open?.project.hasRegisteredLayers;
  const threads = open?.project.hasRegisteredLayers ? 1 : threadsFor(total, asked);
  let done = 0;
  const advancing = (label: string, stageNs: number) => (share: number) => {
    done = Math.min(total, done + share * stageNs);
    onProgress?.({ label, done, total });
  };

  const written = await filling(request.out, { inputs, overwrite, onWarning }, (folder) => {
    if (open) prepareForThreads(open, threads);
    return Pool.with({ threads, signal, longTasks: isLong }, async (pool) => {
      const spools = sheets.map((sheet, index) => ({
        path: folder.path(`spool-${index}`),
        sheet,
        blockSide: source.blockSide(sheet),
        maskCount: wants.masks ? source.layers.length : 0,
        wants,
      }));
      const survey = await evaluate(pool, handle, spools, advancing('ground', groundNs));
      const heights = heightsOf(survey, request);
      const writer = new Writer(
        { handle, source, spools, heights },
        folder,
        pool,
        advancing(request.target, writingNs),
      );
      const outcome = await plan.write(writer);
      if (survey.voids > 0) {
        const hasHoles = ['gltf', 'usd'].includes(request.target) && request.voidHeightM === null;
        const fate = hasHoles ? 'are holes in the mesh' : `lie at ${formatNumber(heights.voidM)} m`;
        onWarning?.(`${formatNumber(survey.voids)} samples have no data, and ${fate}`);
        if (wants.masks) await writer.images([{ kind: 'voids', name: VOIDS_FILE, tile: wholeOf(sheets[0]) }], 0);
      }
      const isMarked = overlay && sheets[0].projection === 'none';
      const marks = isMarked ? await writeOverlay(writer, overlay, outcome.originHeightM ?? 0, signal) : [];
      const manifest = { ...manifestOf(path, request, writer, survey, outcome), overlay: marks };
      const instructions = instructionsOf(manifest, outcome);
      folder.write(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`);
      folder.write(INSTRUCTIONS_FILE, instructions);
      for (const spool of spools) rmSync(spool.path);
      signal?.throwIfAborted();
      return { ...manifest, instructions };
    });
  });
  const seconds = (performance.now() - startMs) / 1000;
  return { ...written, folder: request.out, threads, seconds };
}
