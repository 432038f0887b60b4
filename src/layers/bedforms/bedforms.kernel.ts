/**
 * Patches of wind ripples. Each patch is a plane wave; where patches overlap, their waves add as complex numbers, and
 * the sum's angle places the crests. So one train of crests joins the next in forks, and never crosses it.
 */

import { splatAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, pairAt, products, smoothstep2, sub } from '../../core/kernels/simd/pairs.simd';
import { angleTurns, cosTurns } from '../../core/kernels/simd/turns.simd';
import { COHERENCE, FRINGE, LEANING, PER_RADIUS, PHASE, SCALE, WAVES_EAST, WAVES_NORTH } from './layout';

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
    const outline = gathered(outlines, first, second);
    const radii = f64x2.div(mul(pairAt(distances, i), splatAt(patch, PER_RADIUS)), add(both(1), outline));
    const mask = inline.always(smoothstep2(mul(sub(both(1), radii), both(1 / FRINGE))));
    if (!v128.any_true(mask)) continue;
    const waves = inline.always(
      products(pairAt(easts, i), splatAt(patch, WAVES_EAST), pairAt(norths, i), splatAt(patch, WAVES_NORTH)),
    );
    const phase = add(add(waves, splatAt(patch, PHASE)), mul(gathered(bends, first, second), splatAt(patch, LEANING)));
    const inside = f64x2.pmax(both(0), sub(both(1), radii));
    const weight = mul(mul(inside, inside), inside);
    const cos = mul(weight, inline.always(cosTurns(phase)));
    const sin = mul(weight, inline.always(cosTurns(sub(phase, both(0.25)))));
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

/**
 * Adds the crests to `heights`, and writes the sand's share to `sand`. The summed wave is multiplied by 1 + the complex
 * noise (`forksReal`, `forksImaginary`), which ends a crest wherever it is zero, and is shifted by `bends` wavelengths.
 */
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
    const cos = inline.always(sumsAt(sums, i, 0));
    const sin = inline.always(sumsAt(sums, i, 1));
    const real = add(both(1), pairAt(forksReal, i));
    const imaginary = pairAt(forksImaginary, i);
    const x = sub(mul(cos, real), mul(sin, imaginary));
    const y = inline.always(products(cos, imaginary, sin, real));
    const phase = add(inline.always(angleTurns(y, x)), pairAt(bends, i));
    const t = sub(phase, f64x2.floor(phase));
    // Half a cosine up the windward face, and half down the lee.
    const climbed = f64x2.pmin(mul(t, both(0.5 / (1 - leeFraction))), mul(sub(both(1), t), both(0.5 / leeFraction)));
    const perMask = f64x2.div(both(1), f64x2.pmax(masks, both(1e-12)));
    const strength = f64x2.div(
      f64x2.sqrt(inline.always(products(x, x, y, y))),
      f64x2.pmax(inline.always(sumsAt(sums, i, 4)), both(1e-300)),
    );
    // Where the sum vanishes its angle means nothing, so the crest sinks to the mean level.
    const coherence = inline.always(smoothstep2(mul(strength, both(COHERENCE))));
    const profile = f64x2.pmax(both(0), sub(both(1), mul(coherence, inline.always(cosTurns(climbed)))));
    const scale = mul(mul(inline.always(sumsAt(sums, i, 3)), perMask), share);
    v128.store(heights + i * 8, add(pairAt(heights, i), mul(mul(profile, scale), both(0.5 * height))));
  }
}
