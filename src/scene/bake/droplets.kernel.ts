/**
 * Droplet erosion (Beyer 2015), made independent of order: within a round every droplet reads frozen heights, and
 * adds what it does to whole-number tallies. Lengths and heights are both counted in cells.
 */

import { lerp4 } from '../../core/kernels/simd/lanes.simd';
import { scramble } from '../../core/kernels/simd/lattice.simd';
import { i32At } from '../../processes/drainage/flow.simd';

const INERTIA: f32 = 0.3;
/** The load that a droplet can carry, for each unit of its drop in a step. */
const CAPACITY: f32 = 2.5;
/** The shares of spare capacity that it lifts in a step, and of surplus load that it drops. */
const LIFTED: f32 = 0.08;
const DROPPED: f32 = 0.2;
/** Each cell has two tallies, side by side: its change of height and the water that crossed it, in these units. */
const TALLY_UNITS: f32 = 65536;
const WATER_UNITS: f32 = 256;

/** Droplets stepped together: enough that none waits on its own last step. */
const BATCH = 64;
/**
 * Where each attribute's array of BATCH values starts. A droplet's place is its first cell and an offset, so that
 * rounding does not depend on where a window starts.
 */
enum Field {
  Cell = 0,
  East = 256,
  South = 512,
  HeadingEast = 768,
  HeadingSouth = 1024,
  Height = 1280,
  Load = 1536,
  Water = 1792,
}
const DROPLETS = memory.data(BATCH * 32, 16);

/** Two neighbouring heights for each of two droplets. */
function pairsAt(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

function addTo(at: usize, amounts: v128): void {
  v128.store(at, i32x4.add(v128.load(at), amounts));
}

/** Rounds to whole numbers: adding 1.5 × 2²³ moves them to the bottom of the mantissa. */
function whole(values: v128): v128 {
  const shift = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(values, shift), shift);
}

/** Shares four droplets' change and water between the cell of each and the cell east of it. */
function tallyRow(tallies: usize, cells: v128, change: v128, water: v128, eastShare: v128): void {
  const eastChange = f32x4.mul(change, eastShare);
  const eastWater = f32x4.mul(water, eastShare);
  const a = whole(f32x4.sub(change, eastChange));
  const b = whole(f32x4.sub(water, eastWater));
  const c = whole(eastChange);
  const d = whole(eastWater);
  const westLow = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const eastLow = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const westHigh = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const eastHigh = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  addTo(tallies + (i32x4.extract_lane(cells, 0) << 3), v128.shuffle<i64>(westLow, eastLow, 0, 2));
  addTo(tallies + (i32x4.extract_lane(cells, 1) << 3), v128.shuffle<i64>(westLow, eastLow, 1, 3));
  addTo(tallies + (i32x4.extract_lane(cells, 2) << 3), v128.shuffle<i64>(westHigh, eastHigh, 0, 2));
  addTo(tallies + (i32x4.extract_lane(cells, 3) << 3), v128.shuffle<i64>(westHigh, eastHigh, 1, 3));
}

