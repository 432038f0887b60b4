// Heights from slopes, over a box of cells with a border of one. law.ts has the equations.

import { f32At, i32At } from '../drainage/cells.simd';
import { FIRST_DIAGONAL, HELD, LEAST_FALL } from '../drainage/directions';

/** Keeps land above the sea where it hardly rises. */
const LEAST_DROP_M: f32 = 1e-6;
/** No ground is this high, so a mean that is has taken in a wall. */
const TOO_HIGH_M: f32 = 1e10;
/** In cells. */
const MOST_SWAY: i32 = 3;
/** What a line of 0 among 1 is at most, once it has been smoothed twice. */
const STILL: f32 = 0.73;

/** One instruction, where `min` is several for the sake of NaN. */
function lower(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.splat(a), f32x4.splat(b)), 0);
}

function justAbove(height: f32): f32 {
  return height * <f32>(1 + LEAST_FALL) + LEAST_DROP_M;
}

function raisedTo(base: v128, power: f32): v128 {
  if (power === 1) return base;
  if (power === 0.5) return f32x4.sqrt(base);
  return f32x4(
    Mathf.pow(f32x4.extract_lane(base, 0), power),
    Mathf.pow(f32x4.extract_lane(base, 1), power),
    Mathf.pow(f32x4.extract_lane(base, 2), power),
    Mathf.pow(f32x4.extract_lane(base, 3), power),
  );
}

/** The steady slope of each free cell, as its rise in metres over one cell's length. It is worked in 1 / S, which may be 0. */
export function steadyRises(
  rises: usize,
  links: usize,
  drained: usize,
  rates: usize,
  limits: usize,
  cells: i32,
  incision: f32,
  creep: f32,
  m: f32,
  n: f32,
  criticalCells: f32,
  alluvialCells: f32,
  gullyCells: f32,
  gullyEasing: f32,
  cellM: f32,
): void {
  const one = f32x4.splat(1);
  for (let at: usize = 0; at < <usize>cells * 4; at += 16) {
    if (load<u32>(links + at / 4) === 0) continue;
    const area = v128.load(drained + at);
    const perRate = f32x4.div(one, v128.load(rates + at));
    const power = f32x4.mul(f32x4.mul(f32x4.splat(incision), perRate), inline.always(raisedTo(area, m)));
    let rivers = v128.and(inline.always(raisedTo(power, 1 / n)), f32x4.ge(area, f32x4.splat(criticalCells)));
    if (v128.any_true(f32x4.gt(area, f32x4.splat(alluvialCells)))) {
      rivers = f32x4.div(rivers, f32x4.sqrt(f32x4.sqrt(f32x4.pmax(one, f32x4.div(area, f32x4.splat(alluvialCells))))));
    }
    const run = f32x4.add(rivers, f32x4.div(f32x4.mul(f32x4.splat(creep), perRate), f32x4.pmax(area, one)));
    const gullied = f32x4.div(area, f32x4.add(area, f32x4.splat(gullyCells)));
    const easing = f32x4.add(f32x4.splat(2), f32x4.mul(f32x4.splat(2 * gullyEasing), gullied));
    const limit = f32x4.div(easing, v128.load(limits + at));
    const root = f32x4.sqrt(f32x4.add(f32x4.mul(run, run), f32x4.mul(limit, limit)));
    v128.store(rises + at, f32x4.div(f32x4.splat(2 * cellM), f32x4.add(run, root)));
  }
}

/**
 * Lowers each cell that is not held to the least height that its rise allows above any neighbour, in one pass down the
 * box and one back up (Rosenfeld and Pfaltz 1966). Every cell that is lowered has a lower neighbour.
 */
export function spreadHeights(heights: usize, rises: usize, links: usize, widths: usize, stride: i32, rows: i32): void {
  for (let way = 1; way >= -1; way -= 2) {
    const behind = <isize>(-4 * way * stride);
    for (let y = way > 0 ? 1 : rows - 2; y > 0 && y < rows - 1; y += way) {
      const width = inline.always(f32At(widths, y * stride));
      const diagonal = sqrt<f32>(1 + width * width);
      let cell = y * stride + (way > 0 ? 1 : stride - 2);
      let last = inline.always(f32At(heights, cell - way));
      for (let x = 2; x < stride; x++, cell += way) {
        const at = heights + <usize>cell * 4;
        let height = load<f32>(at);
        if (load<u8>(links + cell) !== <u8>HELD) {
          const rise = inline.always(f32At(rises, cell)) + LEAST_DROP_M;
          const corner = inline.always(lower(load<f32>(at + behind - 4), load<f32>(at + behind + 4)));
          const fromRow = inline.always(lower(load<f32>(at + behind) + rise, corner + rise * diagonal));
          height = inline.always(lower(height, fromRow * <f32>(1 + LEAST_FALL)));
          height = inline.always(lower(height, (last + rise * width) * <f32>(1 + LEAST_FALL)));
          store<f32>(at, height);
        }
        last = height;
      }
    }
  }
}

