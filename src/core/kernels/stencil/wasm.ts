/** A plan as a WebAssembly module: one SIMD loop for each pass, taking (workspace, width, height). */
import type { Operation, Plane } from './formula.ts';
import type { StencilPass, StencilPlan } from './plan.ts';
import { type PassValues, type Value, valuesOf } from './values.ts';

type Bytes = readonly (number | Bytes)[];

function leb128(value: number, isSigned = false): number[] {
  const [low, rest] = [value & 127, value >> 7];
  const isLast = isSigned ? rest === (low & 64 ? -1 : 0) : rest === 0;
  return isLast ? [low] : [low | 128, ...leb128(rest, isSigned)];
}

function flat(bytes: Bytes, out: number[] = []): number[] {
  for (const part of bytes) typeof part === 'number' ? out.push(part) : flat(part, out);
  return out;
}

const counted = (items: Bytes): Bytes => [leb128(items.length), items];
const sized = (bytes: Bytes): Bytes => counted(flat(bytes));
const named = (name: string): Bytes => counted([...new TextEncoder().encode(name)]);

// Opcodes, from the binary format of WebAssembly 2.0.
const [I32, V128, ADD, MULTIPLY, SHIFT_RIGHT, LESS, END] = [0x7f, 0x7b, 0x6a, 0x6c, 0x75, 0x48, 0x0b];
const simd = (code: number): Bytes => [0xfd, leb128(code)];
const get = (local: number): Bytes => [0x20, leb128(local)];
const set = (local: number): Bytes => [0x21, leb128(local)];
const tee = (local: number): Bytes => [0x22, leb128(local)];
const int = (value: number): Bytes => [0x41, leb128(value, true)];
const access = (code: number) => (floats: number) => [simd(code), 2, leb128(4 * floats)];
const [load, loadSplat, store] = [access(0x00), access(0x09), access(0x0b)];
const shuffle = (...lanes: number[]): Bytes => [simd(0x0d), lanes.map((at) => [0, 1, 2, 3].map((by) => 4 * at + by))];
const doWhile = (body: Bytes, condition: Bytes): Bytes => [0x03, 0x40, body, condition, 0x0d, 0, END];
const [XOR, INTS_SHIFT_RIGHT, INTS_ADD, INTS_MULTIPLY, TO_FLOATS, SPLAT] = [0x51, 0xad, 0xae, 0xb5, 0xfa, 0x11].map(
  simd,
);
// The `min` and `max` are pmin and pmax, which are one instruction each.
const OPERATIONS: Record<Operation, number> = {
  '+': 0xe4,
  '-': 0xe5,
  '*': 0xe6,
  '/': 0xe7,
  abs: 0xe0,
  sqrt: 0xe3,
  floor: 0x68,
  min: 0xea,
  max: 0xeb,
};

/** The three parameters, then whole-number locals. Vectors follow. */
const [WORKSPACE, WIDTH, HEIGHT, ROW, COLUMN, AT, FINE_AT, FIRST_VECTOR] = [0, 1, 2, 3, 4, 5, 6, 7];

/** The workspace, in floats: knobs and then constants, the keys for noise of columns and of rows, and the planes. */
export const LAYOUT = { numbers: 0, columnKeys: 256, rowKeys: 1024, planes: 4096 } as const;

/** The odd multipliers of the `lowbias32` mixer (Wellons 2018), and the step from one draw to the next. */
export const NOISE = { multipliers: [0x7feb352d, 0x846ca68b], step: 0x9e3779b1 } as const;

/**
 * The values that a result needs and that are not yet known, those farthest from it first. V8 keeps loads in their
 * order but puts arithmetic off until it is needed, so in any other order most of what is loaded waits on the stack.
 */
function inOrderOfNeed({ values }: PassValues, results: readonly number[], known: Set<number>): number[] {
  const distances = new Map(results.map((index) => [index, 0]));
  for (let index = values.length - 1; index >= 0; index--) {
    const [value, distance] = [values[index], distances.get(index)];
    if (known.has(index)) distances.delete(index);
    else if (distance !== undefined && value.kind === 'apply')
      for (const part of value.parts) distances.set(part, Math.max(distances.get(part) ?? 0, distance + 1));
  }
  for (const index of distances.keys()) known.add(index);
  return [...distances].sort((one, other) => other[1] - one[1]).map(([index]) => index);
}

