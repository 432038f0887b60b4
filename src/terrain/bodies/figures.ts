import { cubeCoordinate, cubeDirection, type Vector } from '../../core/geometry/cube.ts';
import { power } from '../../core/math/power.ts';
import type { RadialGrid } from './radial-grid.ts';
import { RadialSpline } from './radial-spline.ts';

/** The shape of a whole body's datum, as a radius in every direction. */
export interface Figure {
  /** Of the sphere of equal volume. */
  readonly meanRadiusM: number;
  readonly leastRadiusM: number;
  /** The angle over which the figure's slope is measured, in radians. */
  readonly grain: number;
  /** About the side of a facet, if the figure is a measured one. */
  readonly cellM?: number;
  /** Along a unit vector. */
  radiusM(x: number, y: number, z: number): number;
  /** Where there is a formula for it. Along a unit vector. */
  areaPerSteradian?(x: number, y: number, z: number): number;
  /**
   * Only on an irregular figure, whose shape is itself relief; a sphere or a planet's ellipsoid counts as level.
   * The metres along the ray for each metre along the normal, for ground so high above a point of the figure.
   */
  readonly slant?: (x: number, y: number, z: number, heightM: number) => number;
}

const SMOOTH_GRAIN = 1e-4;
/** The axes of Earth and Mars differ by 0.3% and 0.6%. */
const LEVEL_AXIS_RATIO = 0.98;
/** Ground steeper than this against the ray from the centre, about 78°, is counted as if it were not. */
export const LEAST_COSINE = 0.2;
/** A spline may dip a little below its lowest node. */
const UNDERSHOOT = 0.99;

export const sphere = (radiusM: number): Figure => ({
  meanRadiusM: radiusM,
  leastRadiusM: radiusM,
  grain: SMOOTH_GRAIN,
  radiusM: () => radiusM,
});

export function ellipsoid(a: number, b: number, c: number): Figure {
  if (a === b && b === c) return sphere(a);
  const [perA, perB, perC] = [power(a, -4), power(b, -4), power(c, -4)];
  // The gradient g = (x/a², y/b², z/c²) has p · g = 1, so the secant between the two is |p| |g|.
  const slant = (x: number, y: number, z: number) =>
    Math.min(1 / LEAST_COSINE, Math.sqrt((x * x + y * y + z * z) * (x * x * perA + y * y * perB + z * z * perC)));
  const [squareA, squareB, squareC] = [power(a, -2), power(b, -2), power(c, -2)];
  const radiusM = (x: number, y: number, z: number) =>
    1 / Math.sqrt(x * x * squareA + y * y * squareB + z * z * squareC);
  return {
    areaPerSteradian(x, y, z) {
      const r = radiusM(x, y, z);
      return r * r * slant(r * x, r * y, r * z);
    },
    slant: Math.min(a, b, c) < LEVEL_AXIS_RATIO * Math.max(a, b, c) ? slant : undefined,
    meanRadiusM: Math.cbrt(a * b * c),
    leastRadiusM: Math.min(a, b, c),
    grain: SMOOTH_GRAIN,
    radiusM,
  };
}

/**
 * The normal is the gradient of |p| / radius(p), which is linear wherever the surface is flat. It is taken over a
 * distance that grows with the height, or a deep crater would magnify every bump of the figure under it.
 */
function slantOf(radiusM: Figure['radiusM'], grain: number): Figure['slant'] {
  const gauge = (x: number, y: number, z: number) => Math.sqrt(x * x + y * y + z * z) / radiusM(x, y, z);
  return (x, y, z, heightM) => {
    const lengthM = Math.sqrt(x * x + y * y + z * z);
    const stepM = Math.min(lengthM / 2, Math.sqrt((grain * lengthM) ** 2 + (1.5 * heightM) ** 2));
    const alongX = gauge(x + stepM, y, z) - gauge(x - stepM, y, z);
    const alongY = gauge(x, y + stepM, z) - gauge(x, y - stepM, z);
    const alongZ = gauge(x, y, z + stepM) - gauge(x, y, z - stepM);
    const size = Math.sqrt(alongX * alongX + alongY * alongY + alongZ * alongZ);
    return 1 / Math.max(LEAST_COSINE, (alongX * x + alongY * y + alongZ * z) / (size * lengthM) || 1);
  };
}

/** A shape model's figure. */
export function sampledFigure(grid: RadialGrid): Figure {
  let lowestM = Number.POSITIVE_INFINITY;
  for (const radius of grid.radiiM) lowestM = Math.min(lowestM, radius);
  const [spline, leastRadiusM, grain] = [new RadialSpline(grid), UNDERSHOOT * lowestM, Math.PI / 4 / grid.q];
  const radiusM = (x: number, y: number, z: number): number => Math.max(leastRadiusM, spline.radiusM(x, y, z));
  // V = ∫ r³/3 dΩ, so the mean radius is the cube root of the mean of r³ over directions.
  let [weights, cubes] = [0, 0];
  forEachDirection(64, (direction, weight) => {
    weights += weight;
    cubes += weight * power(radiusM(...direction), 3);
  });
  const meanRadiusM = Math.cbrt(cubes / weights);
  const cellM = meanRadiusM * Math.max(2 * grain, Math.sqrt((4 * Math.PI) / (grid.vertexCount ?? Infinity)));
  return { meanRadiusM, cellM, leastRadiusM, grain, radiusM, slant: slantOf(radiusM, grain) };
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
