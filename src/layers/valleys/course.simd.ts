/** The winding course of a valley's segment. */
import { numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';
import { both, mul, mulAdd, oneLess, smoothstep2, sub } from '../../core/kernels/simd/pairs.simd';
import { BENDING, CROWDING, FELT, HEADING, HELD, LENGTH, MEANDERS, SEED, SWING } from './layout';
import { bowOffset, bowSlant } from './valleys.formula';

/** What `straighten` finds besides: the channel's offset from the valley's axis, and its slope against the chord. */
export const MEANDER_AT = memory.data(16, 16);
export const SLANT_AT = memory.data(16, 16);

/** The heights, from -1 to 1, of the knots at and after each lane's place: 0 at a wave's ends. Float32s, in that order. */
function knotHeights(seed: i32, knot: v128, knots: i32): v128 {
  const whole = i32x4.trunc_sat_f64x2_s_zero(knot);
  const indices = i32x4.add(v128.shuffle<i32>(whole, whole, 0, 1, 0, 1), i32x4(0, 0, 1, 1));
  let hash = i32x4.mul(i32x4.add(indices, i32x4.splat(seed + knots * 0x632be5ab)), i32x4.splat(0x9e3779b1));
  hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(0x85ebca6b));
  const isInner = v128.and(i32x4.gt_s(indices, i32x4.splat(0)), i32x4.lt_s(indices, i32x4.splat(knots)));
  return f32x4.mul(f32x4.convert_i32x4_s(v128.and(hash, isInner)), f32x4.splat(1.0 / 2147483648.0));
}

function firstKnots(heights: v128): v128 {
  return f64x2.promote_low_f32x4(heights);
}

function nextKnots(heights: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<i64>(heights, heights, 1, 1));
}

/** Where each lane lies among a meander's knots. */
function meanderPlace(seed: i32, t: v128, knots: i32): v128 {
  const even = mul(t, both(<f64>knots));
  const place = mul(t, both(<f64>(knots >> 2)));
  const knot = f64x2.floor(place);
  const heights = inline.always(knotHeights(~seed, knot, knots >> 2));
  const from = firstKnots(heights);
  const shift = mulAdd(sub(nextKnots(heights), from), inline.always(smoothstep2(sub(place, knot))), from);
  return mulAdd(shift, both(CROWDING), even);
}

/**
 * Takes points `across` metres to one side of a chord, a share t along it, to their offsets from the valley's axis. The
 * axis is a cubic that leaves no corner at a node, plus ever shorter bends, and the channel meanders about it. Each
 * only shifts points across the chord, so no course can loop or run back uphill. A wave moves only the ground near it,
 * so that far walls stay smooth and cost little; with a `nearness` of 0 it moves all.
 */
export function straighten(segment: usize, t: v128, across: v128, nearness: f64): v128 {
  const length = numberAt(segment, LENGTH);
  const leaving = splatAt(segment, HEADING);
  const arriving = splatAt(segment, HEADING + 1);
  let offset = sub(across, mul(both(length), bowOffset(t, leaving, arriving)));
  let slant = bowSlant(t, leaving, arriving);
  let meander = both(0);
  const meanders = <i32>numberAt(segment, MEANDERS);
  const seed = <i32>numberAt(segment, SEED);
  const perLength = 1 / length;
  const isBeside = v128.any_true(f64x2.gt(mul(t, oneLess(t)), both(0)));
  for (let next = 2; isBeside && meanders > 1; next = 2 * next + 1) {
    const isMeander = 2 * next > meanders;
    const knots = isMeander ? meanders : next;
    const frequency = <f64>knots * perLength;
    const spare = mulAdd(f64x2.abs(offset), both((-nearness * frequency) / (FELT - HELD)), both(FELT / (FELT - HELD)));
    if (!v128.any_true(f64x2.gt(spare, both(0)))) break;
    const place = isMeander ? inline.always(meanderPlace(seed, t, knots)) : mul(t, both(<f64>knots));
    const knot = f64x2.floor(place);
    const heights = inline.always(knotHeights(seed, knot, knots));
    let from = firstKnots(heights);
    let to = nextKnots(heights);
    if (isMeander) {
      const side = mulAdd(sub(knot, mul(both(2), f64x2.floor(mul(knot, both(0.5))))), both(2), both(-1));
      from = mul(f64x2.abs(from), side);
      to = mul(f64x2.abs(to), f64x2.neg(side));
    }
    const u = sub(place, knot);
    const rise = sub(to, from);
    const full = isMeander ? numberAt(segment, SWING) : numberAt(segment, BENDING) / frequency;
    const height = mul(inline.always(smoothstep2(spare)), both(full));
    const shift = mul(height, mulAdd(rise, inline.always(smoothstep2(u)), from));
    slant = mulAdd(mul(mul(height, rise), mul(u, oneLess(u))), both(6 * frequency), slant);
    if (isMeander) {
      meander = shift;
      break;
    }
    offset = sub(offset, shift);
  }
  v128.store(MEANDER_AT, meander);
  v128.store(SLANT_AT, slant);
  return offset;
}
