import type { Window } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { alternative, choice, number, type Parsed } from '../../core/input/fields.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import { checkPlace } from '../../terrain/region.ts';

const coordinate = (description: string) => number({ default: 0 }, description);

export const shapeSchema = choice('Shape', [
  alternative('rectangle', 'Between two values of x and two of y. Across the date line, let max_x run past 180.', {
    min_x: coordinate('West edge: x, or longitude.'),
    min_y: coordinate('South edge: y, or latitude.'),
    max_x: coordinate('East edge.'),
    max_y: coordinate('North edge.'),
  }),
  alternative('circle', 'Within a distance of a point.', {
    x: coordinate("The centre's x, or longitude."),
    y: coordinate("The centre's y, or latitude."),
    radius: number({ default: 0, min: 0, unit: 'm' }, 'Along the ground, on any body.'),
  }),
]);

/** An area, held as a window grown by a distance: a circle is a grown point. */
export class Shape {
  private readonly core: Window;
  private readonly grownM: number;
  private readonly nearest = new Float64Array(2);

  constructor(
    config: Parsed<typeof shapeSchema>,
    private readonly body: Body,
  ) {
    if (config.type === 'circle') {
      checkPlace(body, config.x, config.y);
      this.core = { minX: config.x, minY: config.y, maxX: config.x, maxY: config.y };
      this.grownM = config.radius;
      return;
    }
    const { min_x, min_y, max_x, max_y } = config;
    checkPlace(body, min_x, min_y, ['min_x', 'min_y']);
    checkPlace(body, max_x, max_y, ['max_x', 'max_y']);
    const hint = body.whole ? `; to cross the date line, write ${max_x + body.period}` : '';
    if (min_x > max_x) refuse('max_x', `must be at least min_x (${min_x}), not ${max_x}${hint}`);
    if (min_y > max_y) refuse('max_y', `must be at least min_y (${min_y}), not ${max_y}`);
    this.core = { minX: min_x, minY: min_y, maxX: max_x, maxY: max_y };
    this.grownM = 0;
  }

  /** From a point to the shape; 0 inside it. */
  distanceM(x: number, y: number): number {
    const { nearest, body, core } = this;
    if (x >= core.minX && x <= core.maxX && y >= core.minY && y <= core.maxY) return 0;
    body.nearestIn(core, x, y, nearest);
    // A whole turn away is the same place, which rounding in the distance would miss.
    if (nearest[1] === y && body.whole && (nearest[0] - x) % body.period === 0) return 0;
    return Math.max(0, body.distanceM(x, y, nearest[0], nearest[1]) - this.grownM);
  }

  /** Holds all ground within a margin of the shape. */
  discWith(marginM: number): Disc {
    const disc = this.body.discAround(this.core);
    return { ...disc, radius: disc.radius + (this.grownM + marginM) * this.body.stretch };
  }

  /** Holds all ground within a margin of the shape. */
  windowWith(marginM: number): Window {
    const { minX, minY, maxX, maxY } = this.core;
    const [south, north] = [minY, maxY].map((y) => this.body.windowAround(minX, y, this.grownM + marginM));
    const across = Math.max(south.maxX, north.maxX) - minX;
    return { minX: minX - across, minY: south.minY, maxX: maxX + across, maxY: north.maxY };
  }
}
