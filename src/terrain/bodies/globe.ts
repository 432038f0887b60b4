import type { Window } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { clamp, lerp, RADIANS_PER_DEGREE as RADIANS, wrap } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import { commonProjection, type Projection } from '../../formats/projection.ts';
import { type Body, type Disc, FRAME, Frame, type Lattice, type Space } from './body.ts';
import { type Areas, CubeLattice, halfLongitude, writeLongitudeLatitude } from './cube-lattice.ts';
import { type Figure, forEachDirection, LEAST_COSINE } from './figures.ts';

/** A whole star-shaped body, in planetocentric degrees of longitude (x, east) and latitude (y). */
export class Globe implements Body, Areas {
  /** @internal */
  readonly scratch = threadScratch();
  readonly dimensions = 3;
  readonly isRectilinear = false;
  readonly period = 360;
  readonly whole = { minX: -180, minY: -90, maxX: 180, maxY: 90 };
  readonly meanRadiusM: number;
  readonly metresPerUnit: number;
  readonly metresPerX: number;
  readonly stretch: number;
  readonly projection: Projection;
  private readonly isSphere: boolean;
  private readonly cosGrain: number;
  private readonly sinGrain: number;
  private readonly probe = new Frame();
  private readonly pair = new Float64Array(10);
  private mostArea: number | undefined;

  constructor(readonly figure: Figure) {
    this.meanRadiusM = figure.meanRadiusM;
    this.metresPerUnit = this.metresPerX = figure.meanRadiusM * RADIANS;
    // Projecting onto the largest sphere within the body can only shorten distances.
    this.stretch = figure.meanRadiusM / figure.leastRadiusM;
    this.projection = commonProjection({ proj: 'longlat', a: figure.meanRadiusM, b: figure.meanRadiusM });
    this.isSphere = this.stretch === 1;
    this.cosGrain = Math.cos(figure.grain);
    this.sinGrain = Math.sin(figure.grain);
  }

  place(x: number, y: number, out: Float64Array, at: number): void {
    const ring = Math.cos(y * RADIANS) * this.meanRadiusM;
    out[at] = x > -180 && x <= 180 ? x : 180 - wrap(180 - x, 360);
    out[at + 1] = y;
    out[at + 2] = ring * Math.cos(x * RADIANS);
    out[at + 3] = ring * Math.sin(x * RADIANS);
    out[at + 4] = Math.sin(y * RADIANS) * this.meanRadiusM;
  }

  coordinatesAt(x: number, y: number, z: number, out: Float64Array, at: number): void {
    writeLongitudeLatitude(x, y, z, out, at);
  }

  positionsAt(x: Float64Array, y: Float64Array, out: Space): void {
    for (let i = 0; i < x.length; i++) {
      const ring = Math.cos(y[i] * RADIANS);
      this.store(ring * Math.cos(x[i] * RADIANS), ring * Math.sin(x[i] * RADIANS), Math.sin(y[i] * RADIANS), out, i);
    }
  }

  positionsOn({ xs, ys }: Axes, out: Space): void {
    const cosines = xs.map((x) => Math.cos(x * RADIANS));
    const sines = xs.map((x) => Math.sin(x * RADIANS));
    for (let row = 0, i = 0; row < ys.length; row++) {
      const ring = Math.cos(ys[row] * RADIANS);
      const z = Math.sin(ys[row] * RADIANS);
      for (let column = 0; column < xs.length; column++)
        this.store(ring * cosines[column], ring * sines[column], z, out, i++);
    }
  }

  positionsUnder({ x, y, z }: Space, out: Space): void {
    const perMetre = 1 / this.meanRadiusM;
    for (let i = 0; i < x.length; i++) this.store(x[i] * perMetre, y[i] * perMetre, z[i] * perMetre, out, i);
  }

  private store(x: number, y: number, z: number, out: Space, index: number): void {
    const radiusM = this.isSphere ? this.meanRadiusM : this.figure.radiusM(x, y, z);
    out.x[index] = x * radiusM;
    out.y[index] = y * radiusM;
    out.z[index] = z * radiusM;
  }

