/** What a bake will solve, how, and on how many threads. A bake that cannot fit is refused here. */
import { formatNumber, InputError, refuse } from '../../core/input/errors.ts';
import { bakeCost, type Method, type RegionCost, regionCost } from '../../painting/plan/estimate.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { coarsened, type PlanetGrid } from '../../painting/shape/grid.ts';
import { MAX_MARCHED_CELLS } from '../../processes/erosion/march.ts';
import { usableBytes } from '../../runtime/address-space.ts';
import { defaultThreads, freeBytes } from '../../runtime/pool.ts';

export interface SolveOptions {
  /** Ids of the regions to solve; all, if left out. */
  only?: readonly number[];
  steps?: number;
  solver?: Method['solver'];
  draft?: boolean;
  threads?: number;
  /** The most threads to solve on, if fewer than `threads`. */
  jobs?: number;
  /** What there is to bake in; the machine's, if left out. */
  memoryBytes?: number;
  /** What other programs leave of that. */
  spareBytes?: number;
  onWarning?: (message: string) => void;
}

export interface Schedule {
  readonly method: Method;
  /** Largest first. */
  readonly costs: readonly RegionCost[];
  readonly threads: number;
}

const HUGE_GRID_CELLS = 300e6;
const SMALL_GRID_SIDE = 128;

const draftCoarsening = ({ width, height }: PlanetGrid) =>
  width * height > HUGE_GRID_CELLS ? 8 : Math.min(width, height) < SMALL_GRID_SIDE ? 2 : 4;

const gigabytes = (bytes: number) => `${formatNumber(Number((bytes / 1e9).toPrecision(2)))} GB`;

export const threadsAsked = ({ threads, jobs }: SolveOptions): number =>
  Math.min(threads || jobs || defaultThreads(), jobs || Infinity);

export function scheduleBake(plan: Plan, options: SolveOptions): Schedule {
  const { regions } = plan.shape;
  const grid = coarsened(plan.grid, options.draft ? draftCoarsening(plan.grid) : 1);
  const method: Method = {
    grid,
    solver: options.solver ?? 'multigrid',
    steps: options.steps ?? plan.manifest.pipeline.fluvial.steps,
  };
  const unknown = options.only?.find((id) => !regions[id]);
  if (unknown !== undefined) {
    throw new InputError(
      `there is no region ${unknown}; they run from 0 to ${regions.length - 1}, as "terrane plan" lists them`,
    );
  }
  const costs = regions
    .filter(({ id }) => options.only?.includes(id) ?? true)
    .map((region) => regionCost(plan, region, method));

  const way = `raise it, or lower circumference_km${options.draft ? '' : ', or bake with --draft'}`;
  if (method.solver === 'stepwise' && grid.width * grid.height > MAX_MARCHED_CELLS) {
    const limit = `too large for the stepwise solver, which holds ${formatNumber(MAX_MARCHED_CELLS)}`;
    refuse(['planet', 'cell_m'], `makes ${formatNumber(grid.width * grid.height)} cells, ${limit}; ${way}`);
  }
  const memoryBytes = options.memoryBytes ?? usableBytes();
  const bytesWith = (threads: number) => bakeCost(plan, costs, method, threads).bytes;
  // Threads that were not asked for must also fit beside what other programs hold.
  const spareBytes = Math.min(memoryBytes, options.spareBytes ?? freeBytes() + process.memoryUsage.rss());
  let threads = threadsAsked(options);
  while (threads > 1 && bytesWith(threads) > (options.threads || options.jobs ? memoryBytes : spareBytes)) threads--;
  if (bytesWith(threads) > memoryBytes) {
    const need = `needs about ${gigabytes(bytesWith(threads))} of memory, and there is ${gigabytes(memoryBytes)}`;
    refuse(
      ['planet', 'cell_m'],
      `makes a grid of ${formatNumber(grid.width)} × ${formatNumber(grid.height)} that ${need}; ${way}`,
    );
  }
  if (bytesWith(threads) > spareBytes) {
    options.onWarning?.(
      `this bake needs about ${gigabytes(bytesWith(threads))} of memory, and only ${gigabytes(spareBytes)} is free; close other programs, or it may be slow or be killed`,
    );
  }
  return { method, costs, threads };
}
