// Flow over a box of cells with a border of one. Rows are `stride` cells long, a whole number of vectors.

import { scramble } from '../../core/kernels/simd/lattice.simd';
import { f32At, i32At } from './cells.simd';
import { HELD, PIT, WALL_M } from './directions';

/** Cells ordered at a time: few enough to stay in cache, enough that their work does not wait on itself. */
const BAND_CELLS = 8192;

function linksAt(links: usize, cell: i32): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(links + cell)));
}

function freeLanes(links: usize, cell: i32): v128 {
  return i32x4.ne(inline.always(linksAt(links, cell)), i32x4.splat(<i32>HELD));
}

function storeBytes(at: usize, words: v128): void {
  const halves = i16x8.narrow_i32x4_s(words, words);
  v128.store32_lane(at, i8x16.narrow_i16x8_s(halves, halves), 0);
}

function scrambled(word: v128): v128 {
  const h = inline.always(scramble(word));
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
 * Gives each cell that is not held its steepest lower neighbour, after weighting its eight slopes by fixed hashed
 * factors in 1 ± jitter (after Fairfield and Leymarie 1991). A cell with none is a pit, and its own receiver.
 */
export function findReceivers(
  heights: usize,
  links: usize,
  receivers: usize,
  widths: usize,
  columnKeys: usize,
  rowKeys: usize,
  stride: i32,
  rows: i32,
  jitter: f32,
): void {
  const row = <usize>stride * 4;
  const least = f32x4.splat(1 - jitter);
  const step = f32x4.splat(jitter / 7.5);
  // By direction, each plus one: west, east, north, south, then the four corners.
  const eastward = i8x16(0, 2, 1, 1, 0, 2, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0);
  const southward = i8x16(1, 1, 0, 2, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let y = 1; y < rows - 1; y++) {
    const rowKey = i32x4.splat(inline.always(i32At(rowKeys, y)));
    const width = inline.always(f32At(widths, y * stride));
    const leastSide = f32x4.div(least, f32x4.splat(width));
    const stepSide = f32x4.div(step, f32x4.splat(width));
    const leastCorner = f32x4.div(least, f32x4.splat(sqrt<f32>(1 + width * width)));
    const stepCorner = f32x4.div(step, f32x4.splat(sqrt<f32>(1 + width * width)));
    for (let x = 0; x < stride; x += 4) {
      const cell = y * stride + x;
      const cells = i32x4.add(i32x4.splat(cell), i32x4(0, 1, 2, 3));
      if (load<u32>(links + cell) === 0) {
        v128.store(receivers + <usize>cell * 4, cells);
        continue;
      }
      const at = heights + <usize>cell * 4;
      const here = v128.load(at);
      const hash = inline.always(scrambled(i32x4.add(rowKey, v128.load(columnKeys + <usize>x * 4))));
      let best = inline.always(rankedSlope(at - 4, here, hash, 0, leastSide, stepSide));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + 4, here, hash, 1, leastSide, stepSide)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row, here, hash, 2, least, step)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row, here, hash, 3, least, step)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row - 4, here, hash, 4, leastCorner, stepCorner)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at - row + 4, here, hash, 5, leastCorner, stepCorner)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row - 4, here, hash, 6, leastCorner, stepCorner)));
      best = i32x4.max_s(best, inline.always(rankedSlope(at + row + 4, here, hash, 7, leastCorner, stepCorner)));

      const isFree = inline.always(freeLanes(links, cell));
      const flows = v128.and(isFree, i32x4.gt_s(best, i32x4.splat(7)));
      const direction = v128.and(best, i32x4.splat(7));
      const lookup = v128.or(direction, i32x4.splat(0x80808000));
      const down = i32x4.mul(i8x16.swizzle(southward, lookup), i32x4.splat(stride));
      const offset = i32x4.sub(i32x4.add(down, i8x16.swizzle(eastward, lookup)), i32x4.splat(stride + 1));
      v128.store(receivers + <usize>cell * 4, i32x4.add(cells, v128.and(offset, flows)));
      const link = v128.bitselect(i32x4.add(direction, i32x4.splat(1)), i32x4.splat(<i32>PIT), flows);
      inline.always(storeBytes(links + cell, v128.and(link, isFree)));
    }
  }
}

/** The receivers that links lead to. */
export function followLinks(links: usize, receivers: usize, stride: i32, cells: i32): void {
  // By link, each plus one, as in neighbours.ts.
  const eastward = i8x16(1, 0, 2, 1, 1, 0, 2, 0, 2, 1, 0, 0, 0, 0, 0, 0);
  const southward = i8x16(1, 1, 1, 0, 2, 0, 0, 2, 2, 1, 0, 0, 0, 0, 0, 0);
  for (let cell = stride; cell < cells - stride; cell += 4) {
    const lookup = v128.or(inline.always(linksAt(links, cell)), i32x4.splat(0x80808000));
    const down = i32x4.mul(i8x16.swizzle(southward, lookup), i32x4.splat(stride));
    const corners = i32x4.add(i32x4.splat(cell - stride - 1), i32x4(0, 1, 2, 3));
    v128.store(receivers + <usize>cell * 4, i32x4.add(corners, i32x4.add(down, i8x16.swizzle(eastward, lookup))));
  }
}

