/** Improved Perlin noise (Perlin 2002), from a cell's key and the position within the cell. */
import { lerp4, quintic4 } from './lanes.simd';
import {
  alongGradient,
  PLANE_GRADIENT_LENGTH,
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

/** Plane noise between two stored lines. Grids and lone points both end here, so they agree to the bit. */
export function betweenLines(south: usize, north: usize, y: v128, fade: v128): v128 {
  const fromSouth = f32x4.add(v128.load(south), f32x4.mul(v128.load(south, 16), y));
  const fromNorth = f32x4.add(v128.load(north), f32x4.mul(v128.load(north, 16), f32x4.sub(y, f32x4.splat(1))));
  return f32x4.mul(lerp4(fromSouth, fromNorth, fade), f32x4.splat(PLANE_SCALE));
}

const LINES = memory.data(64, 16);

export function perlinPlane(key: v128, x: v128, y: v128): v128 {
  inline.always(storeLatticeLine(LINES, key, x));
  inline.always(storeLatticeLine(LINES + 32, stepped(key, STEP_Y), x));
  return inline.always(betweenLines(LINES, LINES + 32, y, inline.always(quintic4(y))));
}

/** The gradients at the eight corners of four cells, x fastest. */
const CORNERS = memory.data(8 * 48, 16);

function storeFace(corners: usize, key: v128): void {
  inline.always(storeSpaceGradient(corners, key));
  inline.always(storeSpaceGradient(corners + 48, stepped(key, STEP_X)));
  inline.always(storeSpaceGradient(corners + 96, stepped(key, STEP_Y)));
  inline.always(storeSpaceGradient(corners + 144, stepped(key, STEP_X + STEP_Y)));
}

function alongEdge(corners: usize, x: v128, y: v128, z: v128, fadeX: v128): v128 {
  const near = inline.always(alongGradient(corners, x, y, z));
  return lerp4(near, inline.always(alongGradient(corners + 48, f32x4.sub(x, f32x4.splat(1)), y, z)), fadeX);
}

function acrossFace(corners: usize, x: v128, y: v128, z: v128, fadeX: v128, fadeY: v128): v128 {
  const near = inline.always(alongEdge(corners, x, y, z, fadeX));
  return lerp4(near, inline.always(alongEdge(corners + 96, x, f32x4.sub(y, f32x4.splat(1)), z, fadeX)), fadeY);
}

/** Noise in space for a run of samples. Neighbours mostly share their cells, and then share the hashing too. */
export function perlinSpace(keys: usize, xs: usize, ys: usize, zs: usize, bytes: usize, values: usize): void {
  let at: usize = 0;
  do {
    const key = v128.load(keys + at);
    inline.always(storeFace(CORNERS, key));
    inline.always(storeFace(CORNERS + 192, stepped(key, STEP_Z)));
    do {
      const x = v128.load(xs + at);
      const y = v128.load(ys + at);
      const z = v128.load(zs + at);
      const fadeX = inline.always(quintic4(x));
      const fadeY = inline.always(quintic4(y));
      const near = inline.always(acrossFace(CORNERS, x, y, z, fadeX, fadeY));
      const far = inline.always(acrossFace(CORNERS + 192, x, y, f32x4.sub(z, f32x4.splat(1)), fadeX, fadeY));
      v128.store(values + at, lerp4(near, far, inline.always(quintic4(z))));
      at += 16;
    } while (at < bytes && !v128.any_true(v128.xor(v128.load(keys + at), key)));
  } while (at < bytes);
}
