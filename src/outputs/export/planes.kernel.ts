/** Moving rectangles of samples. Widths and strides are in bytes. */

export function pasteRows(from: usize, fromStride: i32, to: usize, toStride: i32, width: i32, rows: i32): void {
  for (let row = 0; row < rows; row++, from += fromStride, to += toStride) {
    let at = 0;
    for (; at + 16 <= width; at += 16) v128.store(to + at, v128.load(from + at));
    for (; at < width; at++) store<u8>(to + at, load<u8>(from + at));
  }
}

/** The total of a rectangle of bytes. */
export function sumRows(from: usize, stride: i32, width: i32, rows: i32): i32 {
  let sums = i32x4.splat(0);
  for (let row = 0; row < rows; row++, from += stride) {
    for (let at = 0; at < width; at += 16) {
      const isInside = i8x16.lt_s(
        i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        i8x16.splat(<i8>min(width - at, 16)),
      );
      const pairs = i16x8.extadd_pairwise_i8x16_u(v128.and(v128.load(from + at), isInside));
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(pairs));
    }
  }
  const halves = i32x4.add(sums, v128.shuffle<i64>(sums, sums, 1, 0));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}
