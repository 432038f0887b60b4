import { lerp, smootherstep, smoothstep } from '../../core/math/curves.ts';
import { nearestSites } from '../../core/math/distance.ts';
import { valueAt } from '../sampling.ts';
import { blurred, type Chart, noiseOver, worldScale } from './chart.ts';
import type { Shoreline } from './shoreline.ts';

/** Where waves stop moving sand (Hallermeier 1981). */
export const CLOSURE_DEPTH_M = 6;
const SHELF_BREAK_DEPTH_M = 60;
const SHELF_OFF_PLAINS_M = 1300;
const SHELF_OFF_MOUNTAINS_M = 450;
/** The gradient of the shore behind a shelf that is halfway between the two. */
const HALFWAY_GRADIENT = 0.1;
const SLOPE_WIDTH_M = 2200;
const PAINT_BLUR_M = 450;
const PAINT_WARP_M = 220;
/** The size of the largest rises and hollows. */
const SWELL_M = 700;
/** The largest swell's share of the depth, and how far it moves the shelf's edge. */
const SWELL_SHARE = 0.025;
const SPUR_M = 200;

/** The depth at each node, as if there were no beach: a shelf, then a slope down to the painted depth. */
export function seaFloor(
  chart: Chart,
  paintedDepthM: (node: number) => number,
  shoreline: Shoreline,
  offshoreM: Float32Array,
): { depthsM: Float32Array; shelfShare: number } {
  const { width, height, cellM, land } = chart;
  const scale = worldScale(chart);
  // On a world the size of the Earth, shelves so come to its 70 km off plains.
  const shelfScale = scale * Math.cbrt(Math.max(1, scale));
  // Depths are carried under the land from the nearest sea, so that the blur does not feel the shore.
  const nearestSea = nearestSites(
    land.map((isLand) => 1 - isLand),
    chart,
  );
  const nearestM = new Float32Array(land.length).map((_, node) =>
    nearestSea[node] < 0 ? CLOSURE_DEPTH_M : paintedDepthM(nearestSea[node]),
  );
  const painted = { width, height, values: blurred(chart, nearestM, PAINT_BLUR_M * scale) };
  const [eastward, southward] = ['floor east', 'floor south'].map((name) => noiseOver(chart, name, 500 * scale));
  const swell = noiseOver(chart, 'swell', SWELL_M * scale, 3);
  // A distance has a crease midway between two shores, which the blur takes out.
  const outM = blurred(chart, offshoreM.slice(), 250 * scale);
  const gradients = shoreline.spread(({ gradient }) => gradient, 900 * scale);
  const warpNodes = (PAINT_WARP_M * scale) / cellM;

  let seaNodes = 0;
  let shelfNodes = 0;
  const depthsM = outM.map((_, node) => {
    const u = (node % width) + 0.5 + warpNodes * eastward[node];
    const v = Math.floor(node / width) + 0.5 + warpNodes * southward[node];
    const openM = valueAt(painted, chart, u / width, v / height);
    const steepness = gradients[node] / (gradients[node] + HALFWAY_GRADIENT);
    const shelfM = shelfScale * lerp(SHELF_OFF_PLAINS_M, SHELF_OFF_MOUNTAINS_M, steepness);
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
