/** The passes of a painted world's detail that touch every sample. */
import { add as add2, both, mul as mul2, sub as sub2 } from '../../core/kernels/simd/pairs.simd';
import { all, max, mul, narrowAt, plus, quadAt, setBytes, setQuad, unit } from '../../core/kernels/simd/quads.simd';

/** Copies the heights to `base`, and turns water levels into heights above them. Returns 1 if any is dry, plus 2 if any is wet. */
export function heightsOverWater(heights: usize, levels: usize, base: usize, count: i32): i32 {
  let found = 0;
  memory.copy(base, heights, count * 8);
  for (let at: usize = 0; at < <usize>count * 8; at += 8) {
    const aboveM = load<f64>(heights + at) - load<f64>(levels + at);
    store<f64>(levels + at, aboveM);
    found |= aboveM > 0 ? 1 : 2;
  }
  return found;
}

/**
 * Fades what has been added to `base` over the last `drowningM` above the water, and keeps dry land dry: a cut is exact
 * until half the way down to the water, and then dies away.
 */
export function keepShore(heights: usize, base: usize, dry: usize, count: i32, drowningM: f64): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const baseM = v128.load(base + at);
    const dryM = f64x2.pmax(v128.load(dry + at), both(0));
    const t = f64x2.pmin(mul2(dryM, both(1 / drowningM)), both(1));
    const changeM = mul2(sub2(v128.load(heights + at), baseM), mul2(mul2(t, t), sub2(both(3), add2(t, t))));
    const easedM = sub2(f64x2.div(mul2(dryM, dryM), mul2(changeM, both(-4))), dryM);
    v128.store(heights + at, add2(baseM, v128.bitselect(easedM, changeM, f64x2.gt(mul2(changeM, both(-2)), dryM))));
  }
}

/** 255 times each share, or times the root of each value over `full`, as bytes. Any `more` are added first. */
export function mapLevels(values: usize, more: usize, count: i32, full: f32, isRoot: bool, levels: usize): void {
  for (let i = 0; i < count; i += 4) {
    const value = more ? plus(quadAt(values, i), 1, quadAt(more, i)) : quadAt(values, i);
    const share = unit(mul(value, all(1 / full)));
    setBytes(levels, i, plus(all(0.5), 255, isRoot ? f32x4.sqrt(share) : share));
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
