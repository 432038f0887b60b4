/** From a config's body, site and base to the body that layers see. */

import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import type { Parsed } from '../../core/input/fields.ts';
import { sphereCrs } from '../../formats/geotiff/crs.ts';
import type { Projection } from '../../formats/projection.ts';
import { type BaseConfig, georeferenceOf } from '../base.ts';
import { Globe } from '../bodies/globe.ts';
import { type bodySchema, createBody } from '../body.ts';
import type { Inputs } from '../inputs.ts';
import { type PlacementContext, projectionOfFile } from '../raster/placement.ts';
import { mapPlane } from './map-plane.ts';
import type { Place } from './on-figure.ts';
import { checkReach, openSite, type Site } from './site.ts';

interface PlaceConfig {
  readonly body: Parsed<typeof bodySchema>;
  readonly site: Site | null;
  readonly base: BaseConfig | null;
}

/** A body's mean, equatorial and polar radii, and the roundings of them that maps use, differ by less. */
const RADIUS_SLACK = 0.01;

export async function openPlace(
  config: PlaceConfig,
  inputs: Inputs,
  warn: (message: string) => void,
): Promise<Place & Pick<PlacementContext, 'checkRadius'>> {
  const { site, base } = config;
  const given = await within('body', () => createBody(config.body, inputs.files, warn));
  const globe = given instanceof Globe ? given : undefined;
  const file = base ? await within('base', () => georeferenceOf(base, inputs)) : undefined;
  const own = file && (await within('base', () => projectionOfFile(file)));
  const checkRadius = radiusCheck(config.body, globe, own);
  if (site) {
    if (file && !own && file.crs?.kind !== 'geographic')
      refuse('site', `${file.name} has no coordinate system to find it in; give it one with gdal_edit.py -a_srs`);
    if (file?.isAll && own) within('site', () => checkReach(site, file, own));
    return { ...(await within('site', () => openSite(site, globe, own))), checkRadius };
  }
  if (globe) {
    const isBases = file?.crs && file.crs.kind !== 'projected';
    return { body: globe, crs: isBases ? file.crs : sphereCrs(globe.meanRadiusM), checkRadius };
  }
  return { body: file ? within('base', () => mapPlane(file, own)) : given, crs: file?.crs, checkRadius };
}

function radiusCheck(config: PlaceConfig['body'], globe: Globe | undefined, first: Projection | undefined) {
  const radiiM = config.type === 'ellipsoid' ? config.radii : first?.radiiM;
  // A lumpy body's maps are drawn on a sphere that lies anywhere among its radii.
  const ofGlobe = globe && [globe.figure.leastRadiusM, globe.meanRadiusM * globe.stretch];
  const known = config.type === 'ellipsoid' ? radiiM : (ofGlobe ?? radiiM);
  return (name: string, { radiiM: [radiusM] }: Projection): void => {
    if (!known) return;
    if (radiusM >= Math.min(...known) * (1 - RADIUS_SLACK) && radiusM <= Math.max(...known) * (1 + RADIUS_SLACK))
      return;
    const other = globe
      ? `the body's is ${formatNumber(globe.meanRadiusM)} m`
      : `the first source's is ${formatNumber(known[0])} m`;
    const remedy = `${globe ? "give the body's in metres, or " : ''}set the file's right with gdal_edit.py -a_srs`;
    refuse('path', `${name} is mapped on a radius of ${formatNumber(radiusM)} m, but ${other}; ${remedy}`);
  };
}
