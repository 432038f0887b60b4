/**
 * Numbers as text, written straight into bytes: several times faster than through strings. Each function takes the
 * offset to write at, and returns the offset after what it wrote.
 */
const MINUS = '-'.charCodeAt(0);
const POINT = '.'.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);
const POWERS_OF_TEN = Uint32Array.from({ length: 10 }, (_, power) => 10 ** power);

/** The longest that any number can be. */
export const NUMBER_BYTES = 25;

/** A whole number below 2³², with zeros before it up to `minDigits`. */
export function writeWhole(bytes: Uint8Array, at: number, value: number, minDigits: number): number {
  let rest = value >>> 0;
  let digits = minDigits;
  while (digits < 10 && rest >= POWERS_OF_TEN[digits]) digits++;
  for (let place = at + digits - 1; place >= at; place--) {
    const tens = (rest / 10) >>> 0;
    bytes[place] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return at + digits;
}

/** `values[index]` rounded to at most 6 decimals, without trailing zeros. Passed by index, it is never boxed. */
export function writeDecimal(
  bytes: Uint8Array,
  at: number,
  values: Float64Array,
  index: number,
  decimals: number,
): number {
  const size = Math.abs(values[index]);
  if (!(size < 2 ** 31)) return at + new TextEncoder().encodeInto(String(values[index]), bytes.subarray(at)).written;
  const scale = POWERS_OF_TEN[decimals];
  const units = Math.floor(size * scale + 0.5);
  const whole = Math.floor(units / scale);
  const fraction = (units - whole * scale) | 0;
  let end = at;
  if (values[index] < 0 && units > 0) bytes[end++] = MINUS;
  end = writeWhole(bytes, end, whole >>> 0, 1);
  if (fraction === 0) return end;
  bytes[end++] = POINT;
  end = writeWhole(bytes, end, fraction, decimals);
  while (bytes[end - 1] === ZERO) end--;
  return end;
}
