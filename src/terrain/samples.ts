import type { Window } from '../core/geometry/grid.ts';
import type { KernelMemory } from '../core/kernels/memory.ts';
import type { Axes, Points } from '../core/math/points.ts';
import type { Body, Space } from './bodies/body.ts';
import { isInMetres } from './bodies/plane.ts';

/** The side of the largest square batch. Its arrays then stay in a core's own cache. */
export const BATCH_SIDE = 256;
export const MAX_BATCH = BATCH_SIDE * BATCH_SIDE;
const NONE = new Float64Array(0);

/**
 * A batch of places where heights are wanted. What a layer does not ask for is never worked out. A batch lives in
 * kernel memory, and is good only within the scope that made it.
 */
export class Samples {
  readonly count: number;
  /** @internal The memory that the batch lies in, from which layers take theirs. */
  readonly scratch: KernelMemory;
  /** For a regular grid, its columns and rows; the samples then run row by row. */
  readonly axes: Axes | undefined;
  /** Places that were given as map positions, which spares a whole body the trigonometry of their coordinates. */
  private readonly map: Space | undefined;
  /** A camera draws boulders as solids, so it asks for the ground with none, and for the look of a place on one. */
  boulders: 'as relief' | 'left out' | 'underfoot' = 'as relief';
  /** @internal The first and last columns and rows of a larger grid that is being gone through. It changes no value. */
  sweep: Axes | undefined;
  private listed: Points | undefined;
  private located: Points | undefined;
  private scaled: Axes | undefined;
  /** Reserved now, since a layer that first asks for them frees its own memory when it returns. */
  private readonly address: number;

  constructor(
    readonly body: Body,
    places: Axes | Points | { readonly map: Space },
    /** The ground distance between samples, in metres. Features too small for it fade out. */
    readonly spacingM: number,
  ) {
    this.axes = 'xs' in places ? places : undefined;
    this.listed = 'x' in places ? places : undefined;
    this.map = 'map' in places ? places.map : undefined;
    this.count =
      'xs' in places ? places.xs.length * places.ys.length : ('map' in places ? places.map : places).x.length;
    this.scratch = body.scratch;
    this.address = this.scratch.reserve(5 * this.arrayBytes);
  }

  private get arrayBytes(): number {
    return (this.count + 4) * 8;
  }

  private array(slot: number): Float64Array {
    return this.scratch.numbersAt(this.address + slot * this.arrayBytes, this.count);
  }

  /** Surface coordinates, which need not be metres. */
  get coordinates(): Points {
    if (this.listed) return this.listed;
    const { axes, map } = this;
    const [x, y, place] = [this.array(0), this.array(1), new Float64Array(2)];
    for (let row = 0; axes && row < axes.ys.length; row++) {
      x.set(axes.xs, row * axes.xs.length);
      y.fill(axes.ys[row], row * axes.xs.length, (row + 1) * axes.xs.length);
    }
    for (let i = 0; map && i < x.length; i++) {
      this.body.coordinatesAt(map.x[i], map.y[i], map.z[i], place, 0);
      x[i] = place[0];
      y[i] = place[1];
    }
    this.listed = { x, y };
    return this.listed;
  }

  /** Positions on the datum, in metres: with a z on a whole body, and without on a plane. */
  get positions(): Points {
    if (isInMetres(this.body)) return this.coordinates;
    if (!this.located) {
      const space = { x: this.array(2), y: this.array(3), z: this.body.dimensions === 2 ? NONE : this.array(4) };
      if (this.axes) this.body.positionsOn(this.axes, space);
      else if (this.map) this.body.positionsUnder(this.map, space);
      else this.body.positionsAt(this.coordinates.x, this.coordinates.y, space);
      this.located = this.body.dimensions === 2 ? { x: space.x, y: space.y } : space;
    }
    return this.located;
  }

  /** The columns and rows of the positions, in metres, if those form a grid. */
  get positionAxes(): Axes | undefined {
    const { axes, body } = this;
    if (!axes || !body.isRectilinear) return undefined;
    if (isInMetres(body)) return axes;
    this.scaled ??= { xs: axes.xs.map((x) => x * body.metresPerX), ys: axes.ys.map((y) => y * body.metresPerUnit) };
    return this.scaled;
  }

  /** The smallest window around the samples. */
  get window(): Window {
    const [minX, maxX] = extremes(this.axes?.xs ?? this.coordinates.x);
    const [minY, maxY] = extremes(this.axes?.ys ?? this.coordinates.y);
    return { minX, minY, maxX, maxY };
  }
}

function extremes(values: Float64Array): [number, number] {
  let [low, high] = [values[0], values[0]];
  for (let i = 1; i < values.length; i++) {
    low = Math.min(low, values[i]);
    high = Math.max(high, values[i]);
  }
  return [low, high];
}
