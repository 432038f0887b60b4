// Box filters by running sums, which are float64 so that they do not drift. `places` has, for each place from the
// first tap of the first cell on, the column or row that it reads.

function offsetAt(places: usize, index: i32, bytes: usize): usize {
  return <usize>load<i32>(places + <usize>index * 4) * bytes;
}

export function boxAlongRows(values: usize, out: usize, width: i32, height: i32, taps: i32, places: usize): void {
  const perTap = 1.0 / <f64>taps;
  for (let y = 0; y < height; y++, values += width * 4) {
    let sum: f64 = 0;
    for (let i = 0; i < taps; i++) sum += load<f32>(values + inline.always(offsetAt(places, i, 4)));
    for (let x = 0; x < width; x++, out += 4) {
      store<f32>(out, <f32>(sum * perTap));
      const entering = <f64>load<f32>(values + inline.always(offsetAt(places, x + taps, 4)));
      sum += entering - <f64>load<f32>(values + inline.always(offsetAt(places, x, 4)));
    }
  }
}

function pairAt(at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}

/** `sums` is working space for a row of float64. */
export function boxDownColumns(
  values: usize,
  out: usize,
  width: i32,
  height: i32,
  taps: i32,
  places: usize,
  sums: usize,
): void {
  const row = <usize>width * 4;
  const perTap = f64x2.splat(1.0 / <f64>taps);
  memory.fill(sums, 0, 2 * row + 8);
  for (let i = 0; i < taps; i++) {
    const line = values + offsetAt(places, i, row);
    for (let x: usize = 0; x < row; x += 8)
      v128.store(sums + 2 * x, f64x2.add(v128.load(sums + 2 * x), inline.always(pairAt(line + x))));
  }
  for (let y = 0; y < height; y++, out += row) {
    const entering = values + offsetAt(places, y + taps, row);
    const leaving = values + offsetAt(places, y, row);
    for (let x: usize = 0; x < row; x += 8) {
      const sum = v128.load(sums + 2 * x);
      v128.store64_lane(out + x, f32x4.demote_f64x2_zero(f64x2.mul(sum, perTap)), 0);
      const change = f64x2.sub(inline.always(pairAt(entering + x)), inline.always(pairAt(leaving + x)));
      v128.store(sums + 2 * x, f64x2.add(sum, change));
    }
  }
}
