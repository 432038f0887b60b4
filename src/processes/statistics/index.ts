/** Measures finished land, in groups. Gradients are central differences. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { linkLengthM, neighbour, OPPOSITE } from '../drainage/neighbours.ts';
import { nodesOfTile, type RiverGraph } from '../drainage/river-graph.ts';
import { rowWidth } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { type Raster, readCells } from '../sampling.ts';
import {
  AXIS_TOLERANCE_DEG,
  addPoint,
  emptyStatistics,
  type LandStatistics,
  poolStatistics,
  SLOPE_BINS,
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

const BINS_A_RADIAN = SLOPE_BINS_A_DEGREE / RADIANS_PER_DEGREE;

interface Job extends Measuring {
  readonly land: Fields<'heightsM' | 'links' | 'flow'>;
  /** For each node of the rivers, the length of the longest stream above it. */
  readonly longestM: Float32Array;
}

/** A run of one class along a row is one piece of land, and so lies in one region. */
function measureGround({ land, classes, regions }: Job, tile: Tile): Map<number, LandStatistics> {
  const { grid } = land;
  const [box, view, scratch] = [grownBy(tile, 1), viewOf(classes), threadScratch()];
  const heightsM = readCells(land.heightsM, grid, box, scratch.array(Float32Array, box.width * box.height), Number.NaN);
  const flow = readCells(land.flow, grid, tile, scratch.array(Uint8Array, tile.width * tile.height), 0);
  const bins = scratch.reserve(4 * tile.width);
  const groups = new Map<number, { totals: Float64Array; histogram: Uint32Array }>();
  for (let y = 0; y < tile.height; y++) {
    const start = (tile.row + y) * grid.width + tile.column;
    for (let x = 0, count = 0; x < tile.width; x += count) {
      count = runEnd(view, start + x, start + tile.width) - start - x;
      const group = 256 * regionAt(regions, grid, tile.column + x, tile.row + y) + classes[start + x];
      let own = groups.get(group);
      if (!own) {
        own = { totals: scratch.array(Float64Array, 6), histogram: scratch.array(Uint32Array, SLOPE_BINS).fill(0) };
        own.totals.set([0, 0, 0, Infinity, -Infinity, 0]);
        groups.set(group, own);
      }
      scratch.kernels.measureRun({
        heights: heightsM.byteOffset + 4 * ((y + 1) * box.width + x + 1),
        flow: flow.byteOffset + y * tile.width + x,
        stride: box.width,
        count,
        widthM: grid.cellM * rowWidth(grid, tile.row + y),
        cellM: grid.cellM,
        binsARadian: BINS_A_RADIAN,
        axisTangent: AXIS_TANGENT,
        bins,
        totals: own.totals,
        histogram: own.histogram,
      });
    }
  }
  const measured = new Map<number, LandStatistics>();
  for (const [group, { totals, histogram }] of groups) {
    const [cells, areaM2, volumeM3, lowestM, highestM, axisCells] = totals;
    if (cells === 0) continue;
    const sums = emptyStatistics(histogram.slice(0, histogram.findLastIndex((count) => count > 0) + 1));
    measured.set(group, { ...sums, cells, areaM2, volumeM3, lowestM, highestM, axisCells });
  }
  return measured;
}

export function measureTile(job: Job, tile: Tile): Map<number, LandStatistics> {
  const { land, rivers, longestM, channelAreaM2, classes, regions } = job;
  const { grid, heightsM } = land;
  const { cells, areasM2, receivers, lengthsM } = rivers;
  const groups = threadScratch().scoped(() => measureGround(job, tile));
  for (let [node, end] = nodesOfTile(rivers, grid, tile); node < end; node++) {
    const cell = cells[node];
    if (areasM2[node] < channelAreaM2 || receivers[node] === node) continue;
    const sums = groups.get(
      256 * regionAt(regions, grid, cell % grid.width, Math.floor(cell / grid.width)) + classes[cell],
    );
    if (!sums) continue;
    const logArea = Math.log(areasM2[node]);
    const dropM = heightsM[cell] - heightsM[cells[receivers[node]]];
    sums.channelLengthM += lengthsM[node];
    addPoint(sums.lengthArea, logArea, Math.log(longestM[node] + lengthsM[node]));
    // A lake, or a cut that only just falls, follows no law.
    if (dropM > 1e-5 * heightsM[cell]) addPoint(sums.slopeArea, logArea, Math.log(dropM / lengthsM[node]));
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

export function measureHeads({ land, rivers, longestM }: Job, tile: Tile): void {
  for (let [node, end] = nodesOfTile(rivers, land.grid, tile); node < end; node++) {
    if (rivers.mainDonors[node] < 0) longestM[node] = headLengthM(land, rivers.cells[node]);
  }
}

function lengthenDownstream({ receivers, lengthsM, order }: RiverGraph, longestM: Float32Array): void {
  for (let i = order.length - 1; i >= 0; i--) {
    const node = order[i];
    longestM[receivers[node]] = Math.max(longestM[receivers[node]], longestM[node] + lengthsM[node]);
  }
}

export const statistics = defineProcess(
  { reads: ['heightsM', 'links', 'flow'], writes: [] },
  async (land, settings: Measuring, { tiles, crew }) => {
    const job = { ...settings, land, longestM: sharedArray(Float32Array, settings.rivers.cells.length) };
    await crew.each(measureHeads, job, tiles);
    lengthenDownstream(job.rivers, job.longestM);
    const parts = new Map<number, LandStatistics[]>();
    for (const groups of await crew.each(measureTile, job, tiles)) {
      for (const [group, sums] of groups) parts.set(group, [...(parts.get(group) ?? []), sums]);
    }
    return new Map([...parts].map(([group, each]) => [group, poolStatistics(each)]));
  },
);
