/** What rivers do to runs of samples. Each takes the segments of a block, and its lists of them by bucket. */
import { numberAt } from '../../../core/kernels/simd/lanes.simd';
import { add, all, max, mul, not, plus, quadAt, ramp, sub, unit } from '../../../core/kernels/simd/quads.simd';
import {
  BANK_GRADIENT,
  BANK_M,
  BED_STRIDE,
  BEND_FACTOR,
  CUT_M,
  DEPTH_M,
  FLOOR_M,
  GRIP,
  HALF_WIDTH_M,
  LEVEL_M,
  LINE_STRIDE,
  LISTED_M,
  PLAIN_M,
  PLAIN_STRIDE,
  REACH_M,
  RUN_COUNT,
  RUN_END,
  RUN_FIRST,
  RUN_SAMPLE,
  RUN_STRIDE,
  SPENT,
  STRENGTH,
  TURN,
} from './layout';
import {
  along,
  between,
  coveredShare,
  distanceM,
  ifWithin,
  isNear,
  keep,
  laneOf,
  leastWithin,
  ofRun,
  rightM,
} from './near.simd';

/** The share of the ground's own relief that a flood plain keeps, up to a metre of it. */
const PLAIN_RELIEF = 0.15;
/** The share of a valley's side over which it curves up from the plain. */
const FOOT: f32 = 0.2;
const BEND_SKEW = <f32>((BEND_FACTOR - 1) / (BEND_FACTOR + 1));
/** A channel no longer shows under this depth of sea or lake. */
const HIDING_M = 3;

function held(value: f64, low: f64, high: f64): f64 {
  return value < low ? low : value > high ? high : value;
}

function eased(value: f64): f64 {
  const t = held(value, 0, 1);
  return t * t * (3 - 2 * t);
}

function segmentAt(nodes: usize, lists: usize, index: i32): usize {
  return nodes + load<i32>(lists + index * 4) * 8;
}

/** Falls off as the sixth power of the distance, beyond `softM`. */
function weightOf(softM: f32): v128 {
  const share = f32x4.div(all(softM * softM), add(mul(distanceM, distanceM), all(softM * softM)));
  return mul(mul(share, share), share);
}

/** At `fineness` 0 only gorges are cut. `plains` is given how much of each sample is flood plain. */
export function levelPlains(
  nodes: usize,
  lists: usize,
  runs: usize,
  runCount: i32,
  columns: usize,
  rows: usize,
  cellM: f64,
  marginM: f64,
  spacingM: f32,
  fineness: f64,
  still: usize,
  heights: usize,
  plains: usize,
): void {
  for (let run = runs; run < runs + runCount * RUN_STRIDE * 4; run += RUN_STRIDE * 4) {
    const baseM = numberAt(segmentAt(nodes, lists, ofRun(run, RUN_FIRST)), FLOOR_M);
    let most = all(0);
    let flat = all(0);
    let weights = all(0);
    let floorM = all(0);
    let cutM = all(0);
    for (let index = ofRun(run, RUN_FIRST); index < ofRun(run, RUN_END); index++) {
      const at = segmentAt(nodes, lists, index);
      if (!inline.always(isNear(at, PLAIN_STRIDE, run, columns, rows, cellM, marginM))) continue;
      const place = unit(along);
      const plainM = inline.always(between(at, PLAIN_STRIDE, PLAIN_M, place));
      const sideM = sub(inline.always(between(at, PLAIN_STRIDE, REACH_M, place)), plainM);
      const beyond = f32x4.div(sub(distanceM, max(plainM, all(spacingM))), sideM);
      const strength = ifWithin(inline.always(between(at, PLAIN_STRIDE, STRENGTH, place)));
      // The sides rise from a short foot, and so keep their own relief nearly down to the plain.
      const foot = f32x4.pmin(max(all(0), beyond), all(FOOT));
      const risen = plus(max(all(0), sub(beyond, all(FOOT))), 0.5 / FOOT, mul(foot, foot));
      const inside = not(unit(mul(risen, all(1 / (1 - FOOT / 2)))));
      const share = mul(strength, mul(mul(inside, inside), inside));
      const weight = ifWithin(mul(share, inline.always(weightOf(<f32>(cellM / 3)))));
      // Each segment offers its own sloping plane, so an even valley gets an even floor.
      const farther = f32x4.pmin(all(2), max(all(-1), along));
      floorM = add(floorM, mul(weight, inline.always(between(at, PLAIN_STRIDE, FLOOR_M, farther, baseM))));
      cutM = add(cutM, mul(weight, inline.always(between(at, PLAIN_STRIDE, CUT_M, place))));
      weights = add(weights, weight);
      most = max(most, share);
      flat = max(flat, mul(strength, inline.always(ramp(beyond, 0.3, 0))));
    }
    keep(0, most);
    keep(1, flat);
    keep(2, weights);
    keep(3, f32x4.div(floorM, weights));
    keep(4, f32x4.div(cutM, weights));
    for (let lane = 0; lane < ofRun(run, RUN_COUNT); lane++) {
      if (!(laneOf(2, lane) > 1e-30)) continue;
      const sample = ofRun(run, RUN_SAMPLE) + lane;
      const heightM = numberAt(heights, sample);
      const aboveM = heightM - baseM - laneOf(3, lane);
      let changeM = laneOf(0, lane) * (PLAIN_RELIEF * held(aboveM, -1, 1) - aboveM);
      // No plain is built out into the sea or a lake, and none is cut below it.
      const dryM = heightM - numberAt(still, sample);
      changeM = changeM > 0 ? changeM * eased(dryM / changeM) : held(changeM, -0.95 * held(dryM, 0, Infinity), 0);
      const gorgeM = held(changeM, -laneOf(4, lane), 0);
      store<f64>(heights + sample * 8, heightM + gorgeM + fineness * (changeM - gorgeM));
      store<f32>(plains + sample * 4, dryM > 0 ? <f32>(fineness * laneOf(1, lane)) : 0);
    }
  }
}

