// Distances from the shore over a box of cells, where `mask` is 0 at sea, 1 on land and 2 beyond the world's edge.

/** Squared distances must fit 16 bits. */
const FURTHEST: i32 = 180;

/** Each cell's rows to the nearest shore in its column, up to `most`. A shore is land with sea at a side. */
function findRises(mask: usize, width: i32, height: i32, most: i32, rises: usize, row: i32): bool {
  const one = i16x8.splat(1);
  const cap = i16x8.splat(<i16>most);
  let shores = i16x8.splat(0);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x += 8) {
      const at = mask + y * width + x;
      const to = rises + y * row + 2 * x;
      const across = i16x8.min_u(v128.load8x8_u(at - 1), v128.load8x8_u(at + 1));
      const least = i16x8.min_u(across, i16x8.min_u(v128.load8x8_u(at - width), v128.load8x8_u(at + width)));
      const isInside = i16x8.lt_s(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(<i16>(width - 1 - x)));
      const isShore = v128.and(isInside, v128.and(i16x8.eq(v128.load8x8_u(at), one), i16x8.eq(least, i16x8.splat(0))));
      shores = v128.or(shores, isShore);
      v128.store(to, v128.andnot(i16x8.min_u(i16x8.add(v128.load(to - row), one), cap), isShore));
    }
  }
  for (let x = 0; x < width; x += 8) {
    const to = rises + (height - 1) * row + 2 * x;
    v128.store(to, i16x8.min_u(i16x8.add(v128.load(to - row), one), cap));
  }
  for (let y = height - 2; y >= 0; y--) {
    for (let to = rises + y * row, end = to + 2 * width; to < end; to += 16)
      v128.store(to, i16x8.min_u(v128.load(to), i16x8.add(v128.load(to + row), one)));
  }
  return v128.any_true(shores);
}

export function shoreWorkBytes(width: i32, height: i32): i32 {
  return 2 * (width + FURTHEST + 8) * (height + 2);
}

/** Stores four distances, each less a half: negative on land. */
function storeSigned(squares: v128, mask: usize, reach: f32, out: usize): void {
  const distances = f32x4.pmin(f32x4.sqrt(f32x4.convert_i32x4_s(squares)), f32x4.splat(reach));
  const kinds = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(mask)));
  const signs = i32x4.shl(i32x4.ne(kinds, i32x4.splat(0)), 31);
  v128.store(out, f32x4.sub(v128.xor(distances, signs), f32x4.splat(0.5)));
}

/** Exact, as far as `reach`: the least of dx² + rise² along each row. Returns whether there is any shore. */
export function measureShores(mask: usize, width: i32, height: i32, reach: f32, work: usize, out: usize): bool {
  const most = min(<i32>ceil(reach), FURTHEST);
  // Each row ends in a gap with no shore, which also serves as the start of the next.
  const row = 2 * (width + FURTHEST + 8);
  const rises = work + row;
  const cap = i16x8.splat(<i16>most);
  for (let at = work; at < work + <usize>shoreWorkBytes(width, height); at += 16) v128.store(at, cap);
  if (!findRises(mask, width, height, most, rises, row)) return false;
  for (let y = 0; y < height; y++) {
    const line = rises + y * row;
    let first = width + most;
    let last = -2 * most;
    for (let x = 0; x < width; x += 8) {
      if (!v128.any_true(i16x8.lt_u(v128.load(line + 2 * x), cap))) continue;
      first = min(first, x);
      last = x;
    }
    for (let x = 0; x < width; x += 8) {
      let best = i16x8.mul(cap, cap);
      for (let dx = max(0, max(first - x, x - last) - 7); dx < most; dx++) {
        const across = i16x8.splat(<i16>(dx * dx));
        if (i16x8.all_true(i16x8.le_u(best, across))) break;
        const rise = i16x8.min_u(v128.load(line + 2 * (x - dx)), v128.load(line + 2 * (x + dx)));
        best = i16x8.min_u(best, i16x8.add_sat_u(i16x8.mul(rise, rise), across));
      }
      const at = y * width + x;
      inline.always(storeSigned(i32x4.extend_low_i16x8_u(best), mask + at, reach, out + at * 4));
      inline.always(storeSigned(i32x4.extend_high_i16x8_u(best), mask + at + 4, reach, out + at * 4 + 16));
    }
  }
  return true;
}

/** Moves each distance toward its blurred value by no more than `most`, and keeps it `least` from 0 on its own side. */
export function roundShores(distances: usize, blurred: usize, cells: i32, most: f32, least: f32): void {
  for (let at: usize = 0; at < <usize>cells * 4; at += 16) {
    const own = v128.load(distances + at);
    const change = f32x4.pmin(
      f32x4.pmax(f32x4.sub(v128.load(blurred + at), own), f32x4.splat(-most)),
      f32x4.splat(most),
    );
    const sign = v128.and(own, i32x4.splat(1 << 31));
    v128.store(distances + at, v128.xor(f32x4.pmax(v128.xor(f32x4.add(own, change), sign), f32x4.splat(least)), sign));
  }
}

/** Turns depths into heights, none of which is nearer to 0 than `least`. Returns the highest. */
export function sinkFloor(depths: usize, cells: i32, least: f32): f32 {
  let highest = f32x4.splat(-Infinity);
  for (let cell = 0; cell < cells; cell += 4) {
    const heights = f32x4.neg(f32x4.pmax(v128.load(depths + cell * 4), f32x4.splat(least)));
    v128.store(depths + cell * 4, heights);
    const isInside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(cells - cell));
    highest = f32x4.pmax(highest, v128.bitselect(heights, highest, isInside));
  }
  highest = f32x4.pmax(highest, v128.shuffle<f32>(highest, highest, 2, 3, 0, 1));
  return max(f32x4.extract_lane(highest, 0), f32x4.extract_lane(highest, 1));
}
