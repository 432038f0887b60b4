/** A place on a body, laid flat: x and y are true metres east and north of it. */

import { middleOf, windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { group, number, type Parsed } from '../../core/input/fields.ts';
import { clamp } from '../../core/math/curves.ts';
import { plus } from '../../core/math/rotation.ts';
import { siteCrs } from '../../formats/geotiff/crs.ts';
import { projectionOf } from '../../formats/geotiff/projection.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import { FRAME, Frame } from '../bodies/body.ts';
import { MOST_FLAT_SPAN, pointAt } from '../bodies/geography.ts';
import type { Globe } from '../bodies/globe.ts';
import { Plane } from '../bodies/plane.ts';
import type { Georeference } from '../raster/placement.ts';
import { type Place, siteOnFigure } from './on-figure.ts';

export const siteSchema = group('Site', {
  latitude: number({ min: -90, max: 90, unit: 'degrees' }, 'North is positive. The poles are allowed.'),
  longitude: number(
    { min: -180, max: 360, unit: 'degrees' },
    'East is positive. At a pole it turns the axes: y runs along this meridian.',
  ),
});

export type Site = Parsed<typeof siteSchema>;

/** On the base's own figure if that is an ellipsoid and `globe` is not a sphere; otherwise on the sphere through the site. */
export async function openSite(site: Site, globe: Globe | undefined, ofBase: Projection | undefined): Promise<Place> {
  const place: Pair = [site.longitude, site.latitude];
  if (globe?.figure.slant) return siteOnFigure(globe.figure, place, ofBase);
  const isBasesFigure = ofBase && (!globe || (globe.stretch > 1 && ofBase.radiiM[0] !== ofBase.radiiM[1]));
  if (!isBasesFigure && !globe)
    refuse(
      [],
      'needs a body to lie on; give "body" a sphere or an ellipsoid, or use a base that has a coordinate system',
    );
  const crs = siteCrs(isBasesFigure ? ofBase.radiiM : sphereThrough(globe as Globe, place), place);
  return { body: new Plane(await projectionOf(crs)), crs };
}

function sphereThrough(globe: Globe, place: Pair): Pair {
  if (globe.stretch === 1) return [globe.meanRadiusM, globe.meanRadiusM];
  const frame = new Frame();
  globe.setFrame(...place, frame);
  const radiusM = Math.hypot(...frame.values.subarray(FRAME.origin, FRAME.east));
  return [radiusM, radiusM];
}

/** Refuses a site that is nowhere near its only DEM, as one is whose latitude and longitude were swapped. */
export function checkReach(site: Site, { name, grid }: Georeference, own: Projection): void {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const [x, y] = own.fromLonLat(site.longitude, site.latitude);
  const middle = own.toLonLat(...middleOf(grid));
  const east = own.method === 'longlat' ? x - 360 * Math.round((x - middle[0]) / 360) : x;
  const apartM = (place: Pair) =>
    Math.hypot(...plus(pointAt(own.radiiM, place), pointAt(own.radiiM, [site.longitude, site.latitude]), -1));
  const nearest = own.toLonLat(clamp(east, minX, maxX), clamp(y, minY, maxY));
  if ([nearest, middle].some((place) => apartM(place) <= MOST_FLAT_SPAN * own.radiiM[0])) return;
  const [longitude, latitude] = middle.map(formatNumber);
  refuse([], `is far from ${name}, whose middle is at latitude ${latitude}, longitude ${longitude}`);
}
