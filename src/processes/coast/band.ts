import { clamp } from '../../core/math/curves.ts';
import { NearestSites } from '../../core/math/distance.ts';
import { type Cylinder, neighbour } from './cylinder.ts';
import type { FieldGrid } from './field-grid.ts';

/** The cells on one side of the shore that the pass may move, with their distances from the waterline. */
export interface Band {
  reachM: number;
  cells: Int32Array;
  distancesM: Float32Array;
}

class GrowingBand {
  private cells = new Int32Array(1024);
  private distancesM = new Float32Array(1024);
  private count = 0;

  add(cell: number, distanceM: number): void {
    if (this.count === this.cells.length) {
      const { cells, distancesM } = this;
      this.cells = new Int32Array(2 * this.count);
      this.distancesM = new Float32Array(2 * this.count);
      this.cells.set(cells);
      this.distancesM.set(distancesM);
    }
    this.cells[this.count] = cell;
    this.distancesM[this.count++] = distanceM;
  }

  finished(reachM: number): Band {
    return { reachM, cells: this.cells.subarray(0, this.count), distancesM: this.distancesM.subarray(0, this.count) };
  }
}

const ROUNDING_PASSES = 12;
/** In cells: how far out a staircase still shows, the most that it is off by, and the least distance. */
const [ROUNDED_REACH, MOST_ROUNDING, LEAST_DISTANCE] = [16, 0.5, 0.1];

/**
 * Distances from a staircase of cells have a crease at each step, which would show as ticks off every shore. Averaging
 * the signed distance takes those out, and leaves that from a straight shore as it is.
 */
function roundSteps(world: Cylinder, inland: Band, seaward: Band): void {
  const { cellM } = world;
  const sides = [inland, seaward].map(({ cells, distancesM, reachM }, side) => {
    // The outermost cells are held, since what lies beyond them is not known.
    const movedM = Math.min(ROUNDED_REACH * cellM, reachM - 2 * cellM);
    const indices = cells.map((_, i) => i).filter((i) => distancesM[i] < movedM);
    const around = new Int32Array(4 * indices.length).map((_, at) => neighbour(world, cells[indices[at >> 2]], at & 3));
    return { cells, distancesM, indices, around, sign: 2 * side - 1 };
  });
  const signedM = new Float32Array(world.land.length);
  for (const { cells, distancesM, sign } of sides) {
    for (let i = 0; i < cells.length; i++) signedM[cells[i]] = sign * distancesM[i];
  }
  for (let pass = 0; pass < ROUNDING_PASSES; pass++) {
    for (const { cells, indices, around } of sides) {
      for (let at = 0; at < around.length; at += 4) {
        const sumM = signedM[around[at]] + signedM[around[at + 1]] + signedM[around[at + 2]] + signedM[around[at + 3]];
        signedM[cells[indices[at >> 2]]] = sumM / 4;
      }
    }
  }
  for (const { cells, distancesM, indices, sign } of sides) {
    for (const i of indices) {
      const changeM = clamp(sign * signedM[cells[i]] - distancesM[i], -MOST_ROUNDING * cellM, MOST_ROUNDING * cellM);
      distancesM[i] = Math.max(distancesM[i] + changeM, LEAST_DISTANCE * cellM);
    }
  }
}

/** `isShore` marks the land cells that have sea on a side. `offshoreM` is each node's distance, negative inland. */
export function measureShore(
  world: Cylinder,
  grid: FieldGrid,
  isShore: Uint8Array,
  reach: { inlandM: number; seawardM: number },
  onRow: (y: number) => void,
): { inland: Band; seaward: Band; offshoreM: Float32Array } {
  const { width, height, cellM, land } = world;
  const nearest = new NearestSites(isShore, { width, height, wrapsX: true });
  const inland = new GrowingBand();
  const seaward = new GrowingBand();
  const offshoreM = new Float32Array(grid.nodeCount);
  const inlandSquared = (reach.inlandM / cellM - 0.5) ** 2;
  const seawardSquared = (reach.seawardM / cellM + 0.5) ** 2;
  for (let y = 0, nodeRow = 0; y < height; y++) {
    const { squared } = nearest.row(y);
    const start = y * width;
    for (let x = 0; x < width; x++) {
      if (land[start + x]) {
        if (squared[x] < inlandSquared) inland.add(start + x, (Math.sqrt(squared[x]) + 0.5) * cellM);
      } else if (squared[x] < seawardSquared) seaward.add(start + x, (Math.sqrt(squared[x]) - 0.5) * cellM);
    }
    for (; nodeRow < grid.height && grid.cellUnder(nodeRow, height) === y; nodeRow++) {
      for (let column = 0; column < grid.width; column++) {
        const x = grid.cellUnder(column, width);
        const cells = Math.min(Math.sqrt(squared[x]), width + height);
        offshoreM[nodeRow * grid.width + column] = ((land[start + x] ? -cells : cells) - 0.5) * cellM;
      }
    }
    onRow(y);
  }
  const bands = { inland: inland.finished(reach.inlandM), seaward: seaward.finished(reach.seawardM) };
  roundSteps(world, bands.inland, bands.seaward);
  return { ...bands, offshoreM };
}
