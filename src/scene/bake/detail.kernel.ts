/** The passes of a painted world's detail that touch every sample. */
import { add as add2, both, mul as mul2, sub as sub2 } from '../../core/kernels/simd/pairs.simd';
import { all, mul, plus, quadAt, setBytes, unit } from '../../core/kernels/simd/quads.simd';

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

/** 255 times each share, or times the root of each value over `full`, as bytes. */
export function mapLevels(values: usize, count: i32, full: f32, isRoot: bool, levels: usize): void {
  for (let i = 0; i < count; i += 4) {
    const share = unit(mul(quadAt(values, i), all(1 / full)));
    setBytes(levels, i, plus(all(0.5), 255, isRoot ? f32x4.sqrt(share) : share));
  }
}
