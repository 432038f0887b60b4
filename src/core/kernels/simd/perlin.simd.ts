/** Improved Perlin noise (Perlin 2002), from a cell's key and the position within the cell. */
import { lerp4, quintic4 } from './lanes.simd';
import {
  alongGradient,
  PLANE_COSINES,
  PLANE_GRADIENT_LENGTH,
  PLANE_SINES,
  planeGradientX,
  planeGradientY,
  scramble,
  stepped,
  storeSpaceGradient,
} from './lattice.simd';
import { STEP_X, STEP_Y, STEP_Z } from './steps';

/**
 * Along one row of the lattice, plane noise is level(x) + tilt(x)·dy, with dy the distance from that row.
 * Stores the two at `line`. A grid reuses them for every sample row between two lattice rows.
 */
export function storeLatticeLine(line: usize, key: v128, x: v128): void {
  const west = inline.always(scramble(key));
  const east = inline.always(scramble(stepped(key, STEP_X)));
  const fade = inline.always(quintic4(x));
  const fromWest = f32x4.mul(inline.always(planeGradientX(west)), x);
  const fromEast = f32x4.mul(inline.always(planeGradientX(east)), f32x4.sub(x, f32x4.splat(1)));
  v128.store(line, lerp4(fromWest, fromEast, fade));
  v128.store(line, lerp4(inline.always(planeGradientY(west)), inline.always(planeGradientY(east)), fade), 16);
}

/** Gradients of length √2 bring the noise to ±1. */
const PLANE_SCALE: f32 = <f32>Math.SQRT2 / PLANE_GRADIENT_LENGTH;

/** Plane noise between two stored lines. */
export function betweenLines(south: usize, north: usize, y: v128, fade: v128): v128 {
  const fromSouth = f32x4.add(v128.load(south), f32x4.mul(v128.load(south, 16), y));
  const fromNorth = f32x4.add(v128.load(north), f32x4.mul(v128.load(north, 16), f32x4.sub(y, f32x4.splat(1))));
  return f32x4.mul(lerp4(fromSouth, fromNorth, fade), f32x4.splat(PLANE_SCALE));
}

/** The bytes of the longest run, of 128 samples. */
export const RUN = 512;
/** For a run, the noise along each of a cell's edges in x, and what goes before that. */
const EDGES = memory.data(4 * RUN, 16);
/** For each four samples, int16: the gradients' x at the south-west, south-east, north-west and north-east; then their y. */
const GRADIENTS = memory.data(4 * RUN, 16);

const STEPS = memory.data<i32>([STEP_X, STEP_Y]);

function directionAt(key: v128): v128 {
  return i32x4.shr_u(inline.always(scramble(key)), 28);
}

function gradientAt(at: usize, corner: usize): v128 {
  return f32x4.convert_i32x4_s(v128.load16x4_s(GRADIENTS + 4 * at + 8 * corner));
}

/** As `storeLatticeLine` and half of `betweenLines`, from a western corner's gradient and the next. */
function fromLine(at: usize, corner: usize, x: v128, dy: v128, fade: v128): v128 {
  const fromWest = f32x4.mul(gradientAt(at, corner), x);
  const level = lerp4(fromWest, f32x4.mul(gradientAt(at, corner + 1), f32x4.sub(x, f32x4.splat(1))), fade);
  return f32x4.add(level, f32x4.mul(lerp4(gradientAt(at, corner + 4), gradientAt(at, corner + 5), fade), dy));
}

/**
 * Plane noise for a run of samples, to the same bits as on a grid: the gradients differ only by a power of two. Short
 * passes are quicker than one loop, which would wait on its own long chain of results.
 */
export function perlinPlane(keys: usize, xs: usize, ys: usize, bytes: usize, values: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const key = v128.load(keys + at);
    const east = i32x4.add(key, v128.load32_splat(STEPS));
    const up = v128.load32_splat(STEPS, 4);
    const south = i16x8.narrow_i32x4_s(inline.always(directionAt(key)), inline.always(directionAt(east)));
    const north = i16x8.narrow_i32x4_s(
      inline.always(directionAt(i32x4.add(key, up))),
      inline.always(directionAt(i32x4.add(east, up))),
    );
    v128.store(at, i8x16.narrow_i16x8_s(south, north), EDGES);
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    const cosines = i8x16.swizzle(v128.load(PLANE_COSINES), v128.load(at, EDGES));
    const sines = i8x16.swizzle(v128.load(PLANE_SINES), v128.load(at, EDGES));
    v128.store(4 * at, i16x8.extend_low_i8x16_s(cosines), GRADIENTS);
    v128.store(4 * at, i16x8.extend_high_i8x16_s(cosines), GRADIENTS + 16);
    v128.store(4 * at, i16x8.extend_low_i8x16_s(sines), GRADIENTS + 32);
    v128.store(4 * at, i16x8.extend_high_i8x16_s(sines), GRADIENTS + 48);
    v128.store(at, inline.always(quintic4(v128.load(xs + at))), EDGES);
    v128.store(at, inline.always(quintic4(v128.load(ys + at))), EDGES + RUN);
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    const x = v128.load(xs + at);
    const y = v128.load(ys + at);
    const south = inline.always(fromLine(at, 0, x, y, v128.load(at, EDGES)));
    const north = inline.always(fromLine(at, 2, x, f32x4.sub(y, f32x4.splat(1)), v128.load(at, EDGES)));
    v128.store(
      values + at,
      f32x4.mul(lerp4(south, north, v128.load(at, EDGES + RUN)), f32x4.splat(PLANE_SCALE * 16777216)),
    );
  }
}

