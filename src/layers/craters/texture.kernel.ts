/** What is added to a crater's profile. Each kernel changes `count` float64 values, for samples in polar blocks. */
import { falloff } from '../../core/kernels/simd/falloff.simd';
import { quintic4 } from '../../core/kernels/simd/lanes.simd';
import { perlinPlane, RUN } from '../../core/kernels/simd/perlin.simd';
import { STEP_X, STEP_Y } from '../../core/kernels/simd/steps';
import { addWidened, ease4, isAnyAboveZero, narrowed, Polar, radiiAt, ramp4, spline4 } from './polar.simd';

const SHARES = memory.data(16, 16);

/** h ← h + strength · B(x) (scale · smoothed − h), with `smoothed` a table whose node 0 lies at x = `first`. */
export function smoothRim(
  blocks: usize,
  count: i32,
  values: usize,
  smoothed: usize,
  intervals: i32,
  first: f32,
  step: f32,
  scale: f32,
  shape: i32,
  inner: f32,
  outer: f32,
  strength: f32,
): void {
  const end = min(outer, first + step * <f32>intervals);
  for (let at = values, block = blocks; at < values + count * 8; at += 32, block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const isInBand = v128.and(f32x4.gt(x, f32x4.splat(inner)), f32x4.lt(x, f32x4.splat(end)));
    if (!v128.any_true(isInBand)) continue;
    v128.store(SHARES, x);
    for (let lane = SHARES; lane < SHARES + 16; lane += 4) {
      const beyond = <f64>load<f32>(lane) - 1;
      store<f32>(
        lane,
        strength * <f32>inline.always(falloff(shape, abs(beyond), 0, beyond < 0 ? 1 - inner : outer - 1)),
      );
    }
    const target = spline4(smoothed, intervals, f32x4.div(f32x4.sub(x, f32x4.splat(first)), f32x4.splat(step)));
    const gap = f32x4.sub(f32x4.mul(target, f32x4.splat(scale)), inline.always(narrowed(at)));
    inline.always(addWidened(at, v128.and(isInBand, f32x4.mul(v128.load(SHARES), gap))));
  }
}

/** Where h > 0, h ← h (1 − loss · max(0, cos γ)²), with γ the angle from upslope. */
export function lowerRim(blocks: usize, count: i32, values: usize, upEast: f32, upNorth: f32, loss: f32): void {
  const zero = f32x4.splat(0);
  for (let at = values, block = blocks; at < values + count * 8; at += 32, block += Polar.Bytes) {
    const east = f32x4.mul(v128.load(block, Polar.Cosine), f32x4.splat(upEast));
    const facing = f32x4.pmax(zero, f32x4.add(east, f32x4.mul(v128.load(block, Polar.Sine), f32x4.splat(upNorth))));
    const raised = f32x4.pmax(zero, inline.always(narrowed(at)));
    inline.always(addWidened(at, f32x4.mul(f32x4.mul(raised, f32x4.splat(-loss)), f32x4.mul(facing, facing))));
  }
}

const WEIGHTS = memory.data(12 * 4, 16);

/**
 * Shares an amplitude among octaves, and returns how many of them show. An octave fades out as its lattice cell
 * narrows from two samples to one; the first one's is `cellSamples` wide.
 */
function weighOctaves(amplitude: f64, octaves: i32, gain: f64, cellSamples: f64): i32 {
  let total: f64 = 0;
  for (let octave = 0; octave < octaves; octave++) total = total * gain + 1;
  let weight = amplitude / total;
  for (let octave = 0; octave < octaves; octave++, weight *= gain, cellSamples /= 2) {
    if (cellSamples <= 1) return octave;
    const t = min(cellSamples - 1, 1);
    store<f32>(WEIGHTS + octave * 4, <f32>(weight * t * t * (3 - 2 * t)));
  }
  return octaves;
}

/** Byte offsets. Samples that a noise touches wait in a queue, four to an entry, so that each octave is one tight loop. */
enum Entry {
  X = 0,
  Y = 16,
  Share = 32,
  Sum = 48,
  Values = 64,
  Bytes = 80,
}

