/**
 * The horizon of every cell of a block in one direction. Parallel rays are walked from far to near, and each keeps the
 * upper convex hull of the ground behind it, whose last point is the horizon (Dozier, Bruno and Downey 1981). Far ground
 * comes from coarser levels, along one ray for several, so a horizon costs about the same however far it reaches.
 *
 * A ray moves one cell along the major axis at each step. Steps count from the block's edge that faces the sun, so
 * they are negative inside the block. Ray j crosses that edge at the middle of cell j.
 */
import { APRON, HULL_BYTES, MARGIN } from './layout';

/** A hull is these, and then its points as a step and a height each. */
const COUNT = 0;
const LAST_STEP = 4;
const POINTS = 16;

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

/** The last point that is left once those below the line from a new point to the one before are dropped. */
function lastSeen(first: usize, last: usize, step: f32, height: f32): usize {
  while (last > first) {
    const nearRise = (load<f32>(last, 4) - height) * (load<f32>(last - 8) - step);
    if (nearRise > (load<f32>(last - 4) - height) * (load<f32>(last) - step)) break;
    last -= 8;
  }
  return last;
}

function slopeTo(point: usize, step: f32, height: f32): f32 {
  return (load<f32>(point, 4) - height) / (load<f32>(point) - step);
}

/** Starts a level's hull as that of the level beyond, and returns its last point. */
function inherit(hull: usize): usize {
  const bytes = load<i32>(hull + HULL_BYTES, COUNT) * 8;
  for (let at = 0; at < bytes; at += 16) v128.store(hull + at, v128.load(hull + HULL_BYTES + at, POINTS), POINTS);
  return hull + POINTS + bytes - 8;
}

/** Adds one level's stretch of a ray to the hull of those beyond. */
function walkFar(hull: usize, nodes: usize, level: i32, minor: f32): void {
  const stride = <f32>(1 << level);
  const majors = nodesAlong(majorCells, level);
  const minors = nodesAlong(minorCells, level);
  const majorBytes = isByRows ? 4 * minors : 4;
  const minorBytes = isByRows ? 4 : 4 * majors;
  const edge: f32 = forward > 0 ? <f32>majorCells - 0.5 : 0.5;
  const first = <f32>(APRON + MARGIN) - 0.5;
  const end = exitStep(minor, (<f32>APRON * stride) / 2);
  let last = inherit(hull);
  let reached = load<f32>(hull + HULL_BYTES, LAST_STEP);
  for (let step = min(reached - stride, exitStep(minor, <f32>(APRON + MARGIN - 2) * stride)); step > end; step -= stride) {
    const along = (edge + <f32>forward * step) / stride + first;
    const across = (minor + drift * step) / stride + first;
    const i = <i32>along;
    const j = <i32>across;
    const node = nodes + i * majorBytes + j * minorBytes;
    const a = load<f32>(node);
    const b = load<f32>(node + minorBytes);
    const near = a + (along - <f32>i) * (load<f32>(node + majorBytes) - a);
    const beside = b + (along - <f32>i) * (load<f32>(node + majorBytes + minorBytes) - b);
    const height = near + (across - <f32>j) * (beside - near);
    last = inline.always(lastSeen(hull + POINTS, last, step, height)) + 8;
    store<f32>(last, step);
    store<f32>(last, height, 4);
    reached = step;
  }
  store<i32>(hull, <i32>(last + 8 - hull - POINTS) >> 3, COUNT);
  store<f32>(hull, reached, LAST_STEP);
}

/**
 * Writes each cell's horizon as a tangent, in rows of `outWidth`. `levels` lists the address of each level's heights,
 * finest first. The direction is in columns and rows for each metre. `hulls` has room for a hull more than there are
 * levels, and `slopes` for a float32 for each cell along a side.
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
  store<i32>(hulls + levelCount * HULL_BYTES, 0, COUNT);
  store<f32>(hulls + levelCount * HULL_BYTES, Infinity, LAST_STEP);
  for (let ray = firstRay; ray <= lastRay; ray++) {
    for (let level = levelCount - 1; level > 0; level--) {
      if (((ray - firstRay) & ((1 << level) - 1)) !== 0) continue;
      const middle = <f32>(ray + min(lastRay, ray + (1 << level) - 1) + 1) / 2;
      walkFar(hulls + level * HULL_BYTES, load<u32>(levels + 4 * level), level, middle);
    }

    const minor = <f32>ray + 0.5;
    const start = min(load<f32>(hulls + HULL_BYTES, LAST_STEP) - 1, exitStep(minor, <f32>(APRON + MARGIN - 2)));
    const leaves = drift === 0 ? -Infinity : ((drift > 0 ? -2 : <f32>minorCells + 2) - minor) / drift;
    const end = <i32>max(farStep, <f32>leaves);
    const first = hulls + POINTS;
    const slide = drift;
    const minors = minorCells;
    let last = inherit(hulls);
    let ridge = last;
    for (let index = <i32>floor(start); index >= end; index--) {
      const step = <f32>index;
      const whole = floor(slide * step);
      const share = slide * step - whole;
      const cell = ray + <i32>whole;
      const node = edge + index * stepBytes + cell * minorBytes;
      const ground = load<f32>(node) + share * (load<f32>(node + minorBytes) - load<f32>(node));
      last = inline.always(lastSeen(first, last, step, ground));
      if (index <= 0 && <u32>(cell + 1) <= <u32>minors) {
        const eye = ground + mastM;
        // From a mast the horizon lies farther along the hull, and near where it lay a step ago.
        ridge = mastM > 0 ? min(ridge, last) : last;
        let slope = inline.always(slopeTo(ridge, step, eye));
        while (mastM > 0 && ridge > first && inline.always(slopeTo(ridge - 8, step, eye)) > slope)
          slope = inline.always(slopeTo((ridge -= 8), step, eye));
        while (ridge < last && inline.always(slopeTo(ridge + 8, step, eye)) > slope)
          slope = inline.always(slopeTo((ridge += 8), step, eye));
        // The cell lies between this ray and the one before.
        const blended = slope + share * (load<f32>(slopes - 4 * index) - slope);
        if (cell >= 0) store<f32>(outEdge + index * outStepBytes + cell * outMinorBytes, blended * stepsPerM);
        store<f32>(slopes - 4 * index, slope);
      }
      last += 8;
      store<f32>(last, step);
      store<f32>(last, ground, 4);
    }
  }
}
