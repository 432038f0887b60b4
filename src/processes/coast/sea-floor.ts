import { lerp, smootherstep, smoothstep } from '../../core/math/curves.ts';
import { nearestSites } from '../../core/math/distance.ts';
import { mix, stream } from '../../core/math/hash.ts';
import { type Cylinder, worldScale } from './cylinder.ts';
import type { FieldGrid } from './field-grid.ts';
import type { Shoreline } from './shoreline.ts';

/** Where waves stop moving sand (Hallermeier 1981). */
export const CLOSURE_DEPTH_M = 6;
const SHELF_BREAK_DEPTH_M = 60;
const SHELF_OFF_PLAINS_M = 1300;
const SHELF_OFF_MOUNTAINS_M = 450;
/** The gradient of the shore behind a shelf that is halfway between the two. */
const HALFWAY_GRADIENT = 0.06;
const SLOPE_WIDTH_M = 2200;
const PAINT_BLUR_M = 450;
const PAINT_WARP_M = 220;
/** The sizes of rises and hollows, in metres. Each has a height in proportion to its size. */
const SWELL_SIZES_M = [700, 260, 110];
/** The largest swell's share of the depth, and how far it moves the shelf's edge. */
const SWELL_SHARE = 0.025;
const SPUR_M = 200;

export interface SeaPaint {
  /** Each cell's class, and each sea class's depth below sea level. */
  classes: Uint8Array;
  seaDepthsM: ArrayLike<number>;
}

/** The painted depth at each node, carried under the land from the nearest sea so that a blur does not feel the shore. */
function paintedDepths(world: Cylinder & SeaPaint, grid: FieldGrid, shoreline: Shoreline): Float32Array {
  const { width, height, land, classes, seaDepthsM } = world;
  const depthsM = new Float32Array(grid.nodeCount);
  const isSea = new Uint8Array(grid.nodeCount);
  const sample = (node: number, cell: number) => {
    if (land[cell]) return;
    isSea[node] = 1;
    depthsM[node] = seaDepthsM[classes[cell]];
  };
  // Water too narrow to lie under a node still has stations.
  for (const { x, y } of shoreline.stations) sample(grid.nodeAt(x, y), Math.floor(y) * width + Math.floor(x));
  for (let row = 0; row < grid.height; row++) {
    const start = grid.cellUnder(row, height) * width;
    for (let column = 0; column < grid.width; column++)
      sample(row * grid.width + column, start + grid.cellUnder(column, width));
  }
  const nearest = nearestSites(isSea, grid);
  return grid.field((node) => depthsM[nearest[node]] ?? 0);
}

/** The depth at each node, as if there were no beach: a shelf, then a slope down to the painted depth. */
export function seaFloor(
  world: Cylinder & SeaPaint,
  grid: FieldGrid,
  shoreline: Shoreline,
  offshoreM: Float32Array,
): { depthsM: Float32Array; shelfShare: number } {
  const scale = worldScale(world);
  const noise = (index: number, sigmaM: number) =>
    grid.noise(mix(stream(world.seed, 'sea floor'), index), sigmaM * scale);
  const paintedM = grid.blur(paintedDepths(world, grid, shoreline), PAINT_BLUR_M * scale);
  const [eastward, southward] = [noise(0, 500), noise(1, 500)];
  const swell = new Float32Array(grid.nodeCount);
  for (const [index, sizeM] of SWELL_SIZES_M.entries()) {
    const values = noise(2 + index, sizeM);
    for (let node = 0; node < swell.length; node++) swell[node] += (sizeM / SWELL_SIZES_M[0]) * values[node];
  }
  // A distance has a crease midway between two shores, which the blur takes out.
  const outM = grid.blur(offshoreM.slice(), 250 * scale);
  const gradients = shoreline.spread(({ backshoreM }) => backshoreM / world.cellM, 900 * scale);
  const warpNodes = (PAINT_WARP_M * scale) / grid.spacingM;

  let seaNodes = 0;
  let shelfNodes = 0;
  const depthsM = grid.field((node) => {
    const u = (node % grid.width) + warpNodes * eastward[node];
    const v = Math.floor(node / grid.width) + warpNodes * southward[node];
    const openM = grid.interpolate(paintedM, u, v);
    const steepness = gradients[node] / (gradients[node] + HALFWAY_GRADIENT);
    const shelfM = scale * lerp(SHELF_OFF_PLAINS_M, SHELF_OFF_MOUNTAINS_M, steepness);
    const onShelfM = lerp(CLOSURE_DEPTH_M, SHELF_BREAK_DEPTH_M, smoothstep(outM[node] / (1.5 * shelfM)));
    const spurM = SPUR_M * scale * swell[node] * smoothstep(outM[node] / shelfM);
    const descent = smootherstep((outM[node] + spurM - 0.6 * shelfM) / (SLOPE_WIDTH_M * scale));
    // A sea painted shallower than the shelf takes over from it smoothly.
    const shallowM = openM > 0 ? openM * Math.tanh(onShelfM / openM) : 0;
    const depthM = lerp(shallowM, openM, descent) * (1 + SWELL_SHARE * swell[node]);
    if (offshoreM[node] > 0) seaNodes++;
    if (offshoreM[node] > 0 && depthM < 2 * SHELF_BREAK_DEPTH_M) shelfNodes++;
    return depthM;
  });
  return { depthsM, shelfShare: shelfNodes / Math.max(seaNodes, 1) };
}
