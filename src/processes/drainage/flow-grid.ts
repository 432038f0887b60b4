import type { KernelMemory } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { mix, stream } from '../../core/math/hash.ts';
import type { Landscape } from '../erosion/problem.ts';
import { breachPits } from './breach.ts';
import type { CellGrid } from './lattice.ts';
import { SEA } from './links.ts';

/** A box of the world grid at one cell size. */
export interface Frame extends CellGrid {
  originColumn: number;
  originRow: number;
  worldColumns: number;
  /** True geology cells along one cell's side. */
  coarsening: number;
}

/** Rows hold whole vectors, and a border cell at each end. */
const strideOf = (width: number) => 4 * Math.ceil((width + 2) / 4);

/** Heights and their drainage in kernel memory. The border is sea or, where the grid wraps, a copy of the far side. */
export class FlowGrid {
  readonly frame: Frame;
  readonly memory: KernelMemory;
  readonly stride: number;
  readonly heightsM: Float32Array;
  /** Uplift over erodibility, which is all that a steady state knows of either. */
  readonly ratesMPerYr: Float32Array;
  readonly links: Uint8Array;
  readonly receivers: Int32Array;
  /** How many land cells drain through each. */
  readonly drained: Int32Array;
  /** Its first `landCells` entries list the land from the headwaters down. */
  readonly order: Int32Array;
  landCells = 0;
  private readonly sources: Uint8Array;
  private readonly columnKeys: Int32Array;
  private readonly rowKeys: Int32Array;

  static bytesFor({ width, height }: { width: number; height: number }): number {
    return strideOf(width) * (height + 3) * 22 + 4 * height + 1024;
  }

  /** All sea at height 0, so long as the memory is unused. */
  constructor(frame: Frame, seed: number, memory: KernelMemory) {
    this.frame = frame;
    this.memory = memory;
    this.stride = strideOf(frame.width);
    const cells = this.stride * (frame.height + 2);
    this.heightsM = memory.array(Float32Array, cells);
    this.ratesMPerYr = memory.array(Float32Array, cells);
    this.links = memory.array(Uint8Array, cells);
    this.receivers = memory.array(Int32Array, cells);
    this.drained = memory.array(Int32Array, cells);
    this.order = memory.array(Int32Array, cells);
    this.sources = memory.array(Uint8Array, cells);
    const key = mix(stream(seed, 'routing'), frame.coarsening);
    this.columnKeys = memory.array(Int32Array, this.stride);
    this.rowKeys = memory.array(Int32Array, frame.height + 2);
    for (let x = 0; x < frame.width; x++) this.columnKeys[x + 1] = mix(key, this.worldColumn(x));
    for (let y = 0; y < frame.height; y++) this.rowKeys[y + 1] = mix(~key, frame.originRow + y);
  }

  cellAt(x: number, y: number): number {
    return (y + 1) * this.stride + x + 1;
  }

  worldColumn(x: number): number {
    return wrap(this.frame.originColumn + x, this.frame.worldColumns);
  }

  /** The cell that a border cell copies, or the cell itself. */
  unwrapped(cell: number): number {
    const { width, wrapsX } = this.frame;
    if (!wrapsX) return cell;
    const column = cell % this.stride;
    return column === 0 ? cell + width : column === width + 1 ? cell - width : cell;
  }

  copyAcrossSeam(values: Float32Array | Int32Array): void {
    const { width, wrapsX } = this.frame;
    if (!wrapsX) return;
    for (let start = 0; start < values.length; start += this.stride) {
      values[start] = values[start + width];
      values[start + width + 1] = values[start + 1];
    }
  }

  /** Finds receivers, order and drained cells. Slopes are weighted by fixed draws from 1 ± jitter. */
  route(jitter: number): void {
    const hasPits = this.findReceivers(jitter);
    this.gather();
    if (!hasPits) return;
    breachPits(this);
    this.gather();
  }

  /** Returns whether any land cell has no lower neighbour. Such a cell is its own receiver. */
  findReceivers(jitter: number): boolean {
    const { heightsM, links, receivers, stride, frame } = this;
    this.copyAcrossSeam(heightsM);
    const hasPits = this.memory.kernels.routeGrid({
      heights: heightsM,
      links,
      receivers,
      columnKeys: this.columnKeys,
      rowKeys: this.rowKeys,
      stride,
      rows: frame.height + 2,
      jitter,
    });
    if (frame.wrapsX) {
      for (let y = 0; y < frame.height; y++) {
        for (const cell of [this.cellAt(0, y), this.cellAt(frame.width - 1, y)]) {
          if (links[cell] !== SEA) receivers[cell] = this.unwrapped(receivers[cell]);
        }
      }
    }
    return hasPits;
  }

  /** Finds the order and drained cells from the receivers. */
  gather(): void {
    this.copyAcrossSeam(this.receivers);
    this.landCells = this.memory.kernels.gatherGrid({
      links: this.links,
      receivers: this.receivers,
      stride: this.stride,
      cells: this.links.length,
      sources: this.sources,
      order: this.order,
      drained: this.drained,
    });
  }

  /** A copy without the border, which outlives the kernel memory. */
  landscape(): Landscape {
    const { width, height, cellM } = this.frame;
    const heightsM = new Float32Array(width * height);
    const receivers = new Int32Array(width * height);
    const areaM2 = new Float32Array(width * height);
    for (let y = 0, out = 0; y < height; y++) {
      for (let x = 0, cell = this.cellAt(0, y); x < width; x++, cell++, out++) {
        receivers[out] = out;
        if (this.links[cell] === SEA) continue;
        const receiver = this.receivers[cell];
        const row = (receiver / this.stride) | 0;
        receivers[out] = (row - 1) * width + receiver - row * this.stride - 1;
        heightsM[out] = this.heightsM[cell];
        areaM2[out] = this.drained[cell] * cellM * cellM;
        if (this.links[receiver] === SEA) areaM2[receivers[out]] += areaM2[out];
      }
    }
    return { heightsM, receivers, areaM2 };
  }
}