/** The gradients at the eight corners of four cells, x fastest. */
const CORNERS = memory.data(8 * 48, 16);

function storeFace(corners: usize, key: v128): void {
  inline.always(storeSpaceGradient(corners, key));
  inline.always(storeSpaceGradient(corners + 48, stepped(key, STEP_X)));
  inline.always(storeSpaceGradient(corners + 96, stepped(key, STEP_Y)));
  inline.always(storeSpaceGradient(corners + 144, stepped(key, STEP_X + STEP_Y)));
}

/** Gives all four lanes the cell of the last. */
function spreadLastCell(): void {
  for (let corner = CORNERS; corner < CORNERS + 8 * 48; corner += 48) {
    v128.store(corner, v128.load32_splat(corner, 12));
    v128.store(corner, v128.load32_splat(corner, 28), 16);
    v128.store(corner, v128.load32_splat(corner, 44), 32);
  }
}

function alongEdge(corners: usize, x: v128, y: v128, z: v128, fadeX: v128): v128 {
  const near = inline.always(alongGradient(corners, x, y, z));
  return lerp4(near, inline.always(alongGradient(corners + 48, f32x4.sub(x, f32x4.splat(1)), y, z)), fadeX);
}

function isSame(a: v128, b: v128): bool {
  return !v128.any_true(v128.xor(a, b));
}

/** Neighbours mostly share their cells, and then share the hashing too. */
function storeEdges(keys: usize, xs: usize, ys: usize, zs: usize, bytes: usize): void {
  let at: usize = 0;
  do {
    const key = v128.load(keys + at);
    if (at > 0 && isSame(key, v128.load32_splat(keys + at - 4))) inline.always(spreadLastCell());
    else {
      inline.always(storeFace(CORNERS, key));
      inline.always(storeFace(CORNERS + 192, stepped(key, STEP_Z)));
    }
    do {
      const x = v128.load(xs + at);
      const y = v128.load(ys + at);
      const z = v128.load(zs + at);
      const pastY = f32x4.sub(y, f32x4.splat(1));
      const pastZ = f32x4.sub(z, f32x4.splat(1));
      const fadeX = v128.load(at, EDGES);
      v128.store(at, inline.always(alongEdge(CORNERS, x, y, z, fadeX)), EDGES);
      v128.store(at, inline.always(alongEdge(CORNERS + 96, x, pastY, z, fadeX)), EDGES + RUN);
      v128.store(at, inline.always(alongEdge(CORNERS + 192, x, y, pastZ, fadeX)), EDGES + 2 * RUN);
      v128.store(at, inline.always(alongEdge(CORNERS + 288, x, pastY, pastZ, fadeX)), EDGES + 3 * RUN);
      at += 16;
    } while (at < bytes && isSame(key, v128.load(keys + at)));
  } while (at < bytes);
}

/** Noise in space for a run of samples. As one loop it spills registers and waits on its own long chain of results. */
export function perlinSpace(keys: usize, xs: usize, ys: usize, zs: usize, bytes: usize, values: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(at, inline.always(quintic4(v128.load(xs + at))), EDGES);
  inline.always(storeEdges(keys, xs, ys, zs, bytes));
  for (let at: usize = 0; at < bytes; at += 16) {
    const fadeY = inline.always(quintic4(v128.load(ys + at)));
    const near = lerp4(v128.load(at, EDGES), v128.load(at, EDGES + RUN), fadeY);
    const far = lerp4(v128.load(at, EDGES + 2 * RUN), v128.load(at, EDGES + 3 * RUN), fadeY);
    v128.store(values + at, lerp4(near, far, inline.always(quintic4(v128.load(zs + at)))));
  }
}
