/** Lit pictures of a project, shared out over a pool. */

import { cubeNodeCount } from '../core/geometry/cube.ts';
import { tileAt, tileCount } from '../core/geometry/grid.ts';
import { png } from '../formats/png.ts';
import { type Canvas, tintCount } from '../outputs/picture/canvas.ts';
import { develop } from '../outputs/picture/develop.ts';
import { globeQ, globeScene, meridianCount } from '../outputs/picture/globe.ts';
import { MAP_TILE_SIDE } from '../outputs/picture/map.ts';
import { castShadows } from '../outputs/picture/map-shadows.ts';
import type { GlobePlan, MapPlan, PicturePlan } from '../outputs/picture/plan.ts';
import { hillshadeGreys } from '../surface/hillshade.ts';
import { cutIntoRows } from '../terrain/cube-surface.ts';
import { BATCH_SIDE } from '../terrain/samples.ts';
import type { OpenProject } from './open.ts';
import type { Span } from './render-parts.ts';
import type { Pool, TaskInput, TaskName } from './tasks.ts';

const SAMPLES_PER_TASK = 2 ** 17;
/** Of the time for a globe's relief. */
const SWEEP_SHARE = 0.2;

/** Runs a task for each input, which together take about `costNs`, and lays the results end to end in `out`. */
type Stage = <Name extends TaskName>(
  name: Name,
  inputs: TaskInput<Name>[],
  costNs: number,
  out?: Float32Array,
) => Promise<void>;

const sharedFloats = (length: number) => new Float32Array(new SharedArrayBuffer(4 * length));

function spansOf(total: number, each: number): Span[] {
  const count = Math.ceil(each);
  const firsts = Array.from({ length: Math.ceil(total / count) }, (_, index) => index * count);
  return firsts.map((first) => ({ first, count: Math.min(count, total - first) }));
}

const tilesOf = (plan: PicturePlan, side: number) =>
  Array.from({ length: tileCount(plan, side) }, (_, index) => tileAt(plan, side, index));

async function drawMap({ project, handle }: OpenProject, plan: MapPlan, canvas: Canvas, stage: Stage): Promise<void> {
  const { grid, window, light, width, height } = plan;
  const scene = { grid, light, canvas, heightsM: sharedFloats(width * height) };
  const tiles = tilesOf(plan, MAP_TILE_SIDE).map((tile) => ({ handle, window, scene, tile }));
  await stage('mapTile', tiles, plan.paintNs);
  if (light.hillshade) return;
  const spans = (['row', 'column'] as const).flatMap((edge) =>
    spansOf(edge === 'row' ? width : height, BATCH_SIDE).map((span) => ({ ...span, edge })),
  );
  const ridges = new Float32Array(2 * (width + height));
  const inputs = spans.map((span) => ({ handle, window, grid, sun: light.sun, ...span }));
  await stage('mapHorizon', inputs, plan.reliefNs, ridges);
  castShadows(scene, project.body, { row: ridges.subarray(0, 2 * width), column: ridges.subarray(2 * width) });
}

async function drawGlobe({ handle }: OpenProject, plan: GlobePlan, canvas: Canvas, stage: Stage): Promise<void> {
  const { window, light, camera, reliefNs } = plan;
  const q = globeQ(camera.size);
  const radiiM = sharedFloats(cubeNodeCount(q));
  const bands = cutIntoRows(q, q + 1, SAMPLES_PER_TASK).map((band) => ({ handle, window, band }));
  await stage('globeRadii', bands, (1 - SWEEP_SHARE) * reliefNs, radiiM);

  const scene = globeScene({ q, radiiM }, camera, (bytes) => new SharedArrayBuffer(bytes));
  const meridians = spansOf(meridianCount(q), SAMPLES_PER_TASK / camera.size).map((span) => ({ scene, ...span }));
  await stage('globeSweep', meridians, SWEEP_SHARE * reliefNs);

  canvas.direct.fill(Number.NaN);
  const tiles = tilesOf(plan, BATCH_SIDE).map((tile) => ({ handle, window, scene, light, canvas, tile }));
  await stage('globeTile', tiles, plan.paintNs);
}

/** The picture as a PNG. `advance` is told of each piece of its cost as it is done. */
export async function drawPicture(open: OpenProject, plan: PicturePlan, pool: Pool, advance: (costNs: number) => void) {
  const stage: Stage = async (name, inputs, costNs, out) => {
    let at = 0;
    for await (const result of pool.inOrder(name, inputs.length, (index) => inputs[index])) {
      out?.set(result as Float32Array, at);
      at += out ? (result as Float32Array).length : 0;
      advance(costNs / inputs.length);
    }
  };
  const { width, height, light } = plan;
  const surface = await open.project.surfaceOf(await open.project.groundToDraw(plan.window));
  const layer = () => sharedFloats(width * height);
  const canvas = {
    direct: layer(),
    indirect: layer(),
    tints: Array.from({ length: tintCount(surface, light) }, layer),
  };
  await (plan.view === 'map' ? drawMap(open, plan, canvas, stage) : drawGlobe(open, plan, canvas, stage));

  const levels = light.hillshade
    ? hillshadeGreys(canvas.direct)
    : develop(canvas, surface.isMixed && surface.land !== undefined);
  return png(plan, canvas.tints.length === 3 ? 'rgb' : 'grey', levels);
}
