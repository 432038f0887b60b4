import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { Axes } from '../../core/math/points.ts';
import { type Disc, FRAME, type Frame } from '../bodies/body.ts';
import type { Samples } from '../samples.ts';
import { groupIntoPatches } from './patches.ts';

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
  private first = 0;
  private count: number;
  private order: Int32Array | undefined;

  constructor(private readonly samples: Samples) {
    const { scratch } = samples;
    const stride = samples.count + 4;
    this.strideBytes = stride * 8;
    this.distances = scratch.reserve(5 * this.strideBytes) >> 3;
    this.easts = this.distances + stride;
    this.norths = this.distances + 2 * stride;
    this.indices = 2 * (this.distances + 3 * stride);
    this.values = this.distances + 4 * stride;
    this.count = samples.count;
    this.scratch = scratch;
    this.axes = samples.positionAxes ?? samples.axes;
    if (this.axes && samples.body.isRectilinear) {
      this.x = scratch.addressOf(this.axes.xs);
      this.y = scratch.addressOf(this.axes.ys);
    } else {
      this.usePositions((values) => scratch.addressOf(values));
    }
  }

  private usePositions(addressOf: (values: Float64Array) => number): void {
    const { x, y, z } = this.samples.positions;
    this.x = addressOf(x);
    this.y = addressOf(y);
    this.z = z ? addressOf(z) : 0;
  }

  /**
   * Calls `visit` with a disc around each compact part of the batch, during which `gather` looks at that part alone.
   * `finestM` is the size of the smallest features that will be looked for.
   */
  forEachPatch(finestM: number, visit: (disc: Disc) => void): void {
    const { samples, axes } = this;
    const { body } = samples;
    if (samples.count === 1) {
      const { x, y, z } = samples.positions;
      const scale = z ? body.mapScale(x[0], y[0], z[0]) : 1;
      visit({ x: x[0] * scale, y: y[0] * scale, z: z ? z[0] * scale : 0, radius: 0 });
      return;
    }
    // On a grid much coarser than the features, most of them would fall between the samples.
    if (
      axes &&
      Math.max(stepOf(axes.xs), stepOf(axes.ys)) * (body.isRectilinear ? 1 : body.metresPerUnit) <= 4 * finestM
    ) {
      visit(body.discAround(samples.window));
      return;
    }
    const { order, patches } = groupIntoPatches(samples.positions, body, 16 * finestM);
    this.axes = undefined;
    this.order = order;
    this.usePositions((values) => {
      const sorted = this.scratch.array(Float64Array, order.length);
      for (let i = 0; i < order.length; i++) sorted[i] = values[order[i]];
      return sorted.byteOffset;
    });
    for (const patch of patches) {
      ({ first: this.first, count: this.count } = patch);
      visit(patch.disc);
    }
  }

  /** Gathers the samples within reach of a frame's origin, and perhaps a few just beyond. Returns how many. */
  gather(frame: Frame, reachM: number): number {
    const { scratch } = this.samples;
    const { axes, order, strideBytes } = this;
    const out = this.distances * 8;
    const reach = reachM * (1 + 1e-9);
    if (axes && this.samples.body.isRectilinear) {
      const northM = frame.values[FRAME.origin + 1];
      const [firstRow, lastRow] = rangeOn(axes.ys, northM - reach, northM + reach);
      return scratch.kernels.gatherOnGrid({
        x: frame.values[FRAME.origin],
        y: northM,
        reach,
        xs: this.x,
        width: axes.xs.length,
        ys: this.y,
        firstRow,
        lastRow,
        out,
        stride: strideBytes,
      });
    }
    const { top } = scratch;
    const record = scratch.addressOf(frame.values);
    const count = axes
      ? this.gatherInWindow(axes, frame, record, reach)
      : scratch.kernels.gatherAtPoints({
          frame: record,
          reach,
          xs: this.x,
          ys: this.y,
          zs: this.z,
          first: this.first,
          length: this.count,
          rows: 1,
          rowStep: this.count,
          out,
          stride: strideBytes,
          count: 0,
        });
    if (this.z) scratch.kernels.unbend({ frame: record, out, stride: strideBytes, count });
    scratch.top = top;
    for (let i = this.indices; order && i < this.indices + count; i++) scratch.int32[i] = order[scratch.int32[i]];
    return count;
  }

  clearValues(count: number): void {
    this.scratch.kernels.clear(this.values * 8, count);
  }

  /** Adds each gathered sample's value to its height. `heights` lies in kernel memory. */
  addValuesTo(heights: Float64Array, count: number): void {
    this.scratch.kernels.addGathered({ heights, indices: this.indices * 4, values: this.values * 8, count });
  }

  /** A grid whose positions are no grid meets a feature in one box or, across the date line, two. */
  private gatherInWindow({ xs, ys }: Axes, frame: Frame, record: number, reach: number): number {
    const { body } = this.samples;
    const { minX, minY, maxX, maxY } = body.windowAround(frame.x, frame.y, reach);
    const [firstRow, lastRow] = rangeOn(ys, minY, maxY);
    let count = 0;
    const gatherBox = ([first, last]: [number, number]) => {
      const [start, length, rows] = [firstRow * xs.length + first, last - first + 1, lastRow - firstRow + 1];
      const { x, y, z, distances, strideBytes } = this;
      count = this.scratch.kernels.gatherAtPoints({
        frame: record,
        reach,
        xs: x,
        ys: y,
        zs: z,
        first: start,
        length,
        rows,
        rowStep: xs.length,
        out: distances * 8,
        stride: strideBytes,
        count,
      });
    };
    if (!body.whole || maxX - minX > body.period / 2) {
      gatherBox(body.whole ? [0, xs.length - 1] : rangeOn(xs, minX, maxX));
      return count;
    }
    const [west, east] = [Math.min(xs[0], xs[xs.length - 1]), Math.max(xs[0], xs[xs.length - 1])];
    for (let shift = Math.ceil((west - maxX) / body.period) * body.period; minX + shift <= east; shift += body.period) {
      gatherBox(rangeOn(xs, minX + shift, maxX + shift));
    }
    return count;
  }
}

const stepOf = (axis: Float64Array): number => (axis.length > 1 ? Math.abs(axis[1] - axis[0]) : 0);

/** The first and last index of an evenly spaced axis whose values lie between two others. */
function rangeOn(axis: Float64Array, low: number, high: number): [number, number] {
  const last = axis.length - 1;
  if (last === 0) return [0, low <= axis[0] && axis[0] <= high ? 0 : -1];
  const perUnit = last / (axis[last] - axis[0]);
  const [one, other] = [(low - axis[0]) * perUnit, (high - axis[0]) * perUnit];
  const first = Math.min(last + 1, Math.max(0, Math.ceil(Math.min(one, other) - 1e-3)));
  return [first, Math.max(first - 1, Math.min(last, Math.floor(Math.max(one, other) + 1e-3)))];
}
