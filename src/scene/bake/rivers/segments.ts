/** Finds the stretches of river near each sample, through buckets that are fixed to the world. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { CellCache } from '../../../terrain/cell-cache.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { Sheet } from '../sheet.ts';
import {
  COLUMN,
  REACH_M,
  ROW,
  RUN_COLUMN,
  RUN_COUNT,
  RUN_END,
  RUN_FIRST,
  RUN_ROW,
  RUN_SAMPLE,
  RUN_STRIDE,
} from './layout.ts';
import type { Reach, RiverNetwork } from './network.ts';

export interface LineKind {
  readonly stride: number;
  /** The most that a line and its reach stray from the listed cells. */
  strayM(reach: Reach): number;
  nodesOf(reach: Reach): Float64Array;
}

/** Addresses in kernel memory and sizes, as each of the rivers' kernels takes them first. */
export type Runs = Record<'nodes' | 'lists' | 'runs' | 'runCount' | 'columns' | 'rows' | 'cellM' | 'marginM', number>;

/** Neighbouring columns or rows of a batch that share a bucket. */
interface Span {
  readonly bucket: number;
  readonly first: number;
  end: number;
}

/** Spans by the block that they lie in. */
function spansOf(places: Float64Array, bucketCells: number): Map<number, Span[]> {
  const blocks = new Map<number, Span[]>();
  let last: Span | undefined;
  for (let i = 0; i < places.length; i++) {
    const bucket = Math.floor(places[i] / bucketCells);
    if (last?.bucket === bucket) {
      last.end++;
      continue;
    }
    last = { bucket, first: i, end: i + 1 };
    const spans = blocks.get(bucket >> SIDE_BITS) ?? [];
    blocks.set(bucket >> SIDE_BITS, spans);
    spans.push(last);
  }
  return blocks;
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

/** A bucket's place within its block. */
const bucketIn = (i: number, j: number): number => (j & (SIDE - 1)) * SIDE + (i & (SIDE - 1));

class RunList {
  length = 0;

  /** `stride` is the samples in a row of a grid, or 0 for points, whose columns and rows go together. */
  constructor(
    readonly values: Int32Array,
    private readonly stride: number,
  ) {}

  add({ starts }: Block, across: Span, down: Span): void {
    const { values } = this;
    const bucket = bucketIn(across.bucket, down.bucket);
    for (let j = down.first; j < down.end && starts[bucket] < starts[bucket + 1]; j++) {
      for (let i = across.first; i < across.end; i += 4, this.length += RUN_STRIDE) {
        values[this.length + RUN_SAMPLE] = j * this.stride + i;
        values[this.length + RUN_COUNT] = Math.min(4, across.end - i);
        values[this.length + RUN_COLUMN] = i;
        values[this.length + RUN_ROW] = j;
        values[this.length + RUN_FIRST] = starts[bucket];
        values[this.length + RUN_END] = starts[bucket + 1];
      }
    }
  }

  addAll(block: Block, acrosses: Span[], downs: Span[]): void {
    for (const down of downs) for (const across of acrosses) this.add(block, across, down);
  }
}

export class Segments {
  private readonly blocks: CellCache<Block>;
  private readonly districts: CellCache<Reach[]>;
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

  /** Whether the bucket of a lone sample lists any segment. */
  mayReach({ coordinates: { x, y } }: Samples): boolean {
    const i = Math.floor(this.sheet.columnAt(x[0]) / this.bucketCells);
    const j = Math.floor(this.sheet.rowAt(y[0]) / this.bucketCells);
    const { starts } = this.blocks.get(0, i >> SIDE_BITS, j >> SIDE_BITS);
    return starts[bucketIn(i, j)] < starts[bucketIn(i, j) + 1];
  }

  /** Visits the samples that may be within reach of any segment, block by block. */
  forEach(samples: Samples, visit: (runs: Runs) => void): void {
    const { sheet, bucketCells, marginM } = this;
    const { axes, scratch } = samples;
    const { cellM } = sheet.grid;
    const columns = (axes?.xs ?? samples.coordinates.x).map((x) => sheet.columnAt(x));
    const rows = (axes?.ys ?? samples.coordinates.y).map((y) => sheet.rowAt(y));
    scratch.scoped(() => {
      const lines = scratch.array(Float64Array, 2 * rows.length);
      for (let j = 0; j < rows.length; j++) {
        lines[2 * j] = rows[j];
        lines[2 * j + 1] = cellM * sheet.squeezeAt(rows[j]);
      }
      const places = { columns: scratch.addressOf(columns), rows: lines.byteOffset, cellM, marginM };
      const runs = new RunList(scratch.array(Int32Array, RUN_STRIDE * samples.count), axes ? columns.length : 0);
      const flush = (block: Block) => {
        if (runs.length === 0) return;
        scratch.scoped(() => {
          const [nodes, lists] = [scratch.resident(block.nodes), scratch.resident(block.lists)];
          visit({ nodes, lists, runs: runs.values.byteOffset, runCount: runs.length / RUN_STRIDE, ...places });
        });
        runs.length = 0;
      };
      if (axes) {
        const across = spansOf(columns, bucketCells);
        for (const [j, downs] of spansOf(rows, bucketCells)) {
          for (const [i, spans] of across) {
            const block = this.blocks.get(0, i, j);
            if (block === EMPTY) continue;
            runs.addAll(block, spans, downs);
            flush(block);
          }
        }
        return;
      }
      let last = EMPTY;
      for (let first = 0; first < columns.length; first++) {
        const [i, j] = [Math.floor(columns[first] / bucketCells), Math.floor(rows[first] / bucketCells)];
        const block = this.blocks.get(0, i >> SIDE_BITS, j >> SIDE_BITS);
        if (block !== last) flush(last);
        last = block;
        runs.add(block, { bucket: i, first, end: first + 1 }, { bucket: j, first, end: first + 1 });
      }
      flush(last);
    });
  }

  private blockAt(i: number, j: number): Block {
    const tile = this.squareAt(i, j, SIDE);
    const [kept, entries]: number[][] = [[], []];
    this.network.forEachNear(
      tile,
      this.cellsOut,
      (reach, shift) => this.sort(this.kind.nodesOf(reach), tile, shift, kept, entries),
      this.districts.get(0, Math.floor(i / DISTRICT), Math.floor(j / DISTRICT)),
    );
    if (kept.length === 0) return EMPTY;
    const [starts, lists] = [new Int32Array(SIDE * SIDE + 1), new Int32Array(entries.length / 2)];
    for (let at = 0; at < entries.length; at += 2) starts[entries[at] + 1]++;
    for (let bucket = 0; bucket < SIDE * SIDE; bucket++) starts[bucket + 1] += starts[bucket];
    const ends = starts.slice();
    for (let at = 0; at < entries.length; at += 2) lists[ends[entries[at]]++] = entries[at + 1];
    return { nodes: new Float64Array(kept), lists, starts };
  }

  /** Adds to `kept` the segments of a line that reach a block, and to `entries` each bucket and segment that meet. */
  private sort(nodes: Float64Array, tile: Tile, shift: number, kept: number[], entries: number[]): void {
    const { sheet, bucketCells, marginM } = this;
    const { stride } = this.kind;
    const [perMetre, perCell, west] = [1 / sheet.grid.cellM, 1 / bucketCells, tile.column - shift];
    const squeeze = Math.min(sheet.squeezeAt(tile.row), sheet.squeezeAt(tile.row + tile.height));
    for (let at = 0, next = stride; next < nodes.length; at = next, next += stride) {
      // The segment's middle, in buckets from the block's corner.
      const x = ((nodes[at + COLUMN] + nodes[next + COLUMN]) / 2 - west) * perCell;
      const y = ((nodes[at + ROW] + nodes[next + ROW]) / 2 - tile.row) * perCell;
      const halfX = (Math.abs(nodes[next + COLUMN] - nodes[at + COLUMN]) / 2) * perCell;
      const halfY = (Math.abs(nodes[next + ROW] - nodes[at + ROW]) / 2) * perCell;
      const out = (Math.max(nodes[at + REACH_M], nodes[next + REACH_M]) + marginM) * perMetre * perCell;
      const [wide, high] = [halfX + out / squeeze, halfY + out];
      if (y + high < 0 || y - high >= SIDE || x + wide < 0 || x - wide >= SIDE) continue;
      const radius = out + Math.SQRT1_2 + Math.sqrt(halfX * halfX + halfY * halfY);
      for (let j = Math.max(0, Math.floor(y - high)); j <= y + high && j < SIDE; j++) {
        for (let i = Math.max(0, Math.floor(x - wide)); i <= x + wide && i < SIDE; i++)
          if (((i + 0.5 - x) * squeeze) ** 2 + (j + 0.5 - y) ** 2 <= radius * radius)
            entries.push(j * SIDE + i, kept.length);
      }
      for (let i = 0; i < 2 * stride; i++) kept.push(nodes[at + i] + (i % stride === COLUMN ? shift : 0));
    }
  }
}
