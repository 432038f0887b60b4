import { arcTangentSeries4 } from '../../core/kernels/simd/lanes.simd';

/** The float64 that `measureRun` adds to. */
enum Totals {
  Cells = 0,
  AreaM2 = 8,
  VolumeM3 = 16,
  LowestM = 24,
  HighestM = 32,
  AxisCells = 40,
}

function addTo(at: usize, amount: f64): void {
  store<f64>(at, load<f64>(at) + amount);
}

/** The size of a central difference. At the world's edge, which is NaN, there is none across it. */
function gradientAcross(at: usize, step: usize, perLength: v128): v128 {
  const gradient = f32x4.mul(f32x4.abs(f32x4.sub(v128.load(at + step), v128.load(at - step))), perLength);
  return v128.and(gradient, f32x4.eq(gradient, gradient));
}

/** The arc tangent of a value from 0 up. */
function angleOf(tangent: v128): v128 {
  const isSteep = f32x4.gt(tangent, f32x4.splat(1));
  const t = f32x4.pmin(tangent, f32x4.div(f32x4.splat(1), tangent));
  const square = f32x4.mul(t, t);
  const sum = inline.always(arcTangentSeries4(square));
  const angle = f32x4.mul(t, f32x4.add(f32x4.mul(sum, square), f32x4.splat(1)));
  return v128.bitselect(f32x4.sub(f32x4.splat(Mathf.PI / 2), angle), angle, isSteep);
}

/** Adds the cells of part of a row that have flow to `totals` and to a histogram of slopes. `bins` is working space. */
export function measureRun(
  heights: usize,
  flow: usize,
  stride: i32,
  count: i32,
  widthM: f64,
  cellM: f64,
  binsARadian: f32,
  axisTangent: f32,
  bins: usize,
  totals: usize,
  histogram: usize,
): void {
  const tangent = f32x4.splat(axisTangent);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const east = inline.always(gradientAcross(heights + at, 4, f32x4.splat(<f32>(0.5 / widthM))));
    const south = inline.always(gradientAcross(heights + at, stride * 4, f32x4.splat(<f32>(0.5 / cellM))));
    const angle = inline.always(angleOf(f32x4.sqrt(f32x4.add(f32x4.mul(east, east), f32x4.mul(south, south)))));
    const isOnAxis = v128.or(f32x4.lt(east, f32x4.mul(tangent, south)), f32x4.lt(south, f32x4.mul(tangent, east)));
    // Twice the bin, and one more on an axis.
    const bin = i32x4.trunc_sat_f32x4_s(f32x4.mul(angle, f32x4.splat(binsARadian)));
    v128.store(bins + at, i32x4.sub(i32x4.shl(bin, 1), isOnAxis));
  }
  let cells = 0;
  let onAxes = 0;
  let sumM: f64 = 0;
  let lowestM = load<f64>(totals, Totals.LowestM);
  let highestM = load<f64>(totals, Totals.HighestM);
  for (let x = 0; x < count; x++) {
    if (load<u8>(flow + x) === 0) continue;
    const heightM = <f64>load<f32>(heights + x * 4);
    const bin = load<i32>(bins + x * 4);
    cells++;
    onAxes += bin & 1;
    sumM += heightM;
    if (heightM < lowestM) lowestM = heightM;
    if (heightM > highestM) highestM = heightM;
    store<u32>(histogram + (bin >> 1) * 4, load<u32>(histogram + (bin >> 1) * 4) + 1);
  }
  addTo(totals + Totals.Cells, cells);
  addTo(totals + Totals.AreaM2, widthM * cellM * cells);
  addTo(totals + Totals.VolumeM3, widthM * cellM * sumM);
  addTo(totals + Totals.AxisCells, onAxes);
  store<f64>(totals, lowestM, Totals.LowestM);
  store<f64>(totals, highestM, Totals.HighestM);
}
