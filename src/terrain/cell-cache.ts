import { Cache } from '../core/cache.ts';

interface Entry<Value> {
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly value: Value;
}

/** Small integers make the fastest keys. Far-apart cells may share one, so the entry is checked. */
const keyOf = (face: number, i: number, j: number): number => (i & 0x1fff) | ((j & 0x1fff) << 13) | (face << 26);

/** Values for the cells of a lattice, kept within the thread's cache budget. */
export class CellStore<Value> {
  private readonly entries: Cache<number, Entry<Value>>;
  private last: Entry<Value> | undefined;

  constructor(bytesOf: (value: Value) => number) {
    this.entries = new Cache(({ value }) => bytesOf(value));
  }

  find(face: number, i: number, j: number): Value | undefined {
    return this.entryAt(face, i, j)?.value;
  }

  protected entryAt(face: number, i: number, j: number): Entry<Value> | undefined {
    let entry = this.last;
    if (entry?.i === i && entry.j === j && entry.face === face) return entry;
    entry = this.entries.get(keyOf(face, i, j));
    if (entry?.i !== i || entry.j !== j) return undefined;
    this.last = entry;
    return entry;
  }

  put(face: number, i: number, j: number, value: Value): Value {
    this.last = this.entries.set(keyOf(face, i, j), { face, i, j, value });
    return value;
  }
}

/** A store that makes each value when it is first asked for. */
export class CellCache<Value> extends CellStore<Value> {
  constructor(
    bytesOf: (value: Value) => number,
    private readonly make: (face: number, i: number, j: number) => Value,
  ) {
    super(bytesOf);
  }

  get(face: number, i: number, j: number): Value {
    const entry = this.entryAt(face, i, j);
    return entry ? entry.value : this.put(face, i, j, this.make(face, i, j));
  }
}
