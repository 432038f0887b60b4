import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { Axes } from '../../core/math/points.ts';
import { type Disc, FRAME, type Frame } from '../bodies/body.ts';
import type { Samples } from '../samples.ts';
import { discWithSides } from './sides.ts';

/** The numbers that `findPatches` writes for each. */
const PATCH = 5;

/**
 * Finds the samples of a batch that a feature covers, with their offsets from its centre in metres. Layers that stamp
 * features work through this, and so need not know the body, nor whether the batch is a grid.
 */
export class Footprint {
  /**
   * Where the last `gather` left its results, as indices into `scratch.float64`, which is quicker for a few samples
   * than making views. Times 8, they are addresses for kernels.
   */
  readonly distances: number;
  readonly easts: number;
  readonly norths: number;
  /** Space for a value for each gathered sample, for the caller's use. */
  readonly values: number;
  /** Each gathered sample's place in the batch, as an index into `scratch.int32`. */
  readonly indices: number;

  readonly scratch: KernelMemory;
  private readonly strideBytes: number;
  private axes: Axes | undefined;
  /** Addresses: of the axes for a grid on a plane, and otherwise of every sample's position. */
  private x = 0;
  private y = 0;
  private z = 0;
  /** Addresses: of the frame in hand and, for scattered samples, of their tree and the patch in hand. */
  private readonly frame: number;
  private tree = 0;
  private patch = 0;
  /** As given to `keepToRuns`. */
  private runs = 0;
  private runCount = 0;
  private runLength = 0;

  constructor(private readonly samples: Samples) {
    const { scratch } = samples;
    const stride = samples.count + 4;
    this.strideBytes = stride * 8;
    this.distances = scratch.reserve(5 * this.strideBytes) >> 3;
    this.easts = this.distances + stride;
    this.norths = this.distances + 2 * stride;
    this.indices = 2 * (this.distances + 3 * stride);
    this.values = this.distances + 4 * stride;
    this.frame = scratch.reserve(8 * FRAME.length);
    this.scratch = scratch;
    this.axes = samples.positionAxes ?? samples.axes;
    if (this.axes && samples.body.isRectilinear) {
      this.x = scratch.addressOf(this.axes.xs);
      this.y = scratch.addressOf(this.axes.ys);
    } else {
      this.usePositions();
    }
  }

  private usePositions(): void {
    const { x, y, z } = this.samples.positions;
    this.x = this.scratch.toRead(x);
    this.y = this.scratch.toRead(y);
    this.z = z ? this.scratch.toRead(z) : 0;
  }

  /**
   * Calls `visit` with a disc around each compact part of the batch, during which `gather` looks at that part alone.
   * `finestM` is the size of the smallest features that will be looked for.
   */
  forEachPatch(finestM: number, visit: (disc: Disc) => void): void {
    const { samples, axes } = this;
    const { body } = samples;
    if (samples.count === 1) {
      visit(this.loneDisc());
      return;
    }
    // On a grid much coarser than the features, most of them would fall between the samples.
    if (
      axes &&
      Math.max(stepOf(axes.xs), stepOf(axes.ys)) * (body.isRectilinear ? 1 : body.metresPerUnit) <= 4 * finestM
    ) {
      visit(discWithSides(body, samples.window));
      return;
    }
    const { count, scratch } = samples;
    const { kernels, float64 } = scratch;
    if (axes && body.isRectilinear) this.usePositions();
    this.axes = undefined;
    const space = scratch.reserve(kernels.pointTreeBytes(count));
    const root = kernels.plantPointTree({ space, xs: this.x, ys: this.y, zs: this.z, count });
    const out = scratch.reserve(8 * PATCH * count);
    const mapRadius = this.z && body.stretch > 1 ? body.meanRadiusM : 0;
    const end = kernels.findPatches({ space, root, finest: finestM, mapRadius, out });
    this.tree = space;
    for (let at = out >> 3; at < end >> 3; at += PATCH) {
      this.patch = float64[at] | 0;
      visit({ x: float64[at + 1], y: float64[at + 2], z: float64[at + 3], radius: float64[at + 4] });
    }
  }

