/** The rivers of any ground, solved once on a jittered lattice and kept as flat arrays that threads can share. */

import type { Points } from '../../core/math/points.ts';
import { power } from '../../core/math/power.ts';
import { findRoutes, type Routes } from './drainage-routes.ts';
import { MAX_NEIGHBOURS } from './lattice.ts';
import { accumulate, upstreamOrder } from './network.ts';
import type { NodeLattice } from './node-lattice.ts';
import { type Survey, survey } from './survey.ts';

export const NO_GROUND = 0;
export const LAND = 1;
/** Land beside a lake. */
export const SHORE = 2;
export const LAKE = 3;
export const SEA = 4;

export interface DrainageSettings {
  /** A hash, as `stream` gives. */
  readonly seed: number;
  readonly seaLevelM: number | null;
  /** The least area that a stream drains. */
  readonly sourceAreaM2: number;
  /** Left out, these two follow from the land's relief. */
  readonly valleyDepthM: number | null;
  readonly basinDepthM: number | null;
}

/** Each array has a value for each node, or three for a position. */
export type DrainageGraph = {
  readonly kinds: Uint8Array;
  readonly positions: Float64Array;
  /** Where each node drains: to itself at an outlet. */
  readonly receivers: Int32Array;
  /** The stream that brings each node the most water, or -1. */
  readonly mainDonors: Int32Array;
  readonly areaM2: Float32Array;
  /** The valley's floor, which never rises downstream. In a lake it is the lake's level. */
  readonly floorsM: Float64Array;
  /** How far the ground lies from the floor, above or below. */
  readonly wallsM: Float32Array;
};

/** Bankfull depth = 0.30 A^0.213, with A in km² (Bieger et al. 2015). */
export const channelDepthM = (areaM2: number): number => 0.3 * power(areaM2 / 1e6, 0.213);

/** A valley's depth grows as A^0.35, and is whole once it drains this many cells. */
const FULL_DEPTH_CELLS = 64;
const DEPTH_EXPONENT = 0.35;
const DEPTH_PER_CELL = 1 / 50;
const DEPTH_PER_RELIEF = 1 / 12;
const BASIN_PER_RELIEF = 1 / 20;
/** A mouth's floor ends this share of the valley's depth under the sea. */
const DROWNED_SHARE = 0.1;
/** How far a node moves toward the middle of its neighbours up and down the river. */
const EASING = 0.4;

export function buildDrainageGraph(
  lattice: NodeLattice,
  heightsAt: (places: Points) => Float64Array,
  settings: DrainageSettings,
): DrainageGraph {
  const { seaLevelM, sourceAreaM2 } = settings;
  const ground = survey(lattice, settings.seed, heightsAt);
  const { heightsM, positions } = ground;
  const reliefM = reliefAbove(heightsM, seaLevelM ?? -Infinity);
  const valleyDepthM = settings.valleyDepthM ?? Math.min(DEPTH_PER_CELL * lattice.cellM, DEPTH_PER_RELIEF * reliefM);
  const basinDepthM = settings.basinDepthM ?? Math.max(BASIN_PER_RELIEF * reliefM, 1e-6 * lattice.cellM);
  const routes = findRoutes(lattice, ground, seaLevelM, basinDepthM);
  const { receivers } = routes;

  const kinds = new Uint8Array(ground.nodeCount);
  for (let node = 0; node < kinds.length; node++) {
    if (!Number.isNaN(heightsM[node])) kinds[node] = heightsM[node] < (seaLevelM ?? -Infinity) ? SEA : LAND;
    if (kinds[node] !== LAND) ground.cellAreasM2[node] = 0;
  }
  const leastM = markLakes(ground, routes, kinds);
  const order = upstreamOrder(receivers);
  const areaM2 = new Float32Array(accumulate(ground.cellAreasM2, receivers, order));
  const streams = order.filter((node) => areaM2[node] >= sourceAreaM2);
  const mainDonors = new Int32Array(kinds.length).fill(-1);
  for (const node of streams) {
    const rival = mainDonors[receivers[node]];
    if (rival < 0 || areaM2[node] > areaM2[rival]) mainDonors[receivers[node]] = node;
  }

  const graph = {
    kinds,
    positions,
    receivers,
    mainDonors,
    areaM2,
    floorsM: heightsM.slice(),
    wallsM: new Float32Array(kinds.length),
  };
  const fullAreaM2 = FULL_DEPTH_CELLS * Math.max(lattice.cellM ** 2, sourceAreaM2);
  const cutAt = (node: number) => valleyDepthM * power(Math.min(1, areaM2[node] / fullAreaM2), DEPTH_EXPONENT);
  gradeFloors(graph, streams, { levelsM: routes.levelsM, leastM, seaLevelM: seaLevelM ?? 0, basinDepthM, cutAt });
  for (const node of streams) {
    if (kinds[node] !== LAKE) graph.wallsM[node] = Math.abs(heightsM[node] - graph.floorsM[node]);
  }
  easeCorners(graph, streams, lattice.body.meanRadiusM);
  return graph;
}

