/** Wind ripples on dunes. The model is set out in layers/dunes/ripples.ts. */
import { splatAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, pairAt, products, smoothstep2, sub } from '../../core/kernels/simd/pairs.simd';
import { angleTurns } from '../../core/kernels/simd/turns.simd';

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

/**
 * Adds one crest between two ends, a = (endEast, endNorth) and −a. The angle that they subtend at p is that of the
 * complex number (p − a) · conj(p + a), so the angles of any number of pairs are added by multiplying.
 */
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
  const endSquared = both(endEast * endEast + endNorth * endNorth);
  const perFade = f64x2.div(both(1), sub(both(reach * reach), endSquared));
  const perCore = both(1 / (core * core));
  for (let i = 0; i < count; i += 2) {
    const east = pairAt(easts, i);
    const north = pairAt(norths, i);
    const beyond = sub(inline.always(products(east, east, north, north)), endSquared);
    const along = f64x2.abs(inline.always(products(east, both(2 * endEast), north, both(2 * endNorth))));
    const across = inline.always(products(north, both(2 * endEast), east, both(-2 * endNorth)));
    // Outside the circle through both ends the real part is positive, so the angle can fade to nothing.
    const fade = f64x2.pmax(both(0), sub(both(1), mul(beyond, perFade)));
    const real = mul(beyond, perFade);
    const imaginary = mul(mul(across, perFade), mul(fade, fade));
    const toEnd = f64x2.pmin(both(1), mul(sub(add(beyond, add(endSquared, endSquared)), along), perCore));
    const share = mul(toEnd, sub(both(2), toEnd));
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

/** As `Ripples.add` writes it. */
enum Record {
  WindEast,
  WindNorth,
  PerWavelength,
  Height,
  PerStoss,
  PerLee,
  Coupling,
  Straightening,
  PerStossGradient,
  PerSlipGradient,
}

/** `dunes` and its gradient are the dunes' own; `bends` and `vigours` are noises; `sand` is the share of sand. */
export function addRipples(
  record: usize,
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
): void {
  const windEast = splatAt(record, Record.WindEast);
  const windNorth = splatAt(record, Record.WindNorth);
  const coupling = splatAt(record, Record.Coupling);
  const one = both(1);
  for (let i = 0; i < count; i += 2) {
    if (!v128.any_true(pairAt(sand, i))) continue;
    const east = pairAt(gradientsEast, i);
    const north = pairAt(gradientsNorth, i);
    const steepness = f64x2.sqrt(inline.always(products(east, east, north, north)));
    const facing = f64x2.div(inline.always(products(east, windEast, north, windNorth)), add(steepness, both(1e-12)));
    const sloping = inline.always(smoothstep2(mul(steepness, splatAt(record, Record.PerStossGradient))));
    const sheltered = mul(sloping, sub(one, f64x2.pmax(both(0), facing)));
    const bend = mul(pairAt(bends, i), sub(one, mul(splatAt(record, Record.Straightening), sheltered)));

    const downwind = sub(
      inline.always(products(pairAt(xs, i), windEast, pairAt(ys, i), windNorth)),
      mul(coupling, pairAt(dunes, i)),
    );
    const forked = inline.always(angleTurns(inline.always(forksAt(forks, i, 1)), inline.always(forksAt(forks, i, 0))));
    const phase = add(mul(downwind, splatAt(record, Record.PerWavelength)), add(bend, forked));
    const t = sub(phase, f64x2.floor(phase));
    const climbed = f64x2.pmin(
      mul(t, splatAt(record, Record.PerStoss)),
      mul(sub(one, t), splatAt(record, Record.PerLee)),
    );
    // A sharp crest over a rounded trough: c² (2 − c).
    const wave = sub(mul(mul(climbed, climbed), sub(both(2), climbed)), both(0.4));
    const profile = add(both(0.4), mul(wave, inline.always(forksAt(forks, i, 2))));

    const wavesEast = sub(windEast, mul(coupling, east));
    const wavesNorth = sub(windNorth, mul(coupling, north));
    const crowding = f64x2.sqrt(f64x2.pmax(one, inline.always(products(wavesEast, wavesEast, wavesNorth, wavesNorth))));
    const slipping = inline.always(
      smoothstep2(sub(mul(add(steepness, steepness), splatAt(record, Record.PerSlipGradient)), one)),
    );
    const vigour = mul(add(both(0.7), pairAt(vigours, i)), sub(one, mul(both(0.8), slipping)));
    const height = f64x2.div(mul(mul(splatAt(record, Record.Height), vigour), pairAt(sand, i)), crowding);
    v128.store(heights + i * 8, add(pairAt(heights, i), mul(height, profile)));
  }
}
