import type { Window } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import { commonProjection, type Pair, type Projection } from '../../formats/projection.ts';
import type { Disc, Space } from '../bodies/body.ts';
import { stepsAt } from '../bodies/geography.ts';
import { Plane } from '../bodies/plane.ts';
import { Warp } from './warp.ts';

const TOLERANCE_M = 1e-3;
/** Along each side of a window, or round a circle. */
const PROBES = 8;
/** For what lies between probes. */
const MARGIN = 1.1;

/**
 * A plane in the coordinates of a map whose scale changes from place to place. Its metres are those of an azimuthal
 * equidistant map about the middle, turned to lie along the map's own axes there.
 */
export class BentPlane extends Plane {
  override readonly isRectilinear = false;
  override readonly stretch: number;
  private readonly forward: Warp;
  private readonly back: Warp;

  constructor(projection: Projection, middle: Pair, mostError: number) {
    const [metresPerX, metresPerY] = stepsAt(projection, ...middle).map((step) => Math.hypot(...step));
    super(projection, [metresPerX, metresPerY], middle);
    this.stretch = 1 + mostError;
    const [[a, b], [lon_0, lat_0]] = [projection.radiiM, projection.toLonLat(...middle)];
    const flat = commonProjection({ proj: 'aeqd', a, b, lon_0, lat_0 });
    const ahead = flat.fromLonLat(...projection.toLonLat(middle[0], middle[1] + (1e-3 * a) / metresPerY));
    const [sine, cosine] = ahead.map((metres) => metres / Math.hypot(...ahead));
    const [originX, originY] = [middle[0] * metresPerX, middle[1] * metresPerY];
    // Off the map, where only a stray feature can lie, the middle's scale holds.
    const forward = (x: number, y: number): Pair => {
      const [east, north] = flat.fromLonLat(...projection.toLonLat(x, y));
      if (Number.isNaN(east)) return [x * metresPerX, y * metresPerY];
      return [originX + east * cosine - north * sine, originY + east * sine + north * cosine];
    };
    const back = (mapX: number, mapY: number): Pair => {
      const [east, north] = [mapX - originX, mapY - originY];
      const found = projection.fromLonLat(...flat.toLonLat(east * cosine + north * sine, north * cosine - east * sine));
      return Number.isNaN(found[0]) ? [mapX / metresPerX, mapY / metresPerY] : found;
    };
    const pitchM = a / 512;
    this.forward = new Warp(forward, pitchM / metresPerY, TOLERANCE_M);
    this.back = new Warp(back, pitchM, TOLERANCE_M / metresPerY);
  }

  override toMetres(x: number, y: number, out: Float64Array, at: number): void {
    this.forward.at(x, y, out, at);
  }

  override coordinatesAt(x: number, y: number, _z: number, out: Float64Array, at: number): void {
    this.back.at(x, y, out, at);
  }

  override positionsOn(axes: Axes, out: Space): void {
    this.forward.on(this.scratch, axes, out);
  }

  override areaM2({ minX, minY, maxX, maxY }: Window): number {
    const corners = new Float64Array(8);
    let sum = 0;
    for (let cell = 0; cell < PROBES ** 2; cell++) {
      for (let corner = 0; corner < 4; corner++) {
        const [i, j] = [(cell % PROBES) + (corner & 1), Math.floor(cell / PROBES) + (corner >> 1)];
        this.toMetres(lerp(minX, maxX, i / PROBES), lerp(minY, maxY, j / PROBES), corners, 2 * corner);
      }
      // Half the cross product of the diagonals.
      sum +=
        (corners[6] - corners[0]) * (corners[5] - corners[3]) - (corners[7] - corners[1]) * (corners[4] - corners[2]);
    }
    return Math.abs(sum) / 2;
  }

  override discAround({ minX, minY, maxX, maxY }: Window): Disc {
    const [x, y] = [(minX + maxX) / 2, (minY + maxY) / 2];
    const centre = new Float64Array(2);
    this.toMetres(x, y, centre, 0);
    const toCorners = [minX, maxX].flatMap((east) => [minY, maxY].map((north) => this.distanceM(x, y, east, north)));
    return { x: centre[0], y: centre[1], z: 0, radius: this.stretch * Math.max(...toCorners) };
  }

  override windowAround(x: number, y: number, reachM: number): Window {
    const place = new Float64Array(4);
    this.toMetres(x, y, place, 0);
    const window = { minX: x, minY: y, maxX: x, maxY: y };
    for (let probe = 0; probe < 2 * PROBES; probe++) {
      const [angle, radiusM] = [(Math.PI * probe) / PROBES, MARGIN * reachM];
      this.coordinatesAt(place[0] + radiusM * Math.cos(angle), place[1] + radiusM * Math.sin(angle), 0, place, 2);
      [window.minX, window.maxX] = [Math.min(window.minX, place[2]), Math.max(window.maxX, place[2])];
      [window.minY, window.maxY] = [Math.min(window.minY, place[3]), Math.max(window.maxY, place[3])];
    }
    return window;
  }
}
