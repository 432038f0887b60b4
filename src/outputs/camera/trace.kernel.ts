/** Rays through a tree of four boxes to a node (Dammertz, Hanika and Keller 2008), laid out as records.ts says. */
import { dot4 } from '../../core/kernels/simd/lanes.simd';
import {
  CELLS,
  INSTANCE,
  INSTANCE_CONTENT,
  INSTANCE_OWNER,
  KIND_BITS,
  LINK,
  MESH_PLANE,
  MESH_ROW,
  NODE,
  NODE_CHILDREN,
  RAY_DIRECTION,
  RAY_END,
  RAY_FACET,
  RAY_OWNER,
  RAY_SKIP,
  RAY_U,
  RAY_V,
  RAY_WORDS,
  TRIANGLE_NUMBERS,
  TRIANGLES,
} from './records';
import { shortlistFor } from './shortlist.simd';

/** Rays this far outside a triangle, as a share of its size, hit it, so that none slips between two. */
const SLACK: f32 = 1e-4;
const PACKET = 66;
const GO_ON = 0;
const BLOCKED = 1;
const WAITS = 2;

function cross4(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.sub(f32x4.mul(a, b), f32x4.mul(c, d));
}

/**
 * Möller and Trumbore's (1997) test of four triangles, each given by the way from its corner to the ray's origin (s)
 * and two edges (a, b). Records the nearest hit beyond `least` and returns its lane, or -1. `work` has 48 bytes.
 */
// biome-ignore format: vectors in threes
function hitFour(
  ray: usize, work: usize, start: f32, least: f32,
  dx: v128, dy: v128, dz: v128,
  sx: v128, sy: v128, sz: v128,
  ax: v128, ay: v128, az: v128,
  bx: v128, by: v128, bz: v128,
): i32 {
  const px = cross4(dy, bz, dz, by);
  const py = cross4(dz, bx, dx, bz);
  const pz = cross4(dx, by, dy, bx);
  const qx = cross4(sy, az, sz, ay);
  const qy = cross4(sz, ax, sx, az);
  const qz = cross4(sx, ay, sy, ax);
  const scale = f32x4.div(f32x4.splat(1), inline.always(dot4(ax, ay, az, px, py, pz)));
  const u = f32x4.mul(inline.always(dot4(sx, sy, sz, px, py, pz)), scale);
  const v = f32x4.mul(inline.always(dot4(dx, dy, dz, qx, qy, qz)), scale);
  const t = f32x4.add(f32x4.mul(inline.always(dot4(bx, by, bz, qx, qy, qz)), scale), f32x4.splat(start));
  const inside = v128.and(f32x4.ge(f32x4.pmin(u, v), f32x4.splat(-SLACK)), f32x4.le(f32x4.add(u, v), f32x4.splat(1 + SLACK)));
  const inReach = v128.and(f32x4.gt(t, f32x4.splat(least)), f32x4.lt(t, v128.load32_splat(ray, 4 * RAY_END)));
  let lanes = i32x4.bitmask(v128.and(inside, inReach));
  let nearest = -1;
  if (lanes === 0) return nearest;
  v128.store(work, t);
  v128.store(work, u, 16);
  v128.store(work, v, 32);
  for (; lanes !== 0; lanes &= lanes - 1) {
    const at = work + 4 * ctz(lanes);
    if (load<f32>(at) >= load<f32>(ray, 4 * RAY_END)) continue;
    store<f32>(ray, load<f32>(at), 4 * RAY_END);
    store<f32>(ray, load<f32>(at, 16), 4 * RAY_U);
    store<f32>(ray, load<f32>(at, 32), 4 * RAY_V);
    nearest = ctz(lanes);
  }
  return nearest;
}

function mapped(columns: usize, vector: v128): v128 {
  const x = f32x4.mul(v128.load(columns), v128.shuffle<f32>(vector, vector, 0, 0, 0, 0));
  const y = f32x4.mul(v128.load(columns, 16), v128.shuffle<f32>(vector, vector, 1, 1, 1, 1));
  return f32x4.add(f32x4.add(x, y), f32x4.mul(v128.load(columns, 32), v128.shuffle<f32>(vector, vector, 2, 2, 2, 2)));
}