  /** Where the only sample of a batch lies. */
  loneDisc(): Disc {
    const { x, y, z } = this.samples.positions;
    const scale = z ? this.samples.body.mapScale(x[0], y[0], z[0]) : 1;
    return { x: x[0] * scale, y: y[0] * scale, z: z ? z[0] * scale : 0, radius: 0 };
  }

  /** From now on, `gather` looks only at some of the equal runs that listed samples come in. `runs` is an address of int32. */
  keepToRuns(runs: number, count: number, length: number): void {
    this.runs = runs;
    this.runCount = count;
    this.runLength = length;
  }

  /** False only if `gather` would find nothing. */
  mayMeet(frame: Frame, reachM: number): boolean {
    if (!this.isGrid) return this.gather(frame, reachM) > 0;
    const { columns, rows } = this.boxAround(frame, reachM);
    return columns * rows > 0;
  }

  /** Whether the samples are a grid on a plane, and are still taken as one. */
  get isGrid(): boolean {
    return this.axes !== undefined && this.samples.body.isRectilinear;
  }

  /** Gathers the samples within reach of a frame's origin, and perhaps a few just beyond. Returns how many. */
  gather(frame: Frame, reachM: number): number {
    const { axes, strideBytes: stride, frame: record } = this;
    const { kernels, float64 } = this.scratch;
    const { values } = frame;
    const out = this.distances * 8;
    const reach = reachM * (1 + 1e-9);
    const x = values[FRAME.origin];
    const y = values[FRAME.origin + 1];
    if (this.samples.count === 1 && !this.z) return this.gatherLone(x, y, reach);
    if (axes && this.isGrid) {
      const firstRow = firstOn(axes.ys, y - reach, y + reach);
      const lastRow = firstRow + countOn(axes.ys, y - reach, y + reach, firstRow) - 1;
      if (lastRow < firstRow) return 0;
      return kernels.gatherOnGrid({
        x,
        y,
        reach,
        xs: this.x,
        width: axes.xs.length,
        ys: this.y,
        firstRow,
        lastRow,
        out,
        stride,
      });
    }
    for (let part = 0; part < FRAME.length; part++) float64[(record >> 3) + part] = values[part];
    let count: number;
    if (this.runs) count = this.gatherInRuns(reach);
    else if (this.tree)
      count = kernels.gatherInTree({ space: this.tree, root: this.patch, frame: record, reach, out, stride, count: 0 });
    else if (axes) count = this.gatherInWindow(axes, frame, reach);
    else count = this.gatherInBox(reach, 0, this.samples.count, 1, 0);
    if (this.z && count > 0) kernels.unbend({ frame: record, out, stride, count });
    return count;
  }

  /** For one sample on a plane, a call of a kernel would cost more than its work. */
  private gatherLone(x: number, y: number, reach: number): number {
    const { float64, int32 } = this.scratch;
    const east = float64[this.x >> 3] - x;
    const north = float64[this.y >> 3] - y;
    float64[this.distances] = Math.sqrt(east * east + north * north);
    float64[this.easts] = east;
    float64[this.norths] = north;
    int32[this.indices] = 0;
    return float64[this.distances] <= reach ? 1 : 0;
  }

  /** On a grid, the box of samples within reach of a frame's origin: the addresses of its axes, and its first sample. */
  boxAround({ values }: Frame, reachM: number) {
    const { xs, ys } = this.axes as Axes;
    const x = values[FRAME.origin];
    const y = values[FRAME.origin + 1];
    const left = firstOn(xs, x - reachM, x + reachM);
    const top = firstOn(ys, y - reachM, y + reachM);
    const width = xs.length;
    return {
      xs: this.x + 8 * left,
      ys: this.y + 8 * top,
      columns: countOn(xs, x - reachM, x + reachM, left),
      rows: countOn(ys, y - reachM, y + reachM, top),
      width,
      first: top * width + left,
    };
  }

