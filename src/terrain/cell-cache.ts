import { Cache } from '../math/cache.ts';

interface Entry<Value> {
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly value: Value;
}

/** Values made on demand for the cells of a lattice, and kept up to a total weight. */
export class CellCache<Value> {
  private readonly entries: Cache<number, Entry<Value>>;
  /** The last cell asked for at each place in a repeating square, which is much quicker to reach than a map. */
  private readonly handy: (Entry<Value> | undefined)[];

  constructor(
    capacity: number,
    weigh: (value: Value) => number,
    private readonly make: (face: number, i: number, j: number) => Value,
    /** That square is 2 to this power a side. Its cells are held beyond the capacity, so it suits small values. */
    private readonly handyBits = 0,
  ) {
    this.handy = Array.from({ length: 4 ** handyBits });
    this.entries = new Cache(capacity, ({ value }) => weigh(value));
  }

  get(face: number, i: number, j: number): Value {
    const mask = (1 << this.handyBits) - 1;
    const slot = (i & mask) | ((j & mask) << this.handyBits);
    let entry = this.handy[slot];
    if (entry?.i === i && entry.j === j && entry.face === face) return entry.value;
    // Small integers make the fastest keys. Far-apart cells may share one, so the entry is checked.
    const key = (i & 0x1fff) | ((j & 0x1fff) << 13) | (face << 26);
    entry = this.entries.get(key);
    if (entry?.i !== i || entry.j !== j) entry = this.entries.set(key, { face, i, j, value: this.make(face, i, j) });
    this.handy[slot] = entry;
    return entry.value;
  }
}
