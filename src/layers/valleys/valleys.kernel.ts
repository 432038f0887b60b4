/**
 * The carve: pure functions of flat arrays, laid out as in layout.ts. `samples` is the address of the first
 * one's X, and its other arrays follow `stride` bytes apart. docs/models/valleys.md has the formulas.
 */

import { falloff } from '../../core/kernels/simd/falloff.simd';
import { dot2, numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';
import {
  add,
  both,
  mul,
  mulAdd,
  oneLess,
  raise,
  smoothstep2,
  square,
  sub,
  toUnit,
} from '../../core/kernels/simd/pairs.simd';
import { MEANDER_AT, SLANT_AT, straighten } from './course.simd';
import {
  ACROSS,
  ALONG,
  BACKGROUND,
  BOUND,
  CHANNEL,
  DEPTH,
  FLOOR,
  GROUND,
  HALF_WIDTH,
  HASTE,
  KEPT,
  LAKE_LEVEL,
  LAKE_NODE,
  LAKE_SHARE,
  LENGTH,
  LEVEL,
  NOTCH,
  PLAIN,
  REACH,
  SAG,
  SAND,
  SEGMENT,
  START,
  TINY,
  X,
  Y,
  Z,
} from './layout';
import {
  bedShare,
  fallLeft,
  floorWeight,
  fromChannel,
  keptShare,
  lakeLeft,
  pastEndsSquared,
  plainShape,
  rimRise,
  towardFloor,
  wallShape,
} from './valleys.formula';

/** Records are first tried against a chunk of samples as a whole. */
const CHUNK = 16;
const CENTRE = memory.data(32, 16);
const RADIUS = 3;
/** For each sample of a chunk, over the segments: the greatest shape, the sums for the floor, and the most kept. */
const SUMS = memory.data(4 * CHUNK * 8, 16);
const SHAPES = 0;
const WEIGHTS = CHUNK * 8;
const FLOORS = 2 * CHUNK * 8;
const KEEPS = 3 * CHUNK * 8;

// How the level being carved shows, in float64s.
const WEIGHT = 0;
const SPACING = 1;
const MOUTH_SQUEEZE = 2;
const FADE_SHAPE = 3;
const FADE_START = 4;
const FADE_END = 5;

/** How far a channel's middle lies from its chord, a share t of the way downstream. */
export function channelOffset(segment: usize, t: f64): f64 {
  const axis = f64x2.extract_lane(straighten(segment, both(t), both(0), 0), 0);
  return load<f64>(MEANDER_AT) - axis;
}

function squareFrom(sample: usize, stride: i32, x: f64, y: f64, z: f64): f64 {
  const dx = load<f64>(sample + X * stride) - x;
  const dy = load<f64>(sample + Y * stride) - y;
  const dz = load<f64>(sample + Z * stride) - z;
  return dx * dx + dy * dy + dz * dz;
}

/** How many of the first samples, up to `most`, lie within a distance of the very first. Writes a sphere about them. */
export function boundSamples(samples: usize, stride: i32, most: i32, within: f64, sphere: usize): i32 {
  const firstX = load<f64>(samples + X * stride);
  const firstY = load<f64>(samples + Y * stride);
  const firstZ = load<f64>(samples + Z * stride);
  let count = 1;
  while (
    count < most &&
    inline.always(squareFrom(samples + count * 8, stride, firstX, firstY, firstZ)) < within * within
  )
    count++;
  const last = samples + (count - 1) * 8;
  const x = (firstX + load<f64>(last + X * stride)) / 2;
  const y = (firstY + load<f64>(last + Y * stride)) / 2;
  const z = (firstZ + load<f64>(last + Z * stride)) / 2;
  let farthest = 0.0;
  for (let sample = samples; sample <= last; sample += 8) {
    const apart = inline.always(squareFrom(sample, stride, x, y, z));
    if (apart > farthest) farthest = apart;
  }
  v128.store(sphere, f64x2(x, y));
  v128.store(sphere, f64x2(z, sqrt(farthest)), 16);
  return count;
}

/** One of a segment's pairs, a share t of the way downstream. */
function between(segment: usize, pair: usize, t: v128): v128 {
  return mulAdd(t, both(numberAt(segment, pair + 1) - numberAt(segment, pair)), splatAt(segment, pair));
}

/** How much shows of features of these half-widths. */
function shown(showing: usize, halfWidths: v128): v128 {
  const sizes = f64x2.div(add(halfWidths, halfWidths), splatAt(showing, SPACING));
  const shape = <i32>numberAt(showing, FADE_SHAPE);
  const start = numberAt(showing, FADE_START);
  const end = numberAt(showing, FADE_END);
  const first = falloff(shape, f64x2.extract_lane(sizes, 0), start, end);
  return mul(splatAt(showing, WEIGHT), oneLess(f64x2(first, falloff(shape, f64x2.extract_lane(sizes, 1), start, end))));
}

/** Adds one segment's terms to the sums of a chunk. */
function addSegment(samples: usize, stride: i32, count: i32, segment: usize, showing: usize): void {
  const length = splatAt(segment, LENGTH);
  const perLength = both(1 / numberAt(segment, LENGTH));
  for (let i = 0; i < count; i += 2) {
    const sample = samples + i * 8;
    const dx = sub(v128.load(sample + X * stride), splatAt(segment, START));
    const dy = sub(v128.load(sample + Y * stride), splatAt(segment, START + 1));
    const dz = sub(v128.load(sample + Z * stride), splatAt(segment, START + 2));
    const along = inline.always(
      dot2(dx, dy, dz, splatAt(segment, ALONG), splatAt(segment, ALONG + 1), splatAt(segment, ALONG + 2)),
    );
    const across = inline.always(
      dot2(dx, dy, dz, splatAt(segment, ACROSS), splatAt(segment, ACROSS + 1), splatAt(segment, ACROSS + 2)),
    );
    const pastSquare = pastEndsSquared(along, length, splatAt(showing, MOUTH_SQUEEZE));
    const t = toUnit(mul(along, perLength));
    const reach = inline.always(between(segment, REACH, t));
    const offset = inline.always(straighten(segment, t, across, 1));
    const axisSquare = mulAdd(offset, offset, pastSquare);
    const inside = v128.and(f64x2.lt(axisSquare, square(reach)), i64x2(-1, i + 1 < count ? -1 : 0));
    if (!v128.any_true(inside)) continue;

    const axis = f64x2.sqrt(axisSquare);
    const plain = inline.always(between(segment, PLAIN, t));
    const aside = square(sub(offset, v128.load(MEANDER_AT)));
    let shape = v128.and(inside, wallShape(axis, plain, reach));
    const sums = SUMS + i * 8;
    if (v128.any_true(f64x2.lt(axis, mulAdd(plain, both(3), splatAt(showing, SPACING))))) {
      const plains = f64x2.div(axis, plain);
      const halfWidth = inline.always(between(segment, HALF_WIDTH, t));
      const dry = sub(fromChannel(pastSquare, aside, v128.load(SLANT_AT)), halfWidth);
      shape = plainShape(shape, dry, plain);
      raise(sums + KEEPS, keptShare(shape, plains));
      const sandy = v128.and(inside, inline.always(smoothstep2(mulAdd(plains, both(-2), both(2.5)))));
      if (v128.any_true(sandy)) raise(sample + SAND * stride, mul(sandy, shown(showing, plain)));
      if (v128.any_true(f64x2.lt(dry, splatAt(showing, SPACING)))) {
        addChannel(sample, stride, inside, dry, halfWidth, inline.always(between(segment, DEPTH, t)), showing);
      }
    }
    const floor = mulAdd(
      fallLeft(t, splatAt(segment, HASTE), splatAt(segment, SAG)),
      both(numberAt(segment, FLOOR) - numberAt(segment, FLOOR + 1)),
      splatAt(segment, FLOOR + 1),
    );
    const pull = v128.and(inside, floorWeight(shape, add(pastSquare, aside)));
    raise(sums + SHAPES, shape);
    v128.store(sums + WEIGHTS, add(v128.load(sums + WEIGHTS), pull));
    v128.store(sums + FLOORS, mulAdd(pull, floor, v128.load(sums + FLOORS)));
  }
}

/** The notch, depth · bed, of samples `dry` metres outside a channel's edge, and the share of their cells in it. */
function addChannel(
  sample: usize,
  stride: i32,
  inside: v128,
  dry: v128,
  halfWidth: v128,
  depth: v128,
  showing: usize,
): void {
  const bed = bedShare(dry, halfWidth);
  raise(sample + NOTCH * stride, v128.and(inside, mul(mul(depth, bed), shown(showing, halfWidth))));
  const half = f64x2.div(halfWidth, splatAt(showing, SPACING));
  const outside = add(f64x2.div(dry, splatAt(showing, SPACING)), f64x2.pmin(sub(half, both(0.5)), both(0)));
  const covered = mul(toUnit(add(half, half)), inline.always(smoothstep2(sub(both(0.5), outside))));
  raise(sample + CHANNEL * stride, v128.and(inside, mul(covered, splatAt(showing, WEIGHT))));
}

function isInReach(segment: usize, mouthSqueeze: f64): bool {
  const dx = numberAt(CENTRE, X) - numberAt(segment, START);
  const dy = numberAt(CENTRE, Y) - numberAt(segment, START + 1);
  const dz = numberAt(CENTRE, Z) - numberAt(segment, START + 2);
  const radius = numberAt(CENTRE, RADIUS);
  const across =
    dx * numberAt(segment, ACROSS) + dy * numberAt(segment, ACROSS + 1) + dz * numberAt(segment, ACROSS + 2);
  if (abs(across) - radius >= numberAt(segment, BOUND)) return false;
  const along = dx * numberAt(segment, ALONG) + dy * numberAt(segment, ALONG + 1) + dz * numberAt(segment, ALONG + 2);
  if (-along - radius >= numberAt(segment, REACH)) return false;
  return (along - radius - numberAt(segment, LENGTH)) * mouthSqueeze < numberAt(segment, REACH + 1);
}

/**
 * Carves one level: ground = landform − max[v (landform − F)₊] + max[v (F − landform)₊], with a notch of max[depth · bed].
 * On a channel the shared floor F is the channel's own, so no tributary lays a cone over its trunk, and no bed climbs.
 */
export function carveValleys(
  samples: usize,
  stride: i32,
  count: i32,
  segments: usize,
  segmentCount: i32,
  chunkSize: f64,
  showing: usize,
): void {
  for (let first = 0; first < count; ) {
    const chunk = samples + first * 8;
    const size = boundSamples(chunk, stride, min(CHUNK, count - first), chunkSize, CENTRE);
    first += size;
    for (let at = SUMS; at < SUMS + 4 * CHUNK * 8; at += 16) v128.store(at, both(0));
    for (let index = 0; index < segmentCount; index++) {
      const segment = segments + index * SEGMENT * 8;
      if (inline.always(isInReach(segment, numberAt(showing, MOUTH_SQUEEZE))))
        addSegment(chunk, stride, size, segment, showing);
    }
    for (let i = 0; i < size; i += 2) {
      const sample = chunk + i * 8;
      const sums = SUMS + i * 8;
      const isReached = f64x2.gt(v128.load(sums + WEIGHTS), both(0));
      if (!v128.any_true(isReached)) continue;
      const landform = v128.load(sample + GROUND * stride);
      const below = v128.and(isReached, sub(f64x2.div(v128.load(sums + FLOORS), v128.load(sums + WEIGHTS)), landform));
      const unkept = mul(oneLess(v128.load(sample + KEPT * stride)), splatAt(showing, WEIGHT));
      const shape = mul(v128.load(sums + SHAPES), unkept);
      const lakeShare = v128.load(sample + LAKE_SHARE * stride);
      const carved = mulAdd(shape, towardFloor(below, lakeShare), landform);
      v128.store(sample + GROUND * stride, v128.bitselect(carved, landform, isReached));
      const kept = mul(v128.load(sums + KEEPS), splatAt(showing, WEIGHT));
      raise(sample + KEPT * stride, kept);
      const overFloor = sub(v128.load(sample + LAKE_LEVEL * stride), add(landform, below));
      v128.store(sample + LAKE_SHARE * stride, mul(lakeShare, lakeLeft(kept, overFloor)));
    }
  }
}

/**
 * Finds each sample's lake, and that lake's share of the weights (1 − q)² / q, q = (d / reach)², of all nodes: 1 at a
 * lake's node and 0 at a shore's. The level is the nearest lake's own, so it is exact; the share falls to 0 before
 * another lake takes over. `near` has room for an address for each node.
 */
export function findLakes(
  samples: usize,
  stride: i32,
  count: i32,
  nodes: usize,
  nodeCount: i32,
  reach: f64,
  near: usize,
): void {
  for (let first = 0; first < count; ) {
    const end = first + boundSamples(samples + first * 8, stride, min(CHUNK, count - first), reach, CENTRE);
    const within = reach + numberAt(CENTRE, RADIUS);
    let nearEnd = near;
    for (let node = nodes; node < nodes + nodeCount * LAKE_NODE * 8; node += LAKE_NODE * 8) {
      if (
        inline.always(squareFrom(node, 8, numberAt(CENTRE, X), numberAt(CENTRE, Y), numberAt(CENTRE, Z))) >=
        within * within
      )
        continue;
      store<usize>(nearEnd, node);
      nearEnd += 4;
    }
    for (; first < end; first++) findLake(samples + first * 8, stride, near, nearEnd, 1 / (reach * reach));
  }
}

function findLake(sample: usize, stride: i32, near: usize, nearEnd: usize, perSquare: f64): void {
  let wet = 0.0;
  let dry = BACKGROUND;
  let most = 0.0;
  let rival = 0.0;
  let level = 0.0;
  for (let at = near; at < nearEnd; at += 4) {
    const node = load<usize>(at);
    const q =
      perSquare * inline.always(squareFrom(sample, stride, numberAt(node, X), numberAt(node, Y), numberAt(node, Z)));
    if (q >= 1) continue;
    const weight = ((1 - q) * (1 - q)) / (q + TINY);
    const own = numberAt(node, LEVEL);
    if (!(own >= -Infinity)) {
      dry += weight;
      continue;
    }
    wet += weight;
    if (own !== level) rival = max(rival, min(most, weight));
    if (weight <= most) continue;
    most = weight;
    level = own;
  }
  if (wet === 0) return;
  store<f64>(sample + LAKE_LEVEL * stride, level);
  store<f64>(sample + LAKE_SHARE * stride, (wet / (wet + dry)) * (1 - rival / most));
}

/** Raises ground that the lattice missed, where a lake would leak.  */
export function closeRims(samples: usize, stride: i32, count: i32): void {
  for (let sample = samples; sample < samples + count * 8; sample += 16) {
    const share = v128.load(sample + LAKE_SHARE * stride);
    if (!v128.any_true(share)) continue;
    const ground = v128.load(sample + GROUND * stride);
    const gap = sub(v128.load(sample + LAKE_LEVEL * stride), ground);
    v128.store(sample + GROUND * stride, add(ground, rimRise(share, v128.load(sample + KEPT * stride), gap)));
  }
}
