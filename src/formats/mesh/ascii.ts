const [MINUS, POINT, ZERO] = [...'-.0'].map((letter) => letter.charCodeAt(0));
const POWERS_OF_TEN = Array.from({ length: 10 }, (_, power) => 10 ** power);
const LONGEST_NUMBER = 32;

/** Writes numbers as text straight into bytes, several times faster than through strings. */
export class AsciiWriter {
  length = 0;
  private store: Uint8Array;

  constructor(expectedBytes: number) {
    this.store = new Uint8Array(expectedBytes);
  }

  /** A copy that holds no spare room, which would otherwise travel between threads with it. */
  toBytes(): Uint8Array {
    return this.store.slice(0, this.length);
  }

  text(ascii: string): void {
    this.reserve(ascii.length);
    for (let at = 0; at < ascii.length; at++) this.store[this.length++] = ascii.charCodeAt(at);
  }

  /** Writes again the bytes from `start` to `end`. */
  repeat(start: number, end: number): void {
    this.reserve(end - start);
    for (let at = start; at < end; at++) this.store[this.length++] = this.store[at];
  }

  /** A whole number below 2³², with zeros before it up to `minDigits`. */
  whole(value: number, minDigits = 1): void {
    this.reserve(LONGEST_NUMBER);
    let digits = minDigits;
    while (digits < POWERS_OF_TEN.length && value >= POWERS_OF_TEN[digits]) digits++;
    const { store, length } = this;
    for (let at = length + digits - 1, rest = value >>> 0; at >= length; at--) {
      const tens = (rest / 10) >>> 0;
      store[at] = ZERO + rest - 10 * tens;
      rest = tens;
    }
    this.length += digits;
  }

  /** A number rounded to at most 6 decimals, without trailing zeros. */
  decimal(value: number, decimals: number): void {
    if (!(Math.abs(value) < 2 ** 31)) {
      this.text(String(value));
      return;
    }
    this.reserve(2 * LONGEST_NUMBER);
    const scale = POWERS_OF_TEN[decimals];
    const units = Math.round(Math.abs(value) * scale);
    const whole = Math.floor(units / scale);
    if (value < 0 && units > 0) this.store[this.length++] = MINUS;
    this.whole(whole);
    if (units === whole * scale) return;
    this.store[this.length++] = POINT;
    this.whole(units - whole * scale, decimals);
    while (this.store[this.length - 1] === ZERO) this.length--;
  }

  private reserve(bytes: number): void {
    if (this.length + bytes <= this.store.length) return;
    const larger = new Uint8Array(2 * (this.length + bytes));
    larger.set(this.store);
    this.store = larger;
  }
}
