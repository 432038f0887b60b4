/** Where a body's surface coordinates lie on its planet or moon. */

import type { Grid } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE as RADIANS } from '../../core/math/curves.ts';
import { plus, type Triple, times } from '../../core/math/rotation.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import type { Body } from './body.ts';

/** The point in space at a geodetic latitude: ν (cos φ cos λ, cos φ sin λ, (1 − e²) sin φ), ν = a / √(1 − e² sin² φ). */
export function pointAt([a, b]: Pair, [longitude, latitude]: Pair): Triple {
  const [sine, cosine, squashed] = [Math.sin(latitude * RADIANS), Math.cos(latitude * RADIANS), (b / a) ** 2];
  const normalM = a / Math.sqrt(cosine ** 2 + squashed * sine ** 2);
  return times(
    [cosine * Math.cos(longitude * RADIANS), cosine * Math.sin(longitude * RADIANS), squashed * sine],
    normalM,
  );
}

/** The way over the ground, as vectors in space, for one unit of x and for one of y. */
export function stepsAt(projection: Projection, x: number, y: number): [Triple, Triple] {
  const half = 1e-5 * (projection.method === 'longlat' ? 1 / RADIANS : projection.radiiM[0]);
  const at = (east: number, north: number) => pointAt(projection.radiiM, projection.toLonLat(x + east, y + north));
  return [
    times(plus(at(half, 0), at(-half, 0), -1), 0.5 / half),
    times(plus(at(0, half), at(0, -half), -1), 0.5 / half),
  ];
}

/**
 * The angle from the north of a body's frames to true north, clockwise, in degrees: what to add to a true azimuth.
 * It is 0 on a whole body, and on a plane that lies nowhere.
 */
export function trueNorthDegrees(body: Body, x: number, y: number): number {
  const { projection } = body;
  if (body.whole || !projection) return 0;
  const [longitude, latitude] = projection.toLonLat(x, y);
  // Toward the equator, where there is always room.
  const step = latitude > 0 ? -1e-4 : 1e-4;
  const placed = new Float64Array(10);
  body.place(...projection.fromLonLat(longitude, latitude), placed, 0);
  body.place(...projection.fromLonLat(longitude, latitude + step), placed, 5);
  return Math.atan2((placed[7] - placed[2]) / step, (placed[8] - placed[3]) / step) / RADIANS || 0;
}

/** The radius by which the ground curves away from a place: Gauss's √(MN). Infinite on a plane that lies nowhere. */
export function curvatureRadiusM(body: Body, x: number, y: number): number {
  const { projection } = body;
  if (body.whole || !projection) return body.meanRadiusM;
  // Heights over a tangent plane fall away by themselves.
  if (projection.method === 'topocentric') return Infinity;
  const [a, b] = projection.radiiM;
  const sine = Math.sin(projection.toLonLat(x, y)[1] * RADIANS) || 0;
  return b / (1 - (1 - (b / a) ** 2) * sine ** 2);
}

/** The widest ground that is laid flat unasked, in radii. At its corners lengths are a third of a percent out. */
export const MOST_FLAT_SPAN = 0.2;

/** The lengths on the ground of a step of one column and of one row, at a place in the grid's own coordinates. */
export function groundSidesM({ transform: t }: Grid, projection: Projection, x: number, y: number): Pair {
  const [alongX, alongY] = stepsAt(projection, x, y);
  const lengthOf = (east: number, north: number) => Math.hypot(...plus(times(alongX, east), alongY, north));
  return [lengthOf(t[1], t[4]), lengthOf(t[2], t[5])];
}

/** The share by which lengths across the view are too long, so many radians from the middle of an equidistant map. */
export const flatError = (angle: number): number => (angle < Math.PI ? angle / Math.sin(angle) - 1 || 0 : Infinity);

/** Ground is refused that would be farther out than this, which it is 24° from the middle. */
export const MOST_FLAT_ERROR = 0.03;