/** A channel narrower than the samples is spread over them and made shallower, so its bed stays one unbroken line. */
export function cutBeds(
  nodes: usize,
  lists: usize,
  runs: usize,
  runCount: i32,
  columns: usize,
  rows: usize,
  cellM: f64,
  marginM: f64,
  spacingM: f32,
  fineness: f64,
  still: usize,
  heights: usize,
  covers: usize,
  bars: usize,
  levels: usize,
): void {
  const coreM = all(0.55 * spacingM);
  for (let run = runs; run < runs + runCount * RUN_STRIDE * 4; run += RUN_STRIDE * 4) {
    const baseM = numberAt(segmentAt(nodes, lists, ofRun(run, RUN_FIRST)), LEVEL_M);
    let ceilingM = all(Infinity);
    let levelM = all(Infinity);
    let nearestM = all(Infinity);
    let floorM = all(0);
    let reach = all(0);
    let cover = all(0);
    let bar = all(0);
    let spent = all(0);
    let weights = all(0);
    for (let index = ofRun(run, RUN_FIRST); index < ofRun(run, RUN_END); index++) {
      const at = segmentAt(nodes, lists, index);
      if (!inline.always(isNear(at, BED_STRIDE, run, columns, rows, cellM, marginM))) continue;
      const place = unit(along);
      const surfaceM = inline.always(between(at, BED_STRIDE, LEVEL_M, place, baseM));
      const halfWidthM = inline.always(between(at, BED_STRIDE, HALF_WIDTH_M, place));
      const depthM = inline.always(between(at, BED_STRIDE, DEPTH_M, place));
      const edgeM = max(halfWidthM, all(1.1 * spacingM));
      const turn = f32x4.div(
        mul(inline.always(between(at, BED_STRIDE, TURN, place)), rightM),
        add(distanceM, all(1e-9)),
      );
      const inward = f32x4.pmin(all(1), max(all(-1), turn));
      const bankM = max(all(0), sub(distanceM, edgeM));
      const across = unit(f32x4.div(sub(distanceM, coreM), sub(edgeM, coreM)));
      const gradient = f32x4.div(plus(all(1), -BEND_SKEW, inward), plus(all(1), BEND_SKEW, inward));
      const deepestM = mul(depthM, f32x4.pmin(all(1), plus(all(0.25), 1 / spacingM, depthM)));
      const sectionM = sub(
        plus(surfaceM, <f32>BANK_GRADIENT, mul(bankM, gradient)),
        mul(deepestM, not(mul(across, across))),
      );
      ceilingM = leastWithin(ceilingM, sectionM);
      const isNearest = ifWithin(f32x4.lt(distanceM, nearestM));
      nearestM = v128.bitselect(distanceM, nearestM, isNearest);
      const topM = inline.always(between(at, BED_STRIDE, BANK_M, place, baseM));
      floorM = v128.bitselect(f32x4.pmin(sectionM, topM), floorM, isNearest);
      const sideM = <f32>(numberAt(at, REACH_M) - numberAt(at, HALF_WIDTH_M)) + spacingM;
      const share = ifWithin(inline.always(ramp(bankM, sideM, sideM / 2)));
      reach = max(reach, mul(share, inline.always(between(at, BED_STRIDE, GRIP, place))));
      // A mean, since the least would leave a scallop at each node.
      const weight = ifWithin(mul(share, inline.always(weightOf(<f32>numberAt(at, HALF_WIDTH_M) + spacingM))));
      spent = add(spent, mul(weight, inline.always(between(at, BED_STRIDE, SPENT, place))));
      weights = add(weights, weight);
      cover = max(cover, ifWithin(inline.always(coveredShare(halfWidthM, spacingM))));
      const outward = f32x4.div(bankM, add(mul(inward, halfWidthM), all(1e-9)));
      const sand = mul(inline.always(ramp(inward, 0.2, 0.7)), inline.always(ramp(outward, 1, 0.5)));
      bar = max(bar, ifWithin(mul(sand, unit(mul(halfWidthM, all(2 / spacingM))))));
      if (numberAt(at, LISTED_M) >= 1.4 * spacingM)
        levelM = v128.bitselect(leastWithin(levelM, surfaceM), levelM, f32x4.lt(distanceM, halfWidthM));
    }
    keep(0, ceilingM);
    keep(1, floorM);
    keep(2, mul(reach, not(unit(f32x4.div(spent, weights)))));
    keep(3, cover);
    keep(4, bar);
    keep(5, levelM);
    for (let lane = 0; lane < ofRun(run, RUN_COUNT); lane++) {
      if (laneOf(0, lane) === Infinity) continue;
      const sample = ofRun(run, RUN_SAMPLE) + lane;
      const heightM = numberAt(heights, sample);
      const dryM = heightM - numberAt(still, sample);
      const hold = laneOf(2, lane);
      // Hollows beside the water are filled up to its banks, unless they lie under the sea or a lake.
      const filledM = dryM > 0 ? held(heightM, baseM + laneOf(1, lane), Infinity) : heightM;
      let changeM = held(filledM, -Infinity, baseM + laneOf(0, lane)) - heightM;
      // Under water the cut eases off toward its edge, which so leaves no crease in the sea's floor.
      if (dryM < 0) changeM *= changeM / (changeM + dryM);
      store<f64>(heights + sample * 8, heightM + fineness * hold * changeM);
      store<f32>(covers + sample * 4, <f32>(laneOf(3, lane) * hold * eased(1 + dryM / HIDING_M)));
      store<f32>(bars + sample * 4, <f32>(fineness * laneOf(4, lane) * hold));
      if (laneOf(5, lane) < Infinity) store<f64>(levels + sample * 8, baseM + laneOf(5, lane));
    }
  }
}

