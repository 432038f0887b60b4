/** A binary heap of whole numbers by least key. Ties go to the lesser item, so the order of pushing never matters. */
export class MinHeap {
  size = 0;
  private keys = new Float64Array(1024);
  private items = new Int32Array(1024);

  /** The key of the item that `pop` will give. */
  get leastKey(): number {
    return this.keys[0];
  }

  push(item: number, key: number): void {
    if (this.size === this.items.length) this.grow();
    const { keys, items } = this;
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (keys[parent] < key || (keys[parent] === key && items[parent] < item)) break;
      keys[at] = keys[parent];
      items[at] = items[parent];
      at = parent;
    }
    keys[at] = key;
    items[at] = item;
  }

  pop(): number {
    const { keys, items } = this;
    const least = items[0];
    const size = --this.size;
    const key = keys[size];
    const item = items[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      const other = child + 1;
      if (other < size && (keys[other] < keys[child] || (keys[other] === keys[child] && items[other] < items[child]))) {
        child = other;
      }
      if (key < keys[child] || (key === keys[child] && item < items[child])) break;
      keys[at] = keys[child];
      items[at] = items[child];
      at = child;
    }
    keys[at] = key;
    items[at] = item;
    return least;
  }

  private grow(): void {
    const { keys, items } = this;
    this.keys = new Float64Array(2 * keys.length);
    this.items = new Int32Array(2 * items.length);
    this.keys.set(keys);
    this.items.set(items);
  }
}
