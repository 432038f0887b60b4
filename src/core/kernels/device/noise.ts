/** One octave of each basis for shaders, from a cell's key and the place within it. ../simd has the sources. */

import { BASES, type Basis } from '../noise.ts';
import { STEP_X, STEP_Y, STEP_Z } from '../simd/steps.ts';
import { wgslConstants } from './words.ts';

const LATTICE = /* wgsl */ `
const STEPS = vec3u(${[STEP_X, STEP_Y, STEP_Z]});

fn hashAt(key: u32, corner: vec3i) -> u32 {
  let moved = key + dot(bitcast<vec3u>(corner), STEPS);
  let once = (moved ^ (moved >> 16)) * 0x7feb352du;
  return (once ^ (once >> 15)) * 0x846ca68bu;
}

fn signedUnit(hash: u32) -> f32 { return f32(bitcast<i32>(hash)) / 2147483648.0; }

// One of sixteen unit vectors on a plane, or one of a cube's twelve edges in space.
fn gradientOf(hash: u32) -> vec3f {
  if (IN_SPACE) {
    let edge = ((hash >> 20) * 12) >> 12;
    let signs = vec2f(1) - vec2f(vec2(edge << 1, edge) & vec2(2u));
    return select(select(vec3(0, signs), vec3(signs.x, 0, signs.y), edge < 8), vec3(signs, 0), edge < 4);
  }
  // Each part is 127 times a cosine: one of four bytes, mirrored and then signed.
  let turn = vec2(hash >> 28, (hash >> 28) + 12);
  let mirrored = select(turn, ~turn, (turn & vec2(4u)) != vec2(0u)) & vec2(3u);
  let size = vec2f((vec2(0x19476a7du) >> (8 * mirrored)) & vec2(255u)) / 127;
  return vec3(select(size, -size, ((turn + 4) & vec2(8u)) != vec2(0u)), 0);
}

// The gradients' ramps, or else hashed heights, eased between a cell's corners.
fn betweenCorners(key: u32, within: vec3f, isRamp: bool) -> f32 {
  let fade = vec3(smootherstep(within.x), smootherstep(within.y), smootherstep(within.z));
  var sum = 0.0;
  for (var index = 0; index < select(4, 8, IN_SPACE); index++) {
    let corner = vec3(index, index >> 1, index >> 2) & vec3(1);
    let hash = hashAt(key, corner);
    let shares = select(1 - fade, fade, corner == vec3(1));
    let value = select(signedUnit(hash), dot(gradientOf(hash), within - vec3f(corner)), isRamp);
    sum += shares.x * shares.y * shares.z * value;
  }
  return sum;
}

fn simplex(key: u32, within: vec3f) -> f32 {
  // The path across the cell takes the axes in order of their fractions, largest first.
  let ahead = vec3i(within.xyx >= within.yzz);
  let rank = vec3(2 - ahead.x - ahead.z, 1 + ahead.x - ahead.y, ahead.y + ahead.z);
  var sum = 0.0;
  for (var moves = 0; moves < select(3, 4, IN_SPACE); moves++) {
    let corner = vec3i(rank < vec3(moves));
    let skewed = within - vec3f(corner);
    let apart = skewed - (skewed.x + skewed.y + skewed.z) * select(vec3f(0.21132487, 0.21132487, 0), vec3f(1.0 / 6), IN_SPACE);
    sum += square(square(max(0.5 - dot(apart, apart), 0))) * dot(gradientOf(hashAt(key, corner)), apart);
  }
  return sum * select(99.2, 76.8, IN_SPACE);
}

// F1, F2, F2 − F1, and the nearest point's own value.
fn cellular(key: u32, within: vec3f) -> vec4f {
  var nearest = vec2f(9);
  var owner = key;
  for (var index = 0; index < select(9, 27, IN_SPACE); index++) {
    let cell = vec3(index % 3 - 1, (index / 3) % 3 - 1, select(0, index / 9 - 1, IN_SPACE));
    let top = hashAt(key, cell);
    let hash = top ^ (top >> 16);
    let jitter = vec3f(bitcast<vec3i>(vec3(hash, hash << 10, hash << 20)) >> vec3(22u)) * (0.8 / 1024);
    let apart = (jitter + (vec3f(cell) + 0.5 - within)) * vec3(1, 1, f32(IN_SPACE));
    let squared = dot(apart, apart);
    owner = select(owner, hash, squared < nearest.x);
    nearest = min(nearest, vec2(squared, max(nearest.x, squared)));
  }
  let far = min(sqrt(nearest), vec2(1.1));
  return vec4(vec3(far, far.y - far.x) * (2 / 1.1) - 1, signedUnit(hashAt(owner, vec3(0))));
}
`;

const BY_BASIS = /* wgsl */ `
${wgslConstants(Object.fromEntries(BASES.map((basis, index) => [basis.toUpperCase(), index])))}

fn noiseOf(basis: u32, key: u32, within: vec3f) -> f32 {
  if (!HAS_OTHER_BASES || basis == PERLIN || basis == VALUE) {
    let isRamp = !HAS_OTHER_BASES || basis == PERLIN;
    return betweenCorners(key, within, isRamp) * select(1, sqrt(2.0), isRamp && !IN_SPACE);
  }
  if (basis == SIMPLEX) { return simplex(key, within); }
  let measures = cellular(key, within);
  return dot(measures, vec4f(vec4(basis) == vec4(WORLEY_F1, WORLEY_F2, WORLEY_F2_MINUS_F1, VORONOI)));
}`;

/** `noiseOf(basis, key, within)`. Bases other than Perlin noise lengthen the compile, so are left out unless named. */
export const noiseWgsl = (dimensions: 2 | 3, bases: readonly Basis[]): string => /* wgsl */ `
  const IN_SPACE = ${dimensions === 3};
  const HAS_OTHER_BASES = ${bases.some((basis) => basis !== 'perlin')};
  ${LATTICE}${BY_BASIS}`;
