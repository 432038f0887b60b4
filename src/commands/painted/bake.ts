/** A bake from start to finish. The work is done on workers, so that this thread can always hear a call to stop. */

import { refuse } from '../../core/input/errors.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { type BakeMeta, bakeMeta, isClipped } from '../../painting/bake/meta.ts';
import { emptyPlanet, type Planet } from '../../painting/bake/planet.ts';
import { HEIGHT_STEM, META_FILE, WIDE_STEM } from '../../painting/bake/record.ts';
import { eraseRegion, type SolvedRegion } from '../../painting/bake/solve-region.ts';
import { type Shrunk, shrunkTo } from '../../painting/maps/survey.ts';
import { OVERLAY_FILE } from '../../painting/overlay/record.ts';
import type { RegionCost } from '../../painting/plan/estimate.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { PendingFolder } from '../../runtime/folders.ts';
import { isWritable } from '../../runtime/paths.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import type { TaskResult } from '../tasks.ts';
import { Pool } from '../tasks.ts';
import {
  inBands,
  surveyPlanet,
  writeClassTiff,
  writeHeightPngs,
  writeHeightTiff,
  writeMaps,
  writeRecords,
} from './bake-files.ts';
import type { Baked } from './bakes.ts';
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
  /** Called as each region lands. Its heights are then in `planet`, which may be surveyed for a preview. */
  onRegion?: (region: SolvedRegion, planet: Planet) => void;
}

const DEFAULT_MAP_WIDTH_PX = 3200;
const PROGRESS_EVERY_MS = 250;
/** After the largest regions, islets go several to a task, or sending out the plan would cost more than they do. */
const LONE_REGIONS = 32;
const LEAST_TASK_CELLS = 200_000;

export async function bakeWorld(plan: Plan, options: BakeOptions): Promise<Baked> {
  const schedule = scheduleBake(plan, options);
  const result = options.out
    ? await PendingFolder.filling(options.out, META_FILE, options)
    : new PendingFolder(options.folder, META_FILE);
  const bake = new Bake(plan, schedule, options);
  try {
    const meta = await bake.finish(await bake.solve(), result);
    return {
      meta,
      folder: await (options.out ? result.publish() : result.publishNumbered('Bake')),
    };
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    return await bake.keepFinishedRegions();
  } finally {
    bake.discard();
    result.discard();
  }
}

class Bake {
  private readonly planet: Planet;
  private readonly map: Shrunk;
  private readonly progress: Float32Array;
  private readonly landed: SolvedRegion[] = [];
  /** What a stop would leave, and whether its heights are written yet. */
  private partial: PendingFolder | undefined;
  private isPartialSaved = false;

  constructor(
    private readonly plan: Plan,
    private readonly schedule: Schedule,
    private readonly options: BakeOptions,
  ) {
    this.planet = emptyPlanet(schedule.method.grid);
    this.map = shrunkTo(this.planet.grid, options.mapWidthPx ?? DEFAULT_MAP_WIDTH_PX);
    this.progress = sharedArray(Float32Array, plan.shape.regions.length);
  }

  private get solved(): SolvedRegion[] {
    return this.landed.toSorted((a, b) => a.id - b.id);
  }

  /** On a pool of its own, whose workers' memory is given back before the coast pass needs it. */
  solve(): Promise<TaskResult<'unlitMaps'>> {
    const { plan, planet, map, progress } = this;
    const { method, costs, jobs } = this.schedule;
    const { signal, onProgress, onRegion } = this.options;
    const total = costs.reduce((sum, { seconds }) => sum + seconds, 0);
    const report = () => {
      const done = costs.reduce((sum, { region, seconds }) => sum + progress[region.id] * seconds, 0);
      onProgress?.({ label: 'eroding', done, total });
    };
    const timer = setInterval(report, PROGRESS_EVERY_MS);
    return Pool.with({ threads: jobs, signal, longTasks: true }, async (pool) => {
      const { grid, classes: out } = planet;
      await inBands(pool, grid.height, (fromRow, toRow) =>
        pool.run('projectRows', { shape: plan.shape, grid, fromRow, toRow, out }),
      );
      if (!out.some((index) => plan.shape.land[index])) {
        refuse(['planet', 'cell_m'], 'is so large that no cell falls on land; lower it');
      }
      const waiting = batched(costs);
      const work = async () => {
        for (let ids = waiting.shift(); ids; ids = waiting.shift()) {
          for (const region of await pool.run('solveRegions', { plan, planet, method, ids, progress })) {
            this.landed.push(region);
            onRegion?.(region, planet);
          }
        }
      };
      const workers = Array.from({ length: jobs }, work);
      // The largest region outlasts all the others, which leaves a worker free for the maps that need no heights.
      const unlit = Promise.race(workers).then(() => pool.run('unlitMaps', { plan, map }));
      return (await Promise.all([unlit, ...workers]))[0];
    }).finally(() => clearInterval(timer));
  }

