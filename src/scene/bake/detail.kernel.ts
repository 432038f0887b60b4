/** The passes of a painted world's detail that touch every sample. */
import { add as add2, both, mul as mul2, sub as sub2 } from '../../core/kernels/simd/pairs.simd';
import { add, all, max, mul, narrowAt, plus, quadAt, setQuad } from '../../core/kernels/simd/quads.simd';

/** Copies the heights to `base`, and turns water levels into heights above them. */
export function heightsOverWater(heights: usize, levels: usize, base: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const heightM = v128.load(heights + at);
    v128.store(base + at, heightM);
    v128.store(levels + at, sub2(heightM, v128.load(levels + at)));
  }
}

/** Of heights above the water: 1 if any is dry, plus 2 if any is under it by less than `deepM`, plus 4 if any by more. */
export function depthsAmong(dry: usize, count: i32, deepM: f64): i32 {
  let isDry = i64x2.splat(0);
  let isShallow = isDry;
  let isDeep = isDry;
  for (let i = 0; i < count; i += 2) {
    const dryM = i + 1 < count ? v128.load(dry + i * 8) : v128.load64_splat(dry + i * 8);
    const above = f64x2.gt(dryM, both(0));
    const near = f64x2.gt(dryM, both(-deepM));
    isDry = v128.or(isDry, above);
    isShallow = v128.or(isShallow, v128.andnot(near, above));
    isDeep = v128.or(isDeep, v128.not(near));
  }
  return i32(v128.any_true(isDry)) | (i32(v128.any_true(isShallow)) << 1) | (i32(v128.any_true(isDeep)) << 2);
}

/** The value itself up to `limit`, and from there ever nearer to twice that. */
function easedTo(value: v128, limit: v128): v128 {
  const eased = sub2(add2(limit, limit), f64x2.div(mul2(limit, limit), value));
  return v128.bitselect(eased, value, f64x2.gt(value, limit));
}

/**
 * Eases off what has been added to `base` near the water. A cut does so from half the way down, so dry land stays dry. A
 * rise does so from twice the land's own height, so that no range ends in a wall, and `spareM` more from a metre up.
 */
export function keepShore(heights: usize, base: usize, dry: usize, count: i32, spareM: f64): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const heightM = v128.load(heights + at);
    const changeM = sub2(heightM, v128.load(base + at));
    const isFree = f64x2.gt(v128.load(dry + at), f64x2.abs(add2(changeM, changeM)));
    if (i64x2.all_true(isFree)) continue;
    const dryM = f64x2.pmax(v128.load(dry + at), both(0));
    const isRise = f64x2.gt(changeM, both(0));
    const highestM = add2(add2(dryM, dryM), mul2(both(spareM), f64x2.pmin(mul2(dryM, dryM), both(1))));
    const sizeM = inline.always(easedTo(f64x2.abs(changeM), v128.bitselect(highestM, mul2(dryM, both(0.5)), isRise)));
    const easedM = add2(v128.load(base + at), v128.bitselect(sizeM, f64x2.neg(sizeM), isRise));
    v128.store(heights + at, v128.bitselect(heightM, easedM, isFree));
  }
}

/** Adding this leaves a number from 0 to 255, rounded, in the lowest bits of a float32. */
const ROUNDER: f32 = 8388608;

/** 255 times each share, or times the root of each value over `full`, as bytes. Any `more` are added first. */
export function mapLevels(values: usize, more: usize, count: i32, full: f32, isRoot: bool, levels: usize): void {
  const zero = all(0);
  const most = all(full);
  const scale = all(isRoot ? 255 / sqrt(full) : 255 / full);
  const rounder = all(ROUNDER);
  for (let i = 0; i < count; i += 8) {
    let first = quadAt(values, i);
    let second = quadAt(values, i + 4);
    if (more) {
      first = add(first, quadAt(more, i));
      second = add(second, quadAt(more, i + 4));
    }
    first = f32x4.pmin(most, max(zero, first));
    second = f32x4.pmin(most, max(zero, second));
    if (isRoot) {
      first = f32x4.sqrt(first);
      second = f32x4.sqrt(second);
    }
    const low = i32x4.sub(add(rounder, mul(scale, first)), rounder);
    const halves = i16x8.narrow_i32x4_s(low, i32x4.sub(add(rounder, mul(scale, second)), rounder));
    v128.store64_lane(levels + i, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}

export function holdWithin(values: usize, count: i32, least: f64, most: f64): void {
  for (let at = values; at < values + count * 8; at += 16)
    v128.store(at, f64x2.pmin(f64x2.pmax(v128.load(at), both(least)), both(most)));
}

/** On float32: multiplies values by `gains` up to `most`, and then raises them to `floors`. Either may be 0, for none. */
export function adjustField(values: usize, count: i32, gains: usize, most: f32, floors: usize): void {
  for (let i = 0; i < count; i += 4) {
    const value = gains ? f32x4.pmin(mul(quadAt(values, i), quadAt(gains, i)), all(most)) : quadAt(values, i);
    setQuad(values, i, floors ? max(value, quadAt(floors, i)) : value);
  }
}

/** Writes float32 gains: 0 where `dry` is not above 0, and elsewhere 1 plus any `more`. Those two are float64. */
export function gainsOnLand(dry: usize, more: usize, count: i32, gains: usize): void {
  for (let i = 0; i < count; i += 4)
    setQuad(gains, i, v128.and(more ? plus(all(1), 1, narrowAt(more, i)) : all(1), f32x4.gt(narrowAt(dry, i), all(0))));
}

/** Lists the samples on dry land that have a share above `least`, and returns how many there are. */
export function listOnLand(shares: usize, dry: usize, count: i32, least: f64, chosen: usize): i32 {
  let found = 0;
  for (let i = 0; i < count; i++) {
    store<i32>(chosen + found * 4, i);
    found += i32(load<f64>(shares + i * 8) > least) & i32(load<f64>(dry + i * 8) > 0);
  }
  return found;
}
