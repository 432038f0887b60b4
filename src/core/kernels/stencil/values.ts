/** A pass as straight-line code, in which each value is worked out once. */
import { number, type Operation, type Plane, type Term } from './formula.ts';
import type { StencilPass } from './plan.ts';

/** `parts` are the indices of earlier values. */
export type Value =
  | Extract<Term, { kind: 'number' | 'knob' | 'noise' | 'cell' }>
  | { readonly kind: 'apply'; readonly operation: Operation; readonly parts: readonly number[] };

export interface PassValues {
  readonly values: readonly Value[];
  /** The value that each plane is given. A `finer` pass has four: the quarters of the cell, row by row. */
  readonly results: ReadonlyMap<Plane, readonly number[]>;
}

const QUARTERS = [-1, 1].flatMap((down) => [-1, 1].map((right) => [right, down]));

export function valuesOf({ grid, writes }: StencilPass): PassValues {
  const values: Value[] = [];
  const [indices, planes] = [new Map<string, number>(), new Map<Plane, number>()];
  function once(value: Value, key: string): number {
    if (!indices.has(key)) indices.set(key, values.push(value) - 1);
    return indices.get(key) as number;
  }
  const readers = (grid === 'finer' ? QUARTERS : [[1, 1]]).map((side) => {
    const known = new Map<Term, number>();
    function add(term: Term): number {
      if (term.kind === 'side') return add(number(side[term.axis]));
      if (term.kind === 'apply') {
        const parts = term.terms.map(indexOf);
        return once({ kind: 'apply', operation: term.operation, parts }, `${term.operation} ${parts}`);
      }
      if (term.kind !== 'cell') return once(term, Object.values(term).join());
      const [right, down] = [side[0] * term.right, side[1] * term.down];
      if (!planes.has(term.plane)) planes.set(term.plane, planes.size);
      return once({ ...term, right, down }, `${planes.get(term.plane)} ${right} ${down}`);
    }
    const indexOf = (term: Term): number => known.get(term) ?? (known.set(term, add(term)).get(term) as number);
    return indexOf;
  });
  return { values, results: new Map([...writes].map(([plane, term]) => [plane, readers.map((read) => read(term))])) };
}