/** The length of a link, in every lane, among cells of some width. */
function lengthOf(link: i32, width: v128): v128 {
  const links = i32x4.splat(link);
  const isDown = i32x4.gt_s(links, i32x4.splat(2));
  const east = v128.and(width, v128.or(v128.not(isDown), i32x4.ge_s(links, i32x4.splat(<i32>FIRST_DIAGONAL))));
  return f32x4.sqrt(f32x4.add(f32x4.mul(east, east), v128.and(isDown, f32x4.splat(1))));
}

/** From the outlets up, sets each cell above its receiver by its rise over the link's length. */
export function climbLinks(
  heights: usize,
  rises: usize,
  links: usize,
  receivers: usize,
  widths: usize,
  order: usize,
  count: i32,
): void {
  for (let i = count - 1; i >= 0; i--) {
    const cell = inline.always(i32At(order, i));
    const length = inline.always(lengthOf(load<u8>(links + cell), v128.load32_splat(widths + <usize>cell * 4)));
    const below = inline.always(f32At(heights, inline.always(i32At(receivers, cell))));
    const rise = inline.always(f32At(rises, cell)) * f32x4.extract_lane(length, 0);
    store<f32>(heights + <usize>cell * 4, inline.always(justAbove(below + rise)));
  }
}

/**
 * The same, but no cell stands higher than gives it its rise as a true gradient, taken from the lower neighbour along
 * each axis (Rouy and Tourin 1992). Hillsides then face any way, and not only the grid's eight.
 */
export function climbSlopes(
  heights: usize,
  rises: usize,
  links: usize,
  receivers: usize,
  widths: usize,
  order: usize,
  count: i32,
  stride: i32,
): void {
  const row = <usize>stride * 4;
  const zero = f32x4.splat(0);
  const quarter = f32x4.splat(0.25);
  const one = f32x4.splat(1);
  for (let i = count - 1; i >= 0; i--) {
    const cell = inline.always(i32At(order, i));
    const at = heights + <usize>cell * 4;
    // Each cell waits on its neighbours, so all is kept in vectors, whose least and most take one instruction.
    const width = v128.load32_splat(widths + <usize>cell * 4);
    const rise = v128.load32_splat(rises + <usize>cell * 4);
    const alongLink = f32x4.mul(rise, inline.always(lengthOf(load<u8>(links + cell), width)));
    const squares = f32x4.add(one, f32x4.mul(width, width));
    const below = v128.load32_splat(heights + <usize>inline.always(i32At(receivers, cell)) * 4);
    const across = f32x4.sub(f32x4.pmin(v128.load32_splat(at - 4), v128.load32_splat(at + 4)), below);
    const down = f32x4.sub(f32x4.pmin(v128.load32_splat(at - row), v128.load32_splat(at + row)), below);
    // A neighbour that is too high to drain to has no say, which is the same as holding it at that height.
    const a = f32x4.pmin(across, f32x4.add(down, rise));
    const b = f32x4.pmin(down, f32x4.add(across, f32x4.mul(rise, width)));
    const apart = f32x4.sub(a, b);
    const root = f32x4.sqrt(
      f32x4.pmax(zero, f32x4.sub(f32x4.mul(squares, f32x4.mul(rise, rise)), f32x4.mul(apart, apart))),
    );
    const sum = f32x4.add(f32x4.add(a, f32x4.mul(b, f32x4.mul(width, width))), f32x4.mul(width, root));
    const onSlope = f32x4.mul(sum, f32x4.div(one, squares));
    const drop = f32x4.pmax(f32x4.mul(quarter, alongLink), f32x4.pmin(alongLink, onSlope));
    store<f32>(at, inline.always(justAbove(f32x4.extract_lane(f32x4.add(below, drop), 0))));
  }
}

/** Moves each height of land a share of the way to the mean of the nine around it, weighted 1 2 1 both ways. */
export function smoothHeights(heights: usize, out: usize, share: f32, stride: i32, cells: i32): void {
  const row = <usize>stride * 4;
  const two = f32x4.splat(2);
  for (let at = row; at < <usize>cells * 4 - row; at += 16) {
    const here = v128.load(heights + at);
    let sum = f32x4.splat(0);
    for (let line = -1; line <= 1; line++) {
      const middle = heights + at + <isize>line * <isize>row;
      const three = f32x4.add(
        f32x4.add(v128.load(middle - 4), v128.load(middle + 4)),
        f32x4.mul(two, v128.load(middle)),
      );
      sum = f32x4.add(sum, line === 0 ? f32x4.mul(two, three) : three);
    }
    const mean = f32x4.mul(sum, f32x4.splat(1.0 / 16));
    const moves = v128.and(f32x4.gt(here, f32x4.splat(0)), f32x4.lt(mean, f32x4.splat(TOO_HIGH_M)));
    v128.store(out + at, f32x4.add(here, v128.and(moves, f32x4.mul(f32x4.splat(share), f32x4.sub(mean, here)))));
  }
}

