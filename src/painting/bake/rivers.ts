/** Rivers as GeoJSON, in the frame of the height GeoTIFF: x east of the seam, and y negative south of the top row. */

import { clamp, wrap } from '../../core/math/curves.ts';
import { COLLECTION_END, collectionStart, featureText } from '../../formats/geojson.ts';
import { reachPolyline, riverReaches } from '../../processes/drainage/rivers.ts';
import type { Landscape } from '../../processes/erosion/problem.ts';
import type { Plan } from '../plan/planner.ts';
import type { BakeGrid, Box } from '../shape/grid.ts';

/** The least area that is listed as a river: a thousandth of the land, held between so many geology cells. */
export function riverAreaM2({ shape, grid }: Plan): number {
  const landM2 = shape.regions.reduce((sum, { landPx }) => sum + landPx, 0) * shape.pixelM ** 2;
  return clamp(landM2 / 1000, 64 * grid.cellM ** 2, 4000 * grid.cellM ** 2);
}

/** One feature's JSON for each reach. A reach that crosses the seam runs on past it. */
export function riverFeatures(
  landscape: Landscape,
  box: Box,
  grid: BakeGrid,
  region: number,
  minAreaM2: number,
): string[] {
  const rounded = (value: number) => Math.round(1000 * value) / 1000;
  return riverReaches(landscape, minAreaM2).map((reach) => {
    const points = reachPolyline(reach, box);
    const west = wrap(box.column + points[0][0], grid.width) - points[0][0];
    const isTurn = ([x, y]: number[], i: number) =>
      i === 0 ||
      i === points.length - 1 ||
      2 * x !== points[i - 1][0] + points[i + 1][0] ||
      2 * y !== points[i - 1][1] + points[i + 1][1];
    const coordinates = points
      .filter(isTurn)
      .map(([x, y]) => [west + x, -(box.row + y)].map((cells) => rounded(cells * grid.cellM)));
    const properties = {
      area_km2: Number((reach.areaM2 / 1e6).toPrecision(5)),
      order: reach.order,
      width_m: rounded(reach.widthM),
      region,
    };
    return featureText('LineString', coordinates, properties);
  });
}

export const featureCollection = (features: readonly string[]): string =>
  `${collectionStart()}\n${features.join(',\n')}${COLLECTION_END}`;
