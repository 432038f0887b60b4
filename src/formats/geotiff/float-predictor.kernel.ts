// TIFF predictor 3 (Adobe's TIFF Technical Note 3): a row's samples are split into byte planes, most significant
// first, and each byte is replaced by its difference from the byte a pixel before.

function withoutNaN(values: v128, fill: v128): v128 {
  return v128.bitselect(values, fill, f32x4.eq(values, values));
}

/** Narrows rows of float64 to float32 rows `outStride` samples apart, with `fill` for NaN. */
export function narrowRows(out: usize, outStride: i32, values: usize, width: i32, height: i32, fill: f32): void {
  const fills = f32x4.splat(fill);
  const rowBytes = <usize>width * 4;
  for (let row = 0; row < height; row++) {
    let at: usize = 0;
    do {
      const low = f32x4.demote_f64x2_zero(v128.load(values + 2 * at));
      const high = f32x4.demote_f64x2_zero(v128.load(values + 2 * at, 16));
      v128.store(out + at, inline.always(withoutNaN(v128.shuffle<u64>(low, high, 0, 2), fills)));
      at += 16;
    } while (at < rowBytes);
    out += <usize>outStride * 4;
    values += 2 * rowBytes;
  }
}

/** Four float32 as four words, each holding one byte of all four, the most significant first. */
function groupBytes(at: usize): v128 {
  const floats = v128.load(at);
  return i8x16.shuffle(floats, floats, 3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12);
}

/** Applies the predictor, in place, to rows of float32 whose width is a multiple of 16. `planes` is room for a row. */
export function applyFloatPredictor(rows: usize, width: i32, height: i32, planes: usize): void {
  const planeBytes = <usize>width;
  for (let row = 0; row < height; row++) {
    let at: usize = 0;
    do {
      const a = inline.always(groupBytes(rows + 4 * at));
      const b = inline.always(groupBytes(rows + 4 * at + 16));
      const c = inline.always(groupBytes(rows + 4 * at + 32));
      const d = inline.always(groupBytes(rows + 4 * at + 48));
      const highAB = v128.shuffle<u32>(a, b, 0, 4, 1, 5);
      const highCD = v128.shuffle<u32>(c, d, 0, 4, 1, 5);
      const lowAB = v128.shuffle<u32>(a, b, 2, 6, 3, 7);
      const lowCD = v128.shuffle<u32>(c, d, 2, 6, 3, 7);
      v128.store(planes + at, v128.shuffle<u64>(highAB, highCD, 0, 2));
      v128.store(planes + at + planeBytes, v128.shuffle<u64>(highAB, highCD, 1, 3));
      v128.store(planes + at + 2 * planeBytes, v128.shuffle<u64>(lowAB, lowCD, 0, 2));
      v128.store(planes + at + 3 * planeBytes, v128.shuffle<u64>(lowAB, lowCD, 1, 3));
      at += 16;
    } while (at < planeBytes);

    at = 0;
    do {
      v128.store(rows + at, i8x16.sub(v128.load(planes + at), v128.load(planes + at - 1)));
      at += 16;
    } while (at < 4 * planeBytes);
    store<u8>(rows, load<u8>(planes));
    rows += 4 * planeBytes;
  }
}

/** The running sum of bytes, in four doubling steps a vector. */
function sumAdjacent(out: usize, bytes: usize, count: usize): void {
  const zero = i8x16.splat(0);
  const lastLane = i8x16.splat(15);
  let carry = zero;
  let at: usize = 0;
  do {
    let sums = v128.load(bytes + at);
    sums = i8x16.add(sums, i64x2.shl(sums, 8));
    sums = i8x16.add(sums, i64x2.shl(sums, 16));
    sums = i8x16.add(sums, i64x2.shl(sums, 32));
    sums = i8x16.add(sums, i8x16.shuffle(sums, zero, 16, 16, 16, 16, 16, 16, 16, 16, 7, 7, 7, 7, 7, 7, 7, 7));
    sums = i8x16.add(sums, carry);
    v128.store(out + at, sums);
    carry = i8x16.swizzle(sums, lastLane);
    at += 16;
  } while (at < count);
}

function sumStrided(out: usize, bytes: usize, count: usize, stride: usize): void {
  memory.copy(out, bytes, stride);
  for (let at = stride; at < count; at++) store<u8>(out + at, load<u8>(bytes + at) + load<u8>(out + at - stride));
}

/** Joins four byte planes into float32, sixteen samples at a time, and returns how many samples that covered. */
function joinFourPlanes(out: usize, planes: usize, count: usize): usize {
  let at: usize = 0;
  for (; at + 16 <= count; at += 16) {
    const a = v128.load(planes + at + 3 * count);
    const b = v128.load(planes + at + 2 * count);
    const c = v128.load(planes + at + count);
    const d = v128.load(planes + at);
    const firstAB = i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const firstCD = i8x16.shuffle(c, d, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const lastAB = i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    const lastCD = i8x16.shuffle(c, d, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    v128.store(out + 4 * at, v128.shuffle<u16>(firstAB, firstCD, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(out + 4 * at, v128.shuffle<u16>(firstAB, firstCD, 4, 12, 5, 13, 6, 14, 7, 15), 16);
    v128.store(out + 4 * at, v128.shuffle<u16>(lastAB, lastCD, 0, 8, 1, 9, 2, 10, 3, 11), 32);
    v128.store(out + 4 * at, v128.shuffle<u16>(lastAB, lastCD, 4, 12, 5, 13, 6, 14, 7, 15), 48);
  }
  return at;
}

/** Undoes the predictor in place, leaving little-endian samples. `planes` is room for a row. */
export function undoFloatPredictor(
  rows: usize,
  width: i32,
  height: i32,
  samplesPerPixel: i32,
  sampleBytes: i32,
  planes: usize,
): void {
  const count = <usize>(width * samplesPerPixel);
  const size = <usize>sampleBytes;
  for (let row = 0; row < height; row++) {
    if (samplesPerPixel === 1) sumAdjacent(planes, rows, count * size);
    else sumStrided(planes, rows, count * size, samplesPerPixel);
    for (let sample = size === 4 ? joinFourPlanes(rows, planes, count) : 0; sample < count; sample++) {
      for (let byte: usize = 0; byte < size; byte++) {
        store<u8>(rows + sample * size + byte, load<u8>(planes + (size - 1 - byte) * count + sample));
      }
    }
    rows += count * size;
  }
}