  mapScale(x: number, y: number, z: number): number {
    return this.isSphere ? 1 : this.meanRadiusM / Math.sqrt(x * x + y * y + z * z);
  }

  setFrame(x: number, y: number, frame: Frame): void {
    frame.x = x;
    frame.y = y;
    this.orient(
      Math.cos(x * RADIANS),
      Math.sin(x * RADIANS),
      Math.cos(y * RADIANS),
      Math.sin(y * RADIANS),
      frame.values,
    );
  }

  /** Fills a frame tangent to the figure, and returns the cosine between its up and the ray from the centre. */
  private orient(cosLon: number, sinLon: number, cosLat: number, sinLat: number, frame: Float64Array): number {
    const x = cosLat * cosLon;
    const y = cosLat * sinLon;
    const radiusM = this.figure.radiusM(x, y, sinLat);
    const riseEast = this.rise(x, y, sinLat, -sinLon, cosLon, 0) / radiusM;
    const riseNorth = this.rise(x, y, sinLat, -sinLat * cosLon, -sinLat * sinLon, cosLat) / radiusM;
    const eastScale = 1 / Math.sqrt(1 + riseEast * riseEast);
    const cosine = 1 / Math.sqrt(1 + riseEast * riseEast + riseNorth * riseNorth);
    for (let axis = 0; axis < 3; axis++) {
      const ray = axis === 0 ? x : axis === 1 ? y : sinLat;
      const east = axis === 0 ? -sinLon : axis === 1 ? cosLon : 0;
      const north = axis === 0 ? -sinLat * cosLon : axis === 1 ? -sinLat * sinLon : cosLat;
      frame[FRAME.origin + axis] = ray * radiusM;
      frame[FRAME.east + axis] = (east + riseEast * ray) * eastScale;
      frame[FRAME.up + axis] = (ray - riseEast * east - riseNorth * north) * cosine;
    }
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      frame[FRAME.north + axis] =
        frame[FRAME.up + next] * frame[FRAME.east + last] - frame[FRAME.up + last] * frame[FRAME.east + next];
    }
    frame[FRAME.bend] = this.isSphere ? radiusM : Number.POSITIVE_INFINITY;
    return cosine;
  }

  /** The change of radius per radian, from a direction toward another at right angles to it. */
  private rise(x: number, y: number, z: number, towardX: number, towardY: number, towardZ: number): number {
    if (this.isSphere) return 0;
    const { figure, cosGrain: stay, sinGrain: go } = this;
    const ahead = figure.radiusM(x * stay + towardX * go, y * stay + towardY * go, z * stay + towardZ * go);
    const behind = figure.radiusM(x * stay - towardX * go, y * stay - towardY * go, z * stay - towardZ * go);
    return (ahead - behind) / (2 * figure.grain);
  }

  /** Along a circle as wide as the body is there: exactly the great circle on a sphere. */
  move({ values }: Frame, eastM: number, northM: number, out: Float64Array): void {
    const angle = Math.sqrt((eastM * eastM + northM * northM) / (values[0] ** 2 + values[1] ** 2 + values[2] ** 2));
    const stay = Math.cos(angle);
    const go = angle === 0 ? 1 : Math.sin(angle) / angle;
    const along = (axis: number) =>
      values[axis] * stay + (values[FRAME.east + axis] * eastM + values[FRAME.north + axis] * northM) * go;
    writeLongitudeLatitude(along(0), along(1), along(2), out, 0);
  }

  distanceM(x0: number, y0: number, x1: number, y1: number): number {
    const { pair, figure, meanRadiusM: mean } = this;
    this.place(x0, y0, pair, 0);
    this.place(x1, y1, pair, 5);
    const from = figure.radiusM(pair[2] / mean, pair[3] / mean, pair[4] / mean) / mean;
    const to = figure.radiusM(pair[7] / mean, pair[8] / mean, pair[9] / mean) / mean;
    const chordM = Math.hypot(
      pair[7] * to - pair[2] * from,
      pair[8] * to - pair[3] * from,
      pair[9] * to - pair[4] * from,
    );
    return this.isSphere ? 2 * mean * Math.asin(Math.min(1, chordM / (2 * mean))) : chordM;
  }

  /** dA/dΩ = r² / cos(angle between the normal and the ray), along a unit vector. */
  areaPerSteradian(x: number, y: number, z: number): number {
    if (this.isSphere) return this.meanRadiusM ** 2;
    if (this.figure.areaPerSteradian) return this.figure.areaPerSteradian(x, y, z);
    const ring = Math.sqrt(x * x + y * y);
    const { values } = this.probe;
    const cosine = this.orient(ring > 0 ? x / ring : 1, ring > 0 ? y / ring : 0, ring, z, values);
    return (values[0] ** 2 + values[1] ** 2 + values[2] ** 2) / Math.max(cosine, LEAST_COSINE);
  }

  get mostAreaPerSteradian(): number {
    if (this.isSphere) return this.meanRadiusM ** 2;
    if (this.mostArea === undefined) {
      let most = 0;
      forEachDirection(32, (direction) => {
        most = Math.max(most, this.areaPerSteradian(...direction));
      });
      // The margin is for what lies between the directions tried.
      this.mostArea = 1.1 * most;
    }
    return this.mostArea;
  }

  areaM2({ minX, minY, maxX, maxY }: Window): number {
    const steps = this.isSphere ? 1 : 32;
    const [south, north] = [minY, maxY].map((y) => Math.sin(clamp(y, -90, 90) * RADIANS));
    const span = Math.min(360, maxX - minX) * RADIANS;
    let sum = 0;
    for (let j = 0.5; j < steps; j++) {
      const z = lerp(south, north, j / steps);
      const ring = Math.sqrt(1 - z * z);
      for (let i = 0.5; i < steps; i++) {
        const longitude = minX * RADIANS + (span * i) / steps;
        sum += this.areaPerSteradian(ring * Math.cos(longitude), ring * Math.sin(longitude), z);
      }
    }
    return (sum / steps ** 2) * span * (north - south);
  }

  discAround({ minX, minY, maxX, maxY }: Window): Disc {
    const { pair } = this;
    // A ring of latitudes is best held by a disc about the nearer pole.
    const isRing = maxX - minX > 180;
    this.place((minX + maxX) / 2, isRing ? (minY + maxY < 0 ? -90 : 90) : (minY + maxY) / 2, pair, 0);
    let radius = 0;
    for (const y of [minY, maxY]) {
      this.place(minX, y, pair, 5);
      radius = Math.max(radius, Math.hypot(pair[7] - pair[2], pair[8] - pair[3], pair[9] - pair[4]));
    }
    return { x: pair[2], y: pair[3], z: pair[4], radius };
  }

  windowAround(x: number, y: number, reachM: number): Window {
    const angle = 2 * Math.asin(Math.min(1, (reachM * this.stretch) / (2 * this.meanRadiusM)));
    const across = halfLongitude(angle, Math.cos(y * RADIANS)) / RADIANS;
    const up = angle / RADIANS;
    return { minX: x - across, minY: Math.max(-90, y - up), maxX: x + across, maxY: Math.min(90, y + up) };
  }

  nearestIn({ minX, minY, maxX, maxY }: Window, x: number, y: number, out: Float64Array): void {
    const middle = (minX + maxX) / 2;
    const longitude = x - 360 * Math.round((x - middle) / 360);
    out[0] = clamp(longitude, minX, maxX);
    // The foot of the great circle that meets the edge's meridian at right angles.
    const away = (longitude - out[0]) * RADIANS;
    const foot = away === 0 ? y : Math.atan2(Math.sin(y * RADIANS), Math.cos(y * RADIANS) * Math.cos(away)) / RADIANS;
    const centre = (minY + maxY) / 2;
    out[1] = clamp(foot - 360 * Math.round((foot - centre) / 360), minY, maxY);
  }

  lattice(sideM: number): Lattice {
    return new CubeLattice(this, sideM);
  }
}
