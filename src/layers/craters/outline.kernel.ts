/** Bends the distance at which a crater's round profile is read. Each kernel works on `count` samples in polar blocks. */
import { clamp4 } from '../../core/kernels/simd/lanes.simd';
import { addWidened, ease4, isAnyAboveZero, narrowed, Polar, radiiAt, spline4, turns4 } from './polar.simd';

const TINY: f32 = 1e-18;

export function toPolar(distances: usize, easts: usize, norths: usize, count: i32, radius: f32, blocks: usize): void {
  const perRadius = f32x4.splat(1 / radius);
  for (let at = 0, block = blocks; at < count * 8; at += 32, block += Polar.Bytes) {
    const distance = inline.always(narrowed(distances + at));
    const inverse = f32x4.div(f32x4.splat(1), f32x4.pmax(distance, f32x4.splat(TINY)));
    v128.store(block, f32x4.mul(distance, perRadius), Polar.Radii);
    v128.store(block, f32x4.splat(0), Polar.Shift);
    v128.store(block, f32x4.mul(inline.always(narrowed(easts + at)), inverse), Polar.Cosine);
    v128.store(block, f32x4.mul(inline.always(narrowed(norths + at)), inverse), Polar.Sine);
  }
}

/** Adds the shifts made so far to the float64 distances. */
export function shiftDistances(blocks: usize, count: i32, radius: f32, distances: usize): void {
  for (let at = 0, block = blocks; at < count * 8; at += 32, block += Polar.Bytes) {
    inline.always(addWidened(distances + at, f32x4.mul(v128.load(block, Polar.Shift), f32x4.splat(radius))));
  }
}

function shift(block: usize, by: v128): void {
  v128.store(block, f32x4.add(v128.load(block, Polar.Shift), by), Polar.Shift);
}

/** x ← x √(cos²γ / e + e sin²γ), with γ the angle from the long axis. The area is kept. */
export function stretchToEllipse(blocks: usize, count: i32, ratio: f32, axisEast: f32, axisNorth: f32): void {
  const one = f32x4.splat(1);
  for (let block = blocks; block < blocks + count * 16; block += Polar.Bytes) {
    const sine = f32x4.sub(
      f32x4.mul(v128.load(block, Polar.Sine), f32x4.splat(axisEast)),
      f32x4.mul(v128.load(block, Polar.Cosine), f32x4.splat(axisNorth)),
    );
    const excess = f32x4.add(
      f32x4.splat(1 / ratio - 1),
      f32x4.mul(f32x4.splat(ratio - 1 / ratio), f32x4.mul(sine, sine)),
    );
    const growth = f32x4.div(excess, f32x4.add(one, f32x4.sqrt(f32x4.add(one, excess))));
    inline.always(shift(block, f32x4.mul(inline.always(radiiAt(block)), growth)));
  }
}

/**
 * Re Σ cₖ zᵏ for k from 1 to an even count, each cₖ being two float32 values. Horner's rule runs in z² over the odd and
 * the even terms, which the processor overlaps.
 */
function harmonicSum(harmonics: usize, harmonicCount: i32, x: v128, y: v128): v128 {
  const real = f32x4.sub(f32x4.mul(x, x), f32x4.mul(y, y));
  const imaginary = f32x4.mul(f32x4.add(x, x), y);
  let term = harmonics + harmonicCount * 8 - 16;
  let oddReal = v128.load32_splat(term);
  let oddImaginary = v128.load32_splat(term, 4);
  let evenReal = v128.load32_splat(term, 8);
  let evenImaginary = v128.load32_splat(term, 12);
  while (term > harmonics) {
    term -= 16;
    const odd = f32x4.add(realPart(oddReal, oddImaginary, real, imaginary), v128.load32_splat(term));
    oddImaginary = f32x4.add(imaginaryPart(oddReal, oddImaginary, real, imaginary), v128.load32_splat(term, 4));
    oddReal = odd;
    const even = f32x4.add(realPart(evenReal, evenImaginary, real, imaginary), v128.load32_splat(term, 8));
    evenImaginary = f32x4.add(imaginaryPart(evenReal, evenImaginary, real, imaginary), v128.load32_splat(term, 12));
    evenReal = even;
  }
  return f32x4.add(realPart(oddReal, oddImaginary, x, y), realPart(evenReal, evenImaginary, real, imaginary));
}

/** The real part of (a + ib)(c + id). */
function realPart(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.sub(f32x4.mul(a, c), f32x4.mul(b, d));
}

function imaginaryPart(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.add(f32x4.mul(a, d), f32x4.mul(b, c));
}

