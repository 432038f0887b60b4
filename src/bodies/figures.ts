import { clamp, lerp } from '../math/curves.ts';
import { cubeCoordinate, cubeDirection, cubeLocate, type Vector } from './cube.ts';
import type { RadialGrid } from './radial-grid.ts';

/** The shape of a whole body's datum, as a radius in every direction. */
export interface Figure {
  /** Of the sphere of equal volume. */
  readonly meanRadiusM: number;
  readonly leastRadiusM: number;
  /** The angle over which the figure's slope is measured, in radians. */
  readonly grain: number;
  /** Along a unit vector. */
  radiusM(x: number, y: number, z: number): number;
}

const SMOOTH_GRAIN = 1e-4;

export const sphere = (radiusM: number): Figure => ({
  meanRadiusM: radiusM,
  leastRadiusM: radiusM,
  grain: SMOOTH_GRAIN,
  radiusM: () => radiusM,
});

export function ellipsoid(a: number, b: number, c: number): Figure {
  if (a === b && b === c) return sphere(a);
  return {
    meanRadiusM: Math.cbrt(a * b * c),
    leastRadiusM: Math.min(a, b, c),
    grain: SMOOTH_GRAIN,
    radiusM: (x, y, z) => 1 / Math.sqrt((x / a) ** 2 + (y / b) ** 2 + (z / c) ** 2),
  };
}

/** A shape model's figure: bilinear between the radii at the cube's nodes. */
export function sampledFigure({ q, radiiM }: RadialGrid): Figure {
  const located: Vector = [0, 0, 0];
  const radiusM = (x: number, y: number, z: number): number => {
    cubeLocate(x, y, z, located);
    const u = ((located[1] + 1) * q) / 2;
    const v = ((located[2] + 1) * q) / 2;
    const i = clamp(Math.floor(u), 0, q - 1);
    const j = clamp(Math.floor(v), 0, q - 1);
    const at = (located[0] * (q + 1) + j) * (q + 1) + i;
    return lerp(lerp(radiiM[at], radiiM[at + 1], u - i), lerp(radiiM[at + q + 1], radiiM[at + q + 2], u - i), v - j);
  };
  // V = ∫ r³/3 dΩ, so the mean radius is the cube root of the mean of r³ over directions.
  let [weights, cubes] = [0, 0];
  forEachDirection(64, (direction, weight) => {
    weights += weight;
    cubes += weight * radiusM(...direction) ** 3;
  });
  let leastRadiusM = Number.POSITIVE_INFINITY;
  for (const radius of radiiM) leastRadiusM = Math.min(leastRadiusM, radius);
  return { meanRadiusM: Math.cbrt(cubes / weights), leastRadiusM, grain: Math.PI / 4 / q, radiusM };
}

/**
 * Solid angle per unit of equiangular area, relative to a face's centre: (1 + X²)(1 + Y²) / (1 + X² + Y²)^(3/2) for
 * the point (X, Y) on the flat face, here in terms of a unit vector.
 */
export function solidAngleShare(x: number, y: number, z: number): number {
  const depth = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  return depth + (x * y * z) ** 2 / (depth * depth * depth);
}

/** Visits the middle of each cell of a cube with so many cells along an edge, with its weight by solid angle. */
export function forEachDirection(cells: number, visit: (direction: Vector, weight: number) => void): void {
  const direction: Vector = [0, 0, 0];
  for (let face = 0; face < 6; face++) {
    for (let j = 0.5; j < cells; j++) {
      for (let i = 0.5; i < cells; i++) {
        cubeDirection(face, cubeCoordinate(i, cells), cubeCoordinate(j, cells), direction);
        visit(direction, solidAngleShare(...direction));
      }
    }
  }
}
