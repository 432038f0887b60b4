/** A k-d tree over a batch's positions (Bentley 1975). A node is halved across its longest side when first needed. */
import { numberAt } from '../../core/kernels/simd/lanes.simd';
import { gatherAtPoints } from './footprint.kernel';

/** A node with no more points than this is scanned. */
const LEAF_POINTS = 24;
/** A patch's squared diagonal, in units of the finest feature, is at most this much for each point, or the least. */
const SQUARES_PER_POINT = 16;
const LEAST_SQUARES = 512;

@unmanaged
class Tree {
  /** Copies of x, y and z, `stride` bytes apart, in the tree's order. */
  xs: usize;
  stride: usize;
  /** Each point's int32 index in the batch. */
  order: usize;
  freeNode: usize;
}

@unmanaged
class Node {
  /** The box around its points. */
  lowX: f64;
  lowY: f64;
  lowZ: f64;
  highX: f64;
  highY: f64;
  highZ: f64;
  first: i32;
  count: i32;
  /** Its two halves lie side by side here, once it is split. */
  halves: usize;
}

const NODE_BYTES = 64;
const ROOT = 16;

function nodeAt(address: usize): Node {
  return changetype<Node>(address);
}

/** With a `mapRadius`, the box is that of the points carried along rays onto a sphere of that radius. */
function measure(tree: Tree, first: i32, count: i32, mapRadius: f64, node: Node): void {
  let low = f64x2.splat(Infinity);
  let high = f64x2.splat(-Infinity);
  let lowZ = low;
  let highZ = high;
  const stride = tree.stride;
  for (let at = tree.xs + first * 8, end = at + count * 8; at < end; at += 8) {
    let xy = v128.load64_lane(at + stride, v128.load64_zero(at), 1);
    let z = v128.load64_splat(at + 2 * stride);
    if (mapRadius > 0) {
      const squares = f64x2.mul(xy, xy);
      const squared = f64x2.add(f64x2.add(squares, v128.shuffle<i64>(squares, squares, 1, 0)), f64x2.mul(z, z));
      const scale = f64x2.div(f64x2.splat(mapRadius), f64x2.sqrt(squared));
      xy = f64x2.mul(xy, scale);
      z = f64x2.mul(z, scale);
    }
    low = f64x2.pmin(low, xy);
    high = f64x2.pmax(high, xy);
    lowZ = f64x2.pmin(lowZ, z);
    highZ = f64x2.pmax(highZ, z);
  }
  v128.store(changetype<usize>(node), low, offsetof<Node>('lowX'));
  v128.store(changetype<usize>(node), high, offsetof<Node>('highX'));
  node.lowZ = f64x2.extract_lane(lowZ, 0);
  node.highZ = f64x2.extract_lane(highZ, 0);
  node.first = first;
  node.count = count;
  node.halves = 0;
}

function swap<Value>(one: usize, other: usize): void {
  const value = load<Value>(one);
  store<Value>(one, load<Value>(other));
  store<Value>(other, value);
}

/** Returns false if the node's points are all in one place. */
function split(tree: Tree, node: Node): bool {
  if (node.halves) return true;
  const width = node.highX - node.lowX;
  const depth = node.highY - node.lowY;
  const height = node.highZ - node.lowZ;
  const axis: usize = width >= depth && width >= height ? 0 : depth >= height ? 1 : 2;
  const low = numberAt(changetype<usize>(node), axis);
  const middle = (low + numberAt(changetype<usize>(node), axis + 3)) / 2;
  if (!(middle > low)) return false;
  const xs = tree.xs;
  const stride = tree.stride;
  const order = tree.order;
  const end = node.first + node.count;
  let cut = node.first;
  // Every point is swapped, since a branch here would be mispredicted half of the time.
  for (let i = cut; i < end; i++) {
    const isLow = <i32>(load<f64>(xs + axis * stride + i * 8) < middle);
    inline.always(swap<f64>(xs + i * 8, xs + cut * 8));
    inline.always(swap<f64>(xs + stride + i * 8, xs + stride + cut * 8));
    inline.always(swap<f64>(xs + 2 * stride + i * 8, xs + 2 * stride + cut * 8));
    inline.always(swap<i32>(order + i * 4, order + cut * 4));
    cut += isLow;
  }
  node.halves = tree.freeNode;
  tree.freeNode += 2 * NODE_BYTES;
  measure(tree, node.first, cut - node.first, 0, nodeAt(node.halves));
  measure(tree, cut, end - cut, 0, nodeAt(node.halves + NODE_BYTES));
  return true;
}

