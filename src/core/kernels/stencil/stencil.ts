/**
 * Local passes over a grid, written once as formulas. A cell's result depends only on inputs within a known margin, so
 * any rectangle gives the same bits for it.
 */
import type { KernelMemory } from '../memory.ts';
import type { Plane } from './formula.ts';
import { planStencil, type Recipe, type StencilPlan } from './plan.ts';
import { LAYOUT, wasmOf } from './wasm.ts';

/** Cell (column, row) of a rectangle is kernel memory's `float32[first + row * stride + column]`, also in its margin. */
export interface PlaneView {
  readonly first: number;
  readonly stride: number;
  readonly margin: number;
}

export interface StencilJob {
  /** In the finest cells, and whole in the coarsest. */
  readonly width: number;
  readonly height: number;
  readonly knobs: Readonly<Record<string, number>>;
  /** Hashes of a column's and a row's place in the world, from which `noise` draws. */
  columnKey(column: number): number;
  rowKey(row: number): number;
}

type Loop = (workspace: number, width: number, height: number) => void;

class Stencil {
  readonly plan: StencilPlan;
  private readonly loops: Loop[];
  private readonly constants: number[];

  constructor(
    recipe: Recipe,
    largestSide: number,
    readonly memory: KernelMemory,
  ) {
    this.plan = planStencil(recipe, largestSide);
    const { bytes, constants } = wasmOf(this.plan);
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory: memory.memory } });
    this.loops = Object.values(exports) as Loop[];
    this.constants = constants;
  }

  /** `fill` writes the inputs that the recipe reads. The outputs lie in kernel memory, within the caller's scope. */
  run(job: StencilJob, fill: (inputs: Record<string, PlaneView>) => void): PlaneView[] {
    const { plan, memory } = this;
    const address = memory.reserve(4 * (LAYOUT.planes + plan.length));
    const start = address / 4;
    const viewOf = (plane: Plane): PlaneView => {
      const { stride, margin } = plan.shapes[plane.depth];
      const first = start + LAYOUT.planes + plane.start + margin * stride + margin;
      return { first, stride, margin: plane.margin };
    };
    fill(Object.fromEntries([...plan.inputs].map(([name, plane]) => [name, viewOf(plane)])));

    memory.float32.set(knobsOf(plan, job), start + LAYOUT.numbers);
    memory.float32.set(this.constants, start + LAYOUT.numbers + plan.knobs.length);
    const { margin } = plan.shapes[0];
    for (let i = 0; i < job.width + 2 * margin; i++)
      memory.int32[start + LAYOUT.columnKeys + i] = job.columnKey(i - margin);
    for (let j = 0; j < job.height + 2 * margin; j++) memory.int32[start + LAYOUT.rowKeys + j] = job.rowKey(j - margin);
    for (const loop of this.loops) loop(address, job.width, job.height);
    return [...plan.outputs.values()].map(viewOf);
  }
}

/** In the plan's order. */
export const knobsOf = (plan: StencilPlan, { knobs }: StencilJob): number[] =>
  plan.knobs.map((name) => {
    if (knobs[name] === undefined) throw new Error(`A stencil reads "${name}", which is no plane, value or knob`);
    return knobs[name];
  });

const compiled = new WeakMap<Recipe, Stencil>();

/** A recipe is compiled when it is first run, which takes some milliseconds. */
export function stencilOf(recipe: Recipe, largestSide: number, memory: KernelMemory): Stencil {
  if (compiled.get(recipe)?.memory !== memory) compiled.set(recipe, new Stencil(recipe, largestSide, memory));
  return compiled.get(recipe) as Stencil;
}
