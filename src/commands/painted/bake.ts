/** A bake from start to finish. The work is done on workers, so that this thread can hear a call to stop. */

import { lerp } from '../../core/math/curves.ts';
import { type BakeMeta, bakeMeta, isClipped } from '../../painting/bake/meta.ts';
import { emptyPlanet, type Planet } from '../../painting/bake/planet.ts';
import { HEIGHT_STEM, META_FILE, WIDE_STEM } from '../../painting/bake/record.ts';
import type { SolvedRegion } from '../../painting/bake/regions.ts';
import { type Solved, solvePlanet } from '../../painting/bake/solve.ts';
import { type Shrunk, shrunkTo } from '../../painting/maps/survey.ts';
import { OVERLAY_FILE } from '../../painting/overlay/record.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { type SketchedPlan, sketched } from '../../painting/sketch/sketch.ts';
import { TILE_CELLS } from '../../processes/process.ts';
import { PendingFolder } from '../../runtime/folders.ts';
import { isWritable } from '../../runtime/paths.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { Pool } from '../tasks.ts';
import { extentOf, surveyPlanet, writeHeightPngs, writeMaps, writeRecords, writeTiff } from './bake-files.ts';
import type { Baked } from './bakes.ts';
import { BAKE_POOL, crewOn, type PartName } from './crew.ts';
import { type Schedule, type SolveOptions, scheduleBake } from './schedule.ts';

export interface BakeOptions extends RunOptions, SolveOptions {
  /** Where Bake_NNN and Partial_NNN go. */
  folder: string;
  /** A folder to write to, in place of Bake_NNN: new, empty, or an earlier bake. */
  out?: string;
  /** The world's files, which nothing may replace. */
  inputs?: Iterable<string>;
  /** False leaves the land as it was solved, and the sea at 0. */
  coast?: boolean;
  mapWidthPx?: number;
  /** Called for each region once the land is solved. Its heights are then in `planet`, which may be surveyed. */
  onRegion?: (region: SolvedRegion, planet: Planet) => void;
}

const DEFAULT_MAP_WIDTH_PX = 3200;
/** The share of a solve's time that one pass of a part over all the land takes. Some run more than once. */
const PART_SHARES: Partial<Record<PartName, number>> = {
  refineTile: 0.3,
  openPits: 0.015,
  crossTile: 0.025,
  gatherTile: 0.02,
  fillTile: 0.08,
  shapeTile: 0.05,
  measureTile: 0.03,
};
/** The share of a bake that is its solve, and the least progress that says anything of its pace. */
const [SOLVE_SHARE, LEAST_TOLD] = [0.68, 0.03];

/** @internal A pool that has `started` is used, unless there is no memory for so many threads. */
export async function bakeWorld(given: Plan, options: BakeOptions, started?: Pool): Promise<Baked> {
  const schedule = scheduleBake(given, options);
  const bake = new Bake(sketched(given), schedule, options);
  const result = options.out
    ? await PendingFolder.filling(options.out, META_FILE, options)
    : new PendingFolder(options.folder, META_FILE);
  try {
    const run = async (pool: Pool) => bake.finish(pool, await bake.solve(pool), result);
    const { threads } = schedule;
    const isUsable = started !== undefined && started.threads <= threads;
    if (!isUsable) await started?.stop();
    // No task may still be writing to the land when it is kept or the folder is removed.
    const meta = await (isUsable
      ? run(started).finally(() => started.stop())
      : Pool.with({ threads, signal: options.signal, ...BAKE_POOL }, run));
    return { meta, folder: await (options.out ? result.publish() : result.publishNumbered('Bake')) };
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    return await bake.keepSolvedLand();
  } finally {
    result.discard();
  }
}

class Bake {
  private readonly planet: Planet;
  private readonly map: Shrunk;
  private solved: Solved | undefined;

