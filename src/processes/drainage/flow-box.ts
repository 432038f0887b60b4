import type { Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { mix, stream } from '../../core/math/hash.ts';
import { type LandGrid, rowWidth } from '../land.ts';
import { readCells } from '../sampling.ts';
import { HELD, WALL_M } from './directions.ts';

/** The height of what lies beyond a world's edge. */
export const outsideM = ({ shape }: LandGrid): number => (shape === 'cylinder' ? 0 : WALL_M);

/** Heights and their drainage over some of a grid's cells, in kernel memory. */
export class FlowBox {
  /** What the arrays cover: the cells, and a border that is held. */
  readonly box: Tile;
  readonly stride: number;
  readonly heightsM: Float32Array;
  readonly links: Uint8Array;
  readonly receivers: Int32Array;
  /** Each cell's width over its height, and so its area in whole cells. */
  readonly widths: Float32Array;
  /** What drains through each cell, its own share included. */
  readonly drained: Float32Array;
  /** Its first `freeCount` entries list the cells that are not held, from the headwaters down. */
  readonly order: Int32Array;
  freeCount = 0;
  private readonly waiting: Uint8Array;
  private readonly sources: Uint8Array;
  private readonly columnKeys: Int32Array;
  private readonly rowKeys: Int32Array;

  /** If it `isRing`, the cells go right round the world, and the border at each side is a copy of the other side. */
  constructor(
    readonly grid: LandGrid,
    readonly cells: Tile,
    seed: number,
    readonly memory: KernelMemory,
    readonly isRing = false,
  ) {
    this.stride = 4 * Math.ceil((cells.width + 2) / 4);
    this.box = { column: cells.column - 1, row: cells.row - 1, width: this.stride, height: cells.height + 2 };
    const count = this.stride * this.box.height;
    // A kernel reads one cell before the first row's start.
    memory.array(Int32Array, 4).fill(0);
    this.receivers = memory.array(Int32Array, count).fill(-1);
    this.order = memory.array(Int32Array, count);
    // Rows copy fastest when they lie as the world's do among eight-byte words.
    const skew = this.box.column & 1;
    this.heightsM = memory.array(Float32Array, count + skew).subarray(skew);
    [this.widths, this.drained] = [0, 1].map(() => this.floats());
    [this.links, this.waiting, this.sources] = [0, 1, 2].map(() => memory.array(Uint8Array, count));
    const key = mix(stream(seed, 'routing'), grid.width);
    this.columnKeys = memory.array(Int32Array, this.stride);
    this.rowKeys = memory.array(Int32Array, this.box.height);
    for (let x = 0; x < this.stride; x++) this.columnKeys[x] = mix(key, wrap(this.box.column + x, grid.width));
    for (let y = 0; y < this.box.height; y++) {
      this.rowKeys[y] = mix(~key, this.box.row + y);
      this.widths.fill(rowWidth(grid, this.box.row + y), y * this.stride, (y + 1) * this.stride);
    }
  }

  /** Another array over the box, uninitialised. */
  floats(): Float32Array {
    return this.memory.array(Float32Array, this.stride * this.box.height);
  }

  /** The place in the arrays of a column and row of the grid. */
  at(column: number, row: number): number {
    return (row - this.box.row) * this.stride + column - this.box.column;
  }

  /** The cell of the grid at a place in the arrays. It must not lie round the seam. */
  cellAt(at: number): number {
    const y = (at / this.stride) | 0;
    return (this.box.row + y) * this.grid.width + this.box.column + at - y * this.stride;
  }

  /** Takes the world's links, in place of finding them from heights. */
  loadLinks(worldLinks: Uint8Array): this {
    const { links, receivers, stride, cells } = this;
    readCells(worldLinks, this.grid, this.box, links, HELD).fill(HELD, 0, stride).fill(HELD, -stride);
    for (let end = 2 * stride; end < links.length; end += stride)
      links.fill(HELD, end - stride + cells.width + 1, end + 1);
    links[stride] = HELD;
    this.memory.kernels.followLinks({ links, receivers, stride, cells: links.length });
    return this;
  }

  /** Takes the world's heights, and frees all land. */
  load(heightsM: Float32Array): this {
    readCells(heightsM, this.grid, this.box, this.heightsM, outsideM(this.grid));
    this.freeLand();
    return this;
  }

  /** Holds the sea, the walls and the border, and no other cell. */
  freeLand(): void {
    const { heightsM, links, stride, cells } = this;
    links.fill(HELD);
    this.memory.kernels.freeLand({ heights: heightsM, links, stride, width: cells.width, rows: cells.height });
  }

  copyAcrossSeam(values: Float32Array | Int32Array): void {
    const { width } = this.cells;
    for (let start = 0; this.isRing && start < values.length; start += this.stride) {
      values[start] = values[start + width];
      values[start + width + 1] = values[start + 1];
    }
  }

  /** Steepest descent, with slopes weighted by fixed draws from 1 ± jitter. */
  findReceivers(jitter: number): void {
    const { heightsM: heights, links, receivers, widths, columnKeys, rowKeys, stride, box } = this;
    const { width } = this.cells;
    this.copyAcrossSeam(heights);
    const rows = box.height;
    this.memory.kernels.findReceivers({ heights, links, receivers, widths, columnKeys, rowKeys, stride, rows, jitter });
    for (let start = stride; this.isRing && start < links.length - stride; start += stride) {
      if (receivers[start + 1] % stride === 0) receivers[start + 1] += width;
      if (receivers[start + width] % stride === width + 1) receivers[start + width] -= width;
    }
    this.copyAcrossSeam(receivers);
  }

  /** Finds the order from the receivers, and sums what each cell gives: by default its area. */
  gather(given = this.widths): void {
    const { links, receivers, stride, waiting, sources, order, drained: amounts } = this;
    amounts.set(given);
    const cells = links.length;
    this.freeCount = this.memory.kernels.gatherFlow({
      links,
      receivers,
      stride,
      cells,
      waiting,
      sources,
      order,
      amounts,
    });
  }
}
