/** Cellular noise (Worley 1996): one point in each cell, and the distances F1 and F2 to the nearest two. */
import { dot4 } from './lanes.simd';
import { scramble, signedUnit, stepped } from './lattice.simd';
import { STEP_X, STEP_Y, STEP_Z } from './steps';

export enum Measure {
  Nearest,
  SecondNearest,
  Difference,
  CellValue,
}

/** Points keep to the middle 80% of a cell, so none beyond the neighbouring cells is nearer than 1.1. */
const JITTER: f32 = 0.8;
/** Distances stop here, which keeps them continuous where the search moves on by a cell. */
const HORIZON: f32 = 1.1;

/** From a sample to a cell's point along one axis, placed by the top ten bits. */
function toPoint(bits: v128, cell: i32, fraction: v128): v128 {
  const within = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_s(bits, 22)), f32x4.splat(JITTER / 1024));
  return f32x4.add(within, f32x4.sub(f32x4.splat(<f32>cell + 0.5), fraction));
}

export function cellular(measure: Measure, inSpace: bool, key: v128, x: v128, y: v128, z: v128): v128 {
  let nearest = f32x4.splat(9);
  let second = f32x4.splat(9);
  let owner = key;
  const layers = inSpace ? 1 : 0;
  for (let k = -layers; k <= layers; k++) {
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        const top = inline.always(scramble(stepped(key, i * STEP_X + j * STEP_Y + k * STEP_Z)));
        const hash = v128.xor(top, i32x4.shr_u(top, 16));
        const dx = inline.always(toPoint(hash, i, x));
        const dy = inline.always(toPoint(i32x4.shl(hash, 10), j, y));
        const dz = inSpace ? inline.always(toPoint(i32x4.shl(hash, 20), k, z)) : f32x4.splat(0);
        const squared = inline.always(dot4(dx, dy, dz, dx, dy, dz));
        owner = v128.bitselect(hash, owner, f32x4.lt(squared, nearest));
        second = f32x4.pmin(second, f32x4.pmax(nearest, squared));
        nearest = f32x4.pmin(nearest, squared);
      }
    }
  }
  if (measure === Measure.CellValue) return signedUnit(scramble(owner));
  const f1 = f32x4.pmin(f32x4.sqrt(nearest), f32x4.splat(HORIZON));
  const f2 = f32x4.pmin(f32x4.sqrt(second), f32x4.splat(HORIZON));
  const distance = measure === Measure.Nearest ? f1 : measure === Measure.SecondNearest ? f2 : f32x4.sub(f2, f1);
  return f32x4.sub(f32x4.mul(distance, f32x4.splat(2 / HORIZON)), f32x4.splat(1));
}