  constructor(
    private readonly plan: SketchedPlan,
    private readonly schedule: Schedule,
    private readonly options: BakeOptions,
  ) {
    this.planet = emptyPlanet(schedule.method.grid);
    this.map = shrunkTo(this.planet.grid, options.mapWidthPx ?? DEFAULT_MAP_WIDTH_PX);
  }

  async solve(pool: Pool): Promise<Solved> {
    const { plan, planet, map } = this;
    const { method, costs } = this.schedule;
    const { onProgress, onRegion, only, coast } = this.options;
    // Tiles along a shore are only part land.
    const tiles = costs.reduce((sum, { landCells }) => sum + (Math.sqrt(landCells) / TILE_CELLS + 1) ** 2, 0);
    let share = 0;
    const onDone = (name: PartName, items: number) => {
      share = Math.min(
        0.99,
        share + (name === 'pause' ? 1 / method.steps : ((PART_SHARES[name] ?? 0) * items) / tiles),
      );
      if (share > LEAST_TOLD || name === 'pause')
        onProgress?.({ label: 'eroding', done: SOLVE_SHARE * share, total: 1 });
    };
    onProgress?.({ label: 'eroding', done: 0, total: 1 });
    const solved = await solvePlanet(
      plan,
      planet,
      { method, only, coast, mapFactor: map.factor },
      crewOn(pool, onDone),
    );
    this.solved = solved;
    for (const region of solved.regions) onRegion?.(region, planet);
    return solved;
  }

  /** Writes all the files. */
  async finish(pool: Pool, { regions: solved, coast, budget }: Solved, folder: PendingFolder): Promise<BakeMeta> {
    const { plan, planet, map, options } = this;
    const tell = (share: number) =>
      options.onProgress?.({ label: 'writing', done: lerp(SOLVE_SHARE, 1, share), total: 1 });
    tell(0);
    // What others wait for is asked for first.
    const [pictures, extent] = await Promise.all([
      surveyPlanet(pool, plan, planet, map).then((survey) => writeMaps(pool, { plan, survey, coast }, folder, tell)),
      extentOf(pool, planet, plan.manifest.planet.elevation_range_m).then(async (found) => {
        // Under the usual names, they would be read by the manifest's range.
        await writeHeightPngs(pool, planet, found.rangeM, folder, isClipped(plan, found) ? WIDE_STEM : HEIGHT_STEM);
        return found;
      }),
      ...(['height', 'classes', 'water', 'sediment'] as const).map((field) =>
        writeTiff(pool, plan, planet, field, folder),
      ),
      pool.run('overlayText', plan).then((text) => text && folder.write(OVERLAY_FILE, text)),
    ]);
    const outcome = { solved, cancelled: false, coast: coast?.report ?? null, budget, extent, ...pictures };
    const meta = bakeMeta(plan, this.schedule.method, outcome);
    writeRecords(meta, solved, folder);
    return meta;
  }

  /** Writes Partial_NNN: the land if its solve had finished, and otherwise nothing but the record. */
  async keepSolvedLand(): Promise<Baked> {
    const { plan, schedule } = this;
    const { folder, out } = this.options;
    const solved = this.solved?.regions ?? [];
    const planet = this.solved ? this.planet : emptyPlanet(this.planet.grid);
    // A world in a read-only folder can still be baked to another.
    const partial = new PendingFolder(out && !isWritable(folder) ? out : folder, META_FILE);
    try {
      await Pool.with({ threads: this.solved ? schedule.threads : 1 }, (pool) =>
        writeTiff(pool, plan, planet, 'height', partial),
      );
      const meta = bakeMeta(plan, schedule.method, {
        solved,
        cancelled: true,
        coast: null,
        extent: null,
        rampTopM: null,
        maps: [],
      });
      writeRecords(meta, solved, partial);
      return { meta, folder: await partial.publishNumbered('Partial') };
    } finally {
      partial.discard();
    }
  }
}
