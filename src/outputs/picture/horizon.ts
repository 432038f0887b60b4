/** The ground beyond a map's frame, as far as it can cast a shadow into it. */

import { type Grid, middleOf, xAt, yAt } from '../../core/geometry/grid.ts';
import { lerp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { SUN_WIDTH, type Sun } from '../../surface/lighting.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import { curvatureRadiusM } from '../../terrain/bodies/geography.ts';
import type { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';

/** How high a ray toward the sun stands above the datum, from a start on it. */
export class SunRay {
  /** The way it runs over the ground, as a unit vector. */
  readonly east: number;
  readonly north: number;
  /** Toward the middle of the sun. */
  readonly slope: number;
  /** Toward its lower limb, beneath which nothing casts any shadow. */
  private readonly limbSlope: number;
  private readonly bodyRadiusM: number;

  constructor({ azimuthDegrees, elevationDegrees }: Sun, body: Body, grid: Grid) {
    this.bodyRadiusM = curvatureRadiusM(body, ...middleOf(grid));
    this.east = Math.sin(azimuthDegrees * RADIANS_PER_DEGREE);
    this.north = Math.cos(azimuthDegrees * RADIANS_PER_DEGREE);
    this.slope = Math.tan(elevationDegrees * RADIANS_PER_DEGREE);
    this.limbSlope = Math.tan(elevationDegrees * RADIANS_PER_DEGREE - SUN_WIDTH / 2);
  }

  /** The ray to the lower limb. A round body falls away beneath it by d² / 2R. */
  riseM(distanceM: number): number {
    return distanceM * (this.limbSlope + distanceM / (2 * this.bodyRadiusM));
  }

  /** How far above that the ray to the upper limb is. */
  sunHeightM(distanceM: number): number {
    return 2 * distanceM * (this.slope - this.limbSlope);
  }
}

/** One of the two edges that face the sun: a row, which is north or south, or a column. */
export type Edge = 'row' | 'column';

/** For each pixel of an edge, the height and then the distance of the ridge whose shadow stands highest there. */
export type Horizon = Record<Edge, Float32Array>;

/** The spacing doubles each time the distance does, from this many pixels out. */
const FINE_STEPS = 96;
/** No ground is looked for higher than the tallest known mountain, or farther than it could be seen from on Earth. */
const TALLEST_M = 25_000;
const FARTHEST_M = 600_000;

/** Part of a `Horizon`: `count` pixels of an edge from `first`. NaN where the ground has no data. */
export function findHorizon(ground: Ground, grid: Grid, sun: Sun, edge: Edge, first: number, count: number) {
  const { body } = ground;
  const ray = new SunRay(sun, body, grid);
  const last = (edge === 'row' ? grid.width : grid.height) - 1;
  const frame = new Frame();
  const moved = new Float64Array(2);
  const shadowM = (heightM: number, distanceM: number) => heightM - ray.riseM(distanceM);

  /** The best ridge between two distances for each of some pixels. */
  function ridgesFrom(pixels: number[], spacingM: number, firstStep: number): [number, number][] {
    const steps = FINE_STEPS - firstStep + 1;
    const [x, y] = [new Float64Array(pixels.length * steps), new Float64Array(pixels.length * steps)];
    for (const [index, pixel] of pixels.entries()) {
      const column = edge === 'row' ? pixel : ray.east > 0 ? grid.width - 1 : 0;
      const row = edge === 'column' ? pixel : ray.north > 0 ? 0 : grid.height - 1;
      body.setFrame(xAt(grid, column + 0.5, 0), yAt(grid, 0, row + 0.5), frame);
      for (let step = 0; step < steps; step++) {
        const distanceM = (firstStep + step) * spacingM;
        body.move(frame, distanceM * ray.east, distanceM * ray.north, moved);
        x[index * steps + step] = moved[0];
        y[index * steps + step] = moved[1];
      }
    }
    const heightsM = ground.heightsAt({ x, y }, spacingM);
    return pixels.map((_, index) => {
      let best: [number, number] = [Number.NaN, Number.NaN];
      for (let step = 0; step < steps; step++) {
        const heightM = heightsM[index * steps + step];
        const distanceM = (firstStep + step) * spacingM;
        if (!Number.isNaN(heightM) && !(shadowM(heightM, distanceM) <= shadowM(best[0], best[1])))
          best = [heightM, distanceM];
      }
      return best;
    });
  }

  const horizon = new Float32Array(2 * count).fill(Number.NaN);
  for (let stride = 1; ; stride *= 2) {
    const spacingM = stride * spacingOf(grid, body);
    const firstStep = stride === 1 ? 1 : FINE_STEPS / 2 + 1;
    const nearestM = (firstStep - 1) * spacingM;
    if (ray.riseM(nearestM) > TALLEST_M || nearestM > Math.min(FARTHEST_M, body.meanRadiusM)) return horizon;
    const start = Math.floor(first / stride);
    const length = Math.floor((first + count - 1) / stride) - start + 2;
    const pixels = Array.from({ length }, (_, index) => Math.min(last, (start + index) * stride));
    const ridges = ridgesFrom(pixels, spacingM, firstStep);
    for (let at = 0, pixel = first; at < horizon.length; at += 2, pixel++) {
      const index = Math.floor(pixel / stride) - start;
      const share = (pixel - pixels[index]) / (pixels[index + 1] - pixels[index] || 1);
      const [heightM, distanceM] = [0, 1].map((part) => lerp(ridges[index][part], ridges[index + 1][part], share));
      if (Number.isNaN(heightM) || shadowM(heightM, distanceM) <= shadowM(horizon[at], horizon[at + 1])) continue;
      horizon[at] = heightM;
      horizon[at + 1] = distanceM;
    }
  }
}
