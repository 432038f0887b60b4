/**
 * One octave of cracked plates: the Voronoi cells of a jittered lattice. Lengths are in lattice cells, from the middle
 * of the current plate's own cell. Its 24 neighbours are worked on four at a time, and kept while samples stay on it.
 */
import { clamp4, numberAt } from '../../core/kernels/simd/lanes.simd';
import {
  PLANE_GRADIENT_LENGTH,
  planeGradientX,
  planeGradientY,
  scramble,
  signedUnit,
  stepped,
} from '../../core/kernels/simd/lattice.simd';
import { STEP_X, STEP_Y } from '../../core/kernels/simd/steps';

/** As `PlateOctave.add` writes it. */
enum Record {
  PerMetre,
  Jitter,
  CrackReach,
  BlendReach,
  Depth,
  Step,
  Tilt,
  Weight,
}

/** Six vectors of neighbours, then one of the plate itself. */
const NEIGHBOUR_BYTES = 96;
const BYTES = NEIGHBOUR_BYTES + 16;
// biome-ignore format: a lattice
const CELL_X = memory.data<i32>([-1, 1, 0, 0, -1, 1, -1, 1, -2, 2, 0, 0, -2, 2, -2, 2, -1, 1, -1, 1, -2, 2, -2, 2, 0, 0, 0, 0], 16);
// biome-ignore format: a lattice
const CELL_Y = memory.data<i32>([0, 0, -1, 1, -1, -1, 1, 1, 0, 0, -2, 2, -1, -1, 1, 1, -2, -2, 2, 2, -2, -2, 2, 2, 0, 0, 0, 0], 16);
const HASH = memory.data(BYTES, 16);
const SITE_X = memory.data(BYTES, 16);
const SITE_Y = memory.data(BYTES, 16);
/** The edge toward each neighbour: a point p lies OFFSET − p · NORMAL inside it. */
const NORMAL_X = memory.data(BYTES, 16);
const NORMAL_Y = memory.data(BYTES, 16);
const OFFSET = memory.data(BYTES, 16);
const SEPARATION = memory.data(BYTES, 16);
/** How far inside each edge the current sample is. */
const INSIDE = memory.data(BYTES, 16);

/** A sample on a corner could otherwise be handed round it for ever by rounding. */
const MOST_STEPS = 8;

function enterPlate(seed: i32, cellX: f64, cellY: f64, jitter: f32): void {
  const key = i32x4.splat(seed + <i32>(<i64>cellX) * STEP_X + <i32>(<i64>cellY) * STEP_Y);
  const stray = f32x4.splat(0.5 * jitter);
  for (let at = NEIGHBOUR_BYTES; at >= 0; at -= 16) {
    const i = v128.load(CELL_X + at);
    const j = v128.load(CELL_Y + at);
    const steps = i32x4.add(i32x4.mul(i, i32x4.splat(STEP_X)), i32x4.mul(j, i32x4.splat(STEP_Y)));
    const hash = inline.always(scramble(i32x4.add(key, steps)));
    const x = f32x4.add(f32x4.convert_i32x4_s(i), f32x4.mul(stray, signedUnit(hash)));
    const y = f32x4.add(f32x4.convert_i32x4_s(j), f32x4.mul(stray, signedUnit(i32x4.shl(hash, 16))));
    v128.store(HASH + at, hash);
    v128.store(SITE_X + at, x);
    v128.store(SITE_Y + at, y);
    const ownX = v128.load32_splat(SITE_X + NEIGHBOUR_BYTES);
    const ownY = v128.load32_splat(SITE_Y + NEIGHBOUR_BYTES);
    const toX = f32x4.sub(x, ownX);
    const toY = f32x4.sub(y, ownY);
    const separation = f32x4.pmax(f32x4.sqrt(f32x4.add(f32x4.mul(toX, toX), f32x4.mul(toY, toY))), f32x4.splat(1e-9));
    const normalX = f32x4.div(toX, separation);
    const normalY = f32x4.div(toY, separation);
    const toOwn = f32x4.add(f32x4.mul(ownX, normalX), f32x4.mul(ownY, normalY));
    v128.store(NORMAL_X + at, normalX);
    v128.store(NORMAL_Y + at, normalY);
    v128.store(OFFSET + at, f32x4.add(toOwn, f32x4.mul(separation, f32x4.splat(0.5))));
    v128.store(SEPARATION + at, separation);
  }
}

