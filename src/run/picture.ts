/** Lit pictures of a project, shared out over a pool. */
import { cubeNodeCount } from '../bodies/cube.ts';
import { cellSides, type Grid, type Window, windowOf } from '../bodies/grid.ts';
import type { Project } from '../config/project.ts';
import { InputError } from '../input/errors.ts';
import { type GlobeView, globeQ, globeScene, meridianCount } from '../surface/globe.ts';
import { expose, type Sun } from '../surface/lighting.ts';
import { mapGrid } from '../surface/map.ts';
import { cubeBands, cubeSpacingM } from '../terrain/cube-surface.ts';
import { checkFeatureCount } from '../terrain/features/source.ts';
import { spacingOf } from '../terrain/region.ts';
import type { OpenProject } from './open.ts';
import type { Pool } from './pool.ts';
import type { Span } from './render-parts.ts';
import type { TaskInput, TaskName, TaskResult } from './tasks.ts';

export interface PictureOptions {
  sun: Sun;
  /** The most pixels along a side. */
  size?: number;
  /** Left out, a whole body with no smaller region is a globe, and anything else a map. */
  view?: 'map' | 'globe';
  /** The point under a globe's camera. Left out, it is the middle of a smaller region, or else 0, 0. */
  longitude?: number;
  latitude?: number;
}

/** A picture that has been checked and can be drawn. */
export interface PicturePlan {
  readonly view: 'map' | 'globe';
  readonly width: number;
  readonly height: number;
  readonly spacingM: number;
  /** Roughly, on one core. */
  readonly costNs: number;
  /** Grey levels, row by row from the top. `advance` is told of each piece of `costNs` as it is done. */
  draw(pool: Pool, advance: (costNs: number) => void): Promise<Uint8Array>;
}

const MAP_SIZE = 2048;
/** A globe takes nearly four samples of the ground for each pixel. */
const GLOBE_SIZE = 1024;
/** A globe of this size holds about 500 MB of radii and shadows. */
const MAX_GLOBE_SIZE = 4096;
const SAMPLES_PER_TASK = 2 ** 17;
const MIN_MAP_ROWS = 64;
const MAP_PIXEL_NS = 40;
const GLOBE_NODE_NS = 200;
const GLOBE_SWEEP_NS = 350;
const GLOBE_PIXEL_NS = 400;

function spansOf(total: number, each: number): Span[] {
  const count = Math.ceil(each);
  const firsts = Array.from({ length: Math.ceil(total / count) }, (_, index) => index * count);
  return firsts.map((first) => ({ first, count: Math.min(count, total - first) }));
}

/** Runs a task for each input, and lays the results end to end in `out`. */
async function stage<Name extends TaskName>(
  pool: Pool,
  name: Name,
  inputs: TaskInput<Name>[],
  out: Uint8Array | Float32Array | undefined,
  advance: (share: number) => void,
): Promise<void> {
  let at = 0;
  for await (const result of pool.inOrder(name, inputs.length, (index) => inputs[index])) {
    const values = result as TaskResult<Name> & ArrayLike<number>;
    if (out) {
      out.set(values, at);
      at += values.length;
    }
    advance(1 / inputs.length);
  }
}

/** The time for each sample of the ground, once it is known not to hold too many features. */
async function sampleCostNs(project: Project, window: Window, spacingM: number): Promise<number> {
  const ground = await project.groundOver(window);
  for (const source of ground.features) checkFeatureCount(source.kind, source.expectedCount(window, spacingM));
  return ground.costNs(spacingM);
}

async function planMap(
  { project, handle }: OpenProject,
  source: Grid,
  { size = MAP_SIZE, sun }: PictureOptions,
): Promise<PicturePlan> {
  const grid = mapGrid(source, size);
  const { width, height } = grid;
  const window = windowOf(source);
  const spacingM = spacingOf(grid, project.body);
  const costNs = width * height * ((await sampleCostNs(project, window, spacingM)) + MAP_PIXEL_NS);
  async function draw(pool: Pool, advance: (costNs: number) => void) {
    const spans = spansOf(height, Math.max(MIN_MAP_ROWS, SAMPLES_PER_TASK / width));
    const greys = new Uint8Array(width * height);
    const inputs = spans.map((span) => ({ handle, window, grid, sun, ...span }));
    await stage(pool, 'mapRows', inputs, greys, (share) => advance(share * costNs));
    return greys;
  }
  return { view: 'map', width, height, spacingM, costNs, draw };
}

async function planGlobe({ project, handle }: OpenProject, window: Window, view: GlobeView): Promise<PicturePlan> {
  const { size } = view;
  if (size > MAX_GLOBE_SIZE) throw new InputError(`a globe may be at most ${MAX_GLOBE_SIZE} pixels wide, not ${size}`);
  const q = globeQ(size);
  const spacingM = cubeSpacingM(project.ground, q);
  const radiiNs = cubeNodeCount(q) * ((await sampleCostNs(project, window, spacingM)) + GLOBE_NODE_NS);
  const [sweepNs, shadeNs] = [size * size * GLOBE_SWEEP_NS, size * size * GLOBE_PIXEL_NS];
  async function draw(pool: Pool, advance: (costNs: number) => void) {
    const radiiM = new Float32Array(new SharedArrayBuffer(4 * cubeNodeCount(q)));
    const bands = cubeBands(q, q + 1, SAMPLES_PER_TASK).map((band) => ({ handle, window, band }));
    await stage(pool, 'globeRadii', bands, radiiM, (share) => advance(share * radiiNs));

    const scene = globeScene({ q, radiiM }, view, (bytes) => new SharedArrayBuffer(bytes));
    const spans = (total: number) => spansOf(total, SAMPLES_PER_TASK / size).map((span) => ({ scene, ...span }));
    await stage(pool, 'globeSweep', spans(meridianCount(q)), undefined, (share) => advance(share * sweepNs));

    const brightness = new Float32Array(size * size);
    await stage(pool, 'globeRows', spans(size), brightness, (share) => advance(share * shadeNs));
    return expose(brightness);
  }
  return { view: 'globe', width: size, height: size, spacingM, costNs: radiiNs + sweepNs + shadeNs, draw };
}

/** Whether a grid covers a whole body, give or take a cell. */
function isGlobal(grid: Grid): boolean {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const slack = 1.5 * Math.max(...cellSides(grid));
  return maxX - minX >= 360 - slack && maxY - minY >= 180 - slack;
}

/** Chooses the view, and refuses what cannot be drawn. */
export async function planPicture(open: OpenProject, options: PictureOptions): Promise<PicturePlan> {
  const { whole } = open.project.body;
  const grid = open.project.mainGrid();
  const site = grid && !(whole && isGlobal(grid)) ? windowOf(grid) : undefined;
  if ((options.view ?? (whole && !site ? 'globe' : 'map')) === 'map') {
    if (!grid) throw new InputError('there is no grid to draw; give the config a base, or an output with a region');
    if (options.sun.elevationDegrees < 0) throw new InputError("on a map the sun's elevation must be from 0 to 90");
    return planMap(open, grid, options);
  }
  if (!whole) throw new InputError('a globe needs a whole body, and this config is on a plane');
  const { minX, minY, maxX, maxY } = site ?? whole;
  const { size = GLOBE_SIZE, sun, longitude = (minX + maxX) / 2, latitude = (minY + maxY) / 2 } = options;
  return planGlobe(open, whole, { size, sun, longitude, latitude });
}