/** Four cells, each two triangles that start from opposite corners. `first` is the node at the top left. */
// biome-ignore format: vectors in threes
function hitCells(
  ray: usize, work: usize, start: f32, first: usize,
  ox: v128, oy: v128, oz: v128,
  dx: v128, dy: v128, dz: v128,
): bool {
  const least = load<f32>(ray, 4 * RAY_SKIP);
  let isHit = false;
  for (let half = 0; half < 2; half++) {
    const corner = first + half * 4 * (MESH_ROW + 1);
    const along = corner + 4 - half * 8;
    const down = corner + 4 * MESH_ROW - half * 8 * MESH_ROW;
    const x = v128.load(corner);
    const y = v128.load(corner, 4 * MESH_PLANE);
    const z = v128.load(corner, 8 * MESH_PLANE);
    const lane = inline.always(hitFour(
      ray, work, start, least,
      dx, dy, dz,
      f32x4.sub(ox, x), f32x4.sub(oy, y), f32x4.sub(oz, z),
      f32x4.sub(v128.load(along), x), f32x4.sub(v128.load(along, 4 * MESH_PLANE), y), f32x4.sub(v128.load(along, 8 * MESH_PLANE), z),
      f32x4.sub(v128.load(down), x), f32x4.sub(v128.load(down, 4 * MESH_PLANE), y), f32x4.sub(v128.load(down, 8 * MESH_PLANE), z),
    ));
    if (lane < 0) continue;
    isHit = true;
    store<u32>(ray, first + 4 * lane, 4 * RAY_FACET);
    if (half === 0) continue;
    store<f32>(ray, 1 - load<f32>(ray, 4 * RAY_U), 4 * RAY_U);
    store<f32>(ray, 1 - load<f32>(ray, 4 * RAY_V), 4 * RAY_V);
  }
  return isHit;
}

/**
 * Follows a ray through one space, nearest box first. `origin` is the ray's point at `start`: each instance is entered
 * from close by, where 32 bits are fine enough. The stack holds a reference and the distance to its box.
 */
function descend(
  ray: usize,
  root: u32,
  owner: i32,
  origin: v128,
  direction: v128,
  start: f32,
  isShadow: bool,
  stack: usize,
): i32 {
  const inverse = f32x4.div(f32x4.splat(1), f32x4.add(direction, f32x4.splat(1e-25)));
  const signs = i32x4.bitmask(inverse);
  const nearX = (signs & 1) << 4;
  const nearY = 32 + ((signs & 2) << 3);
  const nearZ = 64 + ((signs & 4) << 2);
  const ox = v128.shuffle<f32>(origin, origin, 0, 0, 0, 0);
  const oy = v128.shuffle<f32>(origin, origin, 1, 1, 1, 1);
  const oz = v128.shuffle<f32>(origin, origin, 2, 2, 2, 2);
  const ix = v128.shuffle<f32>(inverse, inverse, 0, 0, 0, 0);
  const iy = v128.shuffle<f32>(inverse, inverse, 1, 1, 1, 1);
  const iz = v128.shuffle<f32>(inverse, inverse, 2, 2, 2, 2);
  let top = stack;
  let reference = root;
  let entry: f32 = 0;
  while (true) {
    const kind = reference & KIND_BITS;
    const at = <usize>(reference - kind);
    if (kind === NODE) {
      const enter = f32x4.pmax(
        f32x4.pmax(
          f32x4.mul(f32x4.sub(v128.load(at + nearX), ox), ix),
          f32x4.mul(f32x4.sub(v128.load(at + nearY), oy), iy),
        ),
        f32x4.pmax(f32x4.mul(f32x4.sub(v128.load(at + nearZ), oz), iz), f32x4.splat(0)),
      );
      const leave = f32x4.pmin(
        f32x4.pmin(
          f32x4.mul(f32x4.sub(v128.load(at + (nearX ^ 16)), ox), ix),
          f32x4.mul(f32x4.sub(v128.load(at + (nearY ^ 16)), oy), iy),
        ),
        f32x4.pmin(
          f32x4.mul(f32x4.sub(v128.load(at + (nearZ ^ 16)), oz), iz),
          f32x4.splat(load<f32>(ray, 4 * RAY_END) - start),
        ),
      );
      let lanes = i32x4.bitmask(f32x4.le(enter, f32x4.mul(leave, f32x4.splat(1.000001))));
      if (lanes !== 0) {
        // The nearest is kept in hand, and the others go on the stack in order.
        const entries = stack - 16;
        const floor = top;
        v128.store(entries, enter);
        reference = load<u32>(at + 4 * ctz(lanes), 4 * NODE_CHILDREN);
        entry = load<f32>(entries + 4 * ctz(lanes));
        for (lanes &= lanes - 1; lanes !== 0; lanes &= lanes - 1) {
          const child = load<u32>(at + 4 * ctz(lanes), 4 * NODE_CHILDREN);
          const distance = load<f32>(entries + 4 * ctz(lanes));
          const isNearer = distance < entry;
          const later = select<f32>(entry, distance, isNearer);
          let slot = top;
          for (; slot > floor && load<f32>(slot - 4) < later; slot -= 8) store<u64>(slot, load<u64>(slot - 8));
          store<u32>(slot, select<u32>(reference, child, isNearer));
          store<f32>(slot, later, 4);
          top += 8;
          reference = select<u32>(child, reference, isNearer);
          entry = select<f32>(distance, entry, isNearer);
        }
        continue;
      }
    } else if (kind === LINK) {
      reference = load<u32>(at);
      if (reference !== 0) continue;
      store<u32>(ray, at, 4 * RAY_FACET);
      return WAITS;
    } else if (kind === INSTANCE) {
      // From just short of its box, or rounding would start the ray under level ground.
      entry *= 0.9999;
      const from = f32x4.add(origin, f32x4.mul(direction, f32x4.splat(entry)));
      const outcome = descend(
        ray,
        load<u32>(at, 4 * INSTANCE_CONTENT),
        load<i32>(at, 4 * INSTANCE_OWNER),
        f32x4.add(inline.always(mapped(at, from)), v128.load(at, 48)),
        inline.always(mapped(at, direction)),
        start + entry,
        isShadow,
        top + 16,
      );
      if (outcome !== GO_ON) return outcome;
    } else if (kind === CELLS || kind === TRIANGLES) {
      const dx = v128.shuffle<f32>(direction, direction, 0, 0, 0, 0);
      const dy = v128.shuffle<f32>(direction, direction, 1, 1, 1, 1);
      const dz = v128.shuffle<f32>(direction, direction, 2, 2, 2, 2);
      const isHit =
        kind === CELLS
          ? inline.always(hitCells(ray, top, start, at, ox, oy, oz, dx, dy, dz))
          : inline.always(hitTriangles(ray, top, start, at, ox, oy, oz, dx, dy, dz));
      if (isHit) {
        store<i32>(ray, owner, 4 * RAY_OWNER);
        if (isShadow) return BLOCKED;
      }
    }
    do {
      if (top === stack) return GO_ON;
      top -= 8;
      entry = load<f32>(top, 4);
    } while (start + entry > load<f32>(ray, 4 * RAY_END));
    reference = load<u32>(top);
  }
}