/** Four droplets trade load with the ground that they have reached, turn downhill, and move on by one cell. */
function step(four: usize, heights: usize, tallies: usize, stride: i32, lastCell: i32, perMetre: f32): void {
  const zero = f32x4.splat(0);
  const east = v128.load(four + Field.East);
  const south = v128.load(four + Field.South);
  const column = f32x4.floor(east);
  const row = f32x4.floor(south);
  const x = f32x4.sub(east, column);
  const y = f32x4.sub(south, row);
  const offset = whole(f32x4.add(column, f32x4.mul(row, f32x4.splat(<f32>stride))));
  // One that leaves the window spoils only its margin.
  const cells = i32x4.min_u(i32x4.add(v128.load(four + Field.Cell), offset), i32x4.splat(lastCell));
  const a = heights + (i32x4.extract_lane(cells, 0) << 2);
  const b = heights + (i32x4.extract_lane(cells, 1) << 2);
  const c = heights + (i32x4.extract_lane(cells, 2) << 2);
  const d = heights + (i32x4.extract_lane(cells, 3) << 2);
  const below = <usize>stride * 4;
  const northLow = pairsAt(a, b);
  const northHigh = pairsAt(c, d);
  const southLow = pairsAt(a + below, b + below);
  const southHigh = pairsAt(c + below, d + below);
  const northWest = v128.shuffle<f32>(northLow, northHigh, 0, 2, 4, 6);
  const southWest = v128.shuffle<f32>(southLow, southHigh, 0, 2, 4, 6);
  const northRise = f32x4.sub(v128.shuffle<f32>(northLow, northHigh, 1, 3, 5, 7), northWest);
  const southRise = f32x4.sub(v128.shuffle<f32>(southLow, southHigh, 1, 3, 5, 7), southWest);
  const north = f32x4.add(northWest, f32x4.mul(x, northRise));
  const riseSouth = f32x4.sub(f32x4.add(southWest, f32x4.mul(x, southRise)), north);
  const riseEast = lerp4(northRise, southRise, y);
  const height = f32x4.add(north, f32x4.mul(y, riseSouth));

  // The sea ends a droplet.
  const water = v128.and(v128.load(four + Field.Water), f32x4.gt(height, zero));
  const drop = f32x4.mul(f32x4.sub(v128.load(four + Field.Height), height), f32x4.splat(perMetre));
  const capacity = f32x4.mul(f32x4.pmin(f32x4.pmax(drop, zero), f32x4.splat(1)), f32x4.splat(CAPACITY));
  const load = v128.load(four + Field.Load);
  const surplus = f32x4.sub(load, capacity);
  const share = v128.bitselect(f32x4.splat(DROPPED), f32x4.splat(LIFTED), f32x4.gt(surplus, zero));
  const change = f32x4.mul(f32x4.mul(surplus, share), water);
  v128.store(four + Field.Load, f32x4.sub(load, change));
  v128.store(four + Field.Height, height);
  v128.store(four + Field.Water, water);

  const changeUnits = f32x4.mul(change, f32x4.splat(TALLY_UNITS));
  const waterUnits = f32x4.mul(water, f32x4.splat(WATER_UNITS));
  const southChange = f32x4.mul(changeUnits, y);
  const southWater = f32x4.mul(waterUnits, y);
  inline.always(tallyRow(tallies, cells, f32x4.sub(changeUnits, southChange), f32x4.sub(waterUnits, southWater), x));
  inline.always(tallyRow(tallies + 2 * below, cells, southChange, southWater, x));

  const pull = f32x4.div(f32x4.splat(1 - INERTIA), lengthOf(riseEast, riseSouth));
  const inertia = f32x4.splat(INERTIA);
  const toEast = f32x4.sub(f32x4.mul(v128.load(four + Field.HeadingEast), inertia), f32x4.mul(riseEast, pull));
  const toSouth = f32x4.sub(f32x4.mul(v128.load(four + Field.HeadingSouth), inertia), f32x4.mul(riseSouth, pull));
  const toUnit = f32x4.div(water, lengthOf(toEast, toSouth));
  const headingEast = f32x4.mul(toEast, toUnit);
  const headingSouth = f32x4.mul(toSouth, toUnit);
  v128.store(four + Field.HeadingEast, headingEast);
  v128.store(four + Field.HeadingSouth, headingSouth);
  v128.store(four + Field.East, f32x4.add(east, headingEast));
  v128.store(four + Field.South, f32x4.add(south, headingSouth));
}

/** Never quite zero. */
function lengthOf(x: v128, y: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)), f32x4.splat(1e-20)));
}

function runBatch(count: i32, heights: usize, tallies: usize, stride: i32, rows: i32, steps: i32, cellM: f32): void {
  // Headings, heights and loads start at 0. With a height of 0 the first step has no drop, and lifts nothing.
  memory.fill(DROPLETS + Field.HeadingEast, 0, BATCH * 16);
  for (let i = 0; i < BATCH; i++) store<f32>(DROPLETS + Field.Water + i * 4, <f32>(<i32>(i < count)));
  for (let taken = 0; taken < steps; taken++) {
    let four = DROPLETS;
    do {
      inline.always(step(four, heights, tallies, stride, (rows - 1) * stride - 2, 1 / cellM));
      four += 16;
    } while (four < DROPLETS + <usize>count * 4);
  }
}

function place(droplet: i32, cell: i32, key: i32): void {
  const hash = i32x4.extract_lane(scramble(i32x4.splat(~key)), 0);
  const at = DROPLETS + droplet * 4;
  store<i32>(at + Field.Cell, cell);
  store<f32>(at + Field.East, <f32>(hash >>> 22) / 1024 - 0.5);
  store<f32>(at + Field.South, <f32>((hash >>> 12) & 1023) / 1024 - 0.5);
}

/** Columns rained on at a time, so that the rows which droplets reach stay in cache. */
const STRIP = 256;

/**
 * Starts a droplet in each cell, `inset` or more from the edge, with the chance share · density, and tallies its run.
 * Draws come from the sum of the cell's two keys and `round`. `stride` and `inset` are multiples of 4.
 */
