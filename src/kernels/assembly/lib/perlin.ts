/** Improved Perlin noise (Perlin 2002), from a cell's key and the position within the cell. */
import { lerp4, quintic4 } from './lanes';
import {
  alongSpaceGradient,
  PLANE_GRADIENT_LENGTH,
  planeGradientX,
  planeGradientY,
  SPACE_GRADIENT_UNIT,
  STEP_X,
  STEP_Y,
  STEP_Z,
  scramble,
  stepped,
} from './lattice';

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

function alongEdge(key: v128, x: v128, y: v128, z: v128, fadeX: v128): v128 {
  const near = inline.always(alongSpaceGradient(key, x, y, z));
  const far = inline.always(alongSpaceGradient(stepped(key, STEP_X), f32x4.sub(x, f32x4.splat(1)), y, z));
  return lerp4(near, far, fadeX);
}

function acrossFace(key: v128, x: v128, y: v128, z: v128, fadeX: v128, fadeY: v128): v128 {
  const near = inline.always(alongEdge(key, x, y, z, fadeX));
  const far = inline.always(alongEdge(stepped(key, STEP_Y), x, f32x4.sub(y, f32x4.splat(1)), z, fadeX));
  return lerp4(near, far, fadeY);
}

export function perlinSpace(key: v128, x: v128, y: v128, z: v128): v128 {
  const fadeX = inline.always(quintic4(x));
  const fadeY = inline.always(quintic4(y));
  const near = inline.always(acrossFace(key, x, y, z, fadeX, fadeY));
  const far = inline.always(acrossFace(stepped(key, STEP_Z), x, y, f32x4.sub(z, f32x4.splat(1)), fadeX, fadeY));
  return f32x4.mul(lerp4(near, far, inline.always(quintic4(z))), f32x4.splat(1 / SPACE_GRADIENT_UNIT));
}
