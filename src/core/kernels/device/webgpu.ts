import { InputError } from '../../input/errors.ts';
import type { Device, Program } from './program.ts';

/** As GPUBufferUsage, GPUShaderStage and GPUMapMode, which are globals only in a browser. */
const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, uniform: 0x40, storage: 0x80 };
const COMPUTE_STAGE = 0x4;
const MAP_READ = 0x1;
/** Uniforms are bound at multiples of 256 bytes. */
const UNIFORM_WORDS = 64;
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

  async run(program: Program): Promise<Float32Array> {
    const { device } = this;
    const bytes = 4 * Math.max(program.words.length, program.workWords);
    const mostBytes = Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize);
    if (bytes > mostBytes) {
      const [needed, most] = [bytes, mostBytes].map((size) => Math.ceil(size / 2 ** 20));
      throw this.failure(`a batch needs a buffer of ${needed} MiB, and it allows ${most} MiB`);
    }
    const pipelines = await Promise.all(program.passes.map(({ source }) => this.pipelineOf(source)));
    const buffers: GPUBuffer[] = [];
    try {
      // WebGPU throws nothing when it fails, and goes on with buffers of zeros.
      for (const filter of FAULTS) device.pushErrorScope(filter);
      const readback = this.submit(program, pipelines, buffers);
      const scopes = FAULTS.map(() => device.popErrorScope().catch((error: Error) => error));
      const mapped = readback.mapAsync(MAP_READ).catch((error: Error) => error);
      const fault = (await Promise.all([...scopes, mapped])).find((outcome) => outcome);
      if (fault || this.loss) throw this.failure(fault?.message ?? '');
      const result = readback.getMappedRange().slice(0);
      if (new Uint32Array(result)[program.resultWords] !== program.words[0]) throw this.failure('it left work undone');
      return new Float32Array(result, 0, program.resultWords);
    } finally {
      for (const buffer of buffers) buffer.destroy();
    }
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

  /** Returns the buffer that will hold the result and then, as a receipt, the program's first word. */
  private submit(program: Program, pipelines: GPUComputePipeline[], buffers: GPUBuffer[]): GPUBuffer {
    const { device } = this;
    const { passes, resultWords } = program;
    const create = (words: number, usage: number) => {
      const buffer = device.createBuffer({ size: 4 * words, usage });
      buffers.push(buffer);
      return buffer;
    };
    const upload = (values: Uint32Array, usage: number) => {
      const buffer = create(values.length, usage | USAGE.copyTarget);
      device.queue.writeBuffer(buffer, 0, values as Uint32Array<ArrayBuffer>);
      return buffer;
    };
    const starts = new Uint32Array((passes.length + 1) * UNIFORM_WORDS);
    for (const [index, { jobs }] of passes.entries()) starts[index * UNIFORM_WORDS] = jobs;
    const words = upload(program.words, USAGE.storage | USAGE.copySource);
    const work = create(program.workWords, USAGE.storage | USAGE.copySource);
    const readback = create(resultWords + 1, USAGE.mapRead | USAGE.copyTarget);
    const resources = [{ buffer: words }, { buffer: work }, { buffer: upload(starts, USAGE.uniform), size: 16 }];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = device.createBindGroup({ layout: this.bindings, entries });

    const encoder = device.createCommandEncoder();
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
    return readback;
  }
}
