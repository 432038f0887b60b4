import { lerp, smootherstep, smoothstep } from '../../math/curves.ts';
import { nearestSites } from '../../math/distance.ts';
import { mix, stream } from '../../math/hash.ts';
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
/** Rises and hollows: each size in metres, with its standard deviation as a share of the depth. */
const SWELLS = [
  [900, 0.025],
  [320, 0.01],
  [120, 0.003],
];

export interface SeaPaint {
  /** Each cell's class, and each sea class's depth below sea level. */
  classes: Uint8Array;
  seaDepthsM: ArrayLike<number>;
}

/** The painted depth at each node, carried under the land from the nearest sea so that a blur does not feel the shore. */
function paintedDepths(world: Cylinder & SeaPaint, grid: FieldGrid): Float32Array {
  const { width, height, land, classes, seaDepthsM } = world;
  const depthsM = new Float32Array(grid.nodeCount);
  const isSea = new Uint8Array(grid.nodeCount);
  for (let y = 0; y < height; y++) {
    for (let x = 0, cell = y * width; x < width; x++, cell++) {
      if (land[cell]) continue;
      const node = grid.nodeAt(x + 0.5, y + 0.5);
      isSea[node] = 1;
      depthsM[node] = seaDepthsM[classes[cell]];
    }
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
  const paintedM = grid.blur(paintedDepths(world, grid), PAINT_BLUR_M * scale);
  const [eastward, southward, widening] = [noise(0, 600), noise(1, 600), noise(2, 700)];
  const swell = new Float32Array(grid.nodeCount);
  for (const [index, [sizeM, share]] of SWELLS.entries()) {
    const values = noise(3 + index, sizeM);
    for (let node = 0; node < swell.length; node++) swell[node] += share * values[node];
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
    const shelfM = scale * lerp(SHELF_OFF_PLAINS_M, SHELF_OFF_MOUNTAINS_M, steepness) * Math.exp(0.2 * widening[node]);
    const onShelfM = lerp(CLOSURE_DEPTH_M, SHELF_BREAK_DEPTH_M, smoothstep(outM[node] / (1.5 * shelfM)));
    const descent = smootherstep((outM[node] - 0.6 * shelfM) / (SLOPE_WIDTH_M * scale));
    // A sea painted shallower than the shelf takes over from it smoothly.
    const shallowM = openM > 0 ? openM * Math.tanh(onShelfM / openM) : 0;
    const depthM = lerp(shallowM, openM, descent) * (1 + swell[node]);
    if (offshoreM[node] > 0) seaNodes++;
    if (offshoreM[node] > 0 && depthM < 2 * SHELF_BREAK_DEPTH_M) shelfNodes++;
    return depthM;
  });
  return { depthsM, shelfShare: shelfNodes / Math.max(seaNodes, 1) };
}
