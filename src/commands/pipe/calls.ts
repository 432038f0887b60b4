/** What a program at the other end of a pipe can ask for: the library, with flat arrays in place of objects. */

import { Latest } from '../../core/cache.ts';
import type { Window } from '../../core/geometry/grid.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import type { Features, Terrain, TerrainOptions } from '../../scene/terrain.ts';
import type { Region } from '../../terrain/region.ts';
import type { BakeOptions } from '../bake.ts';
import { type Camera, type CameraView, openCamera } from '../camera.ts';
import type { ExportOptions } from '../export.ts';
import { type GenerateOptions, generate } from '../generate.ts';
import { type LoadOptions, loadTerrain } from '../open.ts';
import type { RenderOptions } from '../render.ts';
import type { SeedRange } from '../seeds/range.ts';

/** Resolves once the part's arrays may be used again. */
type SendPart = (part: object) => Promise<void>;

interface Job<Options> {
  source: string | object;
  options: Options;
}

/** Every question says how to open its terrain. Only the last few stay open, and the caller need close none. */
interface Question {
  terrain: Job<LoadOptions & TerrainOptions> & { id: string };
  spacingM: number;
}

type AtPoints = Question & { xs: Float64Array; ys: Float64Array };
/** Three numbers for each ray, in `from` and in one of the other two. */
type Rays = Question & { from: Float64Array; direction?: Float64Array; to?: Float64Array; maxDistanceM?: number };

type OfCamera = Question & { camera: { id: string; view: CameraView }; index?: number; eye?: number };

const cameras = new Latest<string, Camera>(2);
const terrains = new Latest<string, Terrain>(8);

async function terrainOf({ terrain: { id, source, options } }: Question, { onWarning }: RunOptions): Promise<Terrain> {
  return terrains.get(id) ?? terrains.set(id, await loadTerrain(source, { ...options, onWarning }));
}

async function cameraOf(terrain: Terrain, { camera: { id, view } }: OfCamera): Promise<Camera> {
  return cameras.get(id) ?? cameras.set(id, await openCamera(terrain, view));
}

const asking =
  <Given extends Question>(ask: (terrain: Terrain, given: Given, running: RunOptions, sendPart: SendPart) => unknown) =>
  async (given: Given, running: RunOptions, sendPart: SendPart) =>
    ask(await terrainOf(given, running), given, running, sendPart);

/** Tile by tile, so that the caller takes in one while the next is worked out. */
async function grid(
  terrain: Terrain,
  { region }: Question & { region?: Region },
  { signal }: RunOptions,
  sendPart: SendPart,
) {
  const grid = terrain.gridOver(region);
  for await (const [tile, heights] of terrain.tilesOf(grid, signal))
    await sendPart({ shape: [grid.height, grid.width], ...tile, heights });
  return grid.transform;
}

/** Four numbers for each ray: distance, x, y and height, or NaN. */
function raycast(terrain: Terrain, { from, direction, to, maxDistanceM, spacingM }: Rays): Float64Array {
  const rays = Array.from({ length: from.length / 3 }, (_, index) => {
    const own = (values?: Float64Array) => values?.subarray(3 * index, 3 * index + 3);
    return { from: own(from) as Float64Array, direction: own(direction), to: own(to), maxDistanceM };
  });
  const flat = new Float64Array(4 * rays.length).fill(Number.NaN);
  for (const [index, hit] of terrain.raycastAll(rays, spacingM).entries())
    if (hit) flat.set([hit.distanceM, hit.x, hit.y, hit.heightM], 4 * index);
  return flat;
}

/** A column for each key. */
function features(terrain: Terrain, given: Question & { kind: keyof Features; window: Window; keys: string[] }) {
  const found: Record<string, unknown>[] = terrain.features(given.kind, given.window, given.spacingM);
  return given.keys.map((key) => Float64Array.from(found, (feature) => Number(feature[key] ?? Number.NaN)));
}

export const CALLS = {
  open: asking(({ bounds, crs, materials }) => ({ bounds, crs, materials })),
  grid: asking(grid),
  heights: asking((terrain, { xs, ys, spacingM }: AtPoints) => terrain.heightsAt(xs, ys, spacingM)),
  normals: asking((terrain, { xs, ys, spacingM }: AtPoints) => terrain.normalsAt(xs, ys, spacingM)),
  materials: asking((terrain, { xs, ys, spacingM }: AtPoints) => terrain.materialsAt(xs, ys, spacingM)),
  raycast: asking(raycast),
  features: asking(features),
  camera: asking(cameraOf),
  frame: asking(async (terrain, given: OfCamera) => (await cameraOf(terrain, given)).frame(given.index, given.eye)),
  generate: ({ source, options }: Job<GenerateOptions>, running: RunOptions) =>
    generate(source, { ...options, ...running }),
  seeds: async ({ source, seeds, options }: Job<GenerateOptions> & { seeds: SeedRange }, running: RunOptions) =>
    (await import('../seeds/work.ts')).generateSeeds(source, seeds, { ...options, ...running }),
  render: async ({ source, path, options }: Job<RenderOptions> & { path: string }, running: RunOptions) =>
    (await import('../render.ts')).render(source, path, { ...options, ...running }),
  export: async ({ source, options }: Job<ExportOptions>, running: RunOptions) =>
    (await import('../export.ts')).exportTerrain(source, { ...options, ...running }),
  bake: async ({ source, options }: Job<BakeOptions> & { source: string }, running: RunOptions) =>
    (await import('../bake.ts')).bake(source, { ...options, ...running }),
};
