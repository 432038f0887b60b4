/** The features of a GIS layer: points with a size among their columns, outlines, or lines drawn from rim to rim. */

import { InputError, rewriteRefusal } from '../../../core/input/errors.ts';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import type { Pair } from '../../../formats/projection.ts';
import type { Body } from '../../../terrain/bodies/body.ts';
import type { Kind } from './columns.ts';
import { type Placing, UNCHANGED } from './placing.ts';
import type { RecordReader } from './records.ts';
import { AT, type CatalogueRows } from './rows.ts';

export interface Feature {
  readonly geometry?: { readonly type?: string; readonly coordinates?: unknown } | null;
  readonly properties?: object | null;
}

/** A longer outline is thinned to find its longest chord. */
const MOST_CORNERS = 128;

export const isPair = (point: unknown): point is Pair =>
  Array.isArray(point) && Number.isFinite(point[0]) && Number.isFinite(point[1]);

/** A polygon's holes are passed over. */
function pointsOf({ geometry }: Feature): Pair[] | undefined {
  const { type, coordinates } = geometry ?? {};
  if (!Array.isArray(coordinates)) return undefined;
  const parts = new Map<unknown, unknown[]>([
    ['Point', [[coordinates]]],
    ['MultiPoint', coordinates.length === 1 ? [coordinates] : []],
    ['LineString', [coordinates]],
    ['MultiLineString', coordinates],
    ['Polygon', [coordinates[0]]],
    ['MultiPolygon', coordinates.map((polygon) => polygon?.[0])],
  ]).get(type);
  const points = parts?.flat() ?? [];
  return points.length > 0 && points.every(isPair) ? points : undefined;
}

/** The weighted mean of places, taken in space on a whole body so that it holds at the seam and the poles. */
function meanPlace(points: Pair[], weights: number[], body: Body): Pair {
  const mean = (of: (point: Pair) => number) =>
    points.reduce((sum, point, i) => sum + weights[i] * of(point), 0) / weights.reduce((sum, each) => sum + each);
  if (!body.whole) return [mean(([x]) => x), mean(([, y]) => y)];
  const [cos, sin] = [Math.cos, Math.sin].map((f) => (degrees: number) => f(degrees * RADIANS_PER_DEGREE));
  const [x, y] = [cos, sin].map((f) => mean(([lon, lat]) => f(lon) * cos(lat)));
  const z = mean(([, lat]) => sin(lat));
  return [Math.atan2(y, x) / RADIANS_PER_DEGREE, Math.atan2(z, Math.hypot(x, y)) / RADIANS_PER_DEGREE];
}

/** A crater's diameter is its outline's mean one, and a boulder's its longest. */
function measure(points: Pair[], kind: Kind, body: Body): { centre: Pair; diameterM: number } {
  const apartM = (from: Pair, to: Pair) => body.distanceM(from[0], from[1], to[0], to[1]);
  if (points.length === 1) return { centre: points[0], diameterM: Number.NaN };
  // Each corner stands for half of the edges that meet at it.
  const weights = points.map(
    (point, i) => apartM(point, points[i - 1] ?? point) + apartM(point, points[i + 1] ?? point) || 1e-12,
  );
  const centre = meanPlace(points, weights, body);
  if (kind === 'craters') {
    const summedM = points.reduce((sum, point, i) => sum + weights[i] * apartM(centre, point), 0);
    return { centre, diameterM: (2 * summedM) / weights.reduce((sum, each) => sum + each) };
  }
  const corners = points.filter((_, i) => i % Math.ceil(points.length / MOST_CORNERS) === 0);
  return { centre, diameterM: Math.max(...corners.flatMap((from) => corners.map((to) => apartM(from, to)))) };
}

/** `crs` is as the file names it. With none, coordinates are degrees if they can be, as GeoJSON's standard says. */
export async function readFeatures(
  features: readonly (Feature | null)[],
  crs: string | undefined,
  reader: RecordReader,
  placing: Placing,
): Promise<CatalogueRows> {
  const { rows } = reader;
  const outlines = features.map((feature) => pointsOf(feature ?? {}));
  const mayBeDegrees = outlines.every((points = []) =>
    points.every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 90),
  );
  const unstated = mayBeDegrees ? placing.fromDegrees : undefined;
  const { toSurface, isDegrees } = await rewriteRefusal(
    async () => (crs ? placing.from(crs) : { toSurface: unstated ?? UNCHANGED, isDegrees: unstated !== undefined }),
    ({ reason }) => new InputError(reason, { file: rows.file }),
  );
  rows.hasDegrees = isDegrees;
  for (const [index, feature] of features.entries()) {
    const at = reader.add(feature?.properties, index);
    const { values } = rows.table;
    const points = outlines[index] ?? rows.refuse(at, 'its geometry must be one point, outline or line across');
    const { centre, diameterM } = measure(points.map(toSurface), placing.kind, placing.body);
    [values[at + AT.x], values[at + AT.y]] = centre;
    if (Number.isNaN(centre[0])) continue;
    // A column with no unit is less sure than the outline.
    if (points.length > 1 && (rows.unitlessSize || Number.isNaN(values[at + AT.diameter]))) {
      values[at + AT.diameter] = diameterM;
      values[at + AT.diameter_again] = Number.NaN;
      rows.unitlessSize = undefined;
    }
    if (Number.isNaN(values[at + AT.diameter]))
      rows.refuse(at, 'no column gives diameter; name one diameter, diameter_km or radius');
  }
  return rows.finish(true);
}
