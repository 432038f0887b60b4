import type { Grid, Window } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import { type Body, type Disc, FRAME, type Frame, type Lattice, type Space } from './body.ts';

/** A plane has no end, so a search over it needs one. */
const MAX_COVERED_CELLS = 2 ** 24;

const LEVEL_FRAME = Float64Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0);

/** Endless flat ground: x east, y north. They are metres, or a map's coordinates with a scale each way. */
export class Plane implements Body {
  /** @internal */
  readonly scratch = threadScratch();
  readonly dimensions = 2;
  readonly meanRadiusM = Number.POSITIVE_INFINITY;
  readonly metresPerX: number;
  readonly metresPerUnit: number;
  readonly isRectilinear: boolean = true;
  readonly period = Number.POSITIVE_INFINITY;
  readonly whole = undefined;
  readonly stretch: number = 1;
  private readonly pair = new Float64Array(4);

  constructor(
    readonly projection: Projection | undefined = undefined,
    scale: Pair = [1, 1],
    /** Where the scale was measured. */
    readonly middle: Pair = [0, 0],
  ) {
    [this.metresPerX, this.metresPerUnit] = scale;
  }

  /** Writes the two parts of a place's position, from `at` on. */
  toMetres(x: number, y: number, out: Float64Array, at: number): void {
    out[at] = x * this.metresPerX;
    out[at + 1] = y * this.metresPerUnit;
  }

  coordinatesAt(x: number, y: number, _z: number, out: Float64Array, at: number): void {
    out[at] = x / this.metresPerX;
    out[at + 1] = y / this.metresPerUnit;
  }

  place(x: number, y: number, out: Float64Array, at: number): void {
    out[at] = x;
    out[at + 1] = y;
    this.toMetres(x, y, out, at + 2);
    out[at + 4] = 0;
  }

  positionsAt(x: Float64Array, y: Float64Array, out: Space): void {
    const { pair } = this;
    for (let i = 0; i < x.length; i++) {
      this.toMetres(x[i], y[i], pair, 0);
      out.x[i] = pair[0];
      out.y[i] = pair[1];
    }
  }

  positionsOn({ xs, ys }: Axes, out: Space): void {
    const eastsM = xs.map((x) => x * this.metresPerX);
    for (let row = 0; row < ys.length; row++) {
      out.x.set(eastsM, row * xs.length);
      out.y.fill(ys[row] * this.metresPerUnit, row * xs.length, (row + 1) * xs.length);
    }
  }

  positionsUnder({ x, y }: Space, out: Space): void {
    out.x.set(x);
    out.y.set(y);
  }

  mapScale(): number {
    return 1;
  }

  setFrame(x: number, y: number, frame: Frame): void {
    if (frame.values[FRAME.east] !== 1) frame.values.set(LEVEL_FRAME);
    frame.x = x;
    frame.y = y;
    this.toMetres(x, y, frame.values, FRAME.origin);
  }

  move({ values }: Frame, eastM: number, northM: number, out: Float64Array): void {
    this.coordinatesAt(values[FRAME.origin] + eastM, values[FRAME.origin + 1] + northM, 0, out, 0);
  }

  distanceM(x0: number, y0: number, x1: number, y1: number): number {
    const { pair } = this;
    this.toMetres(x0, y0, pair, 0);
    this.toMetres(x1, y1, pair, 2);
    return Math.sqrt((pair[2] - pair[0]) ** 2 + (pair[3] - pair[1]) ** 2);
  }

  areaM2({ minX, minY, maxX, maxY }: Window): number {
    return (maxX - minX) * (maxY - minY) * this.metresPerX * this.metresPerUnit;
  }

  discAround({ minX, minY, maxX, maxY }: Window): Disc {
    const [x, y] = [((minX + maxX) / 2) * this.metresPerX, ((minY + maxY) / 2) * this.metresPerUnit];
    return { x, y, z: 0, radius: this.distanceM(minX, minY, maxX, maxY) / 2 };
  }

  windowAround(x: number, y: number, reachM: number): Window {
    const [across, up] = [reachM / this.metresPerX, reachM / this.metresPerUnit];
    return { minX: x - across, minY: y - up, maxX: x + across, maxY: y + up };
  }

  nearestIn({ minX, minY, maxX, maxY }: Window, x: number, y: number, out: Float64Array): void {
    out[0] = clamp(x, minX, maxX);
    out[1] = clamp(y, minY, maxY);
  }

  lattice(sideM: number): Lattice {
    return new PlaneLattice(this, sideM);
  }
}

/** Whether a body's surface coordinates are its positions. */
export const isInMetres = (body: Body): boolean =>
  body.isRectilinear && body.metresPerX === 1 && body.metresPerUnit === 1;

/** A place's position on a plane. */
export function metresAt(body: Body, x: number, y: number): Pair {
  const placed = new Float64Array(5);
  body.place(x, y, placed, 0);
  return [placed[2], placed[3]];
}

/** The surface coordinates of a grid of positions on a plane. */
export function surfaceUnder(body: Body, { xs, ys }: Axes): Axes | Points {
  if (body.isRectilinear) return { xs: xs.map((x) => x / body.metresPerX), ys: ys.map((y) => y / body.metresPerUnit) };
  const [x, y, place] = [xs.length * ys.length, xs.length * ys.length, 2].map((count) => new Float64Array(count));
  for (let node = 0; node < x.length; node++) {
    body.coordinatesAt(xs[node % xs.length], ys[Math.floor(node / xs.length)], 0, place, 0);
    [x[node], y[node]] = place;
  }
  return { x, y };
}

/** A grid of positions on a rectilinear plane, in its surface coordinates. */
export function gridUnder({ metresPerX, metresPerUnit }: Body, grid: Grid): Grid {
  const [left, stepX, , top, , stepY] = grid.transform;
  return {
    ...grid,
    transform: [left / metresPerX, stepX / metresPerX, 0, top / metresPerUnit, 0, stepY / metresPerUnit],
  };
}

class PlaneLattice implements Lattice {
  readonly cellsAcross = Number.POSITIVE_INFINITY;
  readonly largestCellM2: number;

  constructor(
    private readonly plane: Plane,
    private readonly sideM: number,
  ) {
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

  place(face: number, u: number, v: number, out: Float64Array, at: number): void {
    this.placeOnMap(face, u, v, out, at);
    this.plane.coordinatesAt(out[at + 2], out[at + 3], 0, out, at);
  }

  placeOnMap(_face: number, u: number, v: number, out: Float64Array, at: number): void {
    out[at + 2] = u * this.sideM;
    out[at + 3] = v * this.sideM;
    out[at + 4] = 0;
  }

  areaShare(): number {
    return 1;
  }

  locate(x: number, y: number, _z: number, out: Float64Array): void {
    out[0] = 0;
    out[1] = x / this.sideM;
    out[2] = y / this.sideM;
  }

  axes(i: number, j: number, cells: number): Axes | undefined {
    const { isRectilinear, metresPerX, metresPerUnit } = this.plane;
    const from = (first: number, unitM: number) =>
      new Float64Array(cells + 1).map((_, step) => ((first + step) * this.sideM) / unitM);
    return isRectilinear ? { xs: from(i, metresPerX), ys: from(j, metresPerUnit) } : undefined;
  }
}
