/** Horizons, and what they hide. Arrays are float64 unless they are said to be float32. */
import { add, both, mul, pairAt, raise, sub } from '../core/kernels/simd/pairs.simd';

function sineOf(gradient: v128): v128 {
  return f64x2.div(gradient, f64x2.sqrt(add(both(1), mul(gradient, gradient))));
}

/** Raises each gradient to that from `here` to `there`, unless either is a void. */
export function raiseHorizons(here: usize, there: usize, reachM: f64, count: i32, gradients: usize): void {
  for (let i = 0; i < count; i += 2)
    raise(gradients + 8 * i, f64x2.div(sub(pairAt(there, i), pairAt(here, i)), both(reachM)));
}

/** Adds a share of the sum of the sines of two opposite horizons. On a plane of any slope they cancel. */
export function addHidden(ahead: usize, behind: usize, share: f64, count: i32, hidden: usize): void {
  for (let i = 0; i < count; i += 2) {
    const sines = add(inline.always(sineOf(pairAt(ahead, i))), inline.always(sineOf(pairAt(behind, i))));
    v128.store(hidden + 8 * i, add(pairAt(hidden, i), mul(f64x2.pmax(both(0), sines), both(share))));
  }
}

/** open = (1 − hidden) (1 − the sine of any bend upward). `bends` and `open` are float32. */
export function leaveOpen(hidden: usize, bends: usize, count: i32, open: usize): void {
  for (let i = 0; i < count; i += 2) {
    const bend = f64x2.pmax(both(0), f64x2.promote_low_f32x4(v128.load64_zero(bends + 4 * i)));
    const share = mul(sub(both(1), pairAt(hidden, i)), sub(both(1), inline.always(sineOf(bend))));
    v128.store64_lane(open + 4 * i, f32x4.demote_f64x2_zero(share), 0);
  }
}
