// Flow over a grid with a border of one cell. `links` holds a byte a cell: what joins it to its receiver.
import { DIAGONAL, f32At, i32At, PIT, SEA, STRAIGHT } from './flow.simd';

/** Cells ordered at a time: few enough to stay in cache, enough that their work does not wait on itself. */
const BAND_CELLS = 8192;
/** While area is gathered, a cell's lowest bits count the donors it waits for, so that one addition updates both. */
const WAITING_BITS = 4;

function landLanes(links: usize, cell: i32): v128 {
  return i32x4.ne(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(links + cell))), i32x4.splat(SEA));
}

function storeBytes(at: usize, words: v128): void {
  const halves = i16x8.narrow_i32x4_s(words, words);
  v128.store32_lane(at, i8x16.narrow_i16x8_s(halves, halves), 0);
}

function scrambled(word: v128): v128 {
  let h = i32x4.mul(v128.xor(word, i32x4.shr_u(word, 16)), i32x4.splat(0x7feb352d));
  h = i32x4.mul(v128.xor(h, i32x4.shr_u(h, 15)), i32x4.splat(0x846ca68b));
  return v128.xor(h, i32x4.shr_u(h, 16));
}

/**
 * The weighted slope towards one neighbour, with the neighbour's number in its lowest three bits. Positive floats
 * order as integers do, so one integer maximum finds the steepest slope and its direction together.
 */
function rankedSlope(at: usize, here: v128, hash: v128, direction: i32, least: v128, step: v128): v128 {
  const draw = f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(hash, direction * 4), i32x4.splat(15)));
  const slope = f32x4.mul(f32x4.sub(here, v128.load(at)), f32x4.add(least, f32x4.mul(draw, step)));
  return v128.or(v128.and(slope, i32x4.splat(~7)), i32x4.splat(direction));
}

/**
 * Gives each land cell its steepest lower neighbour, after weighting its eight slopes by fixed hashed factors in
 * 1 ± jitter (after Fairfield and Leymarie 1991). Returns whether any cell has none.
 */
export function routeGrid(
  heights: usize,
  links: usize,
  receivers: usize,
  columnKeys: usize,
  rowKeys: usize,
  stride: i32,
  rows: i32,
  jitter: f32,
): bool {
  const row = <usize>stride * 4;
  const least = f32x4.splat(1 - jitter);
  const step = f32x4.splat(jitter / 7.5);
  const leastDiagonal = f32x4.mul(least, f32x4.splat(Mathf.SQRT1_2));
  const stepDiagonal = f32x4.mul(step, f32x4.splat(Mathf.SQRT1_2));
  // By direction, each plus one: west, east, north, south, then the four corners.
  const eastward = i8x16(0, 2, 1, 1, 0, 2, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0);
  const southward = i8x16(1, 1, 0, 2, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0);
  let pits = i32x4.splat(0);
  for (let y = 1; y < rows - 1; y++) {
    const rowKey = i32x4.splat(inline.always(i32At(rowKeys, y)));
    for (let x = 0; x < stride; x += 4) {
      const cell = y * stride + x;
      if (load<u32>(links + cell) === 0) continue;
      const at = heights + <usize>cell * 4;
      const here = v128.load(at);
      const hash = inline.always(scrambled(i32x4.add(rowKey, v128.load(columnKeys + <usize>x * 4))));
      let best = inline.always(rankedSlope(at - 4, here, hash, 0, least, step));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + 4, here, hash, 1, least, step)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row, here, hash, 2, least, step)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row, here, hash, 3, least, step)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row - 4, here, hash, 4, leastDiagonal, stepDiagonal)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row + 4, here, hash, 5, leastDiagonal, stepDiagonal)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row - 4, here, hash, 6, leastDiagonal, stepDiagonal)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row + 4, here, hash, 7, leastDiagonal, stepDiagonal)));

      const isLand = inline.always(landLanes(links, cell));
      const flows = v128.and(isLand, i32x4.gt_s(best, i32x4.splat(7)));
      const direction = v128.and(best, i32x4.splat(7));
      const lookup = v128.or(direction, i32x4.splat(0x80808000));
      const down = i32x4.mul(i8x16.swizzle(southward, lookup), i32x4.splat(stride));
      const offset = i32x4.sub(i32x4.add(down, i8x16.swizzle(eastward, lookup)), i32x4.splat(stride + 1));
      const cells = i32x4.add(i32x4.splat(cell), i32x4(0, 1, 2, 3));
      v128.store(receivers + <usize>cell * 4, i32x4.add(cells, v128.and(offset, flows)));

      const isPit = v128.andnot(isLand, flows);
      pits = v128.or(pits, isPit);
      const length = i32x4.add(i32x4.splat(STRAIGHT), i32x4.shr_u(direction, 2));
      const link = v128.or(v128.and(length, flows), v128.and(i32x4.splat(PIT), isPit));
      inline.always(storeBytes(links + cell, link));
    }
  }
  return v128.any_true(pits);
}

/** Starts each land cell's tally, of one cell drained and its donors yet to come, and marks those with no donor. */
function countDonors(links: usize, receivers: usize, stride: i32, cells: i32, sources: usize, tallies: usize): void {
  const row = <usize>stride * 4;
  for (let cell = stride; cell < cells - stride; cell += 4) {
    if (load<u32>(links + cell) === 0) continue;
    const at = receivers + <usize>cell * 4;
    const here = i32x4.add(i32x4.splat(cell), i32x4(0, 1, 2, 3));
    // A true comparison is −1.
    let matches = i32x4.add(i32x4.eq(v128.load(at - 4), here), i32x4.eq(v128.load(at + 4), here));
    for (let side: usize = 0; side <= 8; side += 4) {
      matches = i32x4.add(matches, i32x4.eq(v128.load(at - row - 4 + side), here));
      matches = i32x4.add(matches, i32x4.eq(v128.load(at + row - 4 + side), here));
    }
    const isLand = inline.always(landLanes(links, cell));
    v128.store(tallies + <usize>cell * 4, i32x4.sub(i32x4.splat(1 << WAITING_BITS), matches));
    inline.always(storeBytes(sources + cell, v128.and(isLand, i32x4.eq(matches, i32x4.splat(0)))));
  }
}

