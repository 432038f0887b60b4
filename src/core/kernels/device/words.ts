/** What shaders read: one array of 32-bit words, and records in it that are declared once for both sides. */

/** WGSL has no infinity. */
export const LARGEST_FLOAT = 3e38;

/** Grows as it is written. An address counts words, and 0 stands for none. */
export class Words {
  ints = new Uint32Array(2 ** 14);
  floats = new Float32Array(this.ints.buffer);
  end = 1;
  private readonly tables = new Map<object, number>();

  /** This may replace `ints` and `floats`. */
  reserve(count: number): number {
    if (this.end + count > this.ints.length) {
      const grown = new Uint32Array(2 * (this.end + count));
      grown.set(this.ints.subarray(0, this.end));
      this.ints = grown;
      this.floats = new Float32Array(grown.buffer);
    }
    this.end += count;
    return this.end - count;
  }

  putInts(values: ArrayLike<number>): number {
    const at = this.reserve(values.length);
    this.ints.set(values, at);
    return at;
  }

  putFloats(values: ArrayLike<number>): number {
    const at = this.reserve(values.length);
    this.floats.set(values, at);
    return at;
  }

  /** As `putFloats`, for values that never change: they are written once, however many records name them. */
  putTable(values: Float32Array | Float64Array): number {
    const at = this.tables.get(values) ?? this.putFloats(values);
    this.tables.set(values, at);
    return at;
  }
}

type Scalar = 'f32' | 'i32' | 'u32';
type FieldType = Scalar | `vec${2 | 3 | 4}<${Scalar}>`;

/** A WGSL struct `Name`, with `readName(address)` and its length `NameWords`, and the code that writes one. */
export class Layout<const Fields extends Record<string, FieldType>> {
  readonly wgsl: string;
  readonly length: number;
  private readonly fields: { name: string; isFloat: boolean; first: number; count: number }[] = [];

  constructor(struct: string, fields: Fields) {
    let first = 0;
    const reads = Object.entries(fields).map(([name, type]) => {
      const count = Number(/vec(\d)/.exec(type)?.[1] ?? 1);
      const parts = Array.from({ length: count }, (_, part) => `words[at + ${first + part}]`);
      this.fields.push({ name, isFloat: type.includes('f32'), first, count });
      first += count;
      return `bitcast<${type}>(${count > 1 ? `vec${count}(${parts})` : parts})`;
    });
    this.length = first;
    this.wgsl = `
      struct ${struct} { ${Object.entries(fields).map(([name, type]) => `${name}: ${type}`)} }
      const ${struct}Words = ${first};
      fn read${struct}(at: u32) -> ${struct} { return ${struct}(${reads}); }`;
  }

  /** Appends a record and returns its address. Whole numbers are taken modulo 2³². */
  put(words: Words, record: { [Name in keyof Fields]: Fields[Name] extends Scalar ? number : ArrayLike<number> }) {
    const at = words.reserve(this.length);
    for (const { name, isFloat, first, count } of this.fields) {
      const value: number | ArrayLike<number> = record[name];
      for (let part = 0; part < count; part++) {
        const number = typeof value === 'number' ? value : value[part];
        if (isFloat) words.floats[at + first + part] = number;
        else words.ints[at + first + part] = number;
      }
    }
    return at;
  }
}

/** Declares numbers in WGSL under the names that they have here. */
export const wgslConstants = (constants: Record<string, number>): string =>
  Object.entries(constants)
    .map(([name, value]) => `const ${name} = ${value};`)
    .join('\n');
