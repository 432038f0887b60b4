import type { Window } from '../core/geometry/grid.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { COLLECTION_END, featureText } from '../formats/geojson.ts';
import type { Body } from '../terrain/bodies/body.ts';
import type { RiverLine } from '../terrain/water.ts';
import { collectionStartOf, listCoverage, listFields, nearestTurn, spacingField, writeList } from './feature-list.ts';
import { type OutputPlan, outputType, pathField } from './output.ts';

const MAX_RIVERS = 2e7;
const RIVER_NS = 10_000;

/** To about a millimetre. */
function featureOf({ points, areaM2, order, widthM, depthM }: RiverLine, body: Body, window: Window): string {
  const decimals = 3 + Math.max(0, Math.ceil(Math.log10(body.metresPerUnit)));
  const fixed = (value: number, places = 3) => Number(value.toFixed(places));
  let east = (window.minX + window.maxX) / 2;
  const coordinates = points.map(([x, y, z]) => {
    east = nearestTurn(body, x, east);
    return [fixed(east, decimals), fixed(y, decimals), fixed(z)];
  });
  const properties = {
    area_km2: Number((areaM2 / 1e6).toPrecision(5)),
    order,
    width_m: fixed(widthM),
    depth_m: fixed(depthM),
  };
  return featureText('LineString', coordinates, properties);
}

export const riverList = outputType({
  type: 'river_list',
  description: 'The streams of valleys layers as GeoJSON lines that run downstream, with their area, order and size.',
  fields: { path: pathField('The GeoJSON file to write'), region: listFields.region, spacing: spacingField },
  async plan(config, scene): Promise<OutputPlan<string>> {
    const { path } = config;
    const coverage = await listCoverage(config, scene);
    const listings = coverage.ground.layers.flatMap(
      (layer) => layer.rivers?.(coverage.window, coverage.spacingM) ?? [],
    );
    if (listings.length === 0) scene.warn(`${path} will be empty: there is no valleys layer`);
    const expected = listings.reduce((sum, { expectedCount }) => sum + expectedCount, 0);
    if (expected > MAX_RIVERS) {
      const counts = `up to ${formatNumber(Math.round(expected))} streams, over the limit of ${formatNumber(MAX_RIVERS)}`;
      refuse('spacing', `this would list ${counts}; raise it, or cover a smaller region`);
    }
    const pieces = listings.flatMap((listing) =>
      Array.from({ length: listing.pieceCount() }, (_, index) => () => listing.piece(index)),
    );
    const start = await collectionStartOf(scene);
    return {
      paths: [path],
      coverage,
      partCount: pieces.length,
      costNs: expected * RIVER_NS,
      bytesPerPart: 3e7,
      part: (index) =>
        pieces[index]()
          .map((line) => featureOf(line, scene.body, coverage.window))
          .join(',\n'),
      write: (parts, create) => writeList(create(path), parts, start, ',\n', COLLECTION_END),
    };
  },
});