/** Fills INSIDE and returns its least value, which is negative if the point is on another plate. */
function measureEdges(x: v128, y: v128): f32 {
  let least = f32x4.splat(Infinity);
  let at = 0;
  do {
    const along = f32x4.add(f32x4.mul(x, v128.load(NORMAL_X + at)), f32x4.mul(y, v128.load(NORMAL_Y + at)));
    const inside = f32x4.sub(v128.load(OFFSET + at), along);
    v128.store(INSIDE + at, inside);
    least = f32x4.pmin(least, inside);
    at += 16;
  } while (at < NEIGHBOUR_BYTES);
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2)), 0);
}

function smoothstep4(value: v128): v128 {
  const t = inline.always(clamp4(value, 0, 1));
  return f32x4.mul(f32x4.mul(t, t), f32x4.sub(f32x4.splat(3), f32x4.add(t, t)));
}

/** 0 on an edge and 1 from `reach` inside. A product over the edges rounds the corners, where the least would mitre them. */
function plateShare(reach: f32): f32 {
  const scale = f32x4.splat(1 / reach);
  let product = f32x4.splat(1);
  for (let at = 0; at < NEIGHBOUR_BYTES; at += 16) {
    product = f32x4.mul(product, inline.always(smoothstep4(f32x4.mul(v128.load(INSIDE + at), scale))));
  }
  product = f32x4.mul(product, v128.shuffle<f32>(product, product, 2, 3, 0, 1));
  return f32x4.extract_lane(product, 0) * f32x4.extract_lane(product, 1);
}

/** The heights of four plates' planes at a point, in metres. */
function planesAt(at: i32, x: v128, y: v128, step: f32, tilt: f32): v128 {
  const hash = inline.always(scramble(stepped(v128.load(HASH + at), 1)));
  const eastward = f32x4.mul(inline.always(planeGradientX(hash)), f32x4.sub(x, v128.load(SITE_X + at)));
  const northward = f32x4.mul(inline.always(planeGradientY(hash)), f32x4.sub(y, v128.load(SITE_Y + at)));
  const gradient = f32x4.mul(signedUnit(i32x4.shl(hash, 4)), f32x4.splat(tilt / PLANE_GRADIENT_LENGTH));
  const offset = f32x4.mul(signedUnit(i32x4.shl(hash, 16)), f32x4.splat(step));
  return f32x4.add(offset, f32x4.mul(gradient, f32x4.add(eastward, northward)));
}

