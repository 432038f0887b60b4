/** Moves rectangles of values within kernel memory. Strides count values. */

/** to = offset + scale × from, all in float32. */
export function copyCells(
  from: usize,
  fromStride: i32,
  to: usize,
  toStride: i32,
  width: i32,
  height: i32,
  scale: f32,
  offset: f32,
): void {
  const scales = f32x4.splat(scale);
  const offsets = f32x4.splat(offset);
  for (let row = 0; row < height; row++, from += fromStride * 4, to += toStride * 4) {
    let at = 0;
    for (; at + 4 <= width; at += 4)
      v128.store(to + at * 4, f32x4.add(offsets, f32x4.mul(scales, v128.load(from + at * 4))));
    for (; at < width; at++) store<f32>(to + at * 4, offset + scale * load<f32>(from + at * 4));
  }
}

/** The same, from float32 to float64. */
export function widenCells(
  from: usize,
  fromStride: i32,
  to: usize,
  toStride: i32,
  width: i32,
  height: i32,
  scale: f64,
  offset: f64,
): void {
  const scales = f64x2.splat(scale);
  const offsets = f64x2.splat(offset);
  for (let row = 0; row < height; row++, from += fromStride * 4, to += toStride * 8) {
    let at = 0;
    for (; at + 2 <= width; at += 2)
      v128.store(
        to + at * 8,
        f64x2.add(offsets, f64x2.mul(scales, f64x2.promote_low_f32x4(v128.load64_zero(from + at * 4)))),
      );
    if (at < width) store<f64>(to + at * 8, offset + scale * <f64>load<f32>(from + at * 4));
  }
}

/** From float64 to float32, as they are. */
export function narrowCells(from: usize, fromStride: i32, to: usize, toStride: i32, width: i32, height: i32): void {
  for (let row = 0; row < height; row++, from += fromStride * 8, to += toStride * 4) {
    let at = 0;
    for (; at + 2 <= width; at += 2)
      v128.store64_lane(to + at * 4, f32x4.demote_f64x2_zero(v128.load(from + at * 8)), 0);
    if (at < width) store<f32>(to + at * 4, <f32>load<f64>(from + at * 8));
  }
}

export function copyBytes(from: usize, fromStride: i32, to: usize, toStride: i32, width: i32, height: i32): void {
  for (let row = 0; row < height; row++, from += fromStride, to += toStride) {
    let at = 0;
    for (; at + 16 <= width; at += 16) v128.store(to + at, v128.load(from + at));
    for (; at < width; at++) store<u8>(to + at, load<u8>(from + at));
  }
}
