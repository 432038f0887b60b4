/** Proposes marks for an overlay. Nothing here writes a file. */
import { InputError, refuse } from '../../core/input/errors.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import type { DraftReport } from '../../painting/overlay/words.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { Pool } from '../tasks.ts';
import { readRelief } from './bake-relief.ts';
import type { Baked } from './bakes.ts';
import { bakesIn, changedSince, readBake } from './bakes.ts';

export interface OverlayOptions extends RunOptions {
  /** Where Bake_NNN are looked for. */
  folder: string;
  /** The one bake to consider, in place of those. */
  bake?: string;
  /** Draws the marks; the manifest's, if left out. */
  seed?: number;
}

export interface Draft {
  /** For each pixel of the painting, its new mark's place in the overlay legend counted from 1, or 0. */
  readonly draft: Uint8Array;
  readonly report: DraftReport;
}

export function checkHasOverlay({ overlayLegend }: WorldSettings): void {
  if (!overlayLegend) refuse(['planet', 'overlay_legend'], 'missing; name a file that lists the marks to generate');
}

/** Why a bake is not this world's ground, if it is not. */
function whyNot(
  meta: BakeMeta,
  { paintingHash, manifest, legend }: Plan,
  { bake, seed }: OverlayOptions,
): string | null {
  if (meta.painting.sha256 !== paintingHash) return 'it was baked from a different painting';
  if (meta.manifest.planet.circumference_km !== manifest.planet.circumference_km) {
    return 'it was baked at another circumference';
  }
  if (meta.partial) return 'only some of its regions were solved';
  const changed = bake === undefined ? changedSince(meta, { manifest, legend }) : [];
  if (changed.length > 0) return `it was baked with other values of ${changed.join(', ')}`;
  const isAskedFor = bake !== undefined || meta.seed === manifest.seed || meta.seed === seed;
  return isAskedFor ? null : `it was baked with seed ${meta.seed}, and the world's is ${manifest.seed}`;
}

/** The newest bake that is this world's, and those that were passed over on the way to it. */
function chooseBake(plan: Plan, options: OverlayOptions) {
  const ignored: { folder: string; reason: string }[] = [];
  for (const folder of options.bake === undefined ? bakesIn(options.folder) : [options.bake]) {
    let baked: Baked;
    try {
      baked = readBake(folder);
    } catch (error) {
      if (options.bake !== undefined || !(error instanceof InputError)) throw error;
      ignored.push({ folder, reason: error.message });
      continue;
    }
    const reason = whyNot(baked.meta, plan, options);
    if (!reason) return { baked, ignored };
    ignored.push({ folder, reason });
  }
  return { baked: null, ignored };
}

/** On a pool that is already running. */
export async function draftOverlay(pool: Pool, plan: Plan, options: OverlayOptions): Promise<Draft> {
  const { onProgress, onWarning, seed = plan.manifest.seed } = options;
  checkHasOverlay(plan);
  const { baked, ignored } = chooseBake(plan, options);
  for (const { folder, reason } of ignored) onWarning?.(`ignored ${folder}: ${reason}`);
  onProgress?.({ label: 'reading the terrain', done: 0, total: 2 });
  const relief = baked && (await readRelief(pool, plan, baked));
  onProgress?.({ label: 'placing marks', done: 1, total: 2 });
  const { draft, ...outcome } = await pool.run('draftMarks', { plan, relief, seed });
  const ground = baked ? 'bake' : 'painting';
  return { draft, report: { seed, ground, bake: baked?.folder ?? null, ignored_bakes: ignored, ...outcome } };
}

/** Fills blanks of the plan's overlay, and never a pixel that is painted. */
export const generateOverlay = (plan: Plan, options: OverlayOptions): Promise<Draft> =>
  Pool.with({ ...options, longTasks: true }, (pool) => draftOverlay(pool, plan, options));