export function rainDroplets(
  heights: usize,
  densities: usize,
  tallies: usize,
  columnKeys: usize,
  rowKeys: usize,
  stride: i32,
  rows: i32,
  inset: i32,
  round: i32,
  share: f32,
  steps: i32,
  cellM: f32,
): void {
  let count = 0;
  for (let strip = inset; strip < stride - inset; strip += STRIP) {
    for (let y = inset; y < rows - inset; y++) {
      const rowKey = inline.always(i32At(rowKeys, y)) + round;
      for (let x = strip; x < min(strip + STRIP, stride - inset); x += 4) {
        const cell = y * stride + x;
        const hash = inline.always(scramble(i32x4.add(i32x4.splat(rowKey), v128.load(columnKeys + x * 4))));
        const chance = f32x4.mul(v128.load(densities + cell * 4), f32x4.splat(share * 16777216));
        let found = i32x4.bitmask(f32x4.lt(f32x4.convert_i32x4_s(i32x4.shr_u(hash, 8)), chance));
        for (; found !== 0; found &= found - 1) {
          place(count++, cell + ctz(found), rowKey + inline.always(i32At(columnKeys, x + ctz(found))));
          if (count < BATCH) continue;
          runBatch(count, heights, tallies, stride, rows, steps, cellM);
          count = 0;
        }
      }
    }
  }
  if (count > 0) runBatch(count, heights, tallies, stride, rows, steps, cellM);
}

function changesAt(tally: usize): v128 {
  return v128.shuffle<i32>(v128.load(tally), v128.load(tally, 16), 0, 2, 4, 6);
}

/**
 * Ends a round: writes the changed heights to `out`, and clears the changes. Droplets cannot see each other's work,
 * so no cell is cut as low as its lowest neighbour or the sea, nor filled above its highest neighbour.
 */
export function settleDroplets(heights: usize, tallies: usize, stride: i32, rows: i32, cellM: f32, out: usize): void {
  const row = <usize>stride * 4;
  const zero = f32x4.splat(0);
  for (let at = row; at < row * (rows - 1); at += 16) {
    const tally = tallies + 2 * at;
    const across = i32x4.add(changesAt(tally - 8), changesAt(tally + 8));
    const along = i32x4.add(changesAt(tally - 2 * row), changesAt(tally + 2 * row));
    const eighths = i32x4.add(i32x4.shl(changesAt(tally), 2), i32x4.add(across, along));
    const change = f32x4.mul(f32x4.convert_i32x4_s(eighths), f32x4.splat(cellM / TALLY_UNITS / 8));
    const here = v128.load(heights + at);
    const west = v128.load(heights + at - 4);
    const east = v128.load(heights + at + 4);
    const north = v128.load(heights + at - row);
    const south = v128.load(heights + at + row);
    const lowest = f32x4.pmax(f32x4.pmin(f32x4.pmin(west, east), f32x4.pmin(north, south)), zero);
    const highest = f32x4.pmax(f32x4.pmax(west, east), f32x4.pmax(north, south));
    const mostCut = f32x4.mul(f32x4.pmin(f32x4.sub(lowest, here), zero), f32x4.splat(0.8));
    const mostFill = f32x4.mul(f32x4.pmax(f32x4.sub(highest, here), zero), f32x4.splat(0.5));
    const held = f32x4.pmin(f32x4.pmax(change, mostCut), mostFill);
    v128.store(out + at, f32x4.add(here, v128.and(held, f32x4.gt(here, zero))));
  }
  for (let tally = tallies; tally < tallies + 2 * row * rows; tally += 16) {
    v128.store(tally, v128.and(v128.load(tally), i32x4(0, -1, 0, -1)));
  }
}

/** 255 √share, held to a byte. */
function storeLevels(at: usize, share: v128): void {
  const root = f32x4.sqrt(f32x4.pmin(f32x4.pmax(share, f32x4.splat(0)), f32x4.splat(1)));
  const words = whole(f32x4.mul(root, f32x4.splat(255)));
  const halves = i16x8.narrow_i32x4_s(words, words);
  v128.store32_lane(at, i8x16.narrow_i16x8_u(halves, halves), 0);
}

/** The three maps of what droplets did. They are white at `fullVisits` crossings, and at `fullM` cut or laid. */
export function mapDroplets(
  before: usize,
  after: usize,
  tallies: usize,
  cells: i32,
  fullVisits: f32,
  fullM: f32,
  flow: usize,
  wear: usize,
  deposit: usize,
): void {
  for (let cell = 0; cell < cells; cell += 4) {
    const water = f32x4.convert_i32x4_s(changesAt(tallies + cell * 8 + 4));
    const rise = f32x4.mul(
      f32x4.sub(v128.load(after + cell * 4), v128.load(before + cell * 4)),
      f32x4.splat(1 / fullM),
    );
    inline.always(storeLevels(flow + cell, f32x4.mul(water, f32x4.splat(1 / (WATER_UNITS * fullVisits)))));
    inline.always(storeLevels(wear + cell, f32x4.neg(rise)));
    inline.always(storeLevels(deposit + cell, rise));
  }
}
