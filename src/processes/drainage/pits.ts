/** What becomes of a cell with no lower neighbour. */

import type { Tile } from '../../core/geometry/grid.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { moveGround } from '../edits.ts';
import { CLOSED_BASIN, LAKE_BED, type LandGrid } from '../land.ts';
import type { Fields } from '../process.ts';
import { LEAST_FALL } from './directions.ts';
import { MinHeap } from './heap.ts';
import { linkLengthM, neighbour, OPPOSITE } from './neighbours.ts';

export type Pitted = Fields<'heightsM' | 'links' | 'hollows' | 'sedimentCm'>;

/** Still water. While it is routed, `heightsM` holds its surface, which falls to the outlet by the least that floats can. */
export interface Lake {
  readonly levelM: number;
  readonly cells: Int32Array;
  readonly bedsM: Float32Array;
}

/** A hollow in a lake bed that is smaller or shallower than this holds no lake. */
const LEAST_LAKE_CELLS = 6;
const LEAST_LAKE_DEPTH_M = 0.5;
/** A cut that is deeper than this share of a cell would show as a trench. */
const DEEPEST_CUT = 0.04;
const CELLS_A_TRENCH = 60;
const FILL_SLOPE = 3e-4;
/** A longer cell is cut and filled as one of this length, or a planet's hollows would be heaped into hills. */
const LONGEST_STEP_M = 100;
/** Added to a link while a search holds the way back in it. */
const SEARCHED = 0x80;
const TO_FILL = 0xff;

/** Whether water may leave the world from this cell. */
function isOnEdge({ width, height, shape }: LandGrid, cell: number): boolean {
  const isOnEndRow = cell < width || cell >= width * (height - 1);
  return shape === 'flat' ? isOnEndRow || (cell + 1) % width < 2 : shape === 'cylinder' && isOnEndRow;
}

export class Pits {
  private readonly front = new MinHeap();
  /** The cells that the last search took, in turn, and all that it marked. */
  private readonly taken: number[] = [];
  private readonly marked: number[] = [];
  private readonly left: number[] = [];

  /** With a tile, no search reads or writes beyond the cells inside its rim. */
  constructor(
    private readonly land: Pitted,
    private readonly tile?: Tile,
  ) {}

  private get deepestCutM(): number {
    return DEEPEST_CUT * Math.min(this.land.grid.cellM, LONGEST_STEP_M);
  }

  isPit(cell: number): boolean {
    const { grid, heightsM, hollows } = this.land;
    if (heightsM[cell] <= 0 || hollows[cell] === CLOSED_BASIN || isOnEdge(grid, cell)) return false;
    for (let link = 1; link <= 8; link++) if (heightsM[neighbour(grid, cell, link)] < heightsM[cell]) return false;
    return true;
  }

  private isBeyondReach(cell: number): boolean {
    const { tile } = this;
    if (!tile) return false;
    const row = (cell / this.land.grid.width) | 0;
    const x = cell - row * this.land.grid.width - tile.column;
    return x < 1 || x > tile.width - 2 || row <= tile.row || row > tile.row + tile.height - 2;
  }

  /** Takes the lowest cell next, from a pit until lower ground (Lindsay 2016). Returns that cell, or −1. */
  private search(pit: number): number {
    const { front, taken, marked } = this;
    const { grid, heightsM, links } = this.land;
    for (const cell of marked) links[cell] = 0;
    marked.length = taken.length = front.size = 0;
    if (this.isBeyondReach(pit)) return -1;
    links[pit] = SEARCHED;
    marked.push(pit);
    for (front.push(pit, heightsM[pit]); front.size > 0; ) {
      const cell = front.pop();
      if (this.isBeyondReach(cell)) return -1;
      if (heightsM[cell] < heightsM[pit] || (grid.shape === 'cylinder' && isOnEdge(grid, cell))) return cell;
      taken.push(cell);
      for (let link = 1; link <= 8; link++) {
        const next = neighbour(grid, cell, link);
        if (next < 0 || links[next] >= SEARCHED) continue;
        links[next] = SEARCHED + OPPOSITE[link];
        marked.push(next);
        front.push(next, heightsM[next]);
      }
    }
    // The lowest ground of a flat world that has no sea must spill over its edge.
    taken.length = taken.findIndex((cell) => isOnEdge(grid, cell)) + 1;
    return taken.at(-1) ?? -1;
  }

  /** The cells from the end of a search back to its pit. */
  private wayBack(pit: number, end: number): number[] {
    const { grid, links } = this.land;
    const way = [end];
    for (let cell = end; cell !== pit; way.push(cell)) cell = neighbour(grid, cell, links[cell] - SEARCHED);
    return way;
  }

