/**
 * Patches of wind ripples. Each patch is a plane wave; where patches overlap, their waves add as complex numbers, and
 * the sum's angle places the crests. So one train of crests joins the next in forks, and never crosses it.
 */

import { splatAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, pairAt, products, sub } from '../../core/kernels/simd/pairs.simd';
import { cosTurns } from '../../core/math/waves.formula';
import { crestProfile, depthInPatch, patchMask, waveWeight } from './bedforms.formula';
import { LEANING, PER_RADIUS, PHASE, SCALE, WAVES_EAST, WAVES_NORTH } from './layout';

/** For each sample: Σ W cos, Σ W sin, Σ M, Σ M · scale and Σ W, where M is a patch's mask and W its wave's weight. */
const SUM_BYTES = 40;

function accumulate(sums: usize, wave: v128, masks: v128, weight: f64): void {
  v128.store(sums, add(v128.load(sums), wave));
  v128.store(sums, add(v128.load(sums, 16), masks), 16);
  store<f64>(sums, load<f64>(sums, 32) + weight, 32);
}

function gathered(values: usize, first: i32, second: i32): v128 {
  return v128.load64_lane(values + second * 8, v128.load64_zero(values + first * 8), 1);
}

/**
 * Adds a patch to the sums of the samples that it covers. Its radius at each is 1 + `outlines` times the mean. Each
 * patch takes its own multiple of `bends`, so that two never stay out of step along a line, which would show as a seam.
 */
export function addBedformPatch(
  patch: usize,
  distances: usize,
  easts: usize,
  norths: usize,
  indices: usize,
  count: i32,
  outlines: usize,
  bends: usize,
  sums: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const first = load<i32>(indices + i * 4);
    const second = i + 1 < count ? load<i32>(indices + i * 4, 4) : first;
    const depth = depthInPatch(
      mul(pairAt(distances, i), splatAt(patch, PER_RADIUS)),
      gathered(outlines, first, second),
    );
    const mask = patchMask(depth);
    if (!v128.any_true(mask)) continue;
    const waves = inline.always(
      products(pairAt(easts, i), splatAt(patch, WAVES_EAST), pairAt(norths, i), splatAt(patch, WAVES_NORTH)),
    );
    const phase = add(add(waves, splatAt(patch, PHASE)), mul(gathered(bends, first, second), splatAt(patch, LEANING)));
    const weight = waveWeight(depth);
    const cos = mul(weight, cosTurns(phase));
    const sin = mul(weight, cosTurns(sub(phase, both(0.25))));
    const scaled = mul(mask, splatAt(patch, SCALE));
    accumulate(
      sums + first * SUM_BYTES,
      v128.shuffle<f64>(cos, sin, 0, 2),
      v128.shuffle<f64>(mask, scaled, 0, 2),
      f64x2.extract_lane(weight, 0),
    );
    if (i + 1 < count)
      accumulate(
        sums + second * SUM_BYTES,
        v128.shuffle<f64>(cos, sin, 1, 3),
        v128.shuffle<f64>(mask, scaled, 1, 3),
        f64x2.extract_lane(weight, 1),
      );
  }
}

/** One of the sums, for two samples. */
function sumsAt(sums: usize, sample: i32, column: i32): v128 {
  const at = sums + sample * SUM_BYTES + column * 8;
  return v128.load64_lane(at + SUM_BYTES, v128.load64_zero(at), 1);
}

/** Adds the crests to `heights`, and writes the sand's share to `sand`. */
export function addBedformCrests(
  sums: usize,
  bends: usize,
  forksReal: usize,
  forksImaginary: usize,
  count: i32,
  height: f64,
  leeFraction: f64,
  heights: usize,
  sand: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const masks = inline.always(sumsAt(sums, i, 2));
    const share = f64x2.pmin(masks, both(1));
    v128.store(sand + i * 8, share);
    if (!v128.any_true(masks)) continue;
    const perWeight = f64x2.div(both(1), f64x2.pmax(inline.always(sumsAt(sums, i, 4)), both(1e-300)));
    const profile = crestProfile(
      mul(inline.always(sumsAt(sums, i, 0)), perWeight),
      mul(inline.always(sumsAt(sums, i, 1)), perWeight),
      pairAt(forksReal, i),
      pairAt(forksImaginary, i),
      pairAt(bends, i),
      both(leeFraction),
    );
    const scale = f64x2.div(inline.always(sumsAt(sums, i, 3)), f64x2.pmax(masks, both(1)));
    v128.store(heights + i * 8, add(pairAt(heights, i), mul(mul(profile, scale), both(height))));
  }
}
