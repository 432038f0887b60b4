/** Measures finished land, in groups. Gradients are central differences. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { linkLengthM, neighbour, OPPOSITE } from '../drainage/neighbours.ts';
import type { RiverGraph } from '../drainage/river-graph.ts';
import { rowWidth } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { type Raster, readCells } from '../sampling.ts';
import {
  AXIS_TOLERANCE_DEG,
  addPoint,
  emptyStatistics,
  type LandStatistics,
  poolStatistics,
  SLOPE_BINS_A_DEGREE,
} from './sums.ts';

/** A cell's group is 256 times its region, plus its class. */
export interface Grouping {
  readonly classes: Uint8Array;
  readonly regions: Raster<Int32Array>;
}

export interface Measuring extends Grouping {
  readonly rivers: RiverGraph;
  /** The least drained area of a channel. */
  readonly channelAreaM2: number;
}

export const regionAt = (
  { width, height, values }: Raster<Int32Array>,
  grid: Fields<never>['grid'],
  column: number,
  row: number,
) =>
  values[Math.floor(((row + 0.5) * height) / grid.height) * width + Math.floor(((column + 0.5) * width) / grid.width)];

const AXIS_TANGENT = Math.tan(AXIS_TOLERANCE_DEG * RADIANS_PER_DEGREE);

export function measureTile({ land, classes, regions }: Grouping & { land: Fields<'heightsM' | 'flow'> }, tile: Tile) {
  const { grid, flow } = land;
  const box = grownBy(tile, 1);
  const heightsM = readCells(land.heightsM, grid, box, new Float32Array(box.width * box.height), Number.NaN);
  const groups = new Map<number, LandStatistics>();
  let [lastGroup, sums] = [Number.NaN, emptyStatistics()];
  for (let y = 0; y < tile.height; y++) {
    const row = tile.row + y;
    const widthM = grid.cellM * rowWidth(grid, row);
    for (
      let x = 0, cell = row * grid.width + tile.column, at = (y + 1) * box.width + 1;
      x < tile.width;
      x++, cell++, at++
    ) {
      if (flow[cell] === 0) continue;
      const group = 256 * regionAt(regions, grid, tile.column + x, row) + classes[cell];
      if (group !== lastGroup) {
        sums = groups.get(group) ?? emptyStatistics();
        groups.set(group, sums);
        lastGroup = group;
      }
      const heightM = heightsM[at];
      sums.cells++;
      sums.areaM2 += widthM * grid.cellM;
      sums.volumeM3 += widthM * grid.cellM * heightM;
      if (heightM < sums.lowestM) sums.lowestM = heightM;
      if (heightM > sums.highestM) sums.highestM = heightM;
      // At the world's edge there is no difference across it.
      const east = Math.abs(heightsM[at + 1] - heightsM[at - 1]) / (2 * widthM) || 0;
      const south = Math.abs(heightsM[at + box.width] - heightsM[at - box.width]) / (2 * grid.cellM) || 0;
      sums.slopeHistogram[
        (Math.atan(Math.sqrt(east * east + south * south)) * (SLOPE_BINS_A_DEGREE / RADIANS_PER_DEGREE)) | 0
      ]++;
      if (east < AXIS_TANGENT * south || south < AXIS_TANGENT * east) sums.axisCells++;
    }
  }
  return groups;
}

/** The length of the main stream above a cell, found by following the largest donor. */
function headLengthM({ grid, links, flow }: Fields<'links' | 'flow'>, first: number): number {
  let lengthM = 0;
  for (let cell = first; ; ) {
    let donor = -1;
    for (let link = 1; link <= 8; link++) {
      const next = neighbour(grid, cell, link);
      if (next >= 0 && links[next] === OPPOSITE[link] && (donor < 0 || flow[next] > flow[donor])) donor = next;
    }
    if (donor < 0) return lengthM;
    lengthM += linkLengthM(grid, Math.floor(donor / grid.width), links[donor]);
    cell = donor;
  }
}

export const statistics = defineProcess(
  { reads: ['heightsM', 'links', 'flow'], writes: [] },
  async (land, { rivers, channelAreaM2, classes, regions }: Measuring, { tiles, crew }) => {
    const { grid, heightsM } = land;
    const parts = new Map<number, LandStatistics[]>();
    for (const groups of await crew.each(measureTile, { land, classes, regions }, tiles)) {
      for (const [group, sums] of groups) parts.set(group, [...(parts.get(group) ?? []), sums]);
    }
    const groups = new Map([...parts].map(([group, each]) => [group, poolStatistics(each)]));
    const { cells, areasM2, receivers, lengthsM, mainDonors, order } = rivers;
    const longestM = new Float32Array(cells.length);
    for (let i = order.length - 1; i >= 0; i--) {
      const node = order[i];
      const cell = cells[node];
      const lengthM = lengthsM[node] + (mainDonors[node] < 0 ? headLengthM(land, cell) : longestM[node]);
      longestM[receivers[node]] = Math.max(longestM[receivers[node]], lengthM);
      if (areasM2[node] < channelAreaM2) continue;
      const sums = groups.get(
        256 * regionAt(regions, grid, cell % grid.width, Math.floor(cell / grid.width)) + classes[cell],
      );
      if (!sums) continue;
      const logArea = Math.log(areasM2[node]);
      const slope = (heightsM[cell] - heightsM[cells[receivers[node]]]) / lengthsM[node];
      sums.channelLengthM += lengthsM[node];
      addPoint(sums.lengthArea, logArea, Math.log(lengthM));
      // A lake, or a cut that only just falls, follows no law.
      if (slope * lengthsM[node] > 1e-5 * heightsM[cell]) addPoint(sums.slopeArea, logArea, Math.log(slope));
    }
    return groups;
  },
);
