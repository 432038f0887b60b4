/** The two passes of resampling a raster onto a grid. Each sums four terms in order, as a lone point does. */
import { numberAt, splatAt } from './lib/lanes';

/** As STENCIL in terrain/raster/stencil.ts. */
enum Stencil {
  Cell = 4,
  Length = 7,
}

/** Interpolates one row of a block at each of `count` stencils. */
export function resampleAcross(row: usize, stencils: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) {
    const stencil = stencils + i * Stencil.Length * 8;
    const cells = row + (<i32>numberAt(stencil, Stencil.Cell) - 1) * 8;
    const near = f64x2.mul(v128.load(stencil), v128.load(cells));
    const far = f64x2.mul(v128.load(stencil, 16), v128.load(cells, 16));
    const sum = f64x2.extract_lane(near, 0) + f64x2.extract_lane(near, 1) + f64x2.extract_lane(far, 0);
    store<f64>(out + i * 8, sum + f64x2.extract_lane(far, 1));
  }
}

/** Blends four such rows, `stride` bytes apart, by one stencil's weights. Returns whether any result may be NaN. */
export function resampleDown(rows: usize, stride: usize, stencil: usize, count: i32, out: usize): bool {
  const first = splatAt(stencil, 0);
  const second = splatAt(stencil, 1);
  const third = splatAt(stencil, 2);
  const fourth = splatAt(stencil, 3);
  let voids = i64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const at = rows + i * 8;
    let sum = f64x2.add(f64x2.mul(first, v128.load(at)), f64x2.mul(second, v128.load(at + stride)));
    sum = f64x2.add(sum, f64x2.mul(third, v128.load(at + 2 * stride)));
    sum = f64x2.add(sum, f64x2.mul(fourth, v128.load(at + 3 * stride)));
    voids = v128.or(voids, f64x2.ne(sum, sum));
    if (i + 1 < count) v128.store(out + i * 8, sum);
    else v128.store64_lane(out + i * 8, sum, 0);
  }
  return v128.any_true(voids);
}
