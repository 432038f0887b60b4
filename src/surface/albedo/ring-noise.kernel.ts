/** Noise around a feature, which has no seam because it is read on a cylinder in space. */

import { perlinSpace } from '../../core/kernels/simd/perlin.simd';
import { STEP_X, STEP_Y, STEP_Z } from '../../core/kernels/simd/steps';
import { narrowed } from '../../layers/craters/polar.simd';

const BLOCK = 128;
const ARRAY: usize = BLOCK * 4;
/** Three arrays each: x, y and z. */
const PLACES = memory.data(12 * BLOCK, 16);
const FRACTIONS = memory.data(12 * BLOCK, 16);
const KEYS = memory.data(4 * BLOCK, 16);
const VALUES = memory.data(4 * BLOCK, 16);

function placeOnCylinder(ring: f32, outward: f32, gathered: usize, stride: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const east = inline.always(narrowed(gathered + stride + 2 * at));
    const north = inline.always(narrowed(gathered + 2 * stride + 2 * at));
    // The very centre has no direction. Nor must rounding give it one.
    const length = f32x4.sqrt(f32x4.add(f32x4.add(f32x4.mul(east, east), f32x4.mul(north, north)), f32x4.splat(1e-10)));
    const scale = f32x4.div(f32x4.splat(ring), length);
    v128.store(PLACES + at, f32x4.mul(east, scale));
    v128.store(PLACES + ARRAY + at, f32x4.mul(north, scale));
    v128.store(PLACES + 2 * ARRAY + at, f32x4.mul(inline.always(narrowed(gathered + 2 * at)), f32x4.splat(outward)));
  }
}

/** Stores four places' fractions along one axis, and returns their cells' part of a key. */
function split(at: usize, frequency: f32, shiftBits: i32, step: i32): v128 {
  const shift = f32x4.splat(<f32>(shiftBits & 255) / 256);
  const place = f32x4.add(f32x4.mul(v128.load(PLACES + at), f32x4.splat(frequency)), shift);
  const cell = f32x4.floor(place);
  v128.store(FRACTIONS + at, f32x4.sub(place, cell));
  return i32x4.mul(i32x4.trunc_sat_f32x4_s(cell), i32x4.splat(step));
}

/**
 * Writes float32 Perlin fBm in [−1, 1] at (ring cos θ, ring sin θ, outward · distance), for `count` samples laid out as
 * footprint.ts gathers them.
 */
export function ringNoise(
  seed: i32,
  octaves: i32,
  ring: f32,
  outward: f32,
  gathered: usize,
  stride: usize,
  count: i32,
  out: usize,
): void {
  const total: f32 = 2 - 2 / <f32>(1 << octaves);
  for (let first = 0; first < count; first += BLOCK) {
    const bytes = <usize>min(BLOCK, count - first) * 4;
    const sums = out + first * 4;
    placeOnCylinder(ring, outward, gathered + first * 8, stride, bytes);
    for (let octave = 0; octave < octaves; octave++) {
      const hash = rotl<i32>(seed, 7 * octave) * 0x2c1b3c6d + octave;
      const frequency = <f32>(1 << octave);
      for (let at: usize = 0; at < bytes; at += 16) {
        const x = inline.always(split(at, frequency, hash >> 8, STEP_X));
        const y = inline.always(split(ARRAY + at, frequency, hash >> 16, STEP_Y));
        const z = inline.always(split(2 * ARRAY + at, frequency, hash >> 24, STEP_Z));
        v128.store(KEYS + at, i32x4.add(i32x4.add(x, y), i32x4.add(z, i32x4.splat(hash))));
      }
      perlinSpace(KEYS, FRACTIONS, FRACTIONS + ARRAY, FRACTIONS + 2 * ARRAY, bytes, VALUES);
      const weight = f32x4.splat(1 / (frequency * total));
      for (let at: usize = 0; at < bytes; at += 16) {
        const before = octave ? v128.load(sums + at) : f32x4.splat(0);
        v128.store(sums + at, f32x4.add(before, f32x4.mul(weight, v128.load(VALUES + at))));
      }
    }
  }
}
