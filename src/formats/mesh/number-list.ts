/** A typed array that grows, for files that do not say how much they hold. */
export class NumberList<Values extends Float64Array | Uint32Array> {
  length = 0;
  private store: Values;

  constructor(private readonly Kind: new (length: number) => Values) {
    this.store = new Kind(1024);
  }

  push(value: number): void {
    if (this.length === this.store.length) {
      const larger = new this.Kind(2 * this.length);
      larger.set(this.store);
      this.store = larger;
    }
    this.store[this.length++] = value;
  }

  get values(): Values {
    return this.store.subarray(0, this.length) as Values;
  }
}