export function pointTreeBytes(count: i32): i32 {
  return ROOT + 2 * count * NODE_BYTES + 28 * (count + 2);
}

/** Starts a tree at `space`, and returns its root. `zs` is 0 on a plane. */
export function plantPointTree(space: usize, xs: usize, ys: usize, zs: usize, count: i32): usize {
  const tree = changetype<Tree>(space);
  tree.freeNode = space + ROOT + NODE_BYTES;
  tree.xs = space + ROOT + 2 * count * NODE_BYTES;
  tree.stride = 8 * (count + 2);
  tree.order = tree.xs + 3 * tree.stride;
  memory.copy(tree.xs, xs, 8 * count);
  memory.copy(tree.xs + tree.stride, ys, 8 * count);
  if (zs) memory.copy(tree.xs + 2 * tree.stride, zs, 8 * count);
  else memory.fill(tree.xs + 2 * tree.stride, 0, 8 * count);
  for (let i = 0; i < count; i++) store<i32>(tree.order + 4 * i, i);
  measure(tree, 0, count, 0, nodeAt(space + ROOT));
  return space + ROOT;
}

function squaredDiagonal(node: Node): f64 {
  const x = node.highX - node.lowX;
  const y = node.highY - node.lowY;
  const z = node.highZ - node.lowZ;
  return x * x + y * y + z * z;
}

const MAPPED = memory.data(NODE_BYTES, 16);

/**
 * Cuts a node into patches whose points are dense enough that most features of size `finest` among them meet one.
 * Writes five float64 for each: its node, then the centre and radius of a disc of map positions. Returns their end.
 */
export function findPatches(space: usize, root: usize, finest: f64, mapRadius: f64, out: usize): usize {
  const tree = changetype<Tree>(space);
  let node = nodeAt(root);
  if (node.lowX > node.highX) return out;
  const squares = <f64>max(SQUARES_PER_POINT * node.count, LEAST_SQUARES);
  if (squaredDiagonal(node) > squares * finest * finest && split(tree, node)) {
    const next = findPatches(space, node.halves, finest, mapRadius, out);
    return findPatches(space, node.halves + NODE_BYTES, finest, mapRadius, next);
  }
  if (mapRadius > 0) {
    measure(tree, node.first, node.count, mapRadius, nodeAt(MAPPED));
    node = nodeAt(MAPPED);
  }
  store<f64>(out, <f64>root);
  store<f64>(out, (node.lowX + node.highX) / 2, 8);
  store<f64>(out, (node.lowY + node.highY) / 2, 16);
  store<f64>(out, (node.lowZ + node.highZ) / 2, 24);
  store<f64>(out, sqrt(squaredDiagonal(node)) / 2, 32);
  return out + 40;
}

/** As `gatherAtPoints`, over the points of a node. */
export function gatherInTree(
  space: usize,
  root: usize,
  frame: usize,
  reach: f64,
  out: usize,
  stride: usize,
  count: i32,
): i32 {
  const tree = changetype<Tree>(space);
  const node = nodeAt(root);
  let nearest: f64 = 0;
  let farthest: f64 = 0;
  for (let axis = 0; axis < 3; axis++) {
    const below = numberAt(root, axis) - numberAt(frame, axis);
    const above = numberAt(frame, axis) - numberAt(root, axis + 3);
    // From the box's middle, and half of its side.
    const away = abs(below - above) / 2;
    const half = -(below + above) / 2;
    const outside = (away - half + abs(away - half)) / 2;
    nearest += outside * outside;
    farthest += (away + half) * (away + half);
  }
  if (nearest > reach * reach) return count;
  if (node.count > LEAF_POINTS && farthest > reach * reach && split(tree, node)) {
    const some = gatherInTree(space, node.halves, frame, reach, out, stride, count);
    return gatherInTree(space, node.halves + NODE_BYTES, frame, reach, out, stride, some);
  }
  const xs = tree.xs;
  const ys = xs + tree.stride;
  const end = gatherAtPoints(
    frame,
    reach,
    xs,
    ys,
    ys + tree.stride,
    node.first,
    node.count,
    1,
    node.count,
    out,
    stride,
    count,
  );
  for (let at = out + 3 * stride + 4 * count; at < out + 3 * stride + 4 * end; at += 4)
    store<i32>(at, load<i32>(tree.order + 4 * load<i32>(at)));
  return end;
}
