import type { KernelMemory } from '../core/kernels/memory.ts';
import { FRAME, Frame } from './bodies/body.ts';
import type { CachedField } from './cached-field.ts';
import type { Ground } from './ground.ts';
import { Samples } from './samples.ts';

/** Reads the ground at fixed offsets, in metres east and north, from every sample of a batch. */
export class Surroundings {
  /** Each sample's frame, where offsets are not simply added to its coordinates. */
  private frames: Float64Array | undefined;

  constructor(readonly samples: Samples) {}

  /** Writes a field's value at the offset from each sample. */
  read(field: CachedField, eastM: number, northM: number, out: Float64Array): void {
    const { scratch } = this.samples;
    if (this.samples.body.isRectilinear) {
      scratch.scoped(() => field.read(this.moved(eastM, northM, this.samples.spacingM), out));
      return;
    }
    const frames = this.everyFrame();
    const { top } = scratch;
    const [x, y, z] = [0, 1, 2].map((axis) => {
      const moved = scratch.array(Float64Array, out.length);
      for (let i = 0, at = axis; i < moved.length; i++, at += FRAME.length) {
        moved[i] = frames[at] + frames[at + FRAME.east] * eastM + frames[at + FRAME.north] * northM;
      }
      return moved;
    });
    field.readToward({ x, y, z }, out);
    scratch.top = top;
  }

  /** Writes the ground's own height at the offset, with no cache: for samples too far apart to share one. */
  evaluate(ground: Ground, spacingM: number, eastM: number, northM: number, out: Float64Array): void {
    ground.scratch.scoped(() => out.set(ground.evaluate(this.moved(eastM, northM, spacingM))));
  }

  private moved(eastM: number, northM: number, spacingM: number): Samples {
    const { body, axes, count, scratch } = this.samples;
    if (body.isRectilinear) {
      const [east, north] = [eastM / body.metresPerX, northM / body.metresPerUnit];
      if (axes)
        return new Samples(body, { xs: plus(scratch, axes.xs, east), ys: plus(scratch, axes.ys, north) }, spacingM);
      const { x, y } = this.samples.coordinates;
      return new Samples(body, { x: plus(scratch, x, east), y: plus(scratch, y, north) }, spacingM);
    }
    const [frames, frame, place] = [this.everyFrame(), new Frame(), new Float64Array(2)];
    const [x, y] = [scratch.array(Float64Array, count), scratch.array(Float64Array, count)];
    for (let i = 0; i < count; i++) {
      for (let part = 0; part < FRAME.length; part++) frame.values[part] = frames[i * FRAME.length + part];
      body.move(frame, eastM, northM, place);
      x[i] = place[0];
      y[i] = place[1];
    }
    return new Samples(body, { x, y }, spacingM);
  }

  private everyFrame(): Float64Array {
    if (!this.frames) {
      const { body, coordinates, count } = this.samples;
      const frame = new Frame();
      this.frames = new Float64Array(count * FRAME.length);
      for (let i = 0; i < count; i++) {
        body.setFrame(coordinates.x[i], coordinates.y[i], frame);
        this.frames.set(frame.values, i * FRAME.length);
      }
    }
    return this.frames;
  }
}

/** A copy, in kernel memory, with a constant added. */
export function plus(scratch: KernelMemory, values: Float64Array, added: number): Float64Array {
  const sums = scratch.array(Float64Array, values.length);
  for (let i = 0; i < values.length; i++) sums[i] = values[i] + added;
  return sums;
}
