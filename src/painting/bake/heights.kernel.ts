/** Writes the least and the most of some heights as two float32, and returns how many lie outside a range. */
export function measureHeights(heights: usize, count: i32, low: f32, high: f32, out: usize): i32 {
  const first = v128.load32_splat(heights);
  let least = first;
  let most = first;
  let outside = 0;
  for (let cell = 0; cell < count; cell += 4) {
    const isInside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - cell));
    const four = v128.bitselect(v128.load(heights + cell * 4), first, isInside);
    least = f32x4.pmin(least, four);
    most = f32x4.pmax(most, four);
    const isBeyond = v128.or(f32x4.lt(four, f32x4.splat(low)), f32x4.gt(four, f32x4.splat(high)));
    outside += popcnt(i32x4.bitmask(v128.and(isBeyond, isInside)));
  }
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
  store<f32>(out, min(f32x4.extract_lane(least, 0), f32x4.extract_lane(least, 1)));
  store<f32>(out, max(f32x4.extract_lane(most, 0), f32x4.extract_lane(most, 1)), 4);
  return outside;
}

function levelsOf(heights: usize, low: v128, perMetre: v128): v128 {
  const pair = f64x2.promote_low_f32x4(v128.load64_zero(heights));
  return i32x4.trunc_sat_f64x2_s_zero(f64x2.add(f64x2.mul(f64x2.sub(pair, low), perMetre), f64x2.splat(0.5)));
}

/** Heights as the nearest levels from 0 to 65535. */
export function heightLevels(heights: usize, count: i32, lowM: f64, levelsAMetre: f64, out: usize): void {
  const low = f64x2.splat(lowM);
  const perMetre = f64x2.splat(levelsAMetre);
  for (let cell = 0; cell < count; cell += 4) {
    const first = inline.always(levelsOf(heights + cell * 4, low, perMetre));
    const four = v128.shuffle<i32>(first, inline.always(levelsOf(heights + cell * 4 + 8, low, perMetre)), 0, 1, 4, 5);
    v128.store64_lane(out + cell * 2, i16x8.narrow_i32x4_u(four, four), 0);
  }
}

/** The means of squares of so many cells. Those of the last column and row may be cut short. `sums` holds one row. */
export function meanHeights(heights: usize, width: i32, rows: i32, factor: i32, sums: usize, out: usize): void {
  for (let top = 0; top < rows; top += factor) {
    const down = min(factor, rows - top);
    for (let x = 0; x < width; x += 4) {
      let sum = f32x4.splat(0);
      for (let y = top; y < top + down; y++) sum = f32x4.add(sum, v128.load(heights + (y * width + x) * 4));
      v128.store(sums + x * 4, sum);
    }
    for (let left = 0; left < width; left += factor, out += 4) {
      const across = min(factor, width - left);
      let sum: f32 = 0;
      for (let x = left; x < left + across; x++) sum += load<f32>(sums + x * 4);
      store<f32>(out, sum / <f32>(across * down));
    }
  }
}
