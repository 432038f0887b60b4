import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { applied, cross, type Matrix, plus, type Triple, times, unit } from '../../core/math/rotation.ts';
import { writeLongitudeLatitude } from './cube-lattice.ts';
import type { Figure } from './figures.ts';

/** The plane follows the ground out to this share of the radius, so that no one rock or hollow tips it. */
const LEVELLING_SHARE = 0.125;
const RING_POINTS = 64;
/** In radii. */
const [TOLERANCE, SAME_SURFACE] = [1e-11, 1e-6];
const MOST_STEPS = 60;

function directionOf(longitude: number, latitude: number): Triple {
  const [lon, lat] = [longitude * RADIANS_PER_DEGREE, latitude * RADIANS_PER_DEGREE];
  return [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
}

/** The mean normal of the surface inside a ring is that of the ring's own vector area, by Stokes's theorem. */
function meanNormal(figure: Figure, ray: Triple, east: Triple): Triple {
  const pointAt = (index: number) => {
    const angle = (2 * Math.PI * index) / RING_POINTS;
    const aside = plus(times(east, Math.cos(angle)), cross(ray, east), Math.sin(angle));
    const direction = unit(plus(ray, aside, LEVELLING_SHARE));
    return times(direction, figure.radiusM(...direction));
  };
  let area: Triple = [0, 0, 0];
  for (let index = 0; index < RING_POINTS; index++) area = plus(area, cross(pointAt(index), pointAt(index + 1)));
  return unit(area);
}

/** Metres east, north and up from a point on a figure, with up square to the surface around it. */
export class TangentPlane {
  readonly origin: Triple;
  /** East, north and up, in the body's frame. */
  readonly axes: Matrix;

  constructor(
    readonly figure: Figure,
    longitude: number,
    latitude: number,
  ) {
    const [ray, east] = [directionOf(longitude, latitude), directionOf(longitude + 90, 0)];
    this.origin = times(ray, figure.radiusM(...ray));
    const up = meanNormal(figure, ray, east);
    // As in any feature's frame, east keeps to the plane of the ray and the parallel.
    const levelEast = unit(cross(cross(ray, east), up));
    this.axes = [levelEast, cross(up, levelEast), up];
  }

  /** The figure's point at a longitude and latitude, as east, north and up. */
  offsetsOf(longitude: number, latitude: number): Triple {
    const ray = directionOf(longitude, latitude);
    return applied(this.axes, plus(times(ray, this.figure.radiusM(...ray)), this.origin, -1));
  }

  /** Whether a point of the figure is the one that the plane has, and not one on the far side. */
  shows(eastM: number, northM: number, upM: number): boolean {
    return Math.abs(this.reliefM(eastM, northM) - upM) < SAME_SURFACE * this.figure.meanRadiusM;
  }

  /** Writes the longitude and latitude of a point. */
  place(eastM: number, northM: number, upM: number, out: Float64Array): void {
    const { origin: o, axes } = this;
    const [e, n, u] = [axes[0], axes[1], axes[2]];
    const x = o[0] + eastM * e[0] + northM * n[0] + upM * u[0];
    const y = o[1] + eastM * e[1] + northM * n[1] + upM * u[1];
    writeLongitudeLatitude(x, y, o[2] + eastM * e[2] + northM * n[2] + upM * u[2], out, 0);
  }

  /** How far the figure stands above a point of the plane; NaN past the body's limb. */
  reliefM(eastM: number, northM: number): number {
    const { meanRadiusM } = this.figure;
    const closeM = TOLERANCE * meanRadiusM;
    let fromM = 0;
    let fromGapM = this.gapM(eastM, northM, 0);
    let toM = 0;
    let toGapM = fromGapM;
    // Walks toward the surface, overstepping a little, until it is crossed.
    for (let step = 0; toGapM * fromGapM > 0 && Math.abs(toGapM) > closeM; step++) {
      if (step === MOST_STEPS || toGapM > 4 * meanRadiusM) return Number.NaN;
      fromM = toM;
      fromGapM = toGapM;
      const strideM = Math.abs(toGapM) * 1.2 + 1e-4 * step * step * meanRadiusM;
      toM -= Math.sign(toGapM) * strideM;
      toGapM = this.gapM(eastM, northM, toM);
    }
    // False position, with Anderson and Björck's (1973) cure for an end that sticks.
    for (let step = 0; step < MOST_STEPS && Math.abs(toGapM) > closeM; step++) {
      const upM = toM - (toGapM * (toM - fromM)) / (toGapM - fromGapM);
      const gapM = this.gapM(eastM, northM, upM);
      if (gapM * toGapM < 0) {
        fromM = toM;
        fromGapM = toGapM;
      } else fromGapM *= gapM / toGapM < 1 ? 1 - gapM / toGapM : 0.5;
      toM = upM;
      toGapM = gapM;
    }
    return toM;
  }

  /** How far a point lies outside the figure, along the ray from the centre. */
  private gapM(eastM: number, northM: number, upM: number): number {
    const { origin: o, axes } = this;
    const x = o[0] + eastM * axes[0][0] + northM * axes[1][0] + upM * axes[2][0];
    const y = o[1] + eastM * axes[0][1] + northM * axes[1][1] + upM * axes[2][1];
    const z = o[2] + eastM * axes[0][2] + northM * axes[1][2] + upM * axes[2][2];
    const lengthM = Math.sqrt(x * x + y * y + z * z);
    return lengthM === 0
      ? -this.figure.leastRadiusM
      : lengthM - this.figure.radiusM(x / lengthM, y / lengthM, z / lengthM);
  }
}
