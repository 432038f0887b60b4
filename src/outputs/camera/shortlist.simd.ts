/** A small tree of all that a packet of rays may meet, found by interval arithmetic (Boulos, Wald and Shirley 2006). */
import {
  KIND_BITS,
  LINK,
  NODE,
  NODE_CHILDREN,
  NODE_WORDS,
  NOTHING,
  RAY_DIRECTION,
  RAY_WORDS,
  SHORTLIST_NODES,
} from './records';

const NODE_BYTES = 4 * NODE_WORDS;
/** With room for the levels above them. */
const MOST_ITEMS = 2 * SHORTLIST_NODES;

/** The address of the least x of an item in a run of nodes. */
function slotOf(nodes: usize, item: i32): usize {
  return nodes + NODE_BYTES * (item >> 2) + 4 * (item & 3);
}

/** Puts nodes over the items in a run of nodes, four by four, and returns the root. */
function stacked(nodes: usize, count: i32): u32 {
  for (let item = count; item === 0 || (item & 3) !== 0; item++) {
    for (let side = 0; side < 6; side++) store<f32>(slotOf(nodes, item) + 16 * side, side & 1 ? -Infinity : Infinity);
    store<u32>(slotOf(nodes, item), NOTHING, 4 * NODE_CHILDREN);
  }
  if (count <= 4) return <u32>nodes + NODE;
  const nodeCount = (count + 3) >> 2;
  const above = nodes + NODE_BYTES * nodeCount;
  for (let item = 0; item < nodeCount; item++) {
    const node = nodes + NODE_BYTES * item;
    for (let side = 0; side < 96; side += 32) {
      let low = v128.load(node + side);
      let high = v128.load(node + side, 16);
      low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
      high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
      v128.store32_lane(slotOf(above, item) + side, f32x4.pmin(low, v128.shuffle<f32>(low, low, 1, 0, 3, 2)), 0);
      v128.store32_lane(
        slotOf(above, item) + side + 16,
        f32x4.pmax(high, v128.shuffle<f32>(high, high, 1, 0, 3, 2)),
        0,
      );
    }
    store<u32>(slotOf(above, item), <u32>node + NODE, 4 * NODE_CHILDREN);
  }
  return stacked(above, nodeCount);
}

/** Builds it at `spare`, and returns its root; or `root` itself if the rays may meet too much. */
export function shortlistFor(rays: usize, count: i32, root: u32, stack: usize, spare: usize): u32 {
  let leastOrigin = v128.load(rays);
  let mostOrigin = leastOrigin;
  let leastWay = v128.load(rays, 4 * RAY_DIRECTION);
  let mostWay = leastWay;
  for (let ray = rays; ray < rays + 4 * RAY_WORDS * count; ray += 4 * RAY_WORDS) {
    leastOrigin = f32x4.pmin(leastOrigin, v128.load(ray));
    mostOrigin = f32x4.pmax(mostOrigin, v128.load(ray));
    leastWay = f32x4.pmin(leastWay, v128.load(ray, 4 * RAY_DIRECTION));
    mostWay = f32x4.pmax(mostWay, v128.load(ray, 4 * RAY_DIRECTION));
  }
  // Within a box, mostOrigin + t mostWay ≥ its least side, and leastOrigin + t leastWay ≤ its greatest.
  const bounds = stack;
  v128.store(bounds, mostOrigin);
  v128.store(bounds, leastOrigin, 16);
  v128.store(bounds, f32x4.div(f32x4.splat(1), f32x4.add(mostWay, f32x4.splat(1e-25))), 32);
  v128.store(bounds, f32x4.div(f32x4.splat(1), f32x4.add(leastWay, f32x4.splat(1e-25))), 48);
  let items = 0;
  let top = stack + 68;
  store<u32>(stack, root, 64);
  while (top > stack + 64) {
    top -= 4;
    const node = <usize>load<u32>(top);
    let enter = f32x4.splat(0);
    let leave = f32x4.splat(Infinity);
    for (let axis = 0; axis < 12; axis += 4) {
      const low = f32x4.mul(
        f32x4.sub(v128.load(node + 8 * axis), v128.load32_splat(bounds + axis)),
        v128.load32_splat(bounds + axis, 32),
      );
      const high = f32x4.mul(
        f32x4.sub(v128.load(node + 8 * axis, 16), v128.load32_splat(bounds + axis, 16)),
        v128.load32_splat(bounds + axis, 48),
      );
      if (load<f32>(bounds + axis, 32) > 0) enter = f32x4.pmax(enter, low);
      else leave = f32x4.pmin(leave, low);
      if (load<f32>(bounds + axis, 48) > 0) leave = f32x4.pmin(leave, high);
      else enter = f32x4.pmax(enter, high);
    }
    const isFilled = f32x4.le(v128.load(node), v128.load(node, 16));
    let lanes = i32x4.bitmask(v128.and(isFilled, f32x4.le(enter, f32x4.mul(leave, f32x4.splat(1.000001)))));
    for (; lanes !== 0; lanes &= lanes - 1) {
      const from = node + 4 * ctz(lanes);
      let child = load<u32>(from, 4 * NODE_CHILDREN);
      if ((child & KIND_BITS) === LINK && load<u32>(child - LINK) !== 0) child = load<u32>(child - LINK);
      if ((child & KIND_BITS) === NODE) {
        store<u32>(top, child);
        top += 4;
        continue;
      }
      if (items === MOST_ITEMS) return root;
      const to = slotOf(spare, items++);
      for (let word = 0; word < NODE_BYTES; word += 16) store<u32>(to + word, load<u32>(from + word));
    }
  }
  return stacked(spare, items);
}
