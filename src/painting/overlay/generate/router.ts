import { MinHeap } from '../../../processes/drainage/heap.ts';

/** The king's moves and then the knight's, which halve the error in a path's bearing. */
const EAST = [1, 0, -1, 0, 1, -1, -1, 1, 2, 2, -2, -2, 1, -1, 1, -1];
const SOUTH = [0, 1, 0, -1, 1, 1, -1, -1, 1, -1, 1, -1, 2, 2, -2, -2];
const LENGTHS = EAST.map((east, move) => Math.hypot(east, SOUTH[move]));
const KING_MOVES = 8;
/** The straight and the diagonal move whose cells a knight's move passes over. */
const OVER_STRAIGHT = [0, 0, 2, 2, 1, 1, 3, 3];
const OVER_DIAGONAL = [4, 7, 5, 6, 4, 5, 7, 6];
const START = 255;

/** A grade of this much doubles the cost of a road. */
const DOUBLING_GRADE = 0.06;

/** Cheapest ways over a cylinder of cells (Dijkstra 1959). More starts may be added between searches. */
export class Router {
  /** The cost of crossing each cell on the level; 0 bars it. */
  readonly costs: Float32Array;
  private readonly totals: Float64Array;
  /** 0 where no way has come yet, else the move that led here, counted from 1. */
  private readonly cameBy: Uint8Array;
  private readonly around = new Int32Array(EAST.length);
  private reached: number[] = [];
  private edge = new MinHeap();

  constructor(
    private readonly size: { readonly width: number; readonly height: number },
    private readonly cellM: number,
    private readonly heightsM: Float32Array,
  ) {
    const cells = size.width * size.height;
    [this.costs, this.totals, this.cameBy] = [new Float32Array(cells), new Float64Array(cells), new Uint8Array(cells)];
  }

  startAt(cell: number): void {
    if (this.cameBy[cell] !== START) this.reach(cell, 0, START);
  }

  forget(): void {
    for (const cell of this.reached) this.cameBy[cell] = 0;
    this.reached = [];
    this.edge = new MinHeap();
  }

  /** The cells from the nearest goal back to a start, or null if no goal can be reached. */
  search(isGoal: (cell: number) => boolean): number[] | null {
    const { edge, totals } = this;
    while (edge.size > 0) {
      const total = edge.leastKey;
      const cell = edge.pop();
      if (total > totals[cell]) continue;
      if (isGoal(cell)) {
        edge.push(cell, total);
        return this.wayBack(cell);
      }
      this.spreadFrom(cell, total);
    }
    return null;
  }

  private reach(cell: number, total: number, by: number): void {
    if (this.cameBy[cell] === 0) this.reached.push(cell);
    this.totals[cell] = total;
    this.cameBy[cell] = by;
    this.edge.push(cell, total);
  }

  private spreadFrom(cell: number, total: number): void {
    const { costs, totals, cameBy, heightsM, around } = this;
    const { width, height } = this.size;
    const y = Math.floor(cell / width);
    const x = cell - y * width;
    const perRiseM = 1 / (this.cellM * DOUBLING_GRADE);
    for (let move = 0; move < EAST.length; move++) {
      const row = y + SOUTH[move];
      if (row < 0 || row >= height) continue;
      const column = x + EAST[move];
      const next = row * width + (column < 0 ? column + width : column >= width ? column - width : column);
      around[move] = next;
      if (costs[next] === 0 || (cameBy[next] > 0 && totals[next] <= total)) continue;
      let cost = (costs[cell] + costs[next]) / 2;
      if (move >= KING_MOVES) {
        const straight = costs[around[OVER_STRAIGHT[move - KING_MOVES]]];
        const diagonal = costs[around[OVER_DIAGONAL[move - KING_MOVES]]];
        if (straight === 0 || diagonal === 0) continue;
        cost = cost / 2 + (straight + diagonal) / 4;
      }
      const climb = (heightsM[next] - heightsM[cell]) * perRiseM;
      const sum = total + cost * (LENGTHS[move] + (climb * climb) / LENGTHS[move]);
      if (cameBy[next] === 0 || sum < totals[next]) this.reach(next, sum, move + 1);
    }
  }

  private wayBack(goal: number): number[] {
    const { width } = this.size;
    const cells = [goal];
    for (let cell = goal; this.cameBy[cell] !== START; cells.push(cell)) {
      const [move, x] = [this.cameBy[cell] - 1, cell % width];
      cell += ((x - EAST[move] + width) % width) - x - SOUTH[move] * width;
    }
    return cells;
  }
}
