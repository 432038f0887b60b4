/** Work for a GPU, as plain data that may cross between threads. */
export interface Program {
  /** All that its shaders read. The first word is the device's own. */
  readonly words: Uint32Array;
  /** The length of what they write, which starts as zeros. */
  readonly workWords: number;
  /** How much of that is read back, from its start. */
  readonly resultWords: number;
  /** Run in order, each seeing what the last wrote. */
  readonly passes: readonly Pass[];
}

export interface Pass {
  /** WGSL that holds `BINDINGS`, and one entry point. */
  readonly source: string;
  /** Where its jobs start in the words: one for each layer of workgroups along z. */
  readonly jobs: number;
  readonly workgroups: readonly [x: number, y: number, z: number];
}

export interface Device {
  /** Gives the whole result, or rejects. */
  run(program: Program): Promise<Float32Array>;
}

export const BINDINGS = /* wgsl */ `
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> work: array<u32>;
@group(0) @binding(2) var<uniform> jobs: u32;

fn numberAt(at: u32) -> f32 { return bitcast<f32>(words[at]); }
`;
