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

/** As `levelOf`, whose table has `steps` + 1 levels. */
export function encodeLight(count: i32, lights: usize, table: usize, steps: f32, plain: f32, levels: usize): void {
  for (let i = 0; i < count; i += 4) {
    const light = quadAt(lights, i);
    const known = v128.bitselect(light, all(plain), f32x4.eq(light, light));
    const at = i32x4.trunc_sat_f32x4_s(plus(all(0.5), steps, unit(known)));
    store<u8>(levels + i, load<u8>(table + i32x4.extract_lane(at, 0)));
    store<u8>(levels + i, load<u8>(table + i32x4.extract_lane(at, 1)), 1);
    store<u8>(levels + i, load<u8>(table + i32x4.extract_lane(at, 2)), 2);
    store<u8>(levels + i, load<u8>(table + i32x4.extract_lane(at, 3)), 3);
  }
}
