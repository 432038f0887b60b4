/** Finds the stretches of river near each sample, through buckets that are fixed to the world. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { CellCache } from '../../../terrain/cell-cache.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { Sheet } from '../sheet.ts';
import type { Reach, RiverNetwork } from './network.ts';

/** A line is a row of numbers for each node, starting with its place and how far to the side it matters. */
export const [COLUMN, ROW, REACH_M, FIRST_OWN] = [0, 1, 2, 3];

export interface LineKind {
  readonly stride: number;
  /** The most that a line and its reach stray from the listed cells. */
  strayM(reach: Reach): number;
  nodesOf(reach: Reach): Float64Array;
}

/** The segments near one sample. Each is two rows of `nodes`, one after the other. */
export class Near {
  count = 0;
  nodes: Float64Array = new Float64Array(0);
  rows = new Int32Array(0);
  distancesM = new Float64Array(0);
  /** Where the sample lies along each, from 0 to 1 or beyond either end. */
  alongs = new Float64Array(0);
  /** How far it lies to the right of each, looking downstream. */
  rightsM = new Float64Array(0);

  reserve(count: number): void {
    if (count <= this.rows.length) return;
    this.rows = new Int32Array(2 * count);
    [this.distancesM, this.alongs, this.rightsM] = [0, 1, 2].map(() => new Float64Array(2 * count));
  }
}

interface Block {
  readonly nodes: Float64Array;
  /** Bucket by bucket, the rows of the segments that may reach it, and where each bucket's list starts. */
  readonly lists: Int32Array;
  readonly starts: Int32Array;
}

const SIDE_BITS = 5;
const SIDE = 2 ** SIDE_BITS;
/** The reaches are first sorted into squares of so many blocks. */
const DISTRICT = 8;
const EMPTY: Block = { nodes: new Float64Array(0), lists: new Int32Array(0), starts: new Int32Array(SIDE * SIDE + 1) };

export class Segments {
  private readonly blocks: CellCache<Block>;
  private readonly districts: CellCache<Reach[]>;
  private readonly near = new Near();
  private readonly bucketCells: number;

  /** `marginM` is added to the reach of every node. */
  constructor(
    private readonly sheet: Sheet,
    private readonly network: RiverNetwork,
    private readonly kind: LineKind,
    bucketM: number,
    private readonly marginM: number,
  ) {
    this.bucketCells = bucketM / sheet.grid.cellM;
    this.districts = new CellCache<Reach[]>(
      () => 0,
      (_face, i, j) => {
        const found = new Set<Reach>();
        network.forEachNear(this.squareAt(i, j, DISTRICT * SIDE), this.cellsOut, (reach) => found.add(reach));
        return [...found];
      },
    );
    this.blocks = new CellCache<Block>(
      ({ nodes, lists, starts }) => (nodes.length > 0 ? nodes.byteLength + lists.byteLength + starts.byteLength : 0),
      (_face, i, j) => this.blockAt(i, j),
    );
  }

  private readonly cellsOut = (reach: Reach) => (this.kind.strayM(reach) + this.marginM) / this.sheet.grid.cellM;

  private squareAt(i: number, j: number, buckets: number): Tile {
    const side = buckets * this.bucketCells;
    return { column: i * side, row: j * side, width: side, height: side };
  }

  /** Visits each sample that is within reach of any segment. */
  forEach(samples: Samples, visit: (sample: number, near: Near) => void): void {
    const { sheet, bucketCells, blocks } = this;
    const { axes } = samples;
    const columns = (axes?.xs ?? samples.coordinates.x).map((x) => sheet.columnAt(x));
    const rows = (axes?.ys ?? samples.coordinates.y).map((y) => sheet.rowAt(y));
    const across = new Int32Array(columns.map((column) => Math.floor(column / bucketCells)));
    // In a grid, the samples of a row that share a bucket, or an empty block, are passed over together.
    const runEnds = (shift: number) => {
      const ends = new Int32Array(across.length);
      for (let i = across.length - 1; i >= 0; i--)
        ends[i] = axes && i + 1 < across.length && across[i + 1] >> shift === across[i] >> shift ? ends[i + 1] : i + 1;
      return ends;
    };
    const [bucketEnds, blockEnds] = [runEnds(0), runEnds(SIDE_BITS)];
    for (let line = 0; line < rows.length; line++) {
      const down = Math.floor(rows[line] / bucketCells);
      const firstBucket = (down & (SIDE - 1)) * SIDE;
      const offset = axes ? line * across.length : 0;
      for (let i = axes ? 0 : line; i < (axes ? across.length : line + 1); ) {
        const block = blocks.get(0, across[i] >> SIDE_BITS, down >> SIDE_BITS);
        const { starts } = block;
        const end = blockEnds[i];
        for (i = starts[firstBucket] === starts[firstBucket + SIDE] ? end : i; i < end; ) {
          const bucket = firstBucket + (across[i] & (SIDE - 1));
          if (starts[bucket] === starts[bucket + 1]) i = bucketEnds[i];
          else if (this.gather(block, bucket, columns[i++], rows[line])) visit(offset + i - 1, this.near);
        }
      }
    }
  }

