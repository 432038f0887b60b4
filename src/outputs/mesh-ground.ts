import { type Grid, xAt, yAt } from '../core/geometry/grid.ts';
import type { Points } from '../core/math/points.ts';
import type { Ground } from '../terrain/ground.ts';
import { spacingOf } from '../terrain/region.ts';
import type { ModelFrame } from './site-frame.ts';

/** The surface of a grid's `terrain_mesh`, carried on past its edges. With no grid, it is the ground itself. */
export class MeshGround {
  private readonly spacingM: number;

  constructor(
    private readonly ground: Ground,
    private readonly grid: Grid | undefined,
    spacingM: number,
  ) {
    this.spacingM = grid ? spacingOf(grid, ground.body) : spacingM;
  }

  /** Square to the figure, as slopes are measured. */
  heightsAt(points: Points): Float64Array {
    return this.blend(points, 1, (at) => this.ground.alongNormals.heightsAt(at, this.spacingM));
  }

  /** x, y and z of each point in a frame. On a whole body a triangle is a chord, so heights alone would miss it. */
  positionsAt(points: Points, frame: ModelFrame): Float64Array {
    return this.blend(points, 3, (at) => frame.place(at, this.ground.heightsAt(at, this.spacingM)));
  }

  /** `size` values for each point, from the corners of its triangle or, where one has no data, from the point itself. */
  private blend(points: Points, size: number, valuesAt: (points: Points) => Float64Array): Float64Array {
    if (!this.grid) return valuesAt(points);
    const { corners, weights } = this.trianglesUnder(points, this.grid);
    const values = valuesAt(corners);
    const blended = new Float64Array(size * points.x.length);
    for (let corner = 0; corner < weights.length; corner++) {
      for (let part = 0; part < size; part++)
        blended[size * Math.floor(corner / 3) + part] += weights[corner] * values[size * corner + part];
    }
    const own = blended.includes(Number.NaN) ? valuesAt(points) : blended;
    return blended.map((value, index) => (Number.isNaN(value) ? own[index] : value));
  }

  private trianglesUnder({ x, y }: Points, grid: Grid): { corners: Points; weights: Float64Array } {
    const { period, whole } = this.ground.body;
    const t = grid.transform;
    const determinant = t[1] * t[5] - t[2] * t[4];
    const middleX = xAt(grid, grid.width / 2, grid.height / 2);
    const [xs, ys, weights] = [0, 0, 0].map(() => new Float64Array(3 * x.length));
    for (let point = 0; point < x.length; point++) {
      const east = x[point] - t[0] - (whole ? period * Math.round((x[point] - middleX) / period) : 0);
      const column = (east * t[5] - (y[point] - t[3]) * t[2]) / determinant - 0.5;
      const row = ((y[point] - t[3]) * t[1] - east * t[4]) / determinant - 0.5;
      // Squares are split from the north-west corner, which on a mirrored grid is in the later row.
      const south = determinant > 0 ? -1 : 1;
      const [i, j] = [Math.floor(column), south * Math.floor(south * row)];
      const [u, v] = [column - i, south * (row - j)];
      const steps = [[0, 0], u > v ? [1, 0] : [0, 1], [1, 1]];
      weights.set([1 - Math.max(u, v), Math.abs(u - v), Math.min(u, v)], 3 * point);
      for (const [corner, [across, down]] of steps.entries()) {
        xs[3 * point + corner] = xAt(grid, i + across + 0.5, j + south * down + 0.5);
        ys[3 * point + corner] = yAt(grid, i + across + 0.5, j + south * down + 0.5);
      }
    }
    return { corners: { x: xs, y: ys }, weights };
  }
}