const QUEUE_BYTES = (RUN / 16) * Entry.Bytes;
/** For one octave of the queue: the keys of its cells, the places within them, and the noise. */
const LATTICE = memory.data(4 * RUN, 16);
const QUEUE = memory.data(QUEUE_BYTES, 16);

/** Queues `share` times the noise, read `cells` from the centre toward each sample. Returns the queue's new end. */
function enqueue(end: usize, block: usize, values: usize, cells: v128, share: v128, seed: i32, octaves: i32): usize {
  v128.store(end, f32x4.mul(cells, v128.load(block, Polar.Cosine)), Entry.X);
  v128.store(end, f32x4.mul(cells, v128.load(block, Polar.Sine)), Entry.Y);
  v128.store(end, share, Entry.Share);
  v128.store(end, f32x4.splat(0), Entry.Sum);
  store<usize>(end, values, Entry.Values);
  return end + Entry.Bytes < QUEUE + QUEUE_BYTES ? end + Entry.Bytes : flush(end + Entry.Bytes, seed, octaves);
}

/** Adds the weighed octaves to the queued values, and returns the end of the emptied queue. */
function flush(end: usize, seed: i32, octaves: i32): usize {
  for (let octave = 0; octave < octaves && end > QUEUE; octave++) {
    seed = seed * 0x2c1b3c6d + 0x6a09e667;
    addOctave(end, seed, load<f32>(WEIGHTS + octave * 4));
  }
  for (let entry = QUEUE; entry < end; entry += Entry.Bytes) {
    const terms = f32x4.mul(v128.load(entry, Entry.Share), v128.load(entry, Entry.Sum));
    inline.always(addWidened(load<usize>(entry, Entry.Values), terms));
  }
  return QUEUE;
}

/** Also turns and doubles each position, for the next octave. */
function addOctave(end: usize, seed: i32, weight: f32): void {
  // The seed moves the lattice too, whose points, where the noise is 0, would otherwise lie alike in every crater.
  const originX = f32x4.splat(<f32>(seed >>> 24) / 256);
  const originY = f32x4.splat(<f32>((seed >>> 16) & 255) / 256);
  const seeds = i32x4.splat(seed);
  const weights = f32x4.splat(weight);
  let bytes: usize = 0;
  for (let entry = QUEUE; entry < end; entry += Entry.Bytes, bytes += 16) {
    const x = f32x4.add(v128.load(entry, Entry.X), originX);
    const y = f32x4.add(v128.load(entry, Entry.Y), originY);
    v128.store(entry, f32x4.sub(f32x4.mul(x, f32x4.splat(1.6)), f32x4.mul(y, f32x4.splat(1.2))), Entry.X);
    v128.store(entry, f32x4.add(f32x4.mul(x, f32x4.splat(1.2)), f32x4.mul(y, f32x4.splat(1.6))), Entry.Y);
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    const key = i32x4.add(i32x4.add(keyAlong(column, STEP_X), keyAlong(row, STEP_Y)), seeds);
    v128.store(bytes, key, LATTICE);
    v128.store(bytes, f32x4.sub(x, column), LATTICE + RUN);
    v128.store(bytes, f32x4.sub(y, row), LATTICE + 2 * RUN);
  }
  perlinPlane(LATTICE, LATTICE + RUN, LATTICE + 2 * RUN, bytes, LATTICE + 3 * RUN);
  for (let entry = QUEUE, noise = LATTICE + 3 * RUN; entry < end; entry += Entry.Bytes, noise += 16)
    v128.store(entry, f32x4.add(v128.load(entry, Entry.Sum), f32x4.mul(v128.load(noise), weights)), Entry.Sum);
}

/** Adding 1.5 × 2²³ moves a whole float32 value to the bottom of the mantissa, where it reads as an integer. */
function keyAlong(whole: v128, step: i32): v128 {
  return i32x4.mul(f32x4.add(whole, f32x4.splat(12582912)), i32x4.splat(step));
}