/** Writes a sum of harmonics at `count` directions, given as float32 cosines and sines. */
export function sumHarmonics(
  harmonics: usize,
  harmonicCount: i32,
  cosines: usize,
  sines: usize,
  count: i32,
  out: usize,
): void {
  for (let at = 0; at < count * 4; at += 16) {
    v128.store(out + at, harmonicSum(harmonics, harmonicCount, v128.load(cosines + at), v128.load(sines + at)));
  }
}

/**
 * x ← x / (1 + δ), δ = Re Σ cₖ (ρ e^iθ)ᵏ held within ±`limit`. ρ is 1 within `band` radii of the round rim, and falls to
 * 0 at the centre and a radius beyond, so that fine wiggles stay near the rim and rule no spokes. `fine`, if it has any
 * weight, is a table around the rim of further harmonics.
 */
export function roughenOutline(
  blocks: usize,
  count: i32,
  harmonics: usize,
  harmonicCount: i32,
  band: f32,
  limit: f32,
  fine: usize,
  fineIntervals: i32,
  fineWeight: f32,
): void {
  const one = f32x4.splat(1);
  const inward = f32x4.splat(1 / (1 - band));
  for (let block = blocks; block < blocks + count * 16; block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const u = f32x4.pmin(f32x4.mul(x, inward), one);
    let nearness = f32x4.mul(f32x4.mul(u, f32x4.sub(f32x4.splat(2), u)), inline.always(ease4(x, 2 + band, -1)));
    if (!isAnyAboveZero(nearness)) continue;
    const cosine = v128.load(block, Polar.Cosine);
    const sine = v128.load(block, Polar.Sine);
    let delta = inline.always(
      harmonicSum(harmonics, harmonicCount, f32x4.mul(nearness, cosine), f32x4.mul(nearness, sine)),
    );
    nearness = inline.always(ease4(nearness, 0.9, 10));
    if (fineWeight > 0 && isAnyAboveZero(nearness)) {
      const position = f32x4.mul(inline.always(turns4(cosine, sine)), f32x4.splat(<f32>fineIntervals));
      const weight = f32x4.mul(f32x4.mul(nearness, nearness), f32x4.splat(fineWeight));
      delta = f32x4.add(delta, f32x4.mul(weight, spline4(fine, fineIntervals, position)));
    }
    delta = inline.always(clamp4(delta, -limit, limit));
    inline.always(shift(block, f32x4.neg(f32x4.div(f32x4.mul(x, delta), f32x4.add(one, delta)))));
  }
}

/** Reads the profile at P + offset · (1 − smoothstep((x − 0.3) / 0.7)): the floor moves the other way, the rim not at all. */
export function offsetFloor(blocks: usize, count: i32, east: f32, north: f32): void {
  for (let block = blocks; block < blocks + count * 16; block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const share = inline.always(ease4(x, 1, -1 / 0.7));
    if (!isAnyAboveZero(share)) continue;
    const isMoved = f32x4.gt(share, f32x4.splat(0));
    const cosine = v128.load(block, Polar.Cosine);
    const sine = v128.load(block, Polar.Sine);
    const movedEast = f32x4.add(f32x4.mul(x, cosine), f32x4.mul(share, f32x4.splat(east)));
    const movedNorth = f32x4.add(f32x4.mul(x, sine), f32x4.mul(share, f32x4.splat(north)));
    const moved = f32x4.sqrt(f32x4.add(f32x4.mul(movedEast, movedEast), f32x4.mul(movedNorth, movedNorth)));
    const inverse = f32x4.div(f32x4.splat(1), f32x4.pmax(moved, f32x4.splat(TINY)));
    inline.always(shift(block, v128.and(isMoved, f32x4.sub(moved, x))));
    v128.store(block, v128.bitselect(f32x4.mul(movedEast, inverse), cosine, isMoved), Polar.Cosine);
    v128.store(block, v128.bitselect(f32x4.mul(movedNorth, inverse), sine, isMoved), Polar.Sine);
  }
}

/** x ← x + W(x) M(θ): M is a spline through `knots`, and W is 1 from `inner` to `outer` and eases to 0 over `fade`. */
export function addMarks(blocks: usize, count: i32, table: usize, knots: i32, inner: f32, outer: f32, fade: f32): void {
  for (let block = blocks; block < blocks + count * 16; block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const share = f32x4.mul(
      inline.always(ease4(x, inner - fade, 1 / fade)),
      inline.always(ease4(x, outer + fade, -1 / fade)),
    );
    if (!isAnyAboveZero(share)) continue;
    const turns = inline.always(turns4(v128.load(block, Polar.Cosine), v128.load(block, Polar.Sine)));
    inline.always(shift(block, f32x4.mul(share, spline4(table, knots, f32x4.mul(turns, f32x4.splat(<f32>knots))))));
  }
}
