import { InputError } from '../../input/errors.ts';
import type { Device, Program } from './program.ts';

/** As GPUBufferUsage, GPUShaderStage and GPUMapMode, which are globals only in a browser. */
const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, uniform: 0x40, storage: 0x80 };
const COMPUTE_STAGE = 0x4;
const MAP_READ = 0x1;
/** Uniforms are bound at multiples of 256 bytes. */
const UNIFORM_WORDS = 64;
/** A new buffer is so much larger than asked, since the next program may be. */
const HEADROOM = 1.25;
const FAULTS = ['validation', 'internal', 'out-of-memory'] as const;

export interface AdapterSummary {
  name: string;
  /** It only imitates a GPU, on the CPU. */
  software: boolean;
}

export const summarise = ({ info }: GPUAdapter): AdapterSummary => ({
  name: [info.vendor, info.architecture, info.description].filter(Boolean).join(', '),
  software: info.isFallbackAdapter,
});

/** Runs programs on a WebGPU device: Dawn's, or a browser's own. Any number may be in flight. */
export class WebGpuDevice implements Device {
  private readonly pipelines = new Map<string, Promise<GPUComputePipeline>>();
  private readonly bindings: GPUBindGroupLayout;
  /** The queue takes programs in turn, so all use the same buffers but for their results. Those are used again. */
  private buffers: Partial<Record<'words' | 'work' | 'uniforms', GPUBuffer>> = {};
  private readonly readbacks: GPUBuffer[] = [];
  private receipt = 0;
  private loss: GPUDeviceLostInfo | undefined;

  static async open(adapter: GPUAdapter): Promise<WebGpuDevice> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
    return new WebGpuDevice(await adapter.requestDevice({ requiredLimits }));
  }

  private constructor(private readonly device: GPUDevice) {
    const buffers: GPUBufferBindingLayout[] = [
      { type: 'read-only-storage' },
      { type: 'storage' },
      { type: 'uniform', hasDynamicOffset: true },
    ];
    const entries = buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer }));
    this.bindings = device.createBindGroupLayout({ entries });
    device.lost.then((loss) => {
      this.loss = loss;
    });
  }

  get isLost(): boolean {
    return this.loss !== undefined;
  }

  async run(program: Program, into: Float32Array = new Float32Array(program.resultWords)): Promise<Float32Array> {
    const { device } = this;
    const { resultWords } = program;
    const bytes = 4 * Math.max(program.words.length, program.workWords);
    if (bytes > this.mostBytes) {
      const [needed, most] = [bytes, this.mostBytes].map((size) => Math.ceil(size / 2 ** 20));
      throw this.failure(`a batch needs a buffer of ${needed} MiB, and it allows ${most} MiB`);
    }
    const pipelines = await Promise.all(program.passes.map(({ source }) => this.pipelineOf(source)));
    // WebGPU throws nothing when it fails, and goes on with whatever the buffers held.
    for (const filter of FAULTS) device.pushErrorScope(filter);
    const receipt = ++this.receipt;
    program.words[0] = receipt;
    const readback = this.atLeast(resultWords + 1, USAGE.mapRead, this.readbacks.pop());
    this.submit(program, pipelines, readback);
    const scopes = FAULTS.map(() => device.popErrorScope().catch((error: Error) => error));
    const mapped = readback.mapAsync(MAP_READ).catch((error: Error) => error);
    const fault = (await Promise.all([...scopes, mapped])).find((outcome) => outcome);
    const result = fault || this.loss ? undefined : readback.getMappedRange();
    if (!result || new Uint32Array(result)[resultWords] !== receipt) {
      // Any of them may be the one that could not be made.
      for (const buffer of [readback, ...Object.values(this.buffers)]) buffer.destroy();
      this.buffers = {};
      throw this.failure(fault?.message ?? 'it left work undone');
    }
    into.set(new Float32Array(result, 0, resultWords));
    readback.unmap();
    this.readbacks.push(readback);
    return into;
  }

  /** The buffer that is held, or a new one in its place if that is too small. */
  private atLeast(words: number, usage: number, held: GPUBuffer | undefined): GPUBuffer {
    if (held && held.size >= 4 * words) return held;
    held?.destroy();
    const size = Math.max(4 * words, Math.min(4 * Math.ceil(HEADROOM * words), this.mostBytes));
    return this.device.createBuffer({ size, usage: usage | USAGE.copyTarget });
  }

  private get mostBytes(): number {
    return Math.min(this.device.limits.maxBufferSize, this.device.limits.maxStorageBufferBindingSize);
  }

  private failure(cause: string): InputError {
    const what = this.loss ? `was lost (${this.loss.message || this.loss.reason})` : `failed (${cause})`;
    return new InputError(
      `the GPU ${what.replace(/\n.*/s, ')')}; try again, or use the cpu back end`,
      {},
      'unavailable',
    );
  }

  private pipelineOf(code: string): Promise<GPUComputePipeline> {
    const { device } = this;
    const compile = () =>
      device
        .createComputePipelineAsync({
          layout: device.createPipelineLayout({ bindGroupLayouts: [this.bindings] }),
          compute: { module: device.createShaderModule({ code }) },
        })
        .catch((error: Error) => Promise.reject(this.failure(error.message)));
    const pipeline = this.pipelines.get(code) ?? compile();
    this.pipelines.set(code, pipeline);
    return pipeline;
  }

  /** `readback` will hold the result and then, as a receipt, the program's first word. */
  private submit(program: Program, pipelines: GPUComputePipeline[], readback: GPUBuffer): void {
    const { device, buffers } = this;
    const { passes, resultWords, workWords } = program;
    const starts = new Uint32Array((passes.length + 1) * UNIFORM_WORDS);
    for (const [index, { jobs }] of passes.entries()) starts[index * UNIFORM_WORDS] = jobs;
    const words = this.atLeast(program.words.length, USAGE.storage | USAGE.copySource, buffers.words);
    const work = this.atLeast(workWords, USAGE.storage | USAGE.copySource, buffers.work);
    const uniforms = this.atLeast(starts.length, USAGE.uniform, buffers.uniforms);
    this.buffers = { words, work, uniforms };
    device.queue.writeBuffer(words, 0, program.words as Uint32Array<ArrayBuffer>);
    device.queue.writeBuffer(uniforms, 0, starts);
    const resources = [{ buffer: words }, { buffer: work }, { buffer: uniforms, size: 16 }];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = device.createBindGroup({ layout: this.bindings, entries });

    const encoder = device.createCommandEncoder();
    encoder.clearBuffer(work, 0, 4 * workWords);
    const compute = encoder.beginComputePass();
    for (const [index, { workgroups }] of passes.entries()) {
      compute.setPipeline(pipelines[index]);
      compute.setBindGroup(0, group, [4 * index * UNIFORM_WORDS]);
      compute.dispatchWorkgroups(...workgroups);
    }
    compute.end();
    encoder.copyBufferToBuffer(work, 0, readback, 0, 4 * resultWords);
    encoder.copyBufferToBuffer(words, 0, readback, 4 * resultWords, 4);
    device.queue.submit([encoder.finish()]);
  }
}
