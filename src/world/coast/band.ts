import { NearestSites } from '../../math/distance.ts';
import type { Cylinder } from './cylinder.ts';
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
  return { inland: inland.finished(reach.inlandM), seaward: seaward.finished(reach.seawardM), offshoreM };
}
