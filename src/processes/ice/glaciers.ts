/**
 * Where ice ran. Snow gathers above the ice line and melts below it, and its flux Q, summed down the rivers, sets a
 * glacier's width w = 13 Q^0.27 and thickness h = w / 4 (after Hergarten 2021).
 */

import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { neighbour } from '../drainage/neighbours.ts';
import { ownAreasM2, type RiverGraph, readAtNodes } from '../drainage/river-graph.ts';
import { columnsEast, rowWidth } from '../land.ts';
import type { Fields } from '../process.ts';
import type { Raster } from '../sampling.ts';
import { placeOf, type Stamp } from '../stamps.ts';

/** A straight piece of trough, from its own place to one so far east and south. Pairs are for those two ends. */
export interface Trough extends Stamp {
  readonly eastM: number;
  readonly southM: number;
  readonly bedsM: readonly number[];
  readonly widthsM: readonly number[];
}

/** A metre of ice a year is gained this far above the ice line, and none more higher up. */
const FULL_SNOW_M = 500;
/** The ground that feeds a node stands about this far above its river. */
const HILLSIDE_M = 150;
/** The ice of a cold age melts over this many times its trough's width. */
const MELT_WIDTHS = 2;
export const glacierWidthM = (fluxM3PerYr: number): number => 13 * power(fluxM3PerYr, 0.27);
export const THICKNESS = 0.25;
/** The share of its thickness that a glacier cuts below the old river. */
const DEEPENING = 0.65;
const LEAST_WIDTH_M = 250;
/** How far from its middle a trough's walls can reach, in widths. */
export const WALL_REACH = 1.3;

/** In cubic metres a year, at each node. */
export function iceFluxesOf(
  { grid, heightsM }: Fields<'heightsM'>,
  rivers: RiverGraph,
  iceLineM: Raster<Float32Array>,
) {
  const { cells, receivers, lengthsM, order } = rivers;
  const linesM = readAtNodes(rivers, grid, iceLineM);
  const [ownM2, fluxes] = [ownAreasM2(rivers), sharedArray(Float64Array, cells.length)];
  for (let node = 0; node < cells.length; node++)
    fluxes[node] = ownM2[node] * clamp((heightsM[cells[node]] + HILLSIDE_M - linesM[node]) / FULL_SNOW_M, 0, 1);
  // Ice that leaves its class goes on melting by the line that it gathered under.
  const largest = new Float64Array(cells.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const [node, receiver] = [order[i], receivers[order[i]]];
    if (fluxes[node] === 0) continue;
    const meltMPerYr = Math.max(0, linesM[node] - heightsM[cells[node]]) / FULL_SNOW_M;
    const leftM3 = Math.max(0, fluxes[node] - meltMPerYr * MELT_WIDTHS * glacierWidthM(fluxes[node]) * lengthsM[node]);
    fluxes[receiver] += leftM3;
    if (leftM3 <= largest[receiver]) continue;
    largest[receiver] = leftM3;
    if (linesM[receiver] > linesM[node] + FULL_SNOW_M) linesM[receiver] = linesM[node];
  }
  return fluxes;
}

export function planTroughs(land: Fields<'heightsM' | 'links'>, rivers: RiverGraph, fluxes: Float64Array): Trough[] {
  const { grid, heightsM, links } = land;
  const { cells, receivers, lengthsM, mainDonors, order } = rivers;
  const widthsM = fluxes.map(glacierWidthM);
  const bedsM = widthsM.map((widthM, node) => heightsM[cells[node]] - DEEPENING * THICKNESS * widthM);
  // Only a trough that is open to the sea is cut below it.
  for (let node = 0; node < cells.length; node++) {
    const isMouth = receivers[node] === node && heightsM[neighbour(grid, cells[node], links[cells[node]])] <= 0;
    if (receivers[node] === node && !isMouth) bedsM[node] = heightsM[cells[node]];
  }
  for (const node of order)
    if (bedsM[receivers[node]] > 0) bedsM[node] = Math.max(bedsM[node], 0.2 * heightsM[cells[node]]);

  const leastM = Math.max(LEAST_WIDTH_M, 2 * grid.cellM);
  const troughs: Trough[] = [];
  const isEnd = new Uint8Array(cells.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const from = order[i];
    const donor = mainDonors[from];
    if (widthsM[from] < leastM || !(isEnd[from] || donor < 0 || widthsM[donor] < leastM)) continue;
    // A piece is long enough to cut across the river's small bends. A side glacier ends on its trunk, above its floor.
    let [to, last, runM] = [from, from, 0];
    do {
      runM += lengthsM[to];
      [last, to] = [to, receivers[to]];
    } while (runM < widthsM[from] / 2 && receivers[to] !== to && mainDonors[to] === last && widthsM[to] > 0);
    const own = mainDonors[to] === last && widthsM[to] > 0 ? to : last;
    if (own === to) isEnd[to] = 1;
    const [start, end] = [placeOf(grid, cells[from]), placeOf(grid, cells[to])];
    const eastM = columnsEast(grid, start.x, end.x) * grid.cellM * rowWidth(grid, start.y - 0.5);
    const southM = (end.y - start.y) * grid.cellM;
    const reachM = Math.hypot(eastM, southM) + WALL_REACH * Math.max(widthsM[from], widthsM[own]);
    troughs.push({
      ...start,
      reachM,
      eastM,
      southM,
      bedsM: [bedsM[from], bedsM[own]],
      widthsM: [widthsM[from], widthsM[own]],
    });
  }
  return troughs;
}
