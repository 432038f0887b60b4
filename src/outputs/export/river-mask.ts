import type { Axes } from '../../core/math/points.ts';
import type { RiverFeature } from '../../terrain/water.ts';

/** A feature of a bake's rivers.geojson. */
/** A river narrower than a sample is drawn a sample wide, and stronger than its share of that, as a map would. */
const THIN_RIVER_POWER = 0.4;

/** Draws rivers at their widths on any north-up samples, also across the seam. */
export class RiverMask {
  private readonly reaches;

  constructor(
    rivers: readonly RiverFeature[],
    private readonly circumferenceM: number,
  ) {
    this.reaches = rivers.map(({ properties, geometry: { coordinates: points } }) => {
      const rangeOf = (axis: number) =>
        points.reduce(
          ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
          [Infinity, -Infinity],
        );
      return { points, widthM: properties.width_m, across: rangeOf(0), up: rangeOf(1) };
    });
  }

  /** From 0 to 1 for each sample. */
  sharesOn({ xs, ys }: Axes, spacingM: number): Float32Array {
    const shares = new Float32Array(xs.length * ys.length);
    const [west, east, north, south] = [xs[0], xs[xs.length - 1], ys[0], ys[ys.length - 1]];
    const { circumferenceM } = this;
    for (const { points, widthM, across, up } of this.reaches) {
      const reachM = (Math.max(widthM, spacingM) + spacingM) / 2;
      if (up[0] > north + reachM || up[1] < south - reachM) continue;
      const strength = Math.min(1, (widthM / spacingM) ** THIN_RIVER_POWER);
      const firstTurn = Math.ceil((west - reachM - across[1]) / circumferenceM);
      for (let turn = firstTurn; across[0] + turn * circumferenceM <= east + reachM; turn++) {
        const line = points.map(([x, y]) => [(x + turn * circumferenceM - west) / spacingM, (north - y) / spacingM]);
        for (let at = 1; at < line.length; at++)
          stroke(shares, xs.length, line[at - 1], line[at], reachM / spacingM, strength);
      }
    }
    return shares;
  }
}

/** A segment between two places counted in samples, fading to nothing over the last sample before `reach`. */
function stroke(
  shares: Float32Array,
  width: number,
  [x0, y0]: number[],
  [x1, y1]: number[],
  reach: number,
  strength: number,
) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const perLength = 1 / (dx * dx + dy * dy || 1);
  const lastRow = Math.min(shares.length / width - 1, Math.max(y0, y1) + reach);
  const lastColumn = Math.min(width - 1, Math.max(x0, x1) + reach);
  for (let y = Math.max(0, Math.ceil(Math.min(y0, y1) - reach)); y <= lastRow; y++) {
    for (let x = Math.max(0, Math.ceil(Math.min(x0, x1) - reach)); x <= lastColumn; x++) {
      const along = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) * perLength));
      const distance = Math.sqrt((x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2);
      shares[y * width + x] = Math.max(shares[y * width + x], strength * Math.min(1, reach - distance));
    }
  }
}
