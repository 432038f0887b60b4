/** How high sediment stands along each river, and where it spreads as fans and deltas. */
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, smoothstep } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { LEAST_FALL } from '../drainage/directions.ts';
import { EAST, linkLengthM, neighbour, SOUTH } from '../drainage/neighbours.ts';
import { nodesOfTile, type RiverGraph, readAtCell } from '../drainage/river-graph.ts';
import { hillsideSlope, type Setting } from '../erosion/law.ts';
import { columnOn } from '../land.ts';
import type { Fields } from '../process.ts';
import { placeOf, type Stamp } from '../stamps.ts';
import { BUDGET_YR } from './budget.ts';

/** A cone that falls from its apex to its toe over `radiusM`. A delta is one whose toe is the sea. */
export interface Fan extends Stamp {
  readonly apexM: number;
  readonly toeM: number;
  readonly radiusM: number;
  /** The node of the rivers whose load builds it. */
  readonly node: number;
  /** For a delta: the way to the open sea, east and south, of length 1. */
  readonly seaward?: readonly number[];
}

/** Floors widen as about A^0.35 (Clubb, Weir and Mudd 2022). */
export const floorWidthM = (areaM2: number): number => 48 * power(areaM2 / 1e6, 0.35);
/** A floor reaches that width once this much drains; gullies have none. */
const FULL_FLOOR_AREA_M2 = 2e6;
const DEEPEST_FILL_M = 120;
/** A floor rises across itself and up its side valleys at this share of its walls' gradient. */
export const FLOOR_TILT = 0.04;

/** A fan begins where a river's basin rises this many times as fast as the ground that it has come to. */
const RANGE_FRONT = 2.2;
const LEAST_FAN_AREA_M2 = 1e5;
const LONGEST_FAN_M = 6000;
const GENTLEST_FAN = 0.004;
/** Fans cover about A^0.9 (Hooke and Rohrer 1977), here as a half disc. */
const fanRadiusM = (areaM2: number) => 1000 * Math.sqrt((2 / Math.PI) * power(areaM2 / 1e6, 0.9));
const fanSlope = (areaM2: number) => Math.min(0.07, 0.05 * power(areaM2 / 1e6, -0.25));

/** The years that the sea has stood at its level, times the share of a river's load that stays in its delta. */
export const DELTA_YR = 6000 * 0.05;
export const DELTA_DEPTH_M = 20;
const DELTA_SLOPE = 0.002;
const LEAST_DELTA_CELLS = 4;

/** A delta's wings run this many radii along the shore, which gives it the area of a half disc. */
export const WING_RADII = 2.1;

/** The radius of a half disc of delta that holds a volume. */
export const deltaRadiusM = (volumeM3: number): number => Math.sqrt((2 * volumeM3) / (Math.PI * DELTA_DEPTH_M));

/** The open water from a mouth in one direction, up to a limit. */
function openM({ grid, heightsM }: Fields<'heightsM'>, mouth: number, heading: number, mostM: number): number {
  const { x, y } = placeOf(grid, mouth);
  for (let run = 2; run * grid.cellM < mostM; run++) {
    const column = columnOn(grid, Math.floor(x + run * Math.cos(heading)));
    const row = Math.floor(y + run * Math.sin(heading));
    if (column < 0 || !(heightsM[row * grid.width + column] <= 0)) return run * grid.cellM;
  }
  return mostM;
}

/** The median open water in a fan of directions off a mouth, up to a limit. */
function clearanceM(land: Fields<'heightsM' | 'links'>, mouth: number, mostM: number): number {
  const heading = Math.atan2(SOUTH[land.links[mouth]], EAST[land.links[mouth]]);
  return [-0.8, -0.4, 0, 0.4, 0.8].map((turn) => openM(land, mouth, heading + turn, mostM)).sort((a, b) => a - b)[2];
}

/** The mean direction of the water within some distance of a mouth. */
function seawardOf(land: Fields<'heightsM'>, mouth: number, withinM: number): number[] {
  const headings = Array.from({ length: 32 }, (_, ray) => (ray * Math.PI) / 16);
  const runsM = headings.map((heading) => openM(land, mouth, heading, withinM));
  const way = [Math.cos, Math.sin].map((part) => headings.reduce((sum, at, ray) => sum + runsM[ray] * part(at), 0));
  return way.map((part, axis) => part / Math.hypot(...way) || axis);
}

/** Opposite links, in pairs. */
const SECTIONS = Uint8Array.of(1, 2, 3, 4, 5, 8, 6, 7);

/** How far a valley's sides stand above its river, so far out from it: the lower side of the steepest section. */
function wallsM({ grid, heightsM }: Fields<'heightsM'>, cell: number, outM: number): number {
  const row = (cell / grid.width) | 0;
  const column = cell - row * grid.width;
  let topM = heightsM[cell];
  for (let pair = 0; pair < SECTIONS.length; pair += 2) {
    const steps = outM / linkLengthM(grid, row, SECTIONS[pair]);
    let lowerM = Infinity;
    for (let side = pair; side < pair + 2; side++) {
      const x = columnOn(grid, column + Math.round(steps * EAST[SECTIONS[side]]));
      const y = clamp(row + Math.round(steps * SOUTH[SECTIONS[side]]), 0, grid.height - 1);
      lowerM = Math.min(lowerM, heightsM[x < 0 ? cell : y * grid.width + x]);
    }
    topM = Math.max(topM, lowerM);
  }
  return topM - heightsM[cell];
}

