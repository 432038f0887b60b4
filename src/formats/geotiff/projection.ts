/** What a GeoTIFF's keys mean. */

import { InputError } from '../../core/input/errors.ts';
import { commonProjection, type Pair, type Projection, projectionOfText, WGS84_RADII_M } from '../projection.ts';
import { type Crs, citedText, type Key, keyValue, METHODS, projectedCode, USER_DEFINED, WGS84_CODE } from './crs.ts';

const GRS80_RADII_M: Pair = [6_378_137, 6_356_752.314140356];
const RADII_M: Record<number, Pair | undefined> = { [WGS84_CODE]: WGS84_RADII_M, 4269: GRS80_RADII_M };
const WEB_MERCATOR = 3857;
/** UTM zones by the code of zone 0: WGS 84 north and south, and NAD83. */
const UTM = [
  { first: 32_600, zones: 60, y_0: 0, radiiM: WGS84_RADII_M },
  { first: 32_700, zones: 60, y_0: 1e7, radiiM: WGS84_RADII_M },
  { first: 26_900, zones: 23, y_0: 0, radiiM: GRS80_RADII_M },
];

const isCode = (value: number | undefined): value is number => value !== undefined && value > 0 && value < USER_DEFINED;

/** Nothing, if the keys do not say where on a body the coordinates lie. The table of EPSG codes is loaded only at need. */
export async function projectionOf(crs: Crs | undefined): Promise<Projection | undefined> {
  if (!crs || crs.kind === 'unknown') return undefined;
  const key = (name: Key) => keyValue(crs, name);
  const code = crs.kind === 'projected' ? projectedCode(crs) : key('geographicCrs');
  const name = isCode(code) ? `urn:ogc:def:crs:EPSG::${code}` : undefined;
  if (crs.kind === 'projected' && !name && !isCode(key('method')) && !isCode(key('conversion'))) {
    const cited = citedText(crs);
    return cited ? projectionOfText(cited) : undefined;
  }
  if (!name && !key('semiMajorAxis') && !(['geographicCrs', 'datum', 'ellipsoid'] as const).map(key).some(isCode))
    return undefined;
  const common = crs.kind === 'projected' && code ? byCode(code, crs, name) : await byParameters(crs, name);
  return common ?? projectionOfText(await lookedUp(crs), name);
}

function byCode(code: number, { metresPerUnit: to_meter }: Crs, name: string | undefined): Projection | undefined {
  const [equatorM] = WGS84_RADII_M;
  if (code === WEB_MERCATOR) return commonProjection({ proj: 'merc', a: equatorM, b: equatorM, to_meter }, name);
  const utm = UTM.find(({ first, zones }) => code > first && code <= first + zones);
  if (!utm) return undefined;
  const [[a, b], lon_0] = [utm.radiiM, 6 * (code - utm.first) - 183];
  return commonProjection({ proj: 'tmerc', a, b, lon_0, k_0: 0.9996, x_0: 500_000, y_0: utm.y_0, to_meter }, name);
}

async function radiiOf(crs: Crs): Promise<Pair> {
  const [a, inverse] = [keyValue(crs, 'semiMajorAxis'), keyValue(crs, 'inverseFlattening')];
  if (a) return [a, keyValue(crs, 'semiMinorAxis') ?? (inverse ? a - a / inverse : a)];
  return RADII_M[keyValue(crs, 'geographicCrs') ?? 0] ?? (await projectionOfText(await lookedUp(crs))).radiiM;
}

