/** What sits at a noise lattice's points: a hash, and from it a gradient or a value. Four points at a time. */
import { dot4 } from './lanes.simd';

export function stepped(key: v128, step: i32): v128 {
  return i32x4.add(key, i32x4.splat(step));
}

const MIXERS = memory.data<u32>([0x7feb352d, 0x846ca68b]);

/** The top bits are the well-mixed ones. */
export function scramble(key: v128): v128 {
  const once = i32x4.mul(v128.xor(key, i32x4.shr_u(key, 16)), v128.load32_splat(MIXERS));
  return i32x4.mul(v128.xor(once, i32x4.shr_u(once, 15)), v128.load32_splat(MIXERS, 4));
}

/** Uniform in [−1, 1]. */
export function signedUnit(hash: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(hash), f32x4.splat(1.0 / 2147483648));
}

/** Looks each lane's index, 0 to 15, up in a table of signed bytes. The entry comes back times 2²⁴. */
function lookUp(table: v128, index: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shl(i8x16.swizzle(table, index), 24));
}

/** The length of the plane's gradients: sixteen directions, none along an axis, stored as 127 cos and 127 sin. */
export const PLANE_GRADIENT_LENGTH: f32 = 127.0 * 16777216;

/** The x and the y of each direction. */
export const PLANE_COSINES = memory.data<i8>(
  [125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25, 25, 71, 106, 125],
  16,
);
export const PLANE_SINES = memory.data<i8>(
  [25, 71, 106, 125, 125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25],
  16,
);

export function planeGradientX(hash: v128): v128 {
  return inline.always(lookUp(v128.load(PLANE_COSINES), i32x4.shr_u(hash, 28)));
}

export function planeGradientY(hash: v128): v128 {
  return inline.always(lookUp(v128.load(PLANE_SINES), i32x4.shr_u(hash, 28)));
}

/** The signed two-bit number that starts at a bit of each lane. */
function twoBitsAt(packed: v128, bit: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(packed, 30 - bit), 30));
}

/** Stores one of the twelve edge directions of a cube (Perlin 2002), as three vectors. */
export function storeSpaceGradient(gradient: usize, key: v128): void {
  const twelveBits = i32x4.shr_u(inline.always(scramble(key)), 20);
  const edge = i32x4.shr_u(i16x8.mul(twelveBits, i32x4.splat(12)), 12);
  // Two bits each for z, y and x: 01 is 1, and 11 is −1.
  const edges = i8x16(0x05, 0x07, 0x0d, 0x0f, 0x11, 0x13, 0x31, 0x33, 0x14, 0x1c, 0x34, 0x3c, 0, 0, 0, 0);
  const packed = i8x16.swizzle(edges, edge);
  v128.store(gradient, inline.always(twoBitsAt(packed, 0)));
  v128.store(gradient, inline.always(twoBitsAt(packed, 2)), 16);
  v128.store(gradient, inline.always(twoBitsAt(packed, 4)), 32);
}

export function alongGradient(gradient: usize, x: v128, y: v128, z: v128): v128 {
  return inline.always(dot4(v128.load(gradient), v128.load(gradient, 16), v128.load(gradient, 32), x, y, z));
}
