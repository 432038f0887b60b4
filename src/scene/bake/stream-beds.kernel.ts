/** The room that streams need: for each cell, the highest and lowest that the ground may be. */
import { clamp4 } from '../../core/kernels/simd/lanes.simd';

/**
 * Narrows the limits around one straight piece of a stream's bed, which falls from `fromM` to `toM`. At a distance e
 * beyond the bed's edge they stand bank · e / (1 − e / reach) from it, and so open without end. Lengths are in cells.
 * Past its ends a piece's grade runs on only where that loosens a limit, so a steep bed gets no steps.
 */
export function limitByBed(
  ceilings: usize,
  floors: usize,
  stride: i32,
  rows: i32,
  fromX: f32,
  fromY: f32,
  toX: f32,
  toY: f32,
  fromM: f32,
  toM: f32,
  halfWidth: f32,
  reach: f32,
  bankM: f32,
): void {
  const radius = halfWidth + reach + 1;
  const firstX = max(0, <i32>(min(fromX, toX) - radius));
  const lastX = min(stride - 1, <i32>(max(fromX, toX) + radius));
  const lastY = min(rows - 1, <i32>(max(fromY, toY) + radius));
  const alongX = f32x4.splat(toX - fromX);
  const alongY = f32x4.splat(toY - fromY);
  const perLength = f32x4.splat(1 / ((toX - fromX) * (toX - fromX) + (toY - fromY) * (toY - fromY) + <f32>1e-6));
  const start = f32x4.splat(fromM);
  const fall = f32x4.splat(toM - fromM);
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  for (let y = max(0, <i32>(min(fromY, toY) - radius)); y <= lastY; y++) {
    const south = f32x4.splat(<f32>y - fromY);
    for (let x = firstX & ~3; x <= lastX; x += 4) {
      const east = f32x4.add(f32x4.splat(<f32>x - fromX), f32x4(0, 1, 2, 3));
      const along = f32x4.mul(f32x4.add(f32x4.mul(east, alongX), f32x4.mul(south, alongY)), perLength);
      const nearest = inline.always(clamp4(along, 0, 1));
      const offX = f32x4.sub(east, f32x4.mul(nearest, alongX));
      const offY = f32x4.sub(south, f32x4.mul(nearest, alongY));
      const distance = f32x4.sqrt(f32x4.add(f32x4.mul(offX, offX), f32x4.mul(offY, offY)));
      const beyond = f32x4.pmax(f32x4.sub(distance, f32x4.splat(halfWidth)), zero);
      const room = f32x4.pmax(f32x4.sub(one, f32x4.mul(beyond, f32x4.splat(1 / reach))), zero);
      const rise = f32x4.div(f32x4.mul(beyond, f32x4.splat(bankM)), room);
      const ceiling = f32x4.add(f32x4.add(start, f32x4.mul(fall, f32x4.pmin(along, one))), rise);
      const floor = f32x4.sub(f32x4.add(start, f32x4.mul(fall, f32x4.pmax(along, zero))), rise);
      const at = <usize>(y * stride + x) * 4;
      v128.store(ceilings + at, f32x4.pmin(v128.load(ceilings + at), ceiling));
      v128.store(floors + at, f32x4.pmax(v128.load(floors + at), floor));
    }
  }
}

/** Where limits cross, the ceiling wins: a stream may cut into another's bed, but never dam it. The sea is not filled. */
export function holdToLimits(heights: usize, ceilings: usize, floors: usize, cells: i32): void {
  for (let at: usize = 0; at < <usize>cells * 4; at += 16) {
    const height = v128.load(heights + at);
    const floor = v128.load(floors + at);
    const raised = v128.bitselect(f32x4.pmax(height, floor), height, f32x4.gt(floor, f32x4.splat(0)));
    v128.store(heights + at, f32x4.pmin(raised, v128.load(ceilings + at)));
  }
}