/**
 * Lists the land cells so that each comes before its receiver, and counts the cells that drain through each.
 * A cell joins the list when its last donor has (Kahn 1962). Returns the list's length.
 */
export function gatherGrid(
  links: usize,
  receivers: usize,
  stride: i32,
  cells: i32,
  sources: usize,
  order: usize,
  drained: usize,
): i32 {
  countDonors(links, receivers, stride, cells, sources, drained);
  let done = 0;
  let listed = 0;
  for (let band = 0; band < cells; band += BAND_CELLS) {
    for (let first = band; first < min(band + BAND_CELLS, cells); first += 32) {
      let found = i8x16.bitmask(v128.load(sources + first)) | (i8x16.bitmask(v128.load(sources + first, 16)) << 16);
      for (; found !== 0; found &= found - 1, listed++) store<i32>(order + <usize>listed * 4, first + ctz(found));
    }
    for (; done < listed; done++) {
      const cell = inline.always(i32At(order, done));
      const receiver = inline.always(i32At(receivers, cell));
      const tally = inline.always(i32At(drained, cell));
      store<i32>(drained + <usize>cell * 4, tally >> WAITING_BITS);
      if (receiver === cell || load<u8>(links + receiver) === SEA) continue;
      const gathered = inline.always(i32At(drained, receiver)) + tally - 1;
      store<i32>(drained + <usize>receiver * 4, gathered);
      // Storing always and counting only sometimes spares a branch that could not be predicted.
      store<i32>(order + <usize>listed * 4, receiver);
      listed += <i32>((gathered & ((1 << WAITING_BITS) - 1)) === 0);
    }
  }
  return listed;
}

/** The drop x at which power · xⁿ + linear · x = supply, by Newton's method on log x, which converges from above. */
function balancedDrop(power: f32, n: f32, linear: f32, supply: f32): f32 {
  if (supply <= 0) return 0;
  if (power === 0) return supply / linear;
  let drop = min(supply / linear, Mathf.pow(supply / power, 1 / n));
  for (let i = 0; i < 12 && drop > 0; i++) {
    const cut = power * Mathf.pow(drop, n);
    const excess = (cut + linear * drop - supply) / (n * cut + linear * drop);
    drop *= Mathf.exp(-excess);
    if (excess < 0.02) break;
  }
  return drop;
}

/** One instruction, where `min` is several for the sake of NaN. */
function lower(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.splat(a), f32x4.splat(b)), 0);
}

/** The height whose upwind gradient is `steepest`, given the lower neighbour along each axis (Rouy and Tourin 1992). */
function reposeHeight(across: f32, down: f32, steepest: f32): f32 {
  const gap = abs(across - down);
  if (gap >= steepest) return min(across, down) + steepest;
  return (across + down + sqrt<f32>(2 * steepest * steepest - gap * gap)) / 2;
}

/**
 * One Gauss-Seidel sweep from the outlets up, towards the balance of uplift with incision and creep:
 *   rate = incision · cellsᵐ · (drop / length)ⁿ + creep · Σ (z − z of four neighbours) + inertia · (z − z before).
 * Each cell is held above its receiver, so that no pit forms, and to a gradient of `steepest` a cell.
 */
export function relaxGrid(
  heights: usize,
  rates: usize,
  links: usize,
  receivers: usize,
  drained: usize,
  order: usize,
  count: i32,
  stride: i32,
  incision: f32,
  diagonalIncision: f32,
  m: f32,
  n: f32,
  criticalCells: f32,
  creep: f32,
  inertia: f32,
  steepest: f32,
): void {
  const row = <usize>stride * 4;
  const linear: f32 = 4 * creep + inertia;
  for (let i = count - 1; i >= 0; i--) {
    const cell = inline.always(i32At(order, i));
    const at = heights + <usize>cell * 4;
    const isDiagonal = <f32>(<i32>(load<u8>(links + cell) === DIAGONAL));
    const below = inline.always(f32At(heights, inline.always(i32At(receivers, cell))));
    const cells = <f32>inline.always(i32At(drained, cell));
    let power =
      (incision + isDiagonal * (diagonalIncision - incision)) * (m === 0.5 ? sqrt(cells) : Mathf.pow(cells, m));
    if (cells < criticalCells) power = 0;
    const west = load<f32>(at - 4);
    const east = load<f32>(at + 4);
    const north = load<f32>(at - row);
    const south = load<f32>(at + row);
    const around: f32 = west + east + north + south - 4 * below;
    const supply = inline.always(f32At(rates, cell)) + creep * around + inertia * (load<f32>(at) - below);
    let drop = n === 1 ? supply / (power + linear) : balancedDrop(power, n, linear, supply);
    const across = inline.always(lower(west, east)) - below;
    const down = inline.always(lower(north, south)) - below;
    if (drop > inline.always(lower(across, down)) + steepest * Mathf.SQRT1_2) {
      drop = min(drop, reposeHeight(across, down, steepest));
    }
    const most: f32 = steepest * (1 + isDiagonal * (Mathf.SQRT2 - 1));
    if (drop > most) drop = most;
    const least: f32 = below * 2.4e-7 + 1e-6;
    if (drop < least) drop = least;
    store<f32>(at, below + drop);
  }
}
