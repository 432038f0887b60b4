/** The frame that meshes of a region are written in, so that those of the same region overlay. */

import { type Grid, windowOf, xAt, yAt } from '../core/geometry/grid.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { oneOf, optional, type Parsed } from '../core/input/fields.ts';
import type { Points } from '../core/math/points.ts';
import { applied, type Matrix, NO_TURN, tripleAt } from '../core/math/rotation.ts';
import { type Body, FRAME, Frame } from '../terrain/bodies/body.ts';
import { Plane } from '../terrain/bodies/plane.ts';
import { cellSidesM } from '../terrain/region.ts';

export const originField = optional(
  oneOf(
    {
      absolute: "The plane's own x and y, which line up with other data but may be too large for STL.",
      centre: "x and y count from the grid's centre. Heights do not change.",
    },
    undefined,
    '',
  ),
  'Where the coordinates start. Left out, it is absolute on a plane. On a whole body it can only be centre.',
);

/** Rounding that moves vertices by more than this share of a cell shows as facets and stripes. */
const TOLERABLE_ROUNDING = 0.01;

/** What it takes to stand models on the ground. */
export type ModelFrame = Pick<SiteFrame, 'place' | 'turnAt'>;

/** East, north and up in metres, from a point on the datum. With no grid, it is the whole body's own frame. */
export class SiteFrame {
  private readonly frame = new Frame();

  constructor(
    private readonly body: Body,
    private readonly grid: Grid | undefined,
    origin: Parsed<typeof originField>,
  ) {
    if (body.whole && origin === 'absolute')
      refuse('origin', 'a region of a whole body is always centred; leave this out');
    if (!grid) {
      this.frame.values.set(NO_TURN.flat(), FRAME.east);
      return;
    }
    const middle = [grid.width / 2, grid.height / 2] as const;
    if (body.whole || origin === 'centre') body.setFrame(xAt(grid, ...middle), yAt(grid, ...middle), this.frame);
    else {
      // Lengths are the ground's, so only where the plane was fitted to its map do the two agree exactly.
      const fitted = body instanceof Plane ? body.middle : ([0, 0] as const);
      body.setFrame(...fitted, this.frame);
      for (const axis of [0, 1]) this.frame.values[FRAME.origin + axis] -= fitted[axis];
    }
  }

  /** Where another frame's coordinates start, in metres east and north. */
  offsetOf({ frame }: SiteFrame): [number, number] {
    const [east, north] = this.place({ x: Float64Array.of(frame.x), y: Float64Array.of(frame.y) }, Float64Array.of(0));
    return [east, north];
  }

  /** What 32-bit coordinates would spoil, if anything. */
  float32Loss(): string | undefined {
    if (this.body.whole || !this.grid) return undefined;
    const { minX, minY, maxX, maxY } = windowOf(this.grid);
    const corners = this.place({ x: Float64Array.of(minX, maxX), y: Float64Array.of(minY, maxY) }, new Float64Array(2));
    const stepM = 2 ** (Math.floor(Math.log2(Math.max(...corners.map(Math.abs)))) - 23);
    const cellM = Math.min(...cellSidesM(this.grid, this.body));
    if (stepM <= TOLERABLE_ROUNDING * cellM) return undefined;
    return (
      `this far from the origin its 32-bit coordinates move in steps of ${formatNumber(stepM)} m, on cells of ` +
      `${formatNumber(cellM)} m; set "origin" to "centre", or write .obj`
    );
  }

  /** The rotation from east, north and up at a place into this frame. */
  turnAt(x: number, y: number): Matrix {
    const local = new Frame();
    this.body.setFrame(x, y, local);
    const axesOf = ({ values }: Frame) => [FRAME.east, FRAME.north, FRAME.up].map((at) => tripleAt(values, at / 3));
    const [east, north, up] = axesOf(local);
    const [first, second, third] = axesOf(this.frame).map((axis) => applied([east, north, up], axis));
    return [first, second, third];
  }

  /** x, y and z in this frame for each point of the ground. A height of NaN gives a z of NaN. */
  place(points: Points, heightsM: Float64Array): Float64Array {
    const [x, y, z] = Array.from({ length: 3 }, () => new Float64Array(heightsM.length));
    this.body.positionsAt(points.x, points.y, { x, y, z });
    const { values } = this.frame;
    const isRadial = this.body.whole !== undefined;
    const placed = new Float64Array(3 * heightsM.length);
    for (let i = 0; i < heightsM.length; i++) {
      const scale = isRadial ? 1 + heightsM[i] / Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]) : 1;
      const offsetX = x[i] * scale - values[FRAME.origin];
      const offsetY = y[i] * scale - values[FRAME.origin + 1];
      const offsetZ = (isRadial ? z[i] * scale : heightsM[i]) - values[FRAME.origin + 2];
      for (let axis = 0, at = FRAME.east; axis < 3; axis++, at += 3) {
        placed[3 * i + axis] = offsetX * values[at] + offsetY * values[at + 1] + offsetZ * values[at + 2];
      }
    }
    return placed;
  }
}
