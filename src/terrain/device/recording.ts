/** Writing a program: batches of samples, and the kernels that work on their heights in turn. */
import { MATHS } from '../../core/kernels/device/maths.ts';
import { BINDINGS, type Pass, type Program } from '../../core/kernels/device/program.ts';
import { Layout, Words } from '../../core/kernels/device/words.ts';
import type { Stages } from '../../core/kernels/stencil/device.ts';
import type { Samples } from '../samples.ts';
import { BLOCK, Culling } from './culling.ts';
import { PLACES, Places } from './places.ts';
import { StageList } from './stages.ts';

/** A layer, or a base, on the GPU. */
export interface Kernel {
  /** The WGSL, as `layerShader` completes it. */
  readonly source: string;
  /** Writes what the shader needs for one batch, and returns its address; 0 if it would change nothing. */
  record(batch: Batch): number;
}

/** Why a layer stays on the CPU where it would send the device many features for each sample. */
export const FINER_THAN_GRID = 'its features are finer than the grid';

const JOB = new Layout('Job', { size: 'vec2<u32>', heights: 'u32', record: 'u32' });

/** Completes WGSL that has `fn update(record: u32, sample: Sample, bits: u32) -> u32`, for the bits of a height. */
export const heightShader = (wgsl: string): string => /* wgsl */ `
  ${BINDINGS}${MATHS}${PLACES}${JOB.wgsl}
  struct Sample { cell: vec2u, index: u32, block: u32 }

  // A shader may assume that no float is NaN, so only its bits can tell.
  fn isVoid(bits: u32) -> bool { return (bits & 0x7fffffffu) > 0x7f800000u; }
  ${wgsl}

  @compute @workgroup_size(${BLOCK}, ${BLOCK})
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) block: vec3u) {
    let job = readJob(jobs + id.z * JobWords);
    if (any(id.xy >= job.size)) { return; }
    let sample = Sample(id.xy, id.y * job.size.x + id.x, block.y * ((job.size.x + ${BLOCK - 1}) / ${BLOCK}) + block.x);
    work[job.heights + sample.index] = update(job.record, sample, work[job.heights + sample.index]);
  }`;

/** Completes WGSL that has `fn apply(record: u32, sample: Sample, height: f32) -> f32`. Voids are left as they are. */
export const layerShader = (wgsl: string): string =>
  heightShader(/* wgsl */ `
    ${wgsl}
    fn update(record: u32, sample: Sample, bits: u32) -> u32 {
      if (isVoid(bits)) { return bits; }
      return bitcast<u32>(apply(record, sample, bitcast<f32>(bits)));
    }`);

/** Samples in rows, as kernels see them. Like the samples, it is good only within the scope that made it. */
export class Batch {
  readonly words: Words;
  readonly stages: Stages;
  /** Heights on the device count from this, so that float32 holds them finely on high ground. The first kernel sets it. */
  levelM = 0;
  private located: Places | undefined;

  constructor(
    readonly recording: Recording,
    readonly samples: Samples,
    readonly width: number,
  ) {
    this.words = recording.words;
    this.stages = recording.stages.forBatch();
  }

  get places(): Places {
    this.located ??= Places.of(this.words, this.samples, this.width);
    return this.located;
  }

  /** Appends a height for each sample, as the device counts them. */
  putHeights(heightsM: Float64Array): number {
    const { words, levelM } = this;
    const at = words.reserve(heightsM.length);
    const { floats } = words;
    for (let i = 0; i < heightsM.length; i++) floats[at + i] = heightsM[i] - levelM;
    return at;
  }
}

/** One program. Each kernel makes one pass over all the batches, whose heights stay on the device between passes. */
export class Recording {
  readonly words = new Words();
  readonly culling: Culling;
  readonly stages: StageList;
  private readonly jobs: Parameters<typeof JOB.put>[1][][];
  private filled = 0;

  constructor(
    private readonly kernels: readonly Kernel[],
    private readonly sampleCount: number,
  ) {
    this.jobs = kernels.map(() => []);
    this.culling = new Culling(this.words, sampleCount);
    this.stages = new StageList(this.words, (count) => this.culling.reserve(count));
  }

  /** Returns where its heights start in the result, and the level that they count from. */
  add(samples: Samples, width: number): { first: number; levelM: number } {
    const batch = new Batch(this, samples, width);
    for (const [index, kernel] of this.kernels.entries()) {
      const record = kernel.record(batch);
      if (record) this.jobs[index].push({ size: [width, samples.count / width], heights: this.filled, record });
    }
    this.filled += samples.count;
    return { first: this.filled - samples.count, levelM: batch.levelM };
  }

  finish(): Program {
    const { words, culling } = this;
    const passes = this.jobs.flatMap((jobs, index): Pass[] => {
      if (jobs.length === 0) return [];
      const blocksAlong = (axis: number) => Math.ceil(Math.max(...jobs.map(({ size }) => size[axis])) / BLOCK);
      const [first] = jobs.map((job) => JOB.put(words, job));
      const { source } = this.kernels[index];
      return [{ source, jobs: first, workgroups: [blocksAlong(0), blocksAlong(1), jobs.length] }];
    });
    return {
      passes: [...culling.passes(), ...this.stages.passes(), ...passes],
      words: words.ints.slice(0, words.end),
      workWords: culling.workEnd,
      resultWords: this.sampleCount,
    };
  }
}
