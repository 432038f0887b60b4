/** A plan's passes as WGSL. Where planes lie is passed in, so one shader serves rectangles of any size. */
import { BINDINGS } from '../device/program.ts';
import type { Words } from '../device/words.ts';
import type { Plane } from './formula.ts';
import type { StencilPass, StencilPlan } from './plan.ts';
import { knobsOf, type StencilJob } from './stencil.ts';
import { type Value, valuesOf } from './values.ts';
import { NOISE } from './wasm.ts';

/** Where a program takes work that comes ahead of its layers. */
export interface Stages {
  readonly words: Words;
  /** The address of room in what shaders write. */
  reserve(count: number): number;
  /** The next pass for this batch: a shader from `stageShader`, the cells that it runs over, and its words. */
  add(source: string, width: number, height: number, job: number[]): void;
}

/** Cell (column, row) is at `first + row * stride + column`, in the work or else in the words. */
export interface DevicePlane {
  readonly first: number;
  readonly stride: number;
  readonly isGiven?: boolean;
  /** Its values are to be multiplied by this. */
  readonly scale?: number;
}

export const STAGE_SIDE = 16;

/** A job is its width and height, and then `jobWords` more, which `body` reads by `word(i)`. */
const stageShader = (jobWords: number, body: string): string => /* wgsl */ `
  ${BINDINGS}
  var<private> job: u32;
  fn word(index: u32) -> u32 { return words[job + 2 + index]; }
  // Planes are given by their first cell and their stride.
  fn address(plane: u32, x: i32, y: i32) -> u32 { return u32(i32(word(plane)) + y * i32(word(plane + 1)) + x); }

  @compute @workgroup_size(${STAGE_SIDE}, ${STAGE_SIDE})
  fn main(@builtin(global_invocation_id) id: vec3u) {
    job = jobs + id.z * ${2 + jobWords};
    if (id.x >= words[job] || id.y >= words[job + 1]) { return; }
    let x = i32(id.x);
    let y = i32(id.y);
    ${body}
  }`;

const COPY = stageShader(
  6,
  /* wgsl */ `
    var bits: u32;
    if (word(4) == 1) { bits = words[address(0, x, y)]; } else { bits = work[address(0, x, y)]; }
    work[address(2, x, y)] = bitcast<u32>(numberAt(word(5)) * bitcast<f32>(bits));`,
);

/** A pass's job starts with the addresses of its knobs and of its keys for noise. Its planes follow. */
const [KNOBS, COLUMN_KEYS, ROW_KEYS, FIRST_PLANE] = [0, 1, 2, 3];

function shaderOf(pass: StencilPass, knobs: readonly string[]) {
  const { values, results } = valuesOf(pass);
  const planes = [...new Set([...results.keys(), ...values.flatMap((value) => ('plane' in value ? value.plane : []))])];
  const at = (plane: Plane, scale: number, right: number, down: number) =>
    `work[address(${FIRST_PLANE + 2 * planes.indexOf(plane)}, ${scale} * x + ${right}, ${scale} * y + ${down})]`;

  function noise(draw: number): string {
    let hash = `(words[word(${COLUMN_KEYS}) + id.x] + words[word(${ROW_KEYS}) + id.y] + ${Math.imul(draw, NOISE.step) >>> 0}u)`;
    for (const multiplier of NOISE.multipliers) hash = `((${hash} ^ (${hash} >> 16)) * ${multiplier}u)`;
    return `f32(bitcast<i32>${hash}) * ${2 ** -31}f`;
  }

  function codeOf(value: Value): string {
    if (value.kind === 'number') return `${value.value}f`;
    if (value.kind === 'knob') return `numberAt(word(${KNOBS}) + ${knobs.indexOf(value.name)})`;
    if (value.kind === 'noise') return noise(value.draw);
    if (value.kind === 'cell')
      return `bitcast<f32>(${at(value.plane, pass.grid === 'coarser' ? 2 : 1, value.right, value.down)})`;
    const parts = value.parts.map((part) => `v${part}`);
    return value.operation.length === 1 ? parts.join(` ${value.operation} `) : `${value.operation}(${parts})`;
  }

  const lines = values.map((value, index) => `let v${index} = ${codeOf(value)};`);
  for (const [plane, quarters] of results) {
    for (const [quarter, index] of quarters.entries())
      lines.push(`${at(plane, pass.grid === 'finer' ? 2 : 1, quarter % 2, quarter >> 1)} = bitcast<u32>(v${index});`);
  }
  return { planes, source: stageShader(FIRST_PLANE + 2 * planes.length, lines.join('\n')) };
}

const shaders = new WeakMap<StencilPass, ReturnType<typeof shaderOf>>();

/** As `Stencil.run`, on the device. Each input must reach as far around the job as the plan's own margin for it. */
export function recordStencil(
  stages: Stages,
  plan: StencilPlan,
  job: StencilJob,
  inputs: Readonly<Record<string, DevicePlane>>,
): DevicePlane[] {
  const { words } = stages;
  const workspace = stages.reserve(plan.length);
  /** The cell that is so many before the rectangle's first, each way, and the stride. */
  const cornerOf = ({ depth, start }: Plane, before: number): [number, number] => {
    const { stride, margin } = plan.shapes[depth];
    return [workspace + start + (margin - before) * (stride + 1), stride];
  };
  const add = (source: string, depth: number, margin: number, given: number[]) =>
    stages.add(source, (job.width >> depth) + 2 * margin, (job.height >> depth) + 2 * margin, given);

  for (const [name, plane] of plan.inputs) {
    const { first, stride, isGiven = false, scale = 1 } = inputs[name];
    const from = [first - plane.margin * (stride + 1), stride];
    add(COPY, plane.depth, plane.margin, [
      ...from,
      ...cornerOf(plane, plane.margin),
      +isGiven,
      words.putFloats([scale]),
    ]);
  }
  const widest = plan.shapes[0].margin;
  const keysOf = (count: number, key: (at: number) => number) =>
    words.putInts(Array.from({ length: count + 2 * widest }, (_, at) => key(at - widest))) + widest;
  const [columnKeys, rowKeys] = [keysOf(job.width, job.columnKey), keysOf(job.height, job.rowKey)];
  const knobs = words.putFloats(knobsOf(plan, job));
  for (const pass of plan.passes) {
    const { depth, margin } = pass;
    const shader = shaders.get(pass) ?? shaderOf(pass, plan.knobs);
    shaders.set(pass, shader);
    const planes = shader.planes.flatMap((plane) => cornerOf(plane, margin << (depth - plane.depth)));
    add(shader.source, depth, margin, [knobs, columnKeys - margin, rowKeys - margin, ...planes]);
  }
  return [...plan.outputs.values()].map((plane) => {
    const [first, stride] = cornerOf(plane, 0);
    return { first, stride };
  });
}
