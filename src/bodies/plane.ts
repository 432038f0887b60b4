import { formatNumber, InputError } from '../input/errors.ts';
import { clamp } from '../math/curves.ts';
import type { Axes } from '../math/points.ts';
import { type Body, type Disc, FRAME, type Frame, type Lattice, type Space } from './body.ts';
import type { Window } from './grid.ts';
import type { Projection } from './projection.ts';

/** A plane has no end, so a search over it needs one. */
const MAX_COVERED_CELLS = 2 ** 24;

const LEVEL_FRAME = Float64Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0);

/** Endless flat ground in metres: x east, y north. */
export class Plane implements Body {
  readonly dimensions = 2;
  readonly meanRadiusM = Number.POSITIVE_INFINITY;
  readonly metresPerUnit = 1;
  readonly metresPerX = 1;
  readonly period = Number.POSITIVE_INFINITY;
  readonly whole = undefined;
  readonly stretch = 1;

  constructor(readonly projection: Projection | undefined = undefined) {}

  place(x: number, y: number, out: Float64Array, at: number): void {
    placeOnPlane(x, y, out, at);
  }

  positionsAt(x: Float64Array, y: Float64Array, out: Space): void {
    out.x.set(x);
    out.y.set(y);
    out.z.fill(0);
  }

  positionsOn({ xs, ys }: Axes, out: Space): void {
    for (let row = 0; row < ys.length; row++) {
      out.x.set(xs, row * xs.length);
      out.y.fill(ys[row], row * xs.length, (row + 1) * xs.length);
    }
    out.z.fill(0);
  }

  mapScale(): number {
    return 1;
  }

  setFrame(x: number, y: number, frame: Frame): void {
    if (frame.values[FRAME.east] !== 1) frame.values.set(LEVEL_FRAME);
    frame.x = frame.values[FRAME.origin] = x;
    frame.y = frame.values[FRAME.origin + 1] = y;
  }

  move(frame: Frame, eastM: number, northM: number, out: Float64Array): void {
    out[0] = frame.x + eastM;
    out[1] = frame.y + northM;
  }

  distanceM(x0: number, y0: number, x1: number, y1: number): number {
    return Math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2);
  }

  areaM2({ minX, minY, maxX, maxY }: Window): number {
    return (maxX - minX) * (maxY - minY);
  }

  discAround({ minX, minY, maxX, maxY }: Window): Disc {
    return { x: (minX + maxX) / 2, y: (minY + maxY) / 2, z: 0, radius: this.distanceM(minX, minY, maxX, maxY) / 2 };
  }

  windowAround(x: number, y: number, reachM: number): Window {
    return { minX: x - reachM, minY: y - reachM, maxX: x + reachM, maxY: y + reachM };
  }

  nearestIn({ minX, minY, maxX, maxY }: Window, x: number, y: number, out: Float64Array): void {
    out[0] = clamp(x, minX, maxX);
    out[1] = clamp(y, minY, maxY);
  }

  lattice(sideM: number): Lattice {
    return new PlaneLattice(sideM);
  }
}

function placeOnPlane(x: number, y: number, out: Float64Array, at: number): void {
  out[at] = out[at + 2] = x;
  out[at + 1] = out[at + 3] = y;
  out[at + 4] = 0;
}

class PlaneLattice implements Lattice {
  readonly cellsAcross = Number.POSITIVE_INFINITY;
  readonly largestCellM2: number;

  constructor(private readonly sideM: number) {
    this.largestCellM2 = sideM * sideM;
  }

  cover({ x, y, radius }: Disc, visit: (face: number, i: number, j: number) => void): void {
    const { sideM } = this;
    const firstI = Math.floor((x - radius) / sideM);
    const firstJ = Math.floor((y - radius) / sideM);
    const across = Math.floor((x + radius) / sideM) - firstI;
    const up = Math.floor((y + radius) / sideM) - firstJ;
    if (!((across + 1) * (up + 1) <= MAX_COVERED_CELLS))
      throw new InputError(
        `features reach ${formatNumber(radius)} m, which is too far to search; lower their largest size or reach`,
      );
    for (let row = 0; row <= up; row++) {
      for (let column = 0; column <= across; column++) visit(0, firstI + column, firstJ + row);
    }
  }

  place(_face: number, u: number, v: number, out: Float64Array, at: number): void {
    placeOnPlane(u * this.sideM, v * this.sideM, out, at);
  }

  areaShare(): number {
    return 1;
  }

  locate(x: number, y: number, _z: number, out: Float64Array): void {
    out[0] = 0;
    out[1] = x / this.sideM;
    out[2] = y / this.sideM;
  }

  axes(i: number, j: number, cells: number): Axes {
    const from = (first: number) => new Float64Array(cells + 1).map((_, step) => (first + step) * this.sideM);
    return { xs: from(i), ys: from(j) };
  }
}