  /** Lowers a way so that it falls all along. */
  private cut(way: readonly number[]): void {
    const { heightsM } = this.land;
    for (let i = way.length - 2; i >= 0; i--) {
      heightsM[way[i]] = Math.min(heightsM[way[i]], heightsM[way[i + 1]] * (1 - LEAST_FALL));
    }
  }

  /**
   * Raises the hollow that the last search crossed to its lowest rim (Barnes, Lehman and Mulla 2014), with the least
   * rise that will drain. That rise is gentlest along the old low ground, so that a river keeps its bends.
   */
  private fill(spillAt: number, isWater: boolean): Lake {
    const { front, taken, land } = this;
    const { grid, heightsM, links } = land;
    const levelM = heightsM[taken[spillAt]];
    const cells = Int32Array.from(taken.slice(0, spillAt));
    const lake = { levelM, cells, bedsM: Float32Array.from(cells, (cell) => heightsM[cell]) };
    const depthM = levelM - lake.bedsM[0];
    for (const cell of cells) links[cell] = TO_FILL;
    const fillSlope = FILL_SLOPE * Math.min(1, LONGEST_STEP_M / grid.cellM);
    let highestM = levelM;
    front.size = 0;
    for (front.push(taken[spillAt], levelM); front.size > 0; ) {
      const cell = front.pop();
      for (let link = 1; link <= 8; link++) {
        const next = neighbour(grid, cell, link);
        if (next < 0 || links[next] !== TO_FILL) continue;
        const shallow = 1 - (levelM - heightsM[next]) / depthM;
        const riseM = isWater
          ? 0
          : fillSlope * linkLengthM(grid, (cell / grid.width) | 0, link) * (0.05 + shallow) * uniform(mix(0, next));
        links[next] = SEARCHED;
        const toM = (heightsM[cell] + riseM) * (1 + LEAST_FALL);
        if (isWater) heightsM[next] = toM;
        else moveGround(land, next, toM);
        highestM = Math.max(highestM, heightsM[next]);
        front.push(next, heightsM[next]);
      }
    }
    // That may have closed the way from the spill, or from a cell of the shore.
    for (const cell of this.marked.filter((each) => heightsM[each] >= levelM && heightsM[each] <= highestM))
      this.cutOpen(cell);
    return lake;
  }

  /** Lowers a way from a pit to lower ground, however deep. Where that would pass beyond reach, the pit is left. */
  cutOpen(first: number): void {
    // The end of a cut may itself have been lowered, and so be the next pit.
    for (let pit = first; this.isPit(pit); ) {
      const end = this.search(pit);
      if (end < 0) return void this.left.push(pit);
      this.cut(this.wayBack(pit, end));
      pit = end;
    }
  }

  /** A cut must be shallow, or short beside the hollow that it saves. One beside a lake would let the lake out. */
  private isWorthCutting(way: readonly number[], hollowCells: number): boolean {
    const { heightsM, hollows } = this.land;
    const shallowM = heightsM[way[way.length - 1]] + this.deepestCutM;
    const trench = way.filter((cell) => heightsM[cell] > shallowM);
    return trench.length * CELLS_A_TRENCH <= hollowCells && !way.some((cell) => hollows[cell] === LAKE_BED);
  }

  /**
   * Drains some pits, lowest first, and returns those that are left. A shallow one is cut open, and a deep one filled:
   * with sediment or, if there is a list for `lakes` and it lies in a lake bed, with water.
   */
  drain(pits: readonly number[], lakes?: Lake[]): number[] {
    const { heightsM, hollows } = this.land;
    const { taken } = this;
    for (const pit of pits.toSorted((a, b) => heightsM[a] - heightsM[b] || a - b)) {
      if (!this.isPit(pit)) continue;
      const end = this.search(pit);
      const spillAt = taken.reduce((most, cell, i) => (heightsM[cell] > heightsM[taken[most]] ? i : most), 0);
      const isWater = lakes !== undefined && hollows[pit] === LAKE_BED;
      const way = end < 0 ? [] : this.wayBack(pit, end);
      const depthM = heightsM[taken[spillAt]] - heightsM[pit];
      if (end < 0) this.left.push(pit);
      else if (depthM === 0 || this.isWorthCutting(way, spillAt)) {
        this.cut(way);
        this.cutOpen(end);
      } else if (isWater && spillAt >= LEAST_LAKE_CELLS && depthM >= LEAST_LAKE_DEPTH_M)
        lakes.push(this.fill(spillAt, true));
      else this.fill(spillAt, false);
    }
    return this.finish();
  }

  /** Clears the marks of the last search, and returns the pits that are left. */
  finish(): number[] {
    for (const cell of this.marked.splice(0)) this.land.links[cell] = 0;
    return this.left.splice(0);
  }
}
