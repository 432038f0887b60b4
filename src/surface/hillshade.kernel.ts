/** The slopes of a lattice of heights, and the light on them. */
import { add as add2, both, mul as mul2, sub as sub2 } from '../core/kernels/simd/pairs.simd';
import { add, all, max, mul, plus, quadAt, setBytes, setQuad } from '../core/kernels/simd/quads.simd';

/** Three heights, `step` bytes apart, weighted 1, 2, 1 less the same three `across` bytes back (Horn 1981). */
function hornRise(middle: usize, step: isize, across: isize): v128 {
  const first = sub2(v128.load(middle - step), v128.load(middle - step - across));
  const second = sub2(v128.load(middle), v128.load(middle - across));
  const third = sub2(v128.load(middle + step), v128.load(middle + step - across));
  return add2(add2(first, third), add2(second, second));
}

function storeNarrow(values: usize, index: i32, pair: v128): void {
  v128.store64_lane(values + index * 4, f32x4.demote_f64x2_zero(pair), 0);
}

function heightAt(heights: usize, width: i32, rows: i32, x: i32, y: i32): f64 {
  return x < 0 || x >= width || y < 0 || y >= rows ? Number.NaN : load<f64>(heights + (y * width + x) * 8);
}

/** Horn's rise over one step of (dx, dy), from those heights that there are. */
function riseBesideGaps(heights: usize, width: i32, rows: i32, x: i32, y: i32, dx: i32, dy: i32): f64 {
  let sum = 0.0;
  let total = 0.0;
  for (let side = -1; side <= 1; side++) {
    const middle = heightAt(heights, width, rows, x + side * dy, y + side * dx);
    const before = heightAt(heights, width, rows, x + side * dy - dx, y + side * dx - dy);
    const after = heightAt(heights, width, rows, x + side * dy + dx, y + side * dx + dy);
    const rise = Number.isNaN(before) ? after - middle : Number.isNaN(after) ? middle - before : (after - before) / 2;
    if (Number.isNaN(rise)) continue;
    sum += side === 0 ? 2 * rise : rise;
    total += side === 0 ? 2 : 1;
  }
  return total > 0 ? sum / total : 0;
}

/**
 * Gradients along rows and up columns, and `bend`: how far the mean of a sample's four neighbours lies above it, over
 * a step. Heights are float64, and the results float32. Gradients are NaN only where the height is.
 */
export function hornSlopes(
  heights: usize,
  width: i32,
  rows: i32,
  stepM: f64,
  east: usize,
  north: usize,
  bend: usize,
): void {
  const row = <isize>width * 8;
  for (let i = width + 1; i < (rows - 1) * width - 1; i += 2) {
    const here = heights + i * 8;
    const around = add2(
      add2(v128.load(here - 8), v128.load(here + 8)),
      add2(v128.load(here - row), v128.load(here + row)),
    );
    storeNarrow(east, i, mul2(inline.always(hornRise(here + 8, row, 16)), both(1 / (8 * stepM))));
    storeNarrow(north, i, mul2(inline.always(hornRise(here - row, 8, -2 * row)), both(1 / (8 * stepM))));
    storeNarrow(bend, i, mul2(sub2(mul2(around, both(0.25)), v128.load(here)), both(1 / stepM)));
  }
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < width; x++, i++) {
      // Four at a time, while they are inside and none is NaN.
      while (x > 0 && x + 4 < width && y > 0 && y < rows - 1) {
        const sum = add(quadAt(east, i), quadAt(bend, i));
        if (v128.any_true(f32x4.ne(sum, sum))) break;
        x += 4;
        i += 4;
      }
      const isInside = x > 0 && x < width - 1 && y > 0 && y < rows - 1;
      if (isInside && !Number.isNaN(<f64>(load<f32>(east + i * 4) + load<f32>(bend + i * 4)))) continue;
      const voidOrZero = 0 * load<f64>(heights + i * 8);
      store<f32>(east + i * 4, <f32>(voidOrZero + riseBesideGaps(heights, width, rows, x, y, 1, 0) / stepM));
      store<f32>(north + i * 4, <f32>(voidOrZero + riseBesideGaps(heights, width, rows, x, y, 0, -1) / stepM));
      store<f32>(bend + i * 4, 0);
    }
  }
}

/** The cosine of the angle between the ground's normal and a unit vector. */
export function cosinesToward(east: usize, north: usize, count: i32, x: f32, y: f32, z: f32, cosines: usize): void {
  for (let i = 0; i < count; i += 4) {
    const eastward = quadAt(east, i);
    const northward = quadAt(north, i);
    const length = f32x4.sqrt(add(add(mul(eastward, eastward), mul(northward, northward)), all(1)));
    setQuad(cosines, i, f32x4.div(plus(plus(all(z), -x, eastward), -y, northward), length));
  }
}

/** As `gdaldem hillshade` has them: 1 to 255 with the cosine, and 0 for NaN. */
export function cosineGreys(cosines: usize, count: i32, greys: usize): void {
  for (let i = 0; i < count; i += 4) setBytes(greys, i, plus(all(1.5), 254, max(quadAt(cosines, i), all(0))));
}
