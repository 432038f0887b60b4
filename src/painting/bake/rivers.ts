/** Rivers as GeoJSON, in the frame of the height GeoTIFF: x east of the seam, and y negative south of the top row. */

import { clamp } from '../../core/math/curves.ts';
import { COLLECTION_END, collectionStart, featureText } from '../../formats/geojson.ts';
import { HELD, PIT } from '../../processes/drainage/directions.ts';
import { EAST, SOUTH } from '../../processes/drainage/neighbours.ts';
import type { RiverGraph } from '../../processes/drainage/river-graph.ts';
import { riverReaches } from '../../processes/drainage/rivers.ts';
import type { Fields } from '../../processes/process.ts';
import type { Raster } from '../../processes/sampling.ts';
import { regionAt } from '../../processes/statistics/index.ts';
import type { Plan } from '../plan/planner.ts';

/** The least area that is listed as a river: a thousandth of the land, held between so many geology cells. */
export function riverAreaM2({ shape, grid }: Plan): number {
  const landM2 = shape.regions.reduce((sum, { landPx }) => sum + landPx, 0) * shape.pixelM ** 2;
  return clamp(landM2 / 1000, 64 * grid.cellM ** 2, 4000 * grid.cellM ** 2);
}

interface RiverJob {
  readonly land: Fields<'links'>;
  readonly graph: RiverGraph;
  readonly regions: Raster<Int32Array>;
  readonly minAreaM2: number;
}

/** One feature's JSON for each reach, by region. A reach that crosses the seam runs on past it. */
export function riverFeatures({ land: { grid, links }, graph, regions, minAreaM2 }: RiverJob) {
  const rounded = (value: number) => Math.round(1000 * value) / 1000;
  const features = new Map<number, string[]>();
  for (const reach of riverReaches({ receivers: graph.receivers, areaM2: graph.areasM2 }, minAreaM2)) {
    const [first, last] = [graph.cells[reach.cells[0]], reach.cells[reach.cells.length - 1]];
    let [x, y] = [first % grid.width, Math.floor(first / grid.width)];
    const region = regionAt(regions, grid, x, y);
    // The last reach of a river takes one more step, into the sea.
    const steps = Array.from(reach.cells, (node) => links[graph.cells[node]]).slice(
      0,
      graph.receivers[last] === last ? undefined : -1,
    );
    const place = () => [x + 0.5, -y - 0.5].map((cells) => rounded(cells * grid.cellM));
    const coordinates = [place()];
    for (const [i, link] of steps.entries()) {
      if (link === HELD || link === PIT) break;
      x += EAST[link];
      y += SOUTH[link];
      if (steps[i + 1] !== link) coordinates.push(place());
    }
    const properties = {
      area_km2: Number((reach.areaM2 / 1e6).toPrecision(5)),
      order: reach.order,
      width_m: rounded(reach.widthM),
      region,
    };
    if (!features.has(region)) features.set(region, []);
    features.get(region)?.push(featureText('LineString', coordinates, properties));
  }
  return features;
}

export const featureCollection = (features: readonly string[]): string =>
  `${collectionStart()}\n${features.join(',\n')}${COLLECTION_END}`;