/** Also mends what the library misreads: the parallel of true scale, and the meridian of a polar map. */
async function byParameters(crs: Crs, name: string | undefined): Promise<Projection | undefined> {
  const key = (name: Key) => keyValue(crs, name);
  const geographic = key('geographicCrs');
  const isOwnMeridian = key('meridianLongitude') || (isCode(geographic) && geographic >= 4800 && geographic < 5000);
  if (isOwnMeridian) return undefined;
  const [a, b] = await radiiOf(crs);
  if (crs.kind === 'geographic') return commonProjection({ proj: 'longlat', a, b }, name);
  const unitM = crs.metresPerUnit ?? 1;
  const lat_0 = key('originLatitude') ?? key('centreLatitude') ?? 0;
  const lon_0 = key('poleLongitude') ?? key('originLongitude') ?? key('centreLongitude') ?? 0;
  const [x_0, y_0] = [(key('falseEasting') ?? 0) * unitM, (key('falseNorthing') ?? 0) * unitM];
  const shared = { a, b, lon_0, x_0, y_0, to_meter: crs.metresPerUnit };
  const [k_0, lat_ts] = [key('originScale'), key('standardParallel')];
  switch (key('method')) {
    case METHODS.equirectangular:
      return commonProjection({ proj: 'eqc', ...shared, lat_0, lat_ts });
    case METHODS.mercator:
      return commonProjection({ proj: 'merc', ...shared, k_0, lat_ts: lat_ts ?? (lat_0 || undefined) });
    case METHODS.azimuthalEquidistant:
      return commonProjection({ proj: 'aeqd', ...shared, lat_0 });
    case METHODS.polarStereographic: {
      const scale = Math.abs(lat_0) === 90 ? { k_0 } : { lat_ts: lat_0 };
      return commonProjection({ proj: 'stere', ...shared, lat_0: lat_0 < 0 ? -90 : 90, ...scale });
    }
    default:
      return undefined;
  }
}

/** The library's names for keys, from 2048 and from 3072 on. */
const NAMES = {
  2048: `GeographicType - GeogGeodeticDatum GeogPrimeMeridian GeogLinearUnits GeogLinearUnitSize GeogAngularUnits
    GeogAngularUnitSize GeogEllipsoid GeogSemiMajorAxis GeogSemiMinorAxis GeogInvFlattening - GeogPrimeMeridianLong`,
  3072: `ProjectedCSType - Projection ProjCoordTrans ProjLinearUnits ProjLinearUnitSize ProjStdParallel1 ProjStdParallel2
    ProjNatOriginLong ProjNatOriginLat ProjFalseEasting ProjFalseNorthing ProjFalseOriginLong ProjFalseOriginLat
    ProjFalseOriginEasting ProjFalseOriginNorthing ProjCenterLong ProjCenterLat ProjCenterEasting ProjCenterNorthing
    ProjScaleAtNatOrigin ProjScaleAtCenter ProjAzimuthAngle ProjStraightVertPoleLong`,
};

/** The keys as PROJ text. */
async function lookedUp(crs: Crs): Promise<string> {
  const { toProj4 } = await import('geotiff-geokeys-to-proj4');
  const named = Object.entries(NAMES).flatMap(([first, names]) =>
    names.split(/\s+/).map((name, step) => [`${name}GeoKey`, keyValue(crs, Number(first) + step)] as const),
  );
  const code = projectedCode(crs);
  // Given both codes, the library would take the geographic one.
  const keys = code ? { ProjectedCSTypeGeoKey: code } : Object.fromEntries(named);
  const { proj4: text, errors } = toProj4(keys);
  const unknown =
    errors.CRSNotSupported ?? errors.conversionNotSupported ?? errors.coordinateTransformationNotSupported;
  if (unknown !== undefined)
    throw new InputError(`its coordinate system has the unknown code ${unknown}; project it to another with gdalwarp`);
  const unit = crs.metresPerUnit === undefined ? '' : ` +to_meter=${crs.metresPerUnit}`;
  // Files hold x first, whichever axis the code names first.
  return text.replace(/\+axis=(en|ne)\S* /, '').replace(/(eqc .*\+lat_)1/, '$1ts') + unit;
}

/** By EPSG code, projected or geographic. */
export async function projectionOfCode(code: number): Promise<Projection> {
  const keys = { directory: [1, 1, 0, 1, 3072, 0, 1, code], doubles: [], ascii: [] };
  return (await projectionOf({ kind: 'projected', metresPerUnit: undefined, ...keys })) as Projection;
}