// biome-ignore format: vectors in threes
function hitTriangles(
  ray: usize, work: usize, start: f32, at: usize,
  ox: v128, oy: v128, oz: v128,
  dx: v128, dy: v128, dz: v128,
): bool {
  const lane = inline.always(hitFour(
    ray, work, start, 0,
    dx, dy, dz,
    f32x4.sub(ox, v128.load(at)), f32x4.sub(oy, v128.load(at, 16)), f32x4.sub(oz, v128.load(at, 32)),
    v128.load(at, 48), v128.load(at, 64), v128.load(at, 80),
    v128.load(at, 96), v128.load(at, 112), v128.load(at, 128),
  ));
  if (lane >= 0) store<u32>(ray, load<u32>(at + 4 * lane, 4 * TRIANGLE_NUMBERS), 4 * RAY_FACET);
  return lane >= 0;
}

/**
 * Traces rays from `first` on, and returns the index of the first that waits at a link, or else `count`. Neighbouring
 * rays go down the twenty levels of the quadtree together, and each alone only through what that finds.
 */
export function traceRays(
  rays: usize,
  first: i32,
  count: i32,
  root: u32,
  isShadow: bool,
  reach: f32,
  stack: usize,
  spare: usize,
): i32 {
  let shortlist: u32 = 0;
  for (let index = first; index < count; index++) {
    const ray = rays + 4 * RAY_WORDS * index;
    const place = index % PACKET;
    if (place === 0 || index === first)
      shortlist = shortlistFor(ray - 4 * RAY_WORDS * place, min(PACKET, count - index + place), root, stack, spare);
    store<f32>(ray, reach, 4 * RAY_END);
    store<i32>(ray, 0, 4 * RAY_OWNER);
    const outcome = descend(
      ray,
      shortlist,
      0,
      v128.load(ray),
      v128.load(ray, 4 * RAY_DIRECTION),
      0,
      isShadow,
      stack + 16,
    );
    if (outcome === WAITS) return index;
  }
  return count;
}
