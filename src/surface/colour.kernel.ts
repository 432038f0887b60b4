/** Colours as planes of linear light, and shares as bytes. */
import { add, all, mul, plus, quadAt, setBytes, setQuad, sub, unit } from '../core/kernels/simd/quads.simd';

/** Adds a colour times each share and, unless `factors` is 0, times each factor. */
export function addColour(
  count: i32,
  shares: usize,
  factors: usize,
  r: f32,
  g: f32,
  b: f32,
  red: usize,
  green: usize,
  blue: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const share = factors ? mul(quadAt(shares, i), quadAt(factors, i)) : quadAt(shares, i);
    setQuad(red, i, plus(quadAt(red, i), r, share));
    setQuad(green, i, plus(quadAt(green, i), g, share));
    setQuad(blue, i, plus(quadAt(blue, i), b, share));
  }
}

export function multiplyQuads(values: usize, factors: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) setQuad(values, i, mul(quadAt(values, i), quadAt(factors, i)));
}

/**
 * Adds one kind's shares to `sums`, and writes by how much that raised them, once rounded to 255ths. The weights of all
 * kinds then total exactly 255, and a share of 0 has a weight of 0.
 */
export function weighShares(count: i32, shares: usize, sums: usize, weights: usize): void {
  for (let i = 0; i < count; i += 4) {
    const before = quadAt(sums, i);
    const after = unit(add(before, unit(quadAt(shares, i))));
    setQuad(sums, i, after);
    setBytes(weights, i, sub(f32x4.nearest(mul(after, all(255))), f32x4.nearest(mul(before, all(255)))));
  }
}

/** Writes offset + scale · value as a byte, rounded. */
export function scaledBytes(count: i32, values: usize, scale: f32, offset: f32, bytes: usize): void {
  for (let i = 0; i < count; i += 4) setBytes(bytes, i, plus(all(offset + 0.5), scale, quadAt(values, i)));
}
