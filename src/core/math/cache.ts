/**
 * A cache of bounded weight that forgets what has gone longest unused. It keeps two generations and drops the older
 * whole, so a hit costs one lookup and no reordering.
 */
export class Cache<Key, Value> {
  private recent = new Map<Key, Value>();
  private older = new Map<Key, Value>();
  private recentWeight = 0;

  constructor(
    private readonly capacity: number,
    private readonly weigh: (value: Value) => number = () => 1,
  ) {}

  get(key: Key): Value | undefined {
    const value = this.recent.get(key);
    if (value !== undefined) return value;
    const aged = this.older.get(key);
    return aged === undefined ? undefined : this.set(key, aged);
  }

  set(key: Key, value: Value): Value {
    if (this.recentWeight >= this.capacity / 2) {
      this.older = this.recent;
      this.recent = new Map();
      this.recentWeight = 0;
    }
    this.recent.set(key, value);
    this.recentWeight += this.weigh(value);
    return value;
  }
}
