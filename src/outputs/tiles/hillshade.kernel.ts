/** Shading for ground that has no gaps and square cells. */

/** Three heights, `step` bytes apart, weighted 1, 2, 1 less the same three `across` bytes back (Horn 1981). */
function hornRise(middle: usize, step: usize, across: usize): v128 {
  const first = f32x4.sub(v128.load(middle - step), v128.load(middle - step - across));
  const second = f32x4.sub(v128.load(middle), v128.load(middle - across));
  const third = f32x4.sub(v128.load(middle + step), v128.load(middle + step - across));
  return f32x4.add(f32x4.add(first, third), f32x4.add(second, second));
}

/** Greys as `gdaldem hillshade` has them, for `width` × `rows` cells. `heights` has one more cell on every side. */
export function shadeInside(
  heights: usize,
  width: i32,
  rows: i32,
  cellM: f32,
  sunEast: f32,
  sunNorth: f32,
  sunUp: f32,
  greys: usize,
): void {
  const row = <usize>(width + 2) * 4;
  const toSlope = f32x4.splat(1 / (8 * cellM));
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < width; x += 4) {
      const here = heights + <usize>(y + 1) * row + <usize>(x + 1) * 4;
      const east = f32x4.mul(inline.always(hornRise(here + 4, row, 8)), toSlope);
      const south = f32x4.mul(inline.always(hornRise(here + row, 4, 2 * row)), toSlope);
      const tilt = f32x4.sub(f32x4.mul(south, f32x4.splat(sunNorth)), f32x4.mul(east, f32x4.splat(sunEast)));
      const length = f32x4.sqrt(f32x4.add(f32x4.add(f32x4.mul(east, east), f32x4.mul(south, south)), f32x4.splat(1)));
      const cosine = f32x4.pmax(f32x4.div(f32x4.add(tilt, f32x4.splat(sunUp)), length), f32x4.splat(0));
      const words = i32x4.trunc_sat_f32x4_s(f32x4.add(f32x4.mul(cosine, f32x4.splat(254)), f32x4.splat(1.5)));
      const halves = i16x8.narrow_i32x4_s(words, words);
      v128.store32_lane(greys + y * width + x, i8x16.narrow_i16x8_u(halves, halves), 0);
    }
  }
}
