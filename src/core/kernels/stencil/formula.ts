/**
 * The language of stencils. Each line is `let name = …`, which names a value within its step, or `name = …`, which
 * writes a plane for later steps. `z[1, 0]` is plane z one cell to the right, and `z` is `z[0, 0]`. Any other name is a
 * knob, set for each run. `noise(n)` is the nth draw for the cell, uniform from -1 to 1.
 */

/** One value for each cell of a grid, as one step wrote it. */
export interface Plane {
  /** Its cells are 2^depth of the finest across. */
  readonly depth: number;
  /** How many cells beyond the wanted rectangle it is read, or -1 if it never is. */
  margin: number;
  /** Where it lies in the workspace, in floats. */
  start: number;
}

export type Operation = '+' | '-' | '*' | '/' | 'abs' | 'sqrt' | 'floor' | 'min' | 'max';

export type Term =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'knob'; readonly name: string }
  | { readonly kind: 'side'; readonly axis: 0 | 1 }
  | { readonly kind: 'noise'; readonly draw: number }
  | { readonly kind: 'cell'; readonly plane: Plane; readonly right: number; readonly down: number }
  | { readonly kind: 'apply'; readonly operation: Operation; readonly terms: readonly Term[] };

export const number = (value: number): Term => ({ kind: 'number', value });

/** Arithmetic on plain numbers is done here, and dividing by one becomes multiplying, which is quicker. */
function apply(operation: Operation, ...terms: Term[]): Term {
  const [first, second] = terms.map((term) => (term.kind === 'number' ? term.value : undefined));
  if (operation === '/' && second !== undefined) return apply('*', terms[0], number(1 / second));
  if (operation === '-' && first !== undefined && second !== undefined) return number(first - second);
  return { kind: 'apply', operation, terms };
}

const clamp = (value: Term, low: Term, high: Term) => apply('min', apply('max', value, low), high);

const FUNCTIONS: Record<string, (...terms: Term[]) => Term> = {
  abs: (value) => apply('abs', value),
  sqrt: (value) => apply('sqrt', value),
  floor: (value) => apply('floor', value),
  min: (...terms) => terms.reduce((least, term) => apply('min', least, term)),
  max: (...terms) => terms.reduce((most, term) => apply('max', most, term)),
  clamp,
  square: (value) => apply('*', value, value),
  mix: (from, to, share) => apply('+', from, apply('*', apply('-', to, from), share)),
  /** Rises smoothly from 0 to 1 as the value goes from `from` to `to`. */
  ramp(value, from, to) {
    const share = clamp(apply('/', apply('-', value, from), apply('-', to, from)), number(0), number(1));
    return apply('*', apply('*', share, share), apply('-', number(3), apply('+', share, share)));
  },
};

const TOKEN = /\d+(?:\.\d+)?(?:e-?\d+)?|\w+|\S/g;

function parseTerm(line: string, named: (name: string) => Term): Term {
  const tokens = [...(line.match(TOKEN) ?? [])];
  const takes = (token: string) => tokens[0] === token && Boolean(tokens.shift());
  const fail = (): never => {
    throw new SyntaxError(`Cannot read "${line}" at "${tokens.join(' ')}"`);
  };
  const closed = <Value>(value: Value, bracket: string) => (takes(bracket) ? value : fail());
  const whole = () => (takes('-') ? -1 : 1) * Number(tokens.shift());

  function chain(operations: Operation[], next: () => Term): Term {
    let term = next();
    while (operations.includes(tokens[0] as Operation)) term = apply(tokens.shift() as Operation, term, next());
    return term;
  }
  const sum = (): Term => chain(['+', '-'], () => chain(['*', '/'], single));

  function single(): Term {
    if (takes('-')) return apply('-', number(0), single());
    if (takes('(')) return closed(sum(), ')');
    const token = tokens.shift() ?? fail();
    if (/^\d/.test(token)) return number(Number(token));
    if (takes('(')) {
      if (token === 'noise') return closed({ kind: 'noise', draw: whole() }, ')');
      const terms = [sum()];
      while (takes(',')) terms.push(sum());
      return closed((FUNCTIONS[token] ?? fail)(...terms), ')');
    }
    const term = named(token);
    if (!takes('[')) return term;
    return term.kind === 'cell' ? { ...term, right: closed(whole(), ','), down: closed(whole(), ']') } : fail();
  }

  const term = sum();
  return tokens.length === 0 ? term : fail();
}

/** The formula for each plane that a step writes. A line that starts with an operator carries on the one before. */
export function parseStep(text: string, planes: ReadonlyMap<string, Plane>): Map<string, Term> {
  const [values, writes] = [new Map<string, Term>(), new Map<string, Term>()];
  const named = (name: string): Term => {
    const plane = planes.get(name);
    if (name === 'rightward' || name === 'downward') return { kind: 'side', axis: name === 'rightward' ? 0 : 1 };
    return values.get(name) ?? (plane ? { kind: 'cell', plane, right: 0, down: 0 } : { kind: 'knob', name });
  };
  const lines = text
    .replace(/\/\/.*/g, '')
    .replace(/\n\s*(?=[-+*/])/g, ' ')
    .split('\n');
  for (const line of lines.filter((each) => each.trim())) {
    const [, isValue, name, formula] = /^\s*(let )?(\w+) = (.*)$/.exec(line) ?? [];
    if (!name) throw new SyntaxError(`Cannot read "${line}"`);
    (isValue ? values : writes).set(name, parseTerm(formula, named));
  }
  return writes;
}

/** The terms that a formula is built from, each once. */
export function leavesOf(terms: Iterable<Term>): Term[] {
  const seen = new Set(terms);
  for (const term of seen) if (term.kind === 'apply') for (const part of term.terms) seen.add(part);
  return [...seen].filter(({ kind }) => kind !== 'apply');
}