/** A world's rivers, and what is known of each node. */
export interface Floors {
  readonly land: Fields<'heightsM' | 'links' | 'sedimentCm'>;
  readonly rivers: RiverGraph;
  readonly setting: Setting;
  /** What it carries in a year, if none is laid down. */
  readonly loads: Float64Array;
  readonly upliftMPerYr: Float32Array;
  readonly floorsM: Float32Array;
  readonly tilts: Float32Array;
  /** Not 0 where a river may build no delta. Null if none may. */
  readonly noDeltas: ArrayLike<number> | null;
}

/** Writes the floors and tilts of a tile's nodes, and returns their fans and deltas. */
export function planFloors(job: Floors, tile: Tile): Fan[] {
  const { land, rivers, loads, upliftMPerYr: uplift, floorsM, tilts, noDeltas } = job;
  const { grid, heightsM, links } = land;
  const { cells, areasM2, receivers, lengthsM, mainDonors } = rivers;
  const { geology, law } = job.setting;
  const isBeyondRange = (node: number) => node >= 0 && loads[node] > RANGE_FRONT * uplift[node] * areasM2[node];
  const fans: Fan[] = [];
  const addFan = (node: number, radiusM: number, toeM: number, apexM: number) => {
    if (apexM <= floorsM[node] && toeM > 0) return;
    const reachM = (toeM === 0 ? 1.1 * WING_RADII : 1.6) * radiusM;
    const seaward = toeM === 0 ? seawardOf(land, cells[node], reachM) : undefined;
    fans.push({ ...placeOf(grid, cells[node]), node, reachM, radiusM, toeM, apexM, seaward });
    floorsM[node] = Math.max(floorsM[node], apexM);
  };

  for (let [node, end] = nodesOfTile(rivers, grid, tile); node < end; node++) {
    const [bedM, areaM2] = [heightsM[cells[node]], areasM2[node]];
    const widthM = floorWidthM(areaM2) * Math.sqrt(smoothstep(areaM2 / FULL_FLOOR_AREA_M2));
    const outM = Math.max(widthM / 2, grid.cellM);
    const walls = wallsM(land, cells[node], outM) / outM;
    // A V with walls of gradient s is W wide at a height of W s / 2. A floor narrower than a cell cannot show.
    const fillM = Math.min((widthM * walls) / 2, DEEPEST_FILL_M) * smoothstep(widthM / grid.cellM / 1.5);
    floorsM[node] = bedM + (fillM * bedM) / (bedM + 2 * fillM || 1);
    tilts[node] = FLOOR_TILT * walls;
    if (receivers[node] === node) {
      const next = neighbour(grid, cells[node], links[cells[node]]);
      const wantedM = Math.min(deltaRadiusM(loads[node] * DELTA_YR), 0.15 * Math.sqrt(areaM2));
      if (next < 0 || heightsM[next] > 0 || !noDeltas || noDeltas[node] || wantedM < LEAST_DELTA_CELLS * grid.cellM)
        continue;
      // A delta does not close a strait or fill a bay.
      const radiusM = clearanceM(land, cells[node], 5 * wantedM) / 5;
      if (radiusM >= LEAST_DELTA_CELLS * grid.cellM) addFan(node, radiusM, 0, Math.min(DELTA_SLOPE * radiusM, 10));
    } else if (areaM2 > LEAST_FAN_AREA_M2 && isBeyondRange(node) && !isBeyondRange(mainDonors[node])) {
      const wantedM = clamp(fanRadiusM(areaM2), 0, LONGEST_FAN_M);
      let [toe, runM] = [node, 0];
      // It ends at a larger river, which it would otherwise dam.
      const goesOn = (from: number) => receivers[from] !== from && areasM2[receivers[from]] < 3 * areaM2;
      for (; runM < 1.3 * wantedM && goesOn(toe); toe = receivers[toe]) runM += lengthsM[toe];
      const [radiusM, toeM] = [runM / 1.3, heightsM[cells[toe]]];
      const [rate, limit] = [geology.ratesMPerYr, geology.limits].map((values) =>
        readAtCell({ ...geology, values }, grid, cells[node]),
      );
      const slope = Math.min(
        fanSlope(areaM2),
        0.25 * hillsideSlope(law, (rate * loads[node]) / (uplift[node] * areaM2), limit, grid.cellM),
      );
      let gorge = node;
      for (let backM = 0; backM < radiusM / 3 && mainDonors[gorge] >= 0; backM += lengthsM[gorge])
        gorge = mainDonors[gorge];
      // A fan holds no more than its river brought, and does not overtop the valley that it comes from.
      const heightM = Math.min(slope * radiusM, (6 * loads[node] * BUDGET_YR) / (Math.PI * radiusM ** 2));
      const apexM = Math.min(toeM + heightM, bedM + 0.4 * wallsM(land, cells[gorge], 3 * outM));
      if (radiusM > 3 * grid.cellM && apexM - toeM > GENTLEST_FAN * radiusM) addFan(node, radiusM, toeM, apexM);
    }
  }
  return fans;
}

/** Raises each floor above the one downstream of it. */
export function gradeFloors({
  land: { heightsM },
  rivers: { cells, receivers, lengthsM, order },
  floorsM,
  tilts,
}: Floors): void {
  for (let i = 0; i < order.length; i++) {
    const node = order[i];
    const receiver = receivers[node];
    const riseM = Math.min(tilts[node] * lengthsM[node], 0.3 * (heightsM[cells[node]] - heightsM[cells[receiver]]));
    floorsM[node] = Math.max(floorsM[node], (floorsM[receiver] + riseM) * (1 + LEAST_FALL));
  }
}