function reliefAbove(heightsM: Float64Array, seaLevelM: number): number {
  let [lowM, highM] = [Infinity, -Infinity];
  for (let node = 0; node < heightsM.length; node++) {
    if (heightsM[node] < lowM) lowM = heightsM[node];
    if (heightsM[node] > highM) highM = heightsM[node];
  }
  return Math.max(0, highM - Math.max(lowM, seaLevelM));
}

/** Marks lakes and their shores, and returns the level below which a floor at each node would drain one. */
function markLakes(ground: Survey, { lakes }: Routes, kinds: Uint8Array): Float64Array {
  const leastM = new Float64Array(kinds.length).fill(-Infinity);
  const around = new Int32Array(MAX_NEIGHBOURS);
  for (const { nodes, levelM } of lakes) {
    for (const node of nodes) {
      kinds[node] = LAKE;
      for (let i = ground.neighbours(node, around) - 1; i >= 0; i--) {
        if (kinds[around[i]] === LAND) kinds[around[i]] = SHORE;
        leastM[around[i]] = Math.max(leastM[around[i]], levelM);
      }
    }
  }
  return leastM;
}

interface Grading {
  readonly levelsM: Float64Array;
  readonly leastM: Float64Array;
  readonly seaLevelM: number;
  readonly basinDepthM: number;
  /** How far below the ground a node's floor would lie, far above its base level. */
  cutAt(node: number): number;
}

/**
 * Turns the heights in `floorsM` into floors. At h above the lake, sea or outlet that it runs to, a floor lies
 * c·h / (c + h) under the ground, c being the cut for its area. It then goes on through any sill downstream.
 */
function gradeFloors({ kinds, receivers, floorsM }: DrainageGraph, streams: Int32Array, grading: Grading): void {
  const { levelsM, leastM, seaLevelM, basinDepthM, cutAt } = grading;
  const basesM = levelsM.map((levelM, node) => (kinds[node] === SEA ? seaLevelM : levelM));
  for (const node of streams) {
    const receiver = receivers[node];
    if (kinds[receiver] === SEA) floorsM[receiver] = seaLevelM - DROWNED_SHARE * cutAt(receiver);
    if (kinds[node] !== LAKE) basesM[node] = basesM[receiver];
    const aboveM = Math.max(floorsM[node], levelsM[node] - basinDepthM) - basesM[node];
    floorsM[node] = basesM[node] + (aboveM > 0 ? (aboveM * aboveM) / (aboveM + cutAt(node)) : 0);
  }
  for (let i = streams.length - 1; i >= 0; i--) {
    const receiver = receivers[streams[i]];
    floorsM[streams[i]] = Math.max(floorsM[streams[i]], leastM[streams[i]]);
    if (receivers[receiver] !== receiver) floorsM[receiver] = Math.min(floorsM[receiver], floorsM[streams[i]]);
  }
  for (const node of streams) floorsM[node] = Math.max(floorsM[node], floorsM[receivers[node]]);
  for (let node = 0; node < kinds.length; node++) if (kinds[node] === LAKE) floorsM[node] = levelsM[node];
}

/** Takes the lattice's eight directions out of each river's course. Lakes and shores stay where they were surveyed. */
function easeCorners({ kinds, positions, receivers, mainDonors }: DrainageGraph, streams: Int32Array, radiusM: number) {
  const before = positions.slice();
  for (const node of streams) {
    if (kinds[node] !== LAND || mainDonors[node] < 0) continue;
    let square = 0;
    for (let axis = 0; axis < 3; axis++) {
      const middle = (before[3 * mainDonors[node] + axis] + before[3 * receivers[node] + axis]) / 2;
      positions[3 * node + axis] += EASING * (middle - before[3 * node + axis]);
      square += positions[3 * node + axis] ** 2;
    }
    if (radiusM < Infinity)
      for (let axis = 0; axis < 3; axis++) positions[3 * node + axis] *= radiusM / Math.sqrt(square);
  }
}