/** Lists the free cells that have no lower neighbour, and returns their count. */
export function listPits(heights: usize, links: usize, stride: i32, cells: i32, list: usize): i32 {
  const row = <usize>stride * 4;
  let count = 0;
  for (let cell = stride; cell < cells - stride; cell += 4) {
    if (load<u32>(links + cell) === 0) continue;
    const at = heights + <usize>cell * 4;
    let lowest = f32x4.pmin(v128.load(at - 4), v128.load(at + 4));
    for (let side: usize = 0; side <= 8; side += 4)
      lowest = f32x4.pmin(lowest, f32x4.pmin(v128.load(at - row - 4 + side), v128.load(at + row - 4 + side)));
    let found = i32x4.bitmask(v128.and(f32x4.ge(lowest, v128.load(at)), inline.always(freeLanes(links, cell))));
    for (; found !== 0; found &= found - 1, count++) store<i32>(list + <usize>count * 4, cell + ctz(found));
  }
  return count;
}

/** Lists the free cells that drain at least so much, and returns their count. */
export function listRivers(drained: usize, links: usize, cells: i32, least: f32, list: usize): i32 {
  let count = 0;
  for (let cell = 0; cell < cells; cell += 4) {
    const isLarge = f32x4.ge(v128.load(drained + <usize>cell * 4), f32x4.splat(least));
    let found = i32x4.bitmask(v128.and(isLarge, inline.always(freeLanes(links, cell))));
    for (; found !== 0; found &= found - 1, count++) store<i32>(list + <usize>count * 4, cell + ctz(found));
  }
  return count;
}

/** Counts the donors that each free cell waits for. A held cell gets a count that never runs out. */
function countDonors(links: usize, receivers: usize, stride: i32, cells: i32, waiting: usize, sources: usize): void {
  const row = <usize>stride * 4;
  memory.fill(waiting, 100, cells);
  memory.fill(sources, 0, cells + 32);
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
    const counts = v128.bitselect(i32x4.neg(matches), i32x4.splat(100), inline.always(freeLanes(links, cell)));
    inline.always(storeBytes(waiting + cell, counts));
    inline.always(storeBytes(sources + cell, i32x4.eq(counts, i32x4.splat(0))));
  }
}

/**
 * Lists the free cells so that each comes before its receiver, and adds each one's amount to all downstream of it.
 * A cell joins the list when its last donor has (Kahn 1962). Returns the list's length.
 */
export function gatherFlow(
  links: usize,
  receivers: usize,
  stride: i32,
  cells: i32,
  waiting: usize,
  sources: usize,
  order: usize,
  amounts: usize,
): i32 {
  countDonors(links, receivers, stride, cells, waiting, sources);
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
      if (receiver === cell) continue;
      const gathered = inline.always(f32At(amounts, receiver)) + inline.always(f32At(amounts, cell));
      store<f32>(amounts + <usize>receiver * 4, gathered);
      const left = <i32>load<u8>(waiting + receiver) - 1;
      store<u8>(waiting + receiver, left);
      // Storing always and counting only sometimes spares a branch that could not be predicted.
      store<i32>(order + <usize>listed * 4, receiver);
      listed += <i32>(left === 0);
    }
  }
  return listed;
}

/** Frees the cells inside the border that are neither sea nor wall. */
export function freeLand(heights: usize, links: usize, stride: i32, width: i32, rows: i32): void {
  for (let y = 1; y <= rows; y++) {
    for (let cell = y * stride; cell < (y + 1) * stride; cell += 4) {
      const here = v128.load(heights + <usize>cell * 4);
      const isLand = v128.and(f32x4.gt(here, f32x4.splat(0)), f32x4.lt(here, f32x4.splat(<f32>WALL_M / 2)));
      inline.always(storeBytes(links + cell, v128.and(isLand, i32x4.splat(<i32>PIT))));
    }
    store<u8>(links + y * stride, HELD);
    memory.fill(links + y * stride + width + 1, <u8>HELD, stride - width - 1);
  }
}

/** From the outlets up, gives each cell that has no label, which is one below 0, that of its receiver. */
export function passLabelsUp(labels: usize, receivers: usize, order: usize, count: i32): void {
  for (let i = count - 1; i >= 0; i--) {
    const cell = inline.always(i32At(order, i));
    if (inline.always(i32At(labels, cell)) >= 0) continue;
    store<i32>(labels + <usize>cell * 4, inline.always(i32At(labels, inline.always(i32At(receivers, cell)))));
  }
}

/** `flowCode` of land.ts for every cell, or 0 for one that is held. The logarithm is the float's own bits, bent. */
export function codeFlow(drained: usize, links: usize, codes: usize, cells: i32): void {
  for (let cell = 0; cell < cells; cell += 4) {
    const bits = i32x4.sub(f32x4.pmax(v128.load(drained + <usize>cell * 4), f32x4.splat(1)), i32x4.splat(127 << 23));
    const rough = f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 8388608));
    const part = f32x4.sub(rough, f32x4.floor(rough));
    const bend = f32x4.mul(f32x4.splat(0.345), f32x4.mul(part, f32x4.sub(f32x4.splat(1), part)));
    const code = i32x4.trunc_sat_f32x4_s(
      f32x4.add(f32x4.mul(f32x4.add(rough, bend), f32x4.splat(8)), f32x4.splat(1.5)),
    );
    const halves = i16x8.narrow_i32x4_s(v128.and(code, inline.always(freeLanes(links, cell))), code);
    v128.store32_lane(codes + cell, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}
