/**
 * The horizon of every cell of a block in one direction. Parallel rays are walked from far to near, and each keeps the
 * upper convex hull of the ground behind it, whose last point is the horizon (Dozier, Bruno and Downey 1981). Far ground
 * comes from coarser levels, along one ray for several, so a horizon costs about the same however far it reaches.
 *
 * A ray moves one cell along the major axis at each step. Steps count from the block's edge that faces the sun, so
 * they are negative inside the block. Ray j crosses that edge at the middle of cell j.
 */
import { addPoint, clearHull, copyHull, lastOf, slopeFromMast, slopeTo, stepOf } from './hull.simd';
import { APRON, BUNDLE, HULL_BYTES, MARGIN } from './layout';

/** For each group being walked: where it crosses the edge, and its first and last steps. */
const WALKS = memory.data(16 * BUNDLE);

let majorCells = 0;
let minorCells = 0;
let isByRows = false;
/** 1 if the major axis runs toward the sun, else −1. */
let forward = 0;
/** Cells along the minor axis for each step. */
let drift: f32 = 0;

/** Where a ray that crosses the edge at `minor` leaves the block and so many cells around it. */
function exitStep(minor: f32, apron: f32): f32 {
  if (drift === 0) return apron;
  return min(apron, ((drift > 0 ? <f32>minorCells + apron : -apron) - minor) / drift);
}

function nodesAlong(cells: i32, level: i32): i32 {
  return ((cells + (1 << level) - 1) >> level) + 2 * (APRON + MARGIN);
}

function blend(node: usize, bytesToNext: i32, share: f32): f32 {
  return load<f32>(node) + share * (load<f32>(node + bytesToNext) - load<f32>(node));
}

/** Where the one ray that stands for a group of 2^level crosses the edge. */
function middleOf(firstRay: i32, lastRay: i32, level: i32): f32 {
  return <f32>(firstRay + min(lastRay, firstRay + (1 << level) - 1) + 1) / 2;
}

/** Starts a hull for each group among a bundle's rays as that of the level beyond, and adds this level's stretch. */
function walkFar(hulls: usize, nodes: usize, level: i32, firstRay: i32, lastRay: i32): void {
  const stride = <f32>(1 << level);
  const majors = nodesAlong(majorCells, level);
  const minors = nodesAlong(minorCells, level);
  const majorBytes = isByRows ? 4 * minors : 4;
  const minorBytes = isByRows ? 4 : 4 * majors;
  const edge: f32 = forward > 0 ? <f32>majorCells - 0.5 : 0.5;
  const first = <f32>(APRON + MARGIN) - 0.5;
  const groups = (min(BUNDLE - 1, lastRay - firstRay) >> level) + 1;
  for (let group = 0; group < groups; group++) {
    const minor = middleOf(firstRay + (group << level), lastRay, level);
    const hull = hulls + group * HULL_BYTES;
    copyHull(hull, hulls + (BUNDLE + (group >> 1)) * HULL_BYTES);
    const start = min(stepOf(lastOf(hull)) - stride, exitStep(minor, <f32>(APRON + MARGIN - 2) * stride));
    store<f32>(WALKS + 16 * group, minor);
    store<f32>(WALKS + 16 * group, start, 4);
    store<f32>(WALKS + 16 * group, exitStep(minor, (<f32>APRON * stride) / 2), 8);
  }
  for (let walked: f32 = 0, isWalking = true; isWalking; walked += stride) {
    isWalking = false;
    for (let group = 0; group < groups; group++) {
      const step = load<f32>(WALKS + 16 * group, 4) - walked;
      if (step <= load<f32>(WALKS + 16 * group, 8)) continue;
      isWalking = true;
      const along = (edge + <f32>forward * step) * (1 / stride) + first;
      const across = (load<f32>(WALKS + 16 * group) + drift * step) * (1 / stride) + first;
      const node = nodes + <i32>along * majorBytes + <i32>across * minorBytes;
      const near = inline.always(blend(node, majorBytes, along - floor(along)));
      const beside = inline.always(blend(node + minorBytes, majorBytes, along - floor(along)));
      inline.always(addPoint(hulls + group * HULL_BYTES, step, near + (across - floor(across)) * (beside - near)));
    }
  }
}

