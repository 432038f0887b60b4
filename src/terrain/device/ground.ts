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

/** A program holds enough samples to fill a large GPU, in a limited number of patches. */
export const PROGRAM_SAMPLES = 2 ** 20;
const PROGRAM_PATCHES = 256;
/** For one caller: the device works on one while the next is written, or the last is put to use. */
const PROGRAMS_IN_FLIGHT = 3;

/** Gives a patch's heights in kernel memory, within the caller's scope. It takes the patch's own samples. */
export type HeightSource = (samples: Samples) => Float64Array;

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

  /** One for each patch. Use each as it comes, since the device goes on with the rest meanwhile. */
  sourcesOf(patches: readonly Patch[]): Promise<HeightSource>[] {
    const programs: Promise<HeightSource[]>[] = [];
    return inGroups(patches).flatMap((group) => {
      const earlier = programs.at(-PROGRAMS_IN_FLIGHT);
      const program = earlier ? earlier.then(() => this.evaluate(group)) : this.evaluate(group);
      programs.push(program);
      return group.map((_, index) => {
        const source = program.then((all) => all[index]);
        // The caller stops at the first failure that it meets.
        source.catch(() => {});
        return source;
      });
    });
  }

  /** Each patch's heights, row by row. */
  async heightsOf(patches: readonly Patch[]): Promise<Float64Array[]> {
    const sources = await Promise.all(this.sourcesOf(patches));
    return patches.map((patch, at) => this.ground.scratch.scoped(() => sources[at](this.samplesOf(patch)).slice()));
  }

  private async evaluate(patches: Patch[]): Promise<HeightSource[]> {
    const { ground } = this;
    let sources: HeightSource[] | undefined;
    for (const { kernels, layers } of this.stages) {
      const given = kernels.length > 0 ? await this.onDevice(kernels, patches, sources) : undefined;
      sources = patches.map((_, at) => (samples) => {
        const heights = given?.[at](samples) ?? ground.scratch.array(Float64Array, samples.count).fill(0);
        for (const layer of layers) ground.scratch.scoped(() => layer.apply(samples, heights));
        return heights;
      });
    }
    return (sources as HeightSource[]).map((source) => (samples) => {
      const heights = source(samples);
      ground.refuseWild(samples, heights);
      ground.slant(samples, heights);
      return heights;
    });
  }

  private async onDevice(kernels: Kernel[], patches: Patch[], given?: HeightSource[]): Promise<HeightSource[]> {
    const { scratch } = this.ground;
    let current = 0;
    const total = patches.reduce((sum, patch) => sum + countOf(patch), 0);
    const start = given ? [givenKernel((samples) => given[current](samples))] : [];
    const recording = new Recording([...start, ...kernels], total);
    const sweep = jointCornersOf(patches, total);
    const batches = patches.map((patch, index) => {
      current = index;
      return scratch.scoped(() => recording.add(Object.assign(this.samplesOf(patch), { sweep }), patch.width));
    });
    const result = await this.device.run(recording.finish());
    return batches.map(({ first, levelM }) => ({ count }) => {
      const [heights, above] = [scratch.array(Float64Array, count), scratch.array(Float32Array, count)];
      above.set(result.subarray(first, first + count));
      const row = { width: count, height: 1, fromStride: 0, toStride: 0 };
      scratch.kernels.widenCells({ from: above, to: heights, ...row, scale: 1, offset: levelM });
      return heights;
    });
  }

  private samplesOf({ places }: Patch): Samples {
    return new Samples(this.ground.body, places, this.spacingM);
  }
}

const countOf = ({ places }: Patch): number => ('xs' in places ? places.xs.length * places.ys.length : places.x.length);

/** The corners of a grid that patches make together, if they fill most of a square. */
function jointCornersOf(patches: Patch[], count: number): Axes | undefined {
  const grids = patches.flatMap(({ places }) => ('xs' in places ? [places] : []));
  if (grids.length < Math.max(2, patches.length)) return undefined;
  const [xs, ys] = (['xs', 'ys'] as const).map((axis) => {
    const ends = grids.flatMap((grid) => [grid[axis][0], grid[axis].at(-1) as number]);
    return Float64Array.of(Math.min(...ends), Math.max(...ends));
  });
  const stepsAlong = (ends: Float64Array, axis: Float64Array) => (ends[1] - ends[0]) / Math.abs(axis[1] - axis[0]);
  const side = Math.max(stepsAlong(xs, grids[0].xs), stepsAlong(ys, grids[0].ys));
  return side ** 2 <= 2 * count ? { xs, ys } : undefined;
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