/** Noise that is whole at the rim and eases to 0 at `inner` and `outer`. `spacing` and `wavelength` are in radii. */
export function addBandNoise(
  blocks: usize,
  count: i32,
  values: usize,
  seed: i32,
  amplitude: f64,
  spacing: f64,
  wavelength: f64,
  octaves: i32,
  gain: f64,
  inner: f32,
  outer: f32,
): void {
  const shown = weighOctaves(amplitude, octaves, min(gain, 1e20), wavelength / spacing);
  if (shown === 0) return;
  const frequency = f32x4.splat(<f32>(1 / wavelength));
  let end = QUEUE;
  for (let at = values, block = blocks; at < values + count * 8; at += 32, block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const t = f32x4.pmin(
      inline.always(ramp4(x, inner, 1 / (1 - inner))),
      inline.always(ramp4(x, outer, 1 / (1 - outer))),
    );
    if (!isAnyAboveZero(t)) continue;
    end = inline.always(enqueue(end, block, at, f32x4.mul(x, frequency), inline.always(quintic4(t)), seed, shown));
  }
  flush(end, seed, shown);
}

/**
 * Streaks are plane noise read on a ring of 1 / width cells, which x moves outward by only one cell in each `length`:
 * they are long down the slope and narrow across it, and meet with no seam.
 */
function ringAt(x: v128, middle: f32, width: f64, length: f64): v128 {
  return f32x4.add(
    f32x4.splat(<f32>(1 / width)),
    f32x4.mul(f32x4.sub(x, f32x4.splat(middle)), f32x4.splat(<f32>(1 / length))),
  );
}

/** Gullies, which grow from x = 0.25 to 0.6 and close over the last tenth of the wall. */
export function addWallStreaks(
  blocks: usize,
  count: i32,
  values: usize,
  seed: i32,
  amplitude: f64,
  spacing: f64,
  width: f64,
): void {
  const shown = weighOctaves(amplitude, 2, 0.5, width / spacing);
  if (shown === 0) return;
  let end = QUEUE;
  for (let at = values, block = blocks; at < values + count * 8; at += 32, block += Polar.Bytes) {
    const x = inline.always(radiiAt(block));
    const share = f32x4.mul(inline.always(ease4(x, 0.25, 1 / 0.35)), inline.always(ease4(x, 1, -10)));
    if (!isAnyAboveZero(share)) continue;
    end = inline.always(enqueue(end, block, at, inline.always(ringAt(x, 0.75, width, 0.5)), share, seed, shown));
  }
  flush(end, seed, shown);
}

/** Hummocks that thin as the ejecta do, by (x⁻³ − X⁻³) / (1 − X⁻³) with X the reach. */
export function addEjectaTexture(
  blocks: usize,
  count: i32,
  values: usize,
  seed: i32,
  amplitude: f64,
  spacing: f64,
  width: f64,
  reach: f64,
): void {
  const last = 1 / (reach * reach * reach);
  const shown = weighOctaves(amplitude / (1 - last), 3, 0.5, width / spacing);
  if (shown === 0) return;
  const one = f32x4.splat(1);
  let end = QUEUE;
  for (let at = values, block = blocks; at < values + count * 8; at += 32, block += Polar.Bytes) {
    const x = f32x4.pmax(one, inline.always(radiiAt(block)));
    const thickness = f32x4.sub(f32x4.div(one, f32x4.mul(f32x4.mul(x, x), x)), f32x4.splat(<f32>last));
    const share = f32x4.mul(f32x4.pmax(f32x4.splat(0), thickness), inline.always(ease4(x, 1, 10)));
    if (!isAnyAboveZero(share)) continue;
    end = inline.always(enqueue(end, block, at, inline.always(ringAt(x, 1, width, 2 * width)), share, seed, shown));
  }
  flush(end, seed, shown);
}

/** Convolves float64 heights half a deviation apart with a Gaussian, out to 8 nodes. Writes 16 fewer, as float32. */
export function blurNodes(heights: usize, count: i32, out: usize): void {
  const perNode = Math.exp(-1.0 / 8);
  for (let node = 8; node < count - 8; node++) {
    let sum = load<f64>(heights + node * 8);
    let total: f64 = 1;
    for (let away = 1, weight: f64 = 1, ratio = perNode; away <= 8; away++, ratio *= perNode * perNode) {
      weight *= ratio;
      sum += weight * (load<f64>(heights + (node - away) * 8) + load<f64>(heights + (node + away) * 8));
      total += 2 * weight;
    }
    store<f32>(out + (node - 8) * 4, <f32>(sum / total));
  }
}
