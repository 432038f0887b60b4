// The streams of a coarser level, as nodes in the cells of a box of a finer one. A node's link leads to `steps[link]`
// nodes further on, and `east` and `south` give that step in the coarse cells.

import { f32At, i32At } from '../drainage/cells.simd';
import { HELD, LEAST_FALL } from '../drainage/directions';

/** How far a node moves toward the middle of its neighbours up and down the river, and by a unit of noise. */
const EASING: f32 = 0.5;
const BEND: f32 = 0.3;

/** Lists the nodes that drain at least so much, and gives each the link by which its largest donor comes. Returns the count. */
export function listStreams(
  flow: usize,
  links: usize,
  steps: usize,
  nodes: i32,
  leastCode: i32,
  largest: usize,
  backs: usize,
  list: usize,
): i32 {
  memory.fill(largest, 0, nodes);
  memory.copy(backs, links, nodes);
  let count = 0;
  for (let node = 0; node < nodes; node++) {
    store<i32>(list + <usize>count * 4, node);
    count += <i32>(<i32>load<u8>(flow + node) >= leastCode);
  }
  for (let i = 0; i < count; i++) {
    const node = inline.always(i32At(list, i));
    const link = <i32>load<u8>(links + node);
    const next = node + inline.always(i32At(steps, link));
    const own = <i32>load<u8>(flow + node);
    const most = <i32>load<u8>(largest + next);
    store<u8>(backs + next, select<i32>(link, load<u8>(backs + next), own > most));
    store<u8>(largest + next, max(own, most));
  }
  return count;
}

/** Moves the listed nodes along one axis, from `places` and within its ends. `way` gives each link's step along it. */
export function bendStreams(
  places: usize,
  list: usize,
  count: i32,
  links: usize,
  backs: usize,
  way: usize,
  noise: usize,
  scale: f32,
  least: f32,
  most: f32,
): void {
  for (let i = 0; i < count; i++) {
    const node = inline.always(i32At(list, i));
    const turn = inline.always(i32At(way, load<u8>(links + node))) - inline.always(i32At(way, load<u8>(backs + node)));
    const shift = (EASING / 2) * <f32>turn + BEND * inline.always(f32At(noise, node));
    let place = inline.always(f32At(places, node)) + shift * scale;
    if (place < least) place = least;
    if (place > most) place = most;
    store<f32>(places + <usize>node * 4, place);
  }
}

/**
 * Lowers the cells under each listed node's link to its old heights, and lists those of large rivers. Returns their count.
 * Under the largest, `room` is made next to nothing.
 */
export function drawStreams(
  list: usize,
  count: i32,
  flow: usize,
  links: usize,
  steps: usize,
  formers: usize,
  xs: usize,
  ys: usize,
  heldCode: i32,
  heights: usize,
  cellLinks: usize,
  stride: i32,
  rows: i32,
  held: usize,
  trunkCode: i32,
  room: usize,
): i32 {
  let listed = 0;
  for (let i = 0; i < count; i++) {
    const node = inline.always(i32At(list, i));
    const next = node + inline.always(i32At(steps, load<u8>(links + node)));
    if (next === node) continue;
    const from = inline.always(f32At(formers, node));
    const to = inline.always(f32At(formers, next));
    const x = floor(inline.always(f32At(xs, node)));
    const y = floor(inline.always(f32At(ys, node)));
    const east = floor(inline.always(f32At(xs, next))) - x;
    const south = floor(inline.always(f32At(ys, next))) - y;
    const length = f32x4.extract_lane(
      f32x4.pmax(f32x4.pmax(f32x4.splat(abs(east)), f32x4.splat(abs(south))), f32x4.splat(1)),
      0,
    );
    const first = f32x4(x, y, from, 0);
    const change = f32x4(east, south, max<f32>(to, 0) - from, 0);
    const isHeld = <i32>(<i32>load<u8>(flow + node) >= heldCode);
    const isTrunk = <i32>load<u8>(flow + node) >= trunkCode;
    for (let step: f32 = 0; step <= length; step++) {
      const along = f32x4.div(f32x4.mul(change, f32x4.splat(step)), f32x4.splat(length));
      const place = i32x4.trunc_sat_f32x4_s(f32x4.add(first, f32x4.floor(f32x4.add(along, f32x4.splat(0.5)))));
      const column = i32x4.extract_lane(place, 0);
      const row = i32x4.extract_lane(place, 1);
      if (<u32>column >= <u32>stride || <u32>row >= <u32>rows) continue;
      const at = row * stride + column;
      if (load<u8>(cellLinks + at) === <u8>HELD) continue;
      const bed = f32x4.pmax(f32x4.add(first, along), f32x4.splat(<f32>LEAST_FALL));
      v128.store32_lane(heights + <usize>at * 4, f32x4.pmin(v128.load32_splat(heights + <usize>at * 4), bed), 2);
      store<i32>(held + <usize>listed * 4, at);
      listed += isHeld;
      if (isTrunk) store<f32>(room + <usize>at * 4, <f32>LEAST_FALL);
    }
  }
  return listed;
}
