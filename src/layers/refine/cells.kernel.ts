/** Moves rectangles of a level's cells, and reads between them. Strides count values. */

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

/** Catmull and Rom's (1974) spline from the value at an address to the next, which is `step` bytes on. */
function splineAt(at: usize, step: i32, t: f64): f64 {
  if (t === 0) return load<f64>(at);
  const a = load<f64>(at - step);
  const b = load<f64>(at);
  const c = load<f64>(at + step);
  const d = load<f64>(at + 2 * step);
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/** Places count cells from the world's first, and the cells start at (column, row). `lines` holds `height` × `xCount`. */
export function splineCellsOnGrid(
  cells: usize,
  column: f64,
  row: f64,
  width: i32,
  height: i32,
  xs: usize,
  xCount: i32,
  ys: usize,
  yCount: i32,
  lines: usize,
  out: usize,
): void {
  for (let j = 0, to = lines; j < height; j++) {
    for (let i = 0; i < xCount; i++, to += 8) {
      const x = load<f64>(xs + i * 8);
      store<f64>(to, inline.always(splineAt(cells + (j * width + <i32>(floor(x) - column)) * 8, 8, x - floor(x))));
    }
  }
  for (let j = 0; j < yCount; j++) {
    const y = load<f64>(ys + j * 8);
    const from = lines + <i32>(floor(y) - row) * xCount * 8;
    for (let i = 0; i < xCount; i++, out += 8)
      store<f64>(out, inline.always(splineAt(from + i * 8, xCount * 8, y - floor(y))));
  }
}

const LINES = memory.data(32, 16);

export function splineCellsAtPoints(
  cells: usize,
  column: f64,
  row: f64,
  width: i32,
  xs: usize,
  ys: usize,
  count: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i++) {
    const x = load<f64>(xs + i * 8);
    const y = load<f64>(ys + i * 8);
    const at = cells + (<i32>(floor(y) - row) * width + <i32>(floor(x) - column)) * 8;
    for (let line = 0; line < 4; line++)
      store<f64>(LINES + line * 8, inline.always(splineAt(at + (line - 1) * width * 8, 8, x - floor(x))));
    store<f64>(out + i * 8, inline.always(splineAt(LINES + 8, 8, y - floor(y))));
  }
}
