/** Where the four samples of a run lie from a segment, which is two rows of nodes, one after the other. */
import { numberAt } from '../../../core/kernels/simd/lanes.simd';
import { add, all, mul, sub, unit } from '../../../core/kernels/simd/quads.simd';
import { COLUMN, REACH_M, ROW, RUN_COLUMN, RUN_ROW } from './layout';

/** What `isNear` found. Lanes out of reach are clear in `within`. */
let within = i32x4.splat(0);
export let distanceM = f32x4.splat(0);
/** From 0 to 1, or beyond either end. */
export let along = f32x4.splat(0);
/** Looking downstream. */
export let rightM = f32x4.splat(0);

export function ofRun(run: usize, field: i32): i32 {
  return load<i32>(run + field * 4);
}

/** `rows` holds each row's place, and then a cell's width there in metres. */
export function isNear(
  segment: usize,
  stride: i32,
  run: usize,
  columns: usize,
  rows: usize,
  cellM: f64,
  marginM: f64,
): bool {
  const places = columns + ofRun(run, RUN_COLUMN) * 8;
  const acrossM = numberAt(rows, 2 * ofRun(run, RUN_ROW) + 1);
  const column = f64x2.splat(numberAt(segment, COLUMN));
  const low = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(places), column));
  const high = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(places, 16), column));
  const x = mul(v128.shuffle<i64>(low, high, 0, 2), all(<f32>acrossM));
  const y = all(<f32>((numberAt(rows, 2 * ofRun(run, RUN_ROW)) - numberAt(segment, ROW)) * cellM));
  const eastM = <f32>((numberAt(segment, stride + COLUMN) - numberAt(segment, COLUMN)) * acrossM);
  const southM = <f32>((numberAt(segment, stride + ROW) - numberAt(segment, ROW)) * cellM);
  const perSquare = <f32>1 / (eastM * eastM + southM * southM);
  along = mul(add(mul(x, all(eastM)), mul(y, all(southM))), all(perSquare));
  const offX = sub(x, mul(unit(along), all(eastM)));
  const offY = sub(y, mul(unit(along), all(southM)));
  const squareM2 = add(mul(offX, offX), mul(offY, offY));
  const reachM = f32x4.pmax(all(<f32>numberAt(segment, REACH_M)), all(<f32>numberAt(segment, stride + REACH_M)));
  const farM = add(reachM, all(<f32>marginM));
  // A segment of no length has no place along it.
  within = v128.and(f32x4.lt(squareM2, mul(farM, farM)), f32x4.eq(along, along));
  if (!v128.any_true(within)) return false;
  distanceM = f32x4.sqrt(squareM2);
  rightM = mul(sub(mul(all(eastM), y), mul(all(southM), x)), all(sqrt<f32>(perSquare)));
  return true;
}

/** One of a segment's numbers at a share of the way along it, less `base`, so that float32 holds heights finely. */
export function between(segment: usize, stride: i32, field: i32, share: v128, base: f64 = 0): v128 {
  const from = numberAt(segment, field);
  return add(all(<f32>(from - base)), mul(share, all(<f32>(numberAt(segment, stride + field) - from))));
}

/** The value where a sample is within reach, and otherwise 0. */
export function ifWithin(value: v128): v128 {
  return v128.and(value, within);
}

/** The lesser of the two where a sample is within reach. */
export function leastWithin(least: v128, value: v128): v128 {
  return v128.bitselect(f32x4.pmin(least, value), least, within);
}

/** The overlap of a sample's cell with a band of water, across the band. */
export function coveredShare(halfWidthM: v128, spacingM: f32): v128 {
  const perSpacing = all(<f32>1 / spacingM);
  const share = unit(add(mul(sub(halfWidthM, distanceM), perSpacing), all(0.5)));
  return f32x4.pmin(share, mul(add(halfWidthM, halfWidthM), perSpacing));
}

const LANES = memory.data(8 * 16, 16);

/** Keeps a vector in one of eight slots, for `laneOf`. */
export function keep(slot: i32, value: v128): void {
  v128.store(LANES + slot * 16, value);
}

export function laneOf(slot: i32, lane: i32): f64 {
  return <f64>load<f32>(LANES + slot * 16 + lane * 4);
}