/**
 * For lines whose reach is their half width. Lowers `edges` to the distance to the nearest bank, and raises `covers` to
 * the share of a sample's cell that is water.
 */
export function measureBanks(
  nodes: usize,
  lists: usize,
  runs: usize,
  runCount: i32,
  columns: usize,
  rows: usize,
  cellM: f64,
  marginM: f64,
  spacingM: f32,
  edges: usize,
  covers: usize,
): void {
  for (let run = runs; run < runs + runCount * RUN_STRIDE * 4; run += RUN_STRIDE * 4) {
    let edgeM = all(Infinity);
    let cover = all(0);
    for (let index = ofRun(run, RUN_FIRST); index < ofRun(run, RUN_END); index++) {
      const at = segmentAt(nodes, lists, index);
      if (!inline.always(isNear(at, LINE_STRIDE, run, columns, rows, cellM, marginM))) continue;
      const halfWidthM = all(<f32>numberAt(at, REACH_M));
      edgeM = leastWithin(edgeM, sub(distanceM, halfWidthM));
      cover = max(cover, ifWithin(inline.always(coveredShare(halfWidthM, spacingM))));
    }
    keep(0, edgeM);
    keep(1, cover);
    for (let lane = 0; lane < ofRun(run, RUN_COUNT); lane++) {
      const sample = ofRun(run, RUN_SAMPLE) + lane;
      store<f64>(edges + sample * 8, held(numberAt(edges, sample), -Infinity, laneOf(0, lane)));
      store<f32>(covers + sample * 4, <f32>laneOf(1, lane));
    }
  }
}

/** Lists the samples at which any of three shares is above 0, and returns how many there are. */
export function listTouched(plains: usize, covers: usize, bars: usize, count: i32, touched: usize): i32 {
  let found = 0;
  for (let first = 0; first < count; first += 4) {
    const sum = add(add(quadAt(plains, first), quadAt(covers, first)), quadAt(bars, first));
    for (let bits = i32x4.bitmask(f32x4.gt(sum, all(0))); bits !== 0; bits &= bits - 1)
      if (first + ctz(bits) < count) store<i32>(touched + found++ * 4, first + ctz(bits));
  }
  return found;
}
