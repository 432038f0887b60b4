/** Streams as lines, cut into pieces that any thread can make. */

import type { Vector } from '../../core/geometry/cube.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { power } from '../../core/math/power.ts';
import { channelDepthM } from '../../processes/drainage/drainage-graph.ts';
import type { NodeLattice } from '../../processes/drainage/node-lattice.ts';
import { channelWidthM, type Reach, riverReaches } from '../../processes/drainage/rivers.ts';
import { isWithin } from '../../processes/drainage/survey.ts';
import type { RiverLine, RiverListing } from '../../terrain/water.ts';
import { AREA, SEGMENT } from './layout.ts';
import { BLOCK, segmentLayout } from './level.ts';
import type { Network } from './network.ts';
import { channelAt, floorAt, stepsToTrace } from './segment.ts';

const NODES_PER_PIECE = 2 ** 14;
const BLOCKS_PER_PIECE = 64;
/** How far outside a window a creek's cell can lie, in cells. */
const CREEK_CELLS = 4;

/** The lattice's rivers, and `creekLevels` levels of creeks, that enter a window. The network is built when needed. */
export function listRivers(
  lattice: NodeLattice,
  network: () => Network,
  { window, spacingM, creekLevels }: { window: Window; spacingM: number; creekLevels: number },
): RiverListing {
  const { body, cellM, nodeCount } = lattice;
  const disc = body.discAround(window);
  const layout = segmentLayout(body.meanRadiusM);
  const riverPieces = Math.ceil(nodeCount / NODES_PER_PIECE);
  const areaM2 = Math.min(body.areaM2(window), body.areaM2(lattice.window));
  let reaches: Reach[] | undefined;
  let blocks: number[][] | undefined;

  function creekBlocks(): number[][] {
    const found: number[][] = [];
    const [placed, nearest] = [new Float64Array(5), new Float64Array(2)];
    const solved = body.discAround(lattice.window);
    const least = solved.radius < disc.radius ? solved : disc;
    for (let depth = 1; depth <= creekLevels; depth++) {
      const sideM = cellM / 2 ** depth;
      const around = { ...least, radius: least.radius + CREEK_CELLS * sideM };
      const squares = body.lattice(BLOCK * sideM);
      squares.cover(around, (face, i, j) => {
        squares.place(face, i + 0.5, j + 0.5, placed, 0);
        body.nearestIn(window, placed[0], placed[1], nearest);
        const apartM = body.distanceM(placed[0], placed[1], nearest[0], nearest[1]);
        if (apartM < (BLOCK + CREEK_CELLS) * sideM * body.stretch) found.push([depth, face, i, j]);
      });
    }
    return found;
  }

  /** The line through the segments from `first` to `end`, if it enters the window. */
  function lineOf(records: Float64Array, first: number, end: number, order: number): RiverLine[] {
    const starts = Array.from({ length: (end - first) / SEGMENT }, (_, index) => first + index * SEGMENT);
    if (!starts.some((at) => layout.touches(records, at, disc))) return [];
    const points: Vector[] = [];
    for (const at of starts) {
      const steps = stepsToTrace(records, at, spacingM);
      for (let step = at === first ? 0 : 1; step <= steps; step++) {
        const [x, y] = surfaceOf(channelAt(records, at, step / steps, body));
        const turns = body.whole && points.length > 0 ? Math.round((points[points.length - 1][0] - x) / 360) : 0;
        points.push([x + 360 * turns, y, floorAt(records, at, step / steps)]);
      }
    }
    if (!points.some(([x, y]) => isWithin(body, window, x, y))) return [];
    const drainedM2 = records[end - SEGMENT + AREA];
    const { channelScale } = network().style;
    const [widthM, depthM] = [channelScale * channelWidthM(drainedM2), channelScale * channelDepthM(drainedM2)];
    return [{ points, areaM2: drainedM2, order, widthM, depthM }];
  }

  function surfaceOf([x, y, z]: Vector): Float64Array {
    const place = new Float64Array(2);
    body.coordinatesAt(x, y, z, place, 0);
    return place;
  }

  function riversIn(piece: number): RiverLine[] {
    const { rivers, style } = network();
    reaches ??= riverReaches(rivers.graph, style.sourceAreaM2);
    const each = Math.ceil(reaches.length / riverPieces);
    return reaches.slice(piece * each, (piece + 1) * each).flatMap(({ cells, order }) => {
      const records: number[] = [];
      for (const node of cells.subarray(0, -1)) rivers.addLink(records, node);
      return lineOf(new Float64Array(records), 0, records.length, order);
    });
  }

  function creeksIn(piece: number): RiverLine[] {
    blocks ??= creekBlocks();
    return blocks.slice(piece * BLOCKS_PER_PIECE, (piece + 1) * BLOCKS_PER_PIECE).flatMap(([depth, face, i, j]) => {
      const records = network().levels[depth].blocks.get(face, i, j);
      const starts = Array.from({ length: records.length / SEGMENT }, (_, index) => index * SEGMENT);
      return starts.flatMap((at) => lineOf(records, at, at + SEGMENT, 0));
    });
  }

  return {
    expectedCount: (areaM2 / cellM ** 2) * power(4, creekLevels),
    pieceCount() {
      blocks ??= creekBlocks();
      return riverPieces + Math.ceil(blocks.length / BLOCKS_PER_PIECE);
    },
    piece: (index) => (index < riverPieces ? riversIn(index) : creeksIn(index - riverPieces)),
  };
}
