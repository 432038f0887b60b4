/** What all of a thread's caches may hold together, unless `reserveCache` has raised it. */
export const CACHE_BUDGET_BYTES = 160 * 2 ** 20;
const MAX_BUDGET_BYTES = 2 ** 30;
/** Small caches, such as of river courses and coarse blurs, hold what is dearest for its size. This share of the budget keeps them. */
const SPARED_SHARE = 0.25;
/** What an entry costs apart from its arrays. */
const ENTRY_BYTES = 250;

let budgetBytes = CACHE_BUDGET_BYTES;
let lentBytes = 0;
let recentBytes = 0;
let sparedBytes = 0;
/** The caches that hold anything. Weak, so that a terrain that is no longer used takes its caches with it. */
const holders = new Set<WeakRef<{ readonly bytes: number; age(): boolean }>>();

/** The smallest caches are passed over, up to so many bytes in all. */
function ageAll(mostSparedBytes = 0): void {
  const bytesOf = (holder: WeakRef<{ readonly bytes: number }>) => holder.deref()?.bytes ?? 0;
  [recentBytes, sparedBytes] = [0, 0];
  for (const holder of [...holders].sort((one, other) => bytesOf(one) - bytesOf(other))) {
    const bytes = bytesOf(holder);
    if (bytes > 0 && sparedBytes + bytes <= mostSparedBytes) sparedBytes += bytes;
    else if (!holder.deref()?.age()) holders.delete(holder);
  }
}

/** Empties this thread's caches, for work that has no more use for them and needs the memory. */
export function emptyCaches(): void {
  ageAll();
  ageAll();
}

/**
 * Remembers values that can be made again, within one budget for the whole thread. Entries are recent or older. When
 * the recent ones of all caches fill half the budget, the older ones are dropped and the recent ones become older,
 * except in the smallest caches. So a hit costs one lookup, and what is in use stays.
 */
export class Cache<Key, Value> {
  private recent = new Map<Key, Value>();
  private older = new Map<Key, Value>();
  private last: { key: Key; value: Value } | undefined;
  private isListed = false;
  private ownRecentBytes = 0;
  /** @internal Of its recent and older entries. */
  bytes = 0;

  /** `bytesOf` gives the size of a value's arrays. Leave it out for values of a few numbers. */
  constructor(private readonly bytesOf: (value: Value) => number = () => 0) {}

  get(key: Key): Value | undefined {
    const value = this.recent.get(key);
    if (value !== undefined) return value;
    const aged = this.older.get(key);
    return aged === undefined ? undefined : this.set(key, aged);
  }

  set(key: Key, value: Value): Value {
    const roomBytes = budgetBytes - lentBytes;
    if (recentBytes >= (roomBytes - sparedBytes) / 2) ageAll(SPARED_SHARE * roomBytes);
    if (!this.isListed) holders.add(new WeakRef(this));
    this.isListed = true;
    this.recent.set(key, value);
    const bytes = ENTRY_BYTES + this.bytesOf(value);
    recentBytes += bytes;
    this.ownRecentBytes += bytes;
    this.bytes += bytes;
    return value;
  }

  /** The value for a key, made now if it is not held. */
  remember(key: Key, make: () => Value): Value {
    if (this.last?.key !== key) this.last = { key, value: this.get(key) ?? this.set(key, make()) };
    return this.last.value;
  }

  /** @internal Returns whether anything is left. */
  age(): boolean {
    this.last = undefined;
    [this.bytes, this.ownRecentBytes] = [this.ownRecentBytes, 0];
    this.older = this.recent;
    this.recent = new Map();
    this.isListed = this.older.size > 0;
    return this.isListed;
  }
}

export const byteLengthOf = (values: ArrayBufferView | undefined): number => values?.byteLength ?? 0;

/** Raises this thread's budget, up to a limit, for work that returns again and again to so many bytes. */
export function reserveCache(bytes: number): void {
  budgetBytes = Math.max(budgetBytes, Math.min(MAX_BUDGET_BYTES, CACHE_BUDGET_BYTES / 2 + 2.5 * bytes));
}

/** Runs synchronous work with so much less for the caches, since it holds that much itself. */
export function withLessCache<Result>(bytes: number, work: () => Result): Result {
  lentBytes += bytes;
  try {
    return work();
  } finally {
    lentBytes -= bytes;
  }
}

/** The last few things that were opened, such as scenes. What they compute is held in caches of their own. */
export class Latest<Key, Value> {
  private readonly values = new Map<Key, Value>();

  constructor(private readonly count: number) {}

  get(key: Key): Value | undefined {
    const value = this.values.get(key);
    return value === undefined ? undefined : this.set(key, value);
  }

  set(key: Key, value: Value): Value {
    this.values.delete(key);
    this.values.set(key, value);
    for (const oldest of this.values.keys()) if (this.values.size > this.count) this.values.delete(oldest);
    return value;
  }
}
