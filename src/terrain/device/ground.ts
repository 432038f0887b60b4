import type { Device } from '../../core/kernels/device/program.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import type { Ground } from '../ground.ts';
import type { Layer } from '../layer.ts';
import { Samples } from '../samples.ts';
import { baseKernel, givenKernel } from './base.ts';
import { type Kernel, Recording } from './recording.ts';

/** Up to a batch of places in rows, where neighbours in the rows and columns are neighbours on the ground. */
export interface Patch {
  readonly places: Axes | Points;
  readonly width: number;
}

/** A program holds enough samples to fill a large GPU twice over, in a limited number of patches. */
const PROGRAM_SAMPLES = 2 ** 19;
const PROGRAM_PATCHES = 256;
/** For one caller: the device works on one while the next is written, or the last is put to use. */
const PROGRAMS_IN_FLIGHT = 3;

/** Layers that follow one another on the device, and then those that follow on the CPU. */
interface Stage {
  readonly kernels: Kernel[];
  readonly layers: Layer[];
}

/** A ground's heights at one spacing, from a GPU as far as its layers have kernels and from this thread otherwise. */
export class DeviceGround {
  static async open(ground: Ground, spacingM: number, device: Device): Promise<DeviceGround> {
    const stages: Stage[] = [{ kernels: ground.base ? [baseKernel(ground.base)] : [], layers: [] }];
    const reasons: (string | undefined)[] = [];
    for (const layer of ground.layers) {
      const kernel = (await layer.kernel?.(spacingM)) ?? 'it has no kernel';
      const last = stages[stages.length - 1];
      if (typeof kernel === 'string') last.layers.push(layer);
      else if (last.layers.length === 0) last.kernels.push(kernel);
      else stages.push({ kernels: [kernel], layers: [] });
      reasons.push(typeof kernel === 'string' ? kernel : undefined);
    }
    return new DeviceGround(ground, spacingM, device, stages, reasons);
  }

  private constructor(
    private readonly ground: Ground,
    private readonly spacingM: number,
    private readonly device: Device,
    private readonly stages: readonly Stage[],
    /** For each layer, why it runs on the CPU, if it does. */
    readonly reasons: readonly (string | undefined)[],
  ) {}

  /** Each patch's heights, row by row. Use each as it comes, since the device goes on with the rest meanwhile. */
  heightsOf(patches: readonly Patch[]): Promise<Float64Array>[] {
    const programs: Promise<Float64Array[]>[] = [];
    return inGroups(patches).flatMap((group) => {
      const earlier = programs.at(-PROGRAMS_IN_FLIGHT);
      const program = earlier ? earlier.then(() => this.evaluate(group)) : this.evaluate(group);
      programs.push(program);
      return group.map((_, index) => {
        const heights = program.then((all) => all[index]);
        // The caller stops at the first failure that it meets.
        heights.catch(() => {});
        return heights;
      });
    });
  }

  private async evaluate(patches: Patch[]): Promise<Float64Array[]> {
    const { scratch } = this.ground;
    const heights = patches.map((patch) => new Float64Array(countOf(patch)));
    for (const [index, { kernels, layers }] of this.stages.entries()) {
      if (kernels.length > 0) await this.onDevice(kernels, patches, heights, index > 0);
      for (const [at, patch] of patches.entries()) this.onCpu(layers, patch, heights[at]);
    }
    for (const [at, patch] of patches.entries())
      scratch.scoped(() => {
        const samples = this.samplesOf(patch);
        this.ground.refuseWild(samples, heights[at]);
        this.ground.slant(samples, heights[at]);
      });
    return heights;
  }

  private async onDevice(kernels: Kernel[], patches: Patch[], heights: Float64Array[], isStarted: boolean) {
    const { scratch } = this.ground;
    let current: Float64Array;
    const total = heights.reduce((sum, { length }) => sum + length, 0);
    const recording = new Recording(isStarted ? [givenKernel(() => current), ...kernels] : kernels, total);
    const levelsM = patches.map((patch, index) => {
      current = heights[index];
      return scratch.scoped(() => recording.add(this.samplesOf(patch), patch.width));
    });
    const result = await this.device.run(recording.finish());
    let first = 0;
    for (const [index, out] of heights.entries()) {
      addLevel(result.subarray(first), levelsM[index], out);
      first += out.length;
    }
  }

  private onCpu(layers: Layer[], patch: Patch, heights: Float64Array): void {
    const { scratch } = this.ground;
    if (layers.length === 0) return;
    scratch.scoped(() => {
      const samples = this.samplesOf(patch);
      const working = scratch.array(Float64Array, samples.count);
      working.set(heights);
      for (const layer of layers) scratch.scoped(() => layer.apply(samples, working));
      heights.set(working);
    });
  }

  private samplesOf({ places }: Patch): Samples {
    return new Samples(this.ground.body, places, this.spacingM);
  }
}

const countOf = ({ places }: Patch): number => ('xs' in places ? places.xs.length * places.ys.length : places.x.length);

function addLevel(above: Float32Array, levelM: number, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] = above[i] + levelM;
}

function inGroups(patches: readonly Patch[]): Patch[][] {
  const groups: Patch[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const patch of patches) {
    if (filled >= PROGRAM_SAMPLES) {
      groups.push([]);
      filled = 0;
    }
    groups[groups.length - 1].push(patch);
    filled += Math.max(countOf(patch), PROGRAM_SAMPLES / PROGRAM_PATCHES);
  }
  return groups;
}
