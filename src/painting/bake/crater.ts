/** An impact is an event and not a rate, and erosion would drain its basin, so it is stamped on the finished land. */

import { blur } from '../../core/math/blur.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { siteDistances } from '../../core/math/distance.ts';
import { CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';
import { flood, routeFlood } from '../../processes/drainage/flood.ts';
import { type CellGrid, gridLattice } from '../../processes/drainage/lattice.ts';
import { accumulate, upstreamOrder } from '../../processes/drainage/network.ts';
import type { ErosionProblem, Landscape } from '../../processes/erosion/problem.ts';
import { Patches } from '../picture/patches.ts';
import type { Legend, PaintedClass } from '../settings/legend.ts';

type Crater = NonNullable<PaintedClass['crater']>;

/** As shares of a crater's radius: the blur that rounds off its painted outline, and the one that parts gullies from hills. */
const ROUNDING = 0.09;
const GULLY_SIZE = 0.05;
/** The depth of gullies on the rim and on the floor, over their depth in the eroded ground. */
const GULLIES_AT_RIM = 1;
const GULLIES_ON_FLOOR = 0.05;

/** The crest's alcoves and spurs, again as shares of the radius: their size, and their usual depth. */
const SCALLOP_SIZE = 0.24;
const SCALLOP_DEPTH = 0.015;
/** The share of a slope over which its crest is rounded. */
const CREST = 0.035;

/** From 0 to 1, gentle at the foot and steepest just below the top. */
function rise(t: number): number {
  const belowCrest = (gap: number) => Math.sqrt(gap * gap + CREST * CREST) - CREST;
  const rounded = Math.max(0, 1 - belowCrest(1 - t) / belowCrest(1));
  return lerp(rounded ** 1.7, smoothstep(rounded), 0.3);
}

/** The height at `t` of the way in from the edge, given the eroded ground's broad height and its gullies. */
function craterHeight(
  { rim_m, floor_m, rim_at, wall_at }: Crater,
  t: number,
  broadM: number,
  gulliesM: number,
): number {
  if (t < rim_at) {
    const share = rise(t / rim_at);
    return Math.max(
      lerp(broadM, rim_m, share) + gulliesM * lerp(1, GULLIES_AT_RIM, share),
      (broadM + gulliesM) * (1 - share),
    );
  }
  const share = rise(Math.max(0, (wall_at - t) / (wall_at - rim_at)));
  return lerp(floor_m, rim_m, share) + gulliesM * lerp(GULLIES_ON_FLOOR, GULLIES_AT_RIM, Math.sqrt(share));
}

/** Stamps every patch of a crater class, and keeps the land around them draining. `classes` covers the grid. */
export function stampCraters(landscape: Landscape, grid: ErosionProblem, classes: Uint8Array, legend: Legend): void {
  const { land } = grid;
  let stamped: Uint8Array | undefined;
  legend.classes.forEach(({ crater }, index) => {
    if (!crater || !classes.some((each, cell) => each === index && land[cell])) return;
    const outside = classes.map((each, cell) => (each === index && land[cell] ? 0 : 1));
    stampClass(landscape.heightsM, grid, outside, crater);
    stamped = outside.map((flag, cell) => (flag ? (stamped?.[cell] ?? 0) : 1));
  });
  if (stamped) reroute(landscape, grid, land, stamped);
}

function stampClass(heightsM: Float32Array, grid: ErosionProblem, outside: Uint8Array, crater: Crater): void {
  const patches = new Patches(outside, [1, 0], grid);
  const inward = siteDistances(outside, grid);
  const forEachCell = (visit: (patch: number, cell: number) => void) =>
    patches.forEachRun((patch, y, from, to) => {
      for (let x = from; x < to; x++) visit(patch, y * grid.width + x);
    });
  const widest = patches.areas.map(() => 0);
  forEachCell((patch, cell) => {
    widest[patch] = Math.max(widest[patch], inward[cell]);
  });
  const largest = widest.reduce((most, each) => Math.max(most, each));
  const radius = Math.ceil(ROUNDING * largest);
  const rounded = blur(inward.slice(), grid, radius);
  const broadM = blur(heightsM.slice(), grid, Math.ceil(GULLY_SIZE * largest));
  const scallops = unitNoise(grid.seed, 'crater', SCALLOP_SIZE * largest, 3, 0.42);
  const points = new CylinderPoints(grid.worldColumns, grid.width);
  patches.forEachRun((patch, y, from, to) => {
    points.count = 0;
    for (let x = from; x < to; x++) points.add(grid.originColumn + x, grid.originRow + y);
    points.read(scallops).forEach((noise, i) => {
      const cell = y * grid.width + from + i;
      // The edge must stay at 0 and the middle at 1, and both the blur and the noise would move them.
      const freedom = smoothstep(inward[cell] / (2.5 * radius)) * smoothstep(4 * (1 - inward[cell] / widest[patch]));
      const distance = lerp(inward[cell], rounded[cell] + SCALLOP_DEPTH * largest * noise, freedom);
      const t = Math.max(0, distance - 0.5) / (widest[patch] - 0.5);
      heightsM[cell] = craterHeight(crater, t, broadM[cell], heightsM[cell] - broadM[cell]);
    });
  });
}

/** Enough that a float32 height of some kilometres still falls from cell to cell. */
const FILL_STEP_M = 1e-3;

/** A crater inland may dam a river. What lies behind it then fills with sediment, up to where it spills. */
function reroute(
  { heightsM, receivers, areaM2 }: Landscape,
  grid: CellGrid,
  land: Uint8Array,
  stamped: Uint8Array,
): void {
  const isDammed = receivers.some((receiver, cell) => land[cell] && stamped[receiver] && !stamped[cell]);
  if (isDammed) {
    const lattice = gridLattice(grid);
    const flooded = flood(lattice, heightsM, (cell) => !land[cell]);
    receivers.set(routeFlood(lattice, flooded));
    const order = upstreamOrder(receivers);
    const { levelsM } = flooded;
    for (const cell of order) {
      if (levelsM[cell] <= levelsM[receivers[cell]]) levelsM[cell] = levelsM[receivers[cell]] + FILL_STEP_M;
      if (!stamped[cell]) heightsM[cell] = levelsM[cell];
    }
    for (let cell = 0; cell < land.length; cell++) areaM2[cell] = land[cell] * grid.cellM ** 2;
    accumulate(areaM2, receivers, order);
  }
  // The rivers that were solved there no longer follow the ground.
  for (let cell = 0; cell < stamped.length; cell++) if (stamped[cell]) areaM2[cell] = grid.cellM ** 2;
}