function loopOf(pass: StencilPass, plan: StencilPlan, constants: number[]): Bytes {
  const { grid, depth, margin } = pass;
  const code = valuesOf(pass);
  const valueAt = (index: number) => get(FIRST_VECTOR + index);
  const numberAt = (index: number) => [get(WORKSPACE), loadSplat(LAYOUT.numbers + index)];
  const constant = (value: number) => {
    if (!constants.includes(value)) constants.push(value);
    return numberAt(plan.knobs.length + constants.indexOf(value));
  };
  const offsetOf = (plane: Plane, right: number, down: number) =>
    LAYOUT.planes + plane.start + down * plan.shapes[plane.depth].stride + right;

  function noise(draw: number, hash: number): Bytes {
    const keyAt = (local: number) => [
      get(local),
      int(plan.shapes[0].margin),
      ADD,
      int(4),
      MULTIPLY,
      get(WORKSPACE),
      ADD,
    ];
    const keys = [keyAt(COLUMN), load(LAYOUT.columnKeys), keyAt(ROW), loadSplat(LAYOUT.rowKeys), INTS_ADD];
    const mixes = NOISE.multipliers.map((multiplier) => [
      [tee(hash), get(hash), int(16), INTS_SHIFT_RIGHT, XOR],
      [int(multiplier | 0), SPLAT, INTS_MULTIPLY],
    ]);
    const start = [keys, int(Math.imul(draw, NOISE.step)), SPLAT, INTS_ADD];
    return [start, mixes, TO_FLOATS, constant(2 ** -31), simd(OPERATIONS['*'])];
  }

  function codeOf(value: Value, local: number): Bytes {
    if (value.kind === 'number') return constant(value.value);
    if (value.kind === 'knob') return numberAt(plan.knobs.indexOf(value.name));
    if (value.kind === 'noise') return noise(value.draw, local);
    if (value.kind === 'apply') return [value.parts.map(valueAt), simd(OPERATIONS[value.operation])];
    const offset = offsetOf(value.plane, value.right, value.down);
    if (grid !== 'coarser') return [get(AT), load(offset)];
    return [get(FINE_AT), load(offset), get(FINE_AT), load(offset + 4), shuffle(0, 2, 4, 6)];
  }

  const [body, known] = [[] as Bytes[], new Set<number>()];
  for (const [plane, results] of code.results) {
    for (const index of inOrderOfNeed(code, results, known))
      body.push([codeOf(code.values[index], FIRST_VECTOR + index), set(FIRST_VECTOR + index)]);
    if (grid !== 'finer') body.push([get(AT), valueAt(results[0]), store(offsetOf(plane, 0, 0))]);
    for (let row = 0; grid === 'finer' && row < 2; row++) {
      const pair = results.slice(2 * row, 2 * row + 2).map(valueAt);
      body.push([get(FINE_AT), pair, shuffle(0, 4, 1, 5), store(offsetOf(plane, 0, row))]);
      body.push([get(FINE_AT), pair, shuffle(2, 6, 3, 7), store(offsetOf(plane, 4, row))]);
    }
  }

  const addressOfRow = (planeDepth: number, scale: number): Bytes => {
    const { stride, margin: corner } = plan.shapes[planeDepth];
    const first = 4 * (corner * stride + corner - scale * margin);
    return [get(ROW), int(4 * scale * stride), MULTIPLY, int(first), ADD, get(WORKSPACE), ADD];
  };
  const advance = (local: number, by: number): Bytes => [get(local), int(by), ADD, set(local)];
  const goesOn = (local: number, by: number, size: number): Bytes => [
    [get(local), int(by), ADD, tee(local)],
    [get(size), int(depth), SHIFT_RIGHT, int(margin), ADD, LESS],
  ];
  const row = [
    [int(-margin), set(COLUMN), addressOfRow(depth, 1), set(AT)],
    grid === 'same' ? [] : [addressOfRow(depth - 1, 2), set(FINE_AT)],
    doWhile([body, advance(AT, 16), advance(FINE_AT, 32)], goesOn(COLUMN, 4, WIDTH)),
  ];
  const declared = counted([
    [FIRST_VECTOR - ROW, I32],
    [leb128(code.values.length), V128],
  ]);
  return sized([declared, int(-margin), set(ROW), doWhile(row, goesOn(ROW, 1, HEIGHT)), END]);
}

/** The module imports `env.memory`, and exports each pass under its index. `constants` follow the knobs. */
export function wasmOf(plan: StencilPlan): { bytes: Uint8Array<ArrayBuffer>; constants: number[] } {
  const constants: number[] = [];
  const section = (id: number, items: Bytes): Bytes => [id, sized(counted(items))];
  const [types, imports, functions, exports, code] = [1, 2, 3, 7, 10];
  const each = (item: (pass: StencilPass, index: number) => Bytes) => plan.passes.map(item);
  const module = [
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(types, [[0x60, counted([I32, I32, I32]), 0]]),
    section(imports, [[named('env'), named('memory'), 2, 0, 0]]),
    section(
      functions,
      each(() => [0]),
    ),
    section(
      exports,
      each((_, index) => [named(String(index)), 0, leb128(index)]),
    ),
    section(
      code,
      each((pass) => loopOf(pass, plan, constants)),
    ),
  ];
  return { bytes: Uint8Array.from(flat(module)), constants };
}