  /** The coast pass, and all the files. */
  finish(unlit: TaskResult<'unlitMaps'>, folder: PendingFolder): Promise<BakeMeta> {
    const { plan, planet, map, solved, options } = this;
    const { threads, signal, onProgress } = options;
    const rangeM = plan.manifest.planet.elevation_range_m;
    const shapeCoast = async (pool: Pool) => {
      // The pass works in place, so a stop part way through it would otherwise lose every region.
      await this.savePartialHeights(pool);
      return pool.run('coastPass', { plan, planet, mouths: solved.flatMap(({ mouths }) => mouths), map });
    };
    return Pool.with({ threads, signal, longTasks: true }, async (pool) => {
      onProgress?.({ label: 'shaping the coast', done: 0, total: 2 });
      const coast = options.coast === false ? null : await shapeCoast(pool);
      onProgress?.({ label: 'writing', done: 1, total: 2 });
      const extent = await pool.run('heightExtent', { planet, rangeM });
      const writing = Promise.all([
        // Under the usual names, they would be read by the manifest's range.
        writeHeightPngs(pool, planet, extent.rangeM, folder, isClipped(plan, extent) ? WIDE_STEM : HEIGHT_STEM),
        surveyPlanet(pool, plan, planet, map).then((survey) => writeMaps(pool, { plan, survey, unlit, coast }, folder)),
        writeHeightTiff(pool, planet, folder),
        writeClassTiff(pool, planet, folder),
        pool.run('overlayText', plan).then((text) => text && folder.write(OVERLAY_FILE, text)),
      ]);
      const [, pictures] = await writing;
      const meta = bakeMeta(plan, this.schedule.method, {
        solved,
        cancelled: false,
        coast: coast?.report ?? null,
        extent,
        ...pictures,
      });
      writeRecords(meta, solved, folder);
      return meta;
    });
  }

  private async savePartialHeights(pool: Pool): Promise<PendingFolder> {
    const { folder, out } = this.options;
    // A world in a read-only folder can still be baked to another.
    this.partial ??= new PendingFolder(out && !isWritable(folder) ? out : folder, META_FILE);
    if (!this.isPartialSaved) await writeHeightTiff(pool, this.planet, this.partial, { isBeforeCoast: true });
    this.isPartialSaved = true;
    return this.partial;
  }

  /** Writes the regions that finished, as they were solved, to Partial_NNN. */
  async keepFinishedRegions(): Promise<Baked> {
    const { plan, planet, solved } = this;
    const finished = new Set(solved.map(({ id }) => id));
    for (const [id, share] of this.progress.entries())
      if (share === 1 && !finished.has(id)) eraseRegion(plan, planet, id);
    const partial = await Pool.with({ threads: 1 }, (pool) => this.savePartialHeights(pool));
    const meta = bakeMeta(plan, this.schedule.method, {
      solved,
      cancelled: true,
      coast: null,
      extent: null,
      rampTopM: null,
      maps: [],
    });
    writeRecords(meta, solved, partial);
    return { meta, folder: await partial.publishNumbered('Partial') };
  }

  discard(): void {
    this.partial?.discard();
  }
}

export function batched(costs: readonly RegionCost[]): number[][] {
  const batches: number[][] = [];
  let cells = Infinity;
  for (const { region, box } of costs) {
    if (cells >= LEAST_TASK_CELLS || batches.length < LONE_REGIONS) {
      batches.push([]);
      cells = 0;
    }
    batches[batches.length - 1].push(region.id);
    cells += box.width * box.height;
  }
  return batches;
}
