/** A bake's rivers, drawn on tiles. */

import type { Window } from '../../core/geometry/grid.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { RiverFeature } from '../../terrain/water.ts';

export class RiverInk {
  private readonly reaches: (Window & { widthM: number; points: RiverFeature['geometry']['coordinates'] })[];

  constructor(features: readonly RiverFeature[]) {
    this.reaches = features.map(({ properties, geometry: { coordinates: points } }) => {
      const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
      const window = { minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys) };
      return { ...window, widthM: properties.width_m, points };
    });
  }

  /** Raises each sample of a grid to the share of its cell that a river covers. */
  draw({ axes, window, spacingM }: Samples, shares: Float64Array): void {
    for (const { minX, minY, maxX, maxY, widthM, points } of this.reaches) {
      const reachM = (widthM + spacingM) / 2 + spacingM / 2;
      if (Math.max(minX - window.maxX, window.minX - maxX, minY - window.maxY, window.minY - maxY) > reachM) continue;
      for (let end = 1; end < points.length; end++)
        drawSegment(
          axes as Axes,
          points[end - 1],
          points[end],
          reachM,
          Math.min(1, widthM / spacingM) / spacingM,
          shares,
        );
    }
  }
}

/** The indices of an even axis that lie within reach of two values. */
function spanOf(axis: Float64Array, from: number, to: number, reach: number): [number, number] {
  const step = axis[1] - axis[0];
  const [a, b] = [Math.min(from, to) - reach, Math.max(from, to) + reach].map((value) => (value - axis[0]) / step);
  return [Math.max(0, Math.ceil(Math.min(a, b))), Math.min(axis.length - 1, Math.floor(Math.max(a, b)))];
}

function drawSegment(
  { xs, ys }: Axes,
  [x0, y0]: readonly number[],
  [x1, y1]: readonly number[],
  reachM: number,
  perM: number,
  shares: Float64Array,
) {
  const [[left, right], [top, bottom]] = [spanOf(xs, x0, x1, reachM), spanOf(ys, y0, y1, reachM)];
  const [alongX, alongY] = [x1 - x0, y1 - y0];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      const x = xs[column] - x0;
      const y = ys[row] - y0;
      const along = clamp((x * alongX + y * alongY) / (alongX * alongX + alongY * alongY) || 0, 0, 1);
      const share = perM * (reachM - Math.sqrt((x - along * alongX) ** 2 + (y - along * alongY) ** 2));
      shares[row * xs.length + column] = Math.max(shares[row * xs.length + column], share);
    }
  }
}