function sumOf(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The mean of the planes that meet here. Weights go by squared distances to sites, so plates agree on their edges. */
function meanPlane(own: f32, x: v128, y: v128, step: f32, tilt: f32, reach: f32): f32 {
  const scale = f32x4.splat(1 / reach);
  let sums = f32x4.splat(0);
  let weights = f32x4.splat(0);
  for (let at = 0; at < NEIGHBOUR_BYTES; at += 16) {
    const farther = f32x4.mul(f32x4.mul(v128.load(INSIDE + at), v128.load(SEPARATION + at)), scale);
    if (!v128.any_true(f32x4.lt(farther, f32x4.splat(1)))) continue;
    const weight = f32x4.sub(f32x4.splat(1), inline.always(smoothstep4(farther)));
    sums = f32x4.add(sums, f32x4.mul(weight, inline.always(planesAt(at, x, y, step, tilt))));
    weights = f32x4.add(weights, weight);
  }
  return (own + sumOf(sums)) / (1 + sumOf(weights));
}

/**
 * Adds the octave to `heights`, times each sample's `shown`. Each sample is at (xs + warpsX, ys + warpsY), and its
 * crack is 1 + widenings times the usual width. For the next octave, `shown` is then masked by this one's cracks and
 * `seeds` takes the hash of the sample's plate.
 */
export function addPlates(
  record: usize,
  xs: usize,
  ys: usize,
  warpsX: usize,
  warpsY: usize,
  widenings: usize,
  count: i32,
  seeds: usize,
  shown: usize,
  heights: usize,
): void {
  const perMetre = numberAt(record, Record.PerMetre);
  const jitter = <f32>numberAt(record, Record.Jitter);
  const step = <f32>numberAt(record, Record.Step);
  const tilt = <f32>numberAt(record, Record.Tilt);
  const leastBlend = <f32>numberAt(record, Record.BlendReach);
  let cellX = NaN;
  let cellY = NaN;
  let seed = 0;
  // The plate's own plane, and where its edges were last measured.
  let level: f32 = 0;
  let riseX: f32 = 0;
  let riseY: f32 = 0;
  let measuredU = NaN;
  let measuredV = NaN;
  let inside: f32 = 0;
  for (let i = 0; i < count; i++) {
    if (!(numberAt(shown, i) > 0)) continue;
    const u = (numberAt(xs, i) + numberAt(warpsX, i)) * perMetre;
    const v = (numberAt(ys, i) + numberAt(warpsY, i)) * perMetre;
    const crackReach = <f32>(numberAt(record, Record.CrackReach) * (1 + numberAt(widenings, i)));
    const blendReach = max(crackReach, leastBlend);
    const moved = abs(u - measuredU) + abs(v - measuredV);
    const isFar = !(moved < 1.5) || load<i32>(seeds + i * 4) !== seed;
    // A sample well within the last measured distance is on the same plate, and clear of its cracks.
    if (isFar || inside - moved < blendReach) {
      if (isFar) {
        cellX = nearest(u);
        cellY = nearest(v);
        seed = load<i32>(seeds + i * 4);
        enterPlate(seed, cellX, cellY, jitter);
      }
      inside = inline.always(measureEdges(f32x4.splat(<f32>(u - cellX)), f32x4.splat(<f32>(v - cellY))));
      let steps = 0;
      for (; inside < 0 && steps < MOST_STEPS; steps++) {
        let at = 0;
        while (load<f32>(INSIDE + at) !== inside) at += 4;
        cellX += <f64>load<i32>(CELL_X + at);
        cellY += <f64>load<i32>(CELL_Y + at);
        enterPlate(seed, cellX, cellY, jitter);
        inside = measureEdges(f32x4.splat(<f32>(u - cellX)), f32x4.splat(<f32>(v - cellY)));
      }
      if (isFar || steps > 0) {
        const corners = planesAt(NEIGHBOUR_BYTES, f32x4(0, 1, 0, 0), f32x4(0, 0, 1, 0), step, tilt);
        level = f32x4.extract_lane(corners, 0);
        riseX = f32x4.extract_lane(corners, 1) - level;
        riseY = f32x4.extract_lane(corners, 2) - level;
      }
      measuredU = u;
      measuredV = v;
    }

    const x = <f32>(u - cellX);
    const y = <f32>(v - cellY);
    let height = level + riseX * x + riseY * y;
    let onPlate: f32 = 1;
    if (inside < blendReach) {
      onPlate = plateShare(blendReach);
      height += (1 - onPlate) * (meanPlane(height, f32x4.splat(x), f32x4.splat(y), step, tilt, blendReach) - height);
      height -=
        <f32>numberAt(record, Record.Depth) * (1 - (crackReach < blendReach ? plateShare(crackReach) : onPlate));
    }
    store<f64>(heights + i * 8, numberAt(heights, i) + numberAt(record, Record.Weight) * numberAt(shown, i) * height);
    store<f64>(shown + i * 8, numberAt(shown, i) * onPlate);
    store<i32>(seeds + i * 4, load<i32>(HASH + NEIGHBOUR_BYTES));
  }
}
