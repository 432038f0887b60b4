/** The drainage graph's links and lakes, as records to carve. */

import { clamp } from '../../core/math/curves.ts';
import { mix } from '../../core/math/hash.ts';
import { channelDepthM, type DrainageGraph, LAKE, SHORE } from '../../processes/drainage/drainage-graph.ts';
import type { NodeLattice } from '../../processes/drainage/node-lattice.ts';
import { channelWidthM } from '../../processes/drainage/rivers.ts';
import { BLOCK, Level, lakeLayout, segmentLayout } from './level.ts';
import { addSegment, type End, minus, unit, vectorAt } from './segment.ts';

/** How streams of every level are drawn. */
export interface Style {
  readonly seed: number;
  readonly seaLevelM: number | null;
  readonly sourceAreaM2: number;
  readonly channelScale: number;
  readonly meander: number;
}

/** How far a lake's node is felt, in cells: past the widest gap that jitter can leave. */
export const LAKE_REACH = 1.4;
/** A valley's reach in cells, at a source and elsewhere. */
const SOURCE_REACH = 0.45;
const REACH = 0.7;
/** A valley widens, up to this many cells, to hold its channel and to keep its walls near 30°. */
const MOST_REACH = 6;
const WALL_RUN = 2.5;
const LEAST_REACH_IN_HALF_WIDTHS = 5;
const SOURCE_SAG = 0.5;
/** A river is down to a lake's level before the lake's water can begin. */
const INFLOW_HASTE = 3;
/** The longest link, with its bends, in cells. */
const LINK_CELLS = 3.2;

/** A channel's size from the area it drains, within a valley of at most the given reach. */
export function channelOf(areaM2: number, { channelScale }: Style, mostReachM: number) {
  const halfWidthM = Math.min((channelScale * channelWidthM(areaM2)) / 2, mostReachM / LEAST_REACH_IN_HALF_WIDTHS);
  return { halfWidthM, depthM: channelScale * channelDepthM(areaM2) };
}

export class Rivers {
  readonly level: Level;
  readonly lakes: Level;
  private readonly mostReachM: number;

  constructor(
    private readonly lattice: NodeLattice,
    readonly graph: DrainageGraph,
    private readonly style: Style,
  ) {
    const { body, cellM } = lattice;
    const { kinds, positions, floorsM } = graph;
    this.mostReachM = Math.min(MOST_REACH * cellM, 0.25 * body.meanRadiusM);
    const eachNode = (add: (records: number[], node: number) => void) => (face: number, i: number, j: number) => {
      const records: number[] = [];
      for (let cell = 0; cell < BLOCK * BLOCK; cell++) {
        const node = lattice.nodeAt(face, i + (cell % BLOCK), j + Math.floor(cell / BLOCK));
        if (node >= 0) add(records, node);
      }
      return records;
    };
    const addLakeNode = (records: number[], node: number) => {
      if (kinds[node] === LAKE) records.push(...vectorAt(positions, 3 * node), floorsM[node]);
      if (kinds[node] === SHORE) records.push(...vectorAt(positions, 3 * node), Number.NaN);
    };
    const addRiver = (records: number[], node: number) => {
      if (this.isCarved(node)) this.addLink(records, node);
    };
    const widestM = this.reachM(largest(graph.areaM2), largest(graph.wallsM), REACH);
    this.level = new Level(
      body,
      cellM,
      LINK_CELLS * cellM + widestM,
      segmentLayout(body.meanRadiusM),
      eachNode(addRiver),
    );
    this.lakes = new Level(body, cellM, LAKE_REACH * cellM, lakeLayout(LAKE_REACH * cellM), eachNode(addLakeNode));
  }

  /** Whether a stream leaves the node, other than from one part of a lake to another. */
  isCarved(node: number): boolean {
    const { receivers, areaM2, kinds } = this.graph;
    const receiver = receivers[node];
    if (receiver === node || areaM2[node] < this.style.sourceAreaM2) return false;
    return kinds[node] !== LAKE || kinds[receiver] !== LAKE;
  }

  /** Appends the segment from a node to its receiver. */
  addLink(records: number[], node: number): void {
    const { receivers, mainDonors, areaM2, kinds } = this.graph;
    const receiver = receivers[node];
    // A tributary keeps its own size to the end; the main stream takes on what it meets.
    const isMain = mainDonors[receiver] === node && receivers[receiver] !== receiver;
    const from = this.endAt(node, node, mainDonors[node] < 0 ? SOURCE_REACH : REACH);
    const to = this.endAt(receiver, isMain ? receiver : node, REACH);
    const { seed, meander } = this.style;
    const isInflow = kinds[receiver] === LAKE;
    const [sag, haste] = isInflow ? [1, INFLOW_HASTE] : [mainDonors[node] < 0 ? SOURCE_SAG : 0, 1];
    const course = { hash: mix(seed, node), meander, sag, haste, areaM2: areaM2[node] };
    addSegment(records, from, to, course, this.lattice.body.meanRadiusM);
  }

  private endAt(node: number, sizedAs: number, reachCells: number): End {
    const { positions, receivers, mainDonors, areaM2, floorsM, wallsM } = this.graph;
    const position = vectorAt(positions, 3 * node);
    const toward = (other: number) => unit(minus(vectorAt(positions, 3 * other), position));
    const isThrough = node === sizedAs && mainDonors[node] >= 0;
    const { halfWidthM, depthM } = channelOf(areaM2[sizedAs], this.style, this.mostReachM);
    return {
      position,
      heading: isThrough ? minus(toward(receivers[node]), toward(mainDonors[node])) : undefined,
      floorM: floorsM[node],
      halfWidthM,
      depthM,
      reachM: this.reachM(areaM2[sizedAs], wallsM[node], reachCells),
    };
  }

  private reachM(areaM2: number, wallM: number, cells: number): number {
    const { halfWidthM } = channelOf(areaM2, this.style, this.mostReachM);
    return clamp(
      LEAST_REACH_IN_HALF_WIDTHS * halfWidthM + WALL_RUN * wallM,
      cells * this.lattice.cellM,
      this.mostReachM,
    );
  }
}

function largest(values: Float32Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}
