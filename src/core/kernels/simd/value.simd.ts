/** Value noise: a hashed height at each lattice point, eased between them. */
import { lerp4, quintic4 } from './lanes.simd';
import { scramble, signedUnit, stepped } from './lattice.simd';
import { STEP_X, STEP_Y, STEP_Z } from './steps';

function alongEdge(key: v128, fadeX: v128): v128 {
  const near = signedUnit(inline.always(scramble(key)));
  return lerp4(near, signedUnit(inline.always(scramble(stepped(key, STEP_X)))), fadeX);
}

export function valuePlane(key: v128, x: v128, y: v128): v128 {
  const fadeX = inline.always(quintic4(x));
  const near = inline.always(alongEdge(key, fadeX));
  return lerp4(near, inline.always(alongEdge(stepped(key, STEP_Y), fadeX)), inline.always(quintic4(y)));
}

export function valueSpace(key: v128, x: v128, y: v128, z: v128): v128 {
  const near = inline.always(valuePlane(key, x, y));
  return lerp4(near, inline.always(valuePlane(stepped(key, STEP_Z), x, y)), inline.always(quintic4(z)));
}