  /** Whether any gathered sample is nearer than a distance. */
  hasWithin(count: number, distanceM: number): boolean {
    const { float64 } = this.scratch;
    for (let i = this.distances; i < this.distances + count; i++) if (float64[i] < distanceM) return true;
    return false;
  }

  /** Appends to `count` samples those of a box, which starts at the sample `first`. */
  private gatherInBox(reach: number, first: number, length: number, rows: number, count: number): number {
    const { x: xs, y: ys, z: zs, frame, strideBytes: stride } = this;
    const rowStep = this.axes?.xs.length ?? length;
    const out = this.distances * 8;
    return this.scratch.kernels.gatherAtPoints({
      frame,
      reach,
      xs,
      ys,
      zs,
      first,
      length,
      rows,
      rowStep,
      out,
      stride,
      count,
    });
  }

  private gatherInRuns(reach: number): number {
    const { x: xs, y: ys, z: zs, frame, strideBytes: stride, runs, runCount, runLength: length } = this;
    const out = this.distances * 8;
    return this.scratch.kernels.gatherInRuns({ frame, reach, xs, ys, zs, runs, runCount, length, out, stride });
  }

  clearValues(count: number): void {
    if (count === 1) this.scratch.float64[this.values] = 0;
    else this.scratch.kernels.clear(this.values * 8, count);
  }

  /** Adds each gathered sample's value to its height. `heights` lies in kernel memory. */
  addValuesTo(heights: Float64Array, count: number): void {
    const { float64, int32 } = this.scratch;
    if (count === 1) heights[int32[this.indices]] += float64[this.values];
    else this.scratch.kernels.addGathered({ heights, indices: this.indices * 4, values: this.values * 8, count });
  }

  /** A grid whose positions are no grid meets a feature in one box or, across the date line, two. */
  private gatherInWindow({ xs, ys }: Axes, frame: Frame, reach: number): number {
    const { body } = this.samples;
    const { minX, minY, maxX, maxY } = body.windowAround(frame.x, frame.y, reach);
    const firstRow = firstOn(ys, minY, maxY);
    const rows = countOn(ys, minY, maxY, firstRow);
    if (body.whole && maxX - minX > body.period / 2)
      return this.gatherInBox(reach, firstRow * xs.length, xs.length, rows, 0);
    const west = Math.min(xs[0], xs[xs.length - 1]);
    const east = Math.max(xs[0], xs[xs.length - 1]);
    let count = 0;
    let shift = body.whole ? Math.ceil((west - maxX) / body.period) * body.period : 0;
    for (; minX + shift <= east; shift += body.period) {
      const first = firstOn(xs, minX + shift, maxX + shift);
      const columns = countOn(xs, minX + shift, maxX + shift, first);
      count = this.gatherInBox(reach, firstRow * xs.length + first, columns, rows, count);
    }
    return count;
  }
}

const stepOf = (axis: Float64Array): number => (axis.length > 1 ? Math.abs(axis[1] - axis[0]) : 0);

/** Where a value falls along an evenly spaced axis, in steps from its start. */
const placeOn = (axis: Float64Array, value: number): number =>
  (value - axis[0]) * ((axis.length - 1) / (axis[axis.length - 1] - axis[0]));

/** The first index of such an axis whose value lies between two others. */
function firstOn(axis: Float64Array, low: number, high: number): number {
  if (axis.length === 1) return 0;
  const place = placeOn(axis, axis[1] > axis[0] ? low : high);
  return Math.min(axis.length, Math.max(0, Math.ceil(place - 1e-3))) | 0;
}

/** How many do from that one on. */
function countOn(axis: Float64Array, low: number, high: number, first: number): number {
  if (axis.length === 1) return low <= axis[0] && axis[0] <= high ? 1 : 0;
  const place = placeOn(axis, axis[1] > axis[0] ? high : low);
  return Math.max(0, Math.min(axis.length - 1, Math.floor(place + 1e-3)) - first + 1) | 0;
}
