/** Wind ripples on dunes. The model is set out in layers/dunes/ripples.ts. */
import { add, both, mul, oneLess, pairAt, products, sub } from '../../core/kernels/simd/pairs.simd';
import { angleTurns } from '../../core/math/waves.formula';
import { flankShare, forkImaginary, forkReal, forkShare, rippleProfile, rippleVigour } from './ripples.formula';

/** For each sample: the real and imaginary parts of the forks' product, and the crest's share of its height. */
const FORK_BYTES = 24;

export function clearForks(forks: usize, count: i32): void {
  for (let at = forks; at <= forks + count * FORK_BYTES; at += FORK_BYTES) {
    v128.store(at, f64x2(1, 0));
    store<f64>(at, 1, 16);
  }
}

function multiplyFork(at: usize, real: f64, imaginary: f64, share: f64): void {
  const product = v128.load(at);
  const turned = mul(v128.shuffle<f64>(product, product, 1, 0), f64x2(-1, 1));
  v128.store(at, inline.always(products(product, both(real), turned, both(imaginary))));
  store<f64>(at, load<f64>(at, 16) * share, 16);
}

/** Adds one crest between two ends, (endEast, endNorth) and its opposite. */
export function addFork(
  easts: usize,
  norths: usize,
  indices: usize,
  count: i32,
  endEast: f64,
  endNorth: f64,
  reach: f64,
  core: f64,
  forks: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const east = pairAt(easts, i);
    const north = pairAt(norths, i);
    const real = forkReal(east, north, both(endEast), both(endNorth), both(reach));
    const imaginary = forkImaginary(east, north, both(endEast), both(endNorth), both(reach));
    const share = forkShare(east, north, both(endEast), both(endNorth), both(core));
    const first = forks + load<i32>(indices + i * 4) * FORK_BYTES;
    inline.always(
      multiplyFork(first, f64x2.extract_lane(real, 0), f64x2.extract_lane(imaginary, 0), f64x2.extract_lane(share, 0)),
    );
    if (i + 1 === count) break;
    const second = forks + load<i32>(indices + i * 4, 4) * FORK_BYTES;
    inline.always(
      multiplyFork(second, f64x2.extract_lane(real, 1), f64x2.extract_lane(imaginary, 1), f64x2.extract_lane(share, 1)),
    );
  }
}

function forksAt(forks: usize, sample: i32, column: i32): v128 {
  const at = forks + sample * FORK_BYTES + column * 8;
  return v128.load64_lane(at + FORK_BYTES, v128.load64_zero(at), 1);
}

/** `dunes` and its gradient are the dunes' own; `bends` and `vigours` are noises; `sand` is the share of sand. */
export function addRipples(
  xs: usize,
  ys: usize,
  dunes: usize,
  gradientsEast: usize,
  gradientsNorth: usize,
  bends: usize,
  vigours: usize,
  forks: usize,
  sand: usize,
  count: i32,
  heights: usize,
  windEast: f64,
  windNorth: f64,
  wavelengthM: f64,
  heightM: f64,
  leeFraction: f64,
  coupling: f64,
  straightening: f64,
  stossGradient: f64,
  slipGradient: f64,
): void {
  for (let i = 0; i < count; i += 2) {
    if (!v128.any_true(pairAt(sand, i))) continue;
    const east = pairAt(gradientsEast, i);
    const north = pairAt(gradientsNorth, i);
    const steepness = f64x2.sqrt(inline.always(products(east, east, north, north)));
    const windRise = inline.always(products(east, both(windEast), north, both(windNorth)));
    const flank = flankShare(steepness, windRise, both(stossGradient));
    const bend = mul(pairAt(bends, i), oneLess(mul(both(straightening), flank)));
    const downwind = sub(
      inline.always(products(pairAt(xs, i), both(windEast), pairAt(ys, i), both(windNorth))),
      mul(both(coupling), pairAt(dunes, i)),
    );
    const forked = angleTurns(inline.always(forksAt(forks, i, 1)), inline.always(forksAt(forks, i, 0)));
    const phase = add(mul(downwind, both(1 / wavelengthM)), add(bend, forked));
    const profile = rippleProfile(phase, both(leeFraction), inline.always(forksAt(forks, i, 2)));
    const vigour = rippleVigour(
      pairAt(vigours, i),
      mul(steepness, both(1 / slipGradient)),
      sub(both(windEast), mul(both(coupling), east)),
      sub(both(windNorth), mul(both(coupling), north)),
    );
    v128.store(
      heights + i * 8,
      add(pairAt(heights, i), mul(mul(both(heightM), pairAt(sand, i)), mul(vigour, profile))),
    );
  }
}
