/** From a recipe to passes over planes: how far each must reach, and where each plane lies. */
import { leavesOf, type Plane, parseStep, type Term } from './formula.ts';

/**
 * - `same` writes on the grid that it reads.
 * - `finer` writes the four quarters of each cell that it reads. Offsets are mirrored, so that positive ones point to
 *   the quarter's own side, and `rightward` and `downward` are 1 or -1 for that side.
 * - `coarser` writes one cell for the four at [0, 0] to [1, 1].
 */
export interface Step {
  readonly grid: 'same' | 'finer' | 'coarser';
  readonly text: string;
}

export const same = (text: string): Step => ({ grid: 'same', text });
export const finer = (text: string): Step => ({ grid: 'finer', text });
export const coarser = (text: string): Step => ({ grid: 'coarser', text });

export interface Recipe {
  /** The depth of each plane that the caller fills. */
  readonly inputs: Readonly<Record<string, number>>;
  readonly steps: readonly Step[];
  /** Planes at depth 0 that the caller reads. */
  readonly outputs: readonly string[];
}

/** A loop over the cells at one depth, out to a margin. For a step between grids, the depth is the coarser one's. */
export interface StencilPass {
  readonly grid: Step['grid'];
  readonly depth: number;
  readonly margin: number;
  readonly writes: ReadonlyMap<Plane, Term>;
}

/** All planes of a depth have their first wanted cell this many rows and columns in, and rows of this many floats. */
export interface PlaneShape {
  readonly margin: number;
  readonly stride: number;
}

export interface StencilPlan {
  readonly inputs: ReadonlyMap<string, Plane>;
  readonly outputs: ReadonlyMap<string, Plane>;
  readonly passes: readonly StencilPass[];
  readonly shapes: readonly PlaneShape[];
  readonly knobs: readonly string[];
  /** The floats that all the planes take. */
  readonly length: number;
}

/** Loops go four cells at a time, and `finer` writes eight. */
const OVERRUN_CELLS = 8;

const cellsOf = (terms: Iterable<Term>) => leavesOf(terms).filter((term) => term.kind === 'cell');
const planeAt = (depth: number): Plane => ({ depth, margin: -1, start: 0 });

/** `side` is that of the largest rectangle that will be asked for. */
export function planStencil({ inputs, steps, outputs }: Recipe, side: number): StencilPlan {
  const given = new Map(Object.entries(inputs).map(([name, depth]) => [name, planeAt(depth)]));
  const planes = new Map(given);
  const parsed = steps.map(({ grid, text }) => {
    const terms = parseStep(text, planes);
    const [read = 0, other] = new Set(cellsOf(terms.values()).map(({ plane }) => plane.depth));
    if (other !== undefined) throw new SyntaxError(`A step reads two grids: ${text}`);
    const written = read + { same: 0, finer: -1, coarser: 1 }[grid];
    const writes = [...terms].flatMap(([name, term]): [Plane, Term][] => {
      // A plain copy is only another name.
      const isCopy = grid === 'same' && term.kind === 'cell' && term.right === 0 && term.down === 0;
      const plane = isCopy ? term.plane : planeAt(written);
      planes.set(name, plane);
      return isCopy ? [] : [[plane, term]];
    });
    return { grid, depth: Math.max(read, written), writes };
  });

  const wanted = new Map(outputs.map((name) => [name, planes.get(name) as Plane]));
  for (const plane of wanted.values()) plane.margin = 0;
  const margins: number[] = [];
  const reach = (depth: number, margin: number) => {
    margins[depth] = Math.max(margins[depth] ?? 0, margin);
  };
  const passes: StencilPass[] = [];
  for (const { grid, depth, writes: all } of parsed.reverse()) {
    const writes = new Map(all.filter(([plane]) => plane.margin >= 0));
    if (writes.size === 0) continue;
    const widest = Math.max(...[...writes.keys()].map((plane) => plane.margin));
    const margin = grid === 'finer' ? Math.ceil(widest / 2) : widest;
    reach(depth, margin);
    if (grid !== 'same') reach(depth - 1, 2 * margin);
    for (const { plane, right, down } of cellsOf(writes.values())) {
      const beyond = Math.max(...[right, down].map((by) => Math.max(-by, grid === 'coarser' ? by - 1 : by)));
      plane.margin = Math.max(plane.margin, (grid === 'coarser' ? 2 : 1) * margin + beyond);
      reach(plane.depth, plane.margin);
    }
    passes.unshift({ grid, depth, margin, writes });
  }

  const shapes = Array.from(margins, (margin = 0, depth) => ({
    margin,
    stride: 4 * Math.ceil(((side >> depth) + 2 * margin + OVERRUN_CELLS) / 4),
  }));
  const leaves = leavesOf(passes.flatMap(({ writes }) => [...writes.values()]));
  const used = new Map([...given].filter(([, plane]) => plane.margin >= 0));
  return {
    inputs: used,
    outputs: wanted,
    passes,
    shapes,
    knobs: [...new Set(leaves.flatMap((term) => (term.kind === 'knob' ? term.name : [])))],
    length: place([...used.values()], passes, [...wanted.values()], shapes),
  };
}

/** Gives each plane its start. One that is read no more gives up its room, so that the work stays in a core's cache. */
function place(inputs: Plane[], passes: StencilPass[], outputs: Plane[], shapes: PlaneShape[]): number {
  const reads = passes.map(({ writes }) => new Set(cellsOf(writes.values()).map(({ plane }) => plane)));
  const free = shapes.map((): number[] => []);
  let length = 0;
  const take = (plane: Plane) => {
    const reused = free[plane.depth].pop();
    plane.start = reused ?? length;
    if (reused === undefined) length += shapes[plane.depth].stride ** 2;
  };
  inputs.forEach(take);
  for (const [index, { writes }] of passes.entries()) {
    for (const plane of writes.keys()) take(plane);
    for (const plane of reads[index]) {
      const isDone = !outputs.includes(plane) && reads.findLastIndex((read) => read.has(plane)) === index;
      if (isDone) free[plane.depth].push(plane.start);
    }
  }
  return length;
}
