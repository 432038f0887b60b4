import { type Grid, type Window, windowOf } from '../core/geometry/grid.ts';
import { formatNumber, refuse, within } from '../core/input/errors.ts';
import { type Fields, optional, text, type Values } from '../core/input/fields.ts';
import type { RevisableFile, Spool } from '../core/input/files.ts';
import type { Scene } from '../scene/scene.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { Ground } from '../terrain/ground.ts';
import { gridOf, MAX_GRID_SIDE, type Region, regionSchema, spacingOf } from '../terrain/region.ts';
import type { PicturePlan } from './picture/plan.ts';

export type { Scene };

/** What an output covers. */
export interface Coverage {
  readonly window: Window;
  readonly spacingM: number;
  readonly ground: Ground;
  readonly grid?: Grid;
}

/** The features that a list does not hold, because its spacing is too coarse for them. */
export interface LeftOut {
  kind: string;
  /** Exact for manual features, and the expected number of generated ones. */
  count: number;
  spacing_m: number;
}

/**
 * An output, cut into parts. Every thread makes the same plan; any may work out any part; one writes them in order.
 * So the bytes do not depend on the threads, and memory follows the part.
 */
export interface Parts<Part = unknown> {
  readonly partCount: number;
  /** Rough totals for estimates: one core's time, and the memory that each thread needs. */
  readonly costNs: number;
  readonly bytesPerPart: number;
  /** The result must survive structured cloning. */
  part(index: number, spool: Spool): Part | Promise<Part>;
  /** Work that the writing thread hands back to the others. */
  step?(input: never, spool: Spool): unknown;
}

/** The results of a plan's `step` for some inputs, in order. */
export type Spread = <Input>(inputs: readonly Input[]) => AsyncIterable<unknown>;

/** One of a config's outputs. */
export interface OutputPlan<Part = unknown> extends Parts<Part> {
  /** The files it writes, as typed: its own, then any that go with it. */
  readonly paths: readonly string[];
  readonly coverage: Coverage;
  /** Rasters with the same key are made together, from one evaluation of the ground. */
  readonly shareKey?: string;
  /** A picture is drawn in stages over the whole pool, and its one part is then the PNG. */
  readonly picture?: PicturePlan;
  leftOut?(): LeftOut;
  /** `create` opens one of `paths`. Bytes of a part that are appended as they came are not stored again for resuming. */
  write(parts: AsyncIterable<Part>, create: (path: string) => RevisableFile): Promise<void>;
}

export interface OutputType<F extends Fields = Fields> {
  readonly type: string;
  readonly description: string;
  readonly fields: F;
  /** Checks the rules that span fields, with `refuse`. It must be quick: all plans are made before any work starts. */
  plan(config: Values<F>, scene: Scene): Promise<OutputPlan>;
}

/** Infers an output's config type from its fields. */
export const outputType = <F extends Fields>(type: OutputType<F>): OutputType => type as unknown as OutputType;

export const pathField = (what: string) => text({}, `${what}, relative to --output-dir or else the config's folder.`);

export const regionField = optional(regionSchema, "The grid to cover, if not the base's.");

/** The coverage of an output over its region or the base's grid. */
export async function gridCoverage(region: Region | null, scene: Scene): Promise<Coverage & { grid: Grid }> {
  const { body, baseGrid } = scene;
  const grid = region ? within('region', () => gridOf(region, body)) : baseGrid;
  if (!grid) refuse('region', 'missing; with no base to take a grid from, give { "width", "height", "pixel_size" }');
  if (grid.width * grid.height > 16 * MAX_GRID_SIDE ** 2) {
    const size = `${formatNumber(grid.width)} × ${formatNumber(grid.height)}`;
    refuse(
      'region',
      `the base's grid of ${size} cells is over the limit of 2^36; raise its pixel_size, or give a region`,
    );
  }
  const window = windowOf(grid);
  const ground = await scene.groundOver(window);
  if (region && baseGrid && !touch(window, windowOf(baseGrid), body) && !hasBaseOver(grid, ground)) {
    const { minX, minY, maxX, maxY } = windowOf(baseGrid);
    const centre = `${formatNumber((minX + maxX) / 2)}, ${formatNumber((minY + maxY) / 2)}`;
    refuse('region', `lies outside the base, whose centre is at ${centre}; check centre_x and centre_y`);
  }
  return { grid, window, spacingM: spacingOf(grid, body), ground };
}

const PROBES = 64;

/** A chain's later sources may reach beyond its grid. */
function hasBaseOver(grid: Grid, { body, base }: Ground): boolean {
  const [across, down] = [grid.width / PROBES, grid.height / PROBES];
  const [left, stepX, , top, , stepY] = grid.transform;
  const coarse: Grid = { width: PROBES, height: PROBES, transform: [left, stepX * across, 0, top, 0, stepY * down] };
  const heights = new Ground(body, base).heightsOn(coarse, { ...coarse, column: 0, row: 0 }, spacingOf(coarse, body));
  return heights.some((height) => !Number.isNaN(height));
}

function touch(a: Window, b: Window, body: Body): boolean {
  const [x, y] = [(a.minX + a.maxX) / 2, (a.minY + a.maxY) / 2];
  const nearest = new Float64Array(2);
  body.nearestIn(b, x, y, nearest);
  const apart = Math.abs(nearest[0] - x) % body.period;
  return Math.min(apart, body.period - apart) <= (a.maxX - a.minX) / 2 && a.minY <= b.maxY && b.minY <= a.maxY;
}
