import { Cache } from '../core/cache.ts';

interface Entry<Value> {
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly value: Value;
}

/** Values made on demand for the cells of a lattice, and kept within the thread's cache budget. */
export class CellCache<Value> {
  private readonly entries: Cache<number, Entry<Value>>;
  private last: Entry<Value> | undefined;

  constructor(
    bytesOf: (value: Value) => number,
    private readonly make: (face: number, i: number, j: number) => Value,
  ) {
    this.entries = new Cache(({ value }) => bytesOf(value));
  }

  get(face: number, i: number, j: number): Value {
    let entry = this.last;
    if (entry?.i === i && entry.j === j && entry.face === face) return entry.value;
    // Small integers make the fastest keys. Far-apart cells may share one, so the entry is checked.
    const key = (i & 0x1fff) | ((j & 0x1fff) << 13) | (face << 26);
    entry = this.entries.get(key);
    if (entry?.i !== i || entry.j !== j) entry = this.entries.set(key, { face, i, j, value: this.make(face, i, j) });
    this.last = entry;
    return entry.value;
  }
}