  private gather({ nodes, lists, starts }: Block, bucket: number, column: number, row: number): boolean {
    const { near, marginM } = this;
    const { stride } = this.kind;
    const downM = this.sheet.grid.cellM;
    const acrossM = downM * this.sheet.squeezeAt(row);
    let count = 0;
    for (let i = starts[bucket]; i < starts[bucket + 1]; i++) {
      const at = lists[i];
      const x = (column - nodes[at + COLUMN]) * acrossM;
      const y = (row - nodes[at + ROW]) * downM;
      const toX = (nodes[at + stride + COLUMN] - nodes[at + COLUMN]) * acrossM;
      const toY = (nodes[at + stride + ROW] - nodes[at + ROW]) * downM;
      const square = toX * toX + toY * toY;
      const along = (x * toX + y * toY) / square;
      const share = Math.max(0, Math.min(along, 1));
      const distanceM2 = (x - share * toX) ** 2 + (y - share * toY) ** 2;
      if (!(distanceM2 < (Math.max(nodes[at + REACH_M], nodes[at + stride + REACH_M]) + marginM) ** 2)) continue;
      near.rows[count] = at;
      near.distancesM[count] = Math.sqrt(distanceM2);
      near.alongs[count] = along;
      near.rightsM[count++] = (toX * y - toY * x) / Math.sqrt(square);
    }
    near.nodes = nodes;
    near.count = count;
    return count > 0;
  }

  private blockAt(i: number, j: number): Block {
    const tile = this.squareAt(i, j, SIDE);
    const { sheet, kind, bucketCells, marginM } = this;
    const { stride } = kind;
    const { cellM } = sheet.grid;
    const kept: number[] = [];
    const buckets: number[][] = [];
    const first = (from: number, to: number, less: number) =>
      Math.max(0, Math.floor((Math.min(from, to) - less) / bucketCells));
    const last = (from: number, to: number, less: number) =>
      Math.min(SIDE - 1, Math.floor((Math.max(from, to) - less) / bucketCells));
    const squeeze = Math.min(sheet.squeezeAt(tile.row), sheet.squeezeAt(tile.row + tile.height));
    const add = (reach: Reach, shift: number) => {
      const nodes = kind.nodesOf(reach);
      for (let at = 0, next = stride; next < nodes.length; at = next, next += stride) {
        const out = (Math.max(nodes[at + REACH_M], nodes[next + REACH_M]) + marginM) / cellM;
        const top = first(nodes[at + ROW], nodes[next + ROW], tile.row + out);
        const bottom = last(nodes[at + ROW], nodes[next + ROW], tile.row - out);
        if (top > bottom) continue;
        const left = first(nodes[at + COLUMN], nodes[next + COLUMN], tile.column - shift + out / squeeze);
        const right = last(nodes[at + COLUMN], nodes[next + COLUMN], tile.column - shift - out / squeeze);
        if (left > right) continue;
        const middleColumn = (nodes[at + COLUMN] + nodes[next + COLUMN]) / 2;
        const middleRow = (nodes[at + ROW] + nodes[next + ROW]) / 2;
        const radius =
          out + Math.SQRT1_2 * bucketCells + Math.hypot(nodes[at + COLUMN] - middleColumn, nodes[at + ROW] - middleRow);
        for (let y = top; y <= bottom; y++) {
          for (let bucket = y * SIDE + left; bucket <= y * SIDE + right; bucket++) {
            const east = (tile.column - shift + (bucket - y * SIDE + 0.5) * bucketCells - middleColumn) * squeeze;
            const south = tile.row + (y + 0.5) * bucketCells - middleRow;
            if (east * east + south * south > radius * radius) continue;
            buckets[bucket] ??= [];
            buckets[bucket].push(kept.length);
          }
        }
        for (let i = 0; i < 2 * stride; i++) kept.push(nodes[at + i] + (i % stride === COLUMN ? shift : 0));
      }
    };
    this.network.forEachNear(
      tile,
      this.cellsOut,
      add,
      this.districts.get(0, Math.floor(i / DISTRICT), Math.floor(j / DISTRICT)),
    );
    if (kept.length === 0) return EMPTY;
    const starts = new Int32Array(SIDE * SIDE + 1);
    for (let bucket = 0; bucket < SIDE * SIDE; bucket++)
      starts[bucket + 1] = starts[bucket] + (buckets[bucket]?.length ?? 0);
    for (const list of buckets) this.near.reserve(list?.length ?? 0);
    const lists = new Int32Array(starts[SIDE * SIDE]);
    buckets.forEach((list, bucket) => void lists.set(list, starts[bucket]));
    return { nodes: Float64Array.from(kept), lists, starts };
  }
}