/** Turns each cell's class into its kind, by a table. The sea, which is kind 0, is at 0, and all else is unreached. */
export function startGround(kinds: usize, table: usize, heights: usize, cells: i32, unreached: f32): void {
  for (let cell = 0; cell < cells; cell++) {
    const kind = load<u8>(table + load<u8>(kinds + cell));
    store<u8>(kinds + cell, kind);
    store<i32>(heights + <usize>cell * 4, reinterpret<i32>(unreached) & -(<i32>(kind !== 0)));
  }
}

/** Turns a unit noise v into the rock's hardness, exp(0.18 v + 0.03 (v² − 1)), in place. */
export function hardenRock(values: usize, cells: i32): void {
  const one = f32x4.splat(1);
  for (let at = values; at < values + <usize>cells * 4; at += 16) {
    const v = v128.load(at);
    const power = f32x4.sub(
      f32x4.mul(v, f32x4.add(f32x4.splat(0.18), f32x4.mul(f32x4.splat(0.03), v))),
      f32x4.splat(0.03),
    );
    // The square of the series for half the power.
    const series = f32x4.add(
      f32x4.splat(0.5),
      f32x4.mul(power, f32x4.add(f32x4.splat(0.125), f32x4.mul(power, f32x4.splat(1.0 / 48)))),
    );
    const root = f32x4.add(one, f32x4.mul(power, series));
    v128.store(at, f32x4.mul(root, root));
  }
}

/**
 * Gives each cell of land the height that lies a little way off, by two unit noises times `cells`, and never more than
 * MOST_SWAY away. It fades as `room` falls from 1. The shore stays where it is, and so does ground beside a wall.
 */
export function swayHeights(
  heights: usize,
  out: usize,
  easts: usize,
  souths: usize,
  room: usize,
  cells: f32,
  stride: i32,
  rows: i32,
): void {
  const row = stride * 4;
  const most = f32x4.splat(<f32>MOST_SWAY);
  const first = (MOST_SWAY + 2) * stride;
  for (let cell = first; cell < rows * stride - first; cell += 4) {
    const at = heights + cell * 4;
    const here = v128.load(at);
    const sides = f32x4.pmax(
      f32x4.pmax(v128.load(at - 4), v128.load(at + 4)),
      f32x4.pmax(v128.load(at - row), v128.load(at + row)),
    );
    const moves = v128.and(f32x4.gt(here, f32x4.splat(0)), f32x4.lt(sides, f32x4.splat(TOO_HIGH_M)));
    if (!v128.any_true(moves)) continue;
    const freedom = f32x4.mul(f32x4.sub(v128.load(room + cell * 4), f32x4.splat(STILL)), f32x4.splat(1 / (1 - STILL)));
    const reach = f32x4.mul(f32x4.splat(cells), f32x4.pmax(freedom, f32x4.splat(0)));
    const east = f32x4.pmax(f32x4.neg(most), f32x4.pmin(most, f32x4.mul(reach, v128.load(easts + cell * 4))));
    const south = f32x4.pmax(f32x4.neg(most), f32x4.pmin(most, f32x4.mul(reach, v128.load(souths + cell * 4))));
    const steps = f32x4.add(
      f32x4.add(f32x4.floor(east), f32x4(0, 1, 2, 3)),
      f32x4.mul(f32x4.floor(south), f32x4.splat(<f32>stride)),
    );
    const offsets = i32x4.shl(i32x4.trunc_sat_f32x4_s(steps), 2);
    const across = f32x4.sub(east, f32x4.floor(east));
    const above = inline.always(blendPairs(at, offsets, across));
    const below = inline.always(blendPairs(at + row, offsets, across));
    const swayed = f32x4.add(above, f32x4.mul(f32x4.sub(south, f32x4.floor(south)), f32x4.sub(below, above)));
    const isKept = v128.and(moves, f32x4.lt(f32x4.abs(swayed), f32x4.splat(TOO_HIGH_M)));
    v128.store(out + cell * 4, v128.bitselect(f32x4.pmax(swayed, f32x4.mul(here, f32x4.splat(0.5))), here, isKept));
  }
}

/** In each lane, a share of the way from the value so many bytes on to the one after it. */
function blendPairs(at: usize, offsets: v128, shares: v128): v128 {
  const low = v128.load64_lane(
    at + i32x4.extract_lane(offsets, 1),
    v128.load64_zero(at + i32x4.extract_lane(offsets, 0)),
    1,
  );
  const high = v128.load64_lane(
    at + i32x4.extract_lane(offsets, 3),
    v128.load64_zero(at + i32x4.extract_lane(offsets, 2)),
    1,
  );
  const firsts = v128.shuffle<f32>(low, high, 0, 2, 4, 6);
  return f32x4.add(firsts, f32x4.mul(shares, f32x4.sub(v128.shuffle<f32>(low, high, 1, 3, 5, 7), firsts)));
}