/**
 * Writes each cell's horizon as a tangent, in rows of `outWidth`. `levels` lists the address of each level's heights,
 * finest first. The direction is in columns and rows for each metre. `hulls` has room for a bundle for each level
 * and one more, and `slopes` for a float32 for each cell along a side.
 */
export function sweepHorizon(
  levels: usize,
  levelCount: i32,
  width: i32,
  height: i32,
  columnsPerM: f32,
  rowsPerM: f32,
  mastM: f32,
  hulls: usize,
  slopes: usize,
  out: usize,
  outWidth: i32,
): void {
  isByRows = abs(rowsPerM) > abs(columnsPerM);
  const stepsPerM = abs(isByRows ? rowsPerM : columnsPerM);
  majorCells = isByRows ? height : width;
  minorCells = isByRows ? width : height;
  forward = (isByRows ? rowsPerM : columnsPerM) > 0 ? 1 : -1;
  drift = (isByRows ? columnsPerM : rowsPerM) / stepsPerM;

  const rowBytes = 4 * nodesAlong(width, 0);
  const stepBytes = forward * (isByRows ? rowBytes : 4);
  const minorBytes = isByRows ? 4 : rowBytes;
  const edgeCells = forward > 0 ? majorCells - 1 : 0;
  const edge = load<u32>(levels) + (APRON + MARGIN) * (rowBytes + 4) + edgeCells * abs(stepBytes);
  const outStepBytes = forward * (isByRows ? 4 * outWidth : 4);
  const outMinorBytes = isByRows ? 4 : 4 * outWidth;
  const outEdge = out + edgeCells * abs(outStepBytes);

  const farStep = -(<f32>majorCells - 1);
  const farShift = <i32>floor(drift * farStep);
  const firstRay = -max(0, farShift) - 1;
  const lastRay = minorCells - 1 - min(0, farShift);
  clearHull(hulls + levelCount * BUNDLE * HULL_BYTES);
  for (let first = firstRay; first <= lastRay; first += BUNDLE) {
    const last = min(lastRay, first + BUNDLE - 1);
    for (let level = levelCount - 1; level > 0; level--) {
      if (((first - firstRay) & ((1 << level) - 1)) === 0)
        walkFar(hulls + level * BUNDLE * HULL_BYTES, load<u32>(levels + 4 * level), level, first, lastRay);
    }
    for (let ray = 0; ray <= last - first; ray++)
      copyHull(hulls + ray * HULL_BYTES, hulls + (BUNDLE + (ray >> 1)) * HULL_BYTES);

    for (let index = APRON; index > -majorCells; index--) {
      const step = <f32>index;
      const shift = <i32>floor(drift * step);
      const share = drift * step - <f32>shift;
      // Rays that have passed through the block are done.
      const firstCell = max(first + shift, index <= 0 && drift >= 0 ? -1 : -APRON);
      const lastCell = min(last + shift, minorCells - 1 + (index <= 0 && drift <= 0 ? 0 : APRON));
      const served = <u32>(index <= 0 ? minorCells + 1 : 0);
      const outLine = outEdge + index * outStepBytes;
      let hull = hulls + (firstCell - shift - first) * HULL_BYTES;
      let node = edge + index * stepBytes + firstCell * minorBytes;
      let before = load<f32>(slopes + 4 * max(0, -index));
      for (let cell = firstCell; cell <= lastCell; cell++, hull += HULL_BYTES, node += minorBytes) {
        if (stepOf(lastOf(hull)) <= step) continue;
        const ground = inline.always(blend(node, minorBytes, share));
        const ridge = inline.always(addPoint(hull, step, ground));
        if (<u32>(cell + 1) >= served) continue;
        const slope =
          mastM > 0
            ? inline.always(slopeFromMast(hull, ridge, step, ground + mastM))
            : inline.always(slopeTo(ridge, step, ground));
        // The cell lies between this ray and the one before.
        if (cell >= 0) store<f32>(outLine + cell * outMinorBytes, (slope + share * (before - slope)) * stepsPerM);
        before = slope;
      }
      store<f32>(slopes + 4 * max(0, -index), before);
    }
  }
}
