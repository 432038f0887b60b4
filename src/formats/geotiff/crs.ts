/** Coordinate systems, as GeoTIFF keys. They are carried from file to file as they are. */
import { type Pair, WGS84_RADII_M } from '../projection.ts';
import type { Directory } from './directory.ts';
import { damaged, unsupported } from './faults.ts';

/** The three key tags of a file, unchanged. */
interface GeoKeys {
  readonly directory: readonly number[];
  readonly doubles: readonly number[];
  /** Bytes, because keys point into them and their encoding is not stated. */
  readonly ascii: readonly number[];
}

export interface Crs extends GeoKeys {
  readonly kind: 'geographic' | 'projected' | 'unknown';
  /** Metres per projected unit, where the keys state one. */
  readonly metresPerUnit: number | undefined;
}

const KEYS = {
  modelType: 1024,
  rasterType: 1025,
  geographicCrs: 2048,
  datum: 2050,
  angularUnit: 2054,
  radiansPerUnit: 2055,
  ellipsoid: 2056,
  semiMajorAxis: 2057,
  semiMinorAxis: 2058,
  inverseFlattening: 2059,
  meridianLongitude: 2061,
  projectedCrs: 3072,
  conversion: 3074,
  method: 3075,
  linearUnit: 3076,
  metresPerUnit: 3077,
  standardParallel: 3078,
  originLongitude: 3080,
  originLatitude: 3081,
  falseEasting: 3082,
  falseNorthing: 3083,
  centreLongitude: 3088,
  centreLatitude: 3089,
  originScale: 3092,
  poleLongitude: 3095,
  verticalCrs: 4096,
} as const;

export type Key = keyof typeof KEYS;

export const METHODS = { mercator: 7, azimuthalEquidistant: 12, polarStereographic: 15, equirectangular: 17 } as const;
const MODEL_TYPES = { projected: 1, geographic: 2 } as const;
const RASTER_TYPES = { pixelIsArea: 1, pixelIsPoint: 2 } as const;
export const USER_DEFINED = 32767;
export const WGS84_CODE = 4326;
const METRE = 9001;
const DEGREE = 9102;
const DEGREE_AS_SUPPLIED = 9122;
const IN_DIRECTORY = 0;
const IN_DOUBLES = 34736;

/** By EPSG unit code. */
const METRES_PER_UNIT: Record<number, number | undefined> = {
  9001: 1,
  9002: 0.3048,
  9003: 1200 / 3937,
  9030: 1852,
  9036: 1000,
  9093: 1609.344,
  9096: 0.9144,
};

/** After a header of four numbers, each key is its id, where its value is, a count, and the value or its index. */
export function keyValue({ directory, doubles }: GeoKeys, key: Key | number): number | undefined {
  const id = typeof key === 'number' ? key : KEYS[key];
  for (let at = 4; at <= 4 * directory[3]; at += 4) {
    if (directory[at] !== id) continue;
    if (directory[at + 1] === IN_DIRECTORY) return directory[at + 3];
    if (directory[at + 1] === IN_DOUBLES) return doubles[directory[at + 3]];
  }
  return undefined;
}

/** Whether the file's georeferencing tags place the first cell's centre, not its corner. */
export const isPixelPoint = (crs: Crs | undefined): boolean =>
  crs !== undefined && keyValue(crs, 'rasterType') === RASTER_TYPES.pixelIsPoint;

/** The EPSG code of a projected system that has one. */
export function projectedCode(crs: Crs | undefined): number | undefined {
  const code = crs?.kind === 'projected' ? keyValue(crs, 'projectedCrs') : undefined;
  return code && code < USER_DEFINED ? code : undefined;
}

export const hasVerticalCrs = (crs: Crs | undefined): boolean =>
  crs !== undefined && keyValue(crs, 'verticalCrs') !== undefined;

/** Where the keys have no code for a projection, GDAL and ArcGIS spell the whole system out in a citation. */
export const citedText = ({ ascii }: GeoKeys): string | undefined =>
  /ESRI PE String = (PROJCS[^|]*)/.exec(new TextDecoder().decode(Uint8Array.from(ascii)))?.[1];

function kindOf(keys: GeoKeys): Crs['kind'] {
  const model = keyValue(keys, 'modelType');
  if (model === MODEL_TYPES.geographic) return 'geographic';
  if (model === MODEL_TYPES.projected || keyValue(keys, 'projectedCrs') || citedText(keys)) return 'projected';
  return model === undefined && keyValue(keys, 'geographicCrs') ? 'geographic' : 'unknown';
}

function isInDegrees(keys: GeoKeys): boolean {
  const unit = keyValue(keys, 'angularUnit');
  if (unit && unit !== USER_DEFINED) return unit === DEGREE || unit === DEGREE_AS_SUPPLIED;
  const radians = keyValue(keys, 'radiansPerUnit');
  return radians === undefined || Math.abs((radians * 180) / Math.PI - 1) < 1e-4;
}

export function readCrs(tags: Directory): Crs | undefined {
  if (!tags.has('GeoKeyDirectory')) return undefined;
  const keys = {
    directory: [...tags.integers('GeoKeyDirectory')],
    doubles: [...tags.numbers('GeoDoubleParams')],
    ascii: [...tags.integers('GeoAsciiParams')],
  };
  if (!(keys.directory.length >= 4 + 4 * keys.directory[3])) throw damaged(tags.file, 'its GeoTIFF keys are cut short');
  const kind = kindOf(keys);
  if (kind === 'geographic' && !isInDegrees(keys)) {
    throw unsupported(tags.file, 'angles in a unit other than degrees', 'gdalwarp -t_srs <a CRS in degrees>');
  }
  const unit = kind === 'geographic' ? undefined : keyValue(keys, 'linearUnit');
  if (!unit) return { kind, metresPerUnit: undefined, ...keys };
  const metresPerUnit = METRES_PER_UNIT[unit] ?? keyValue(keys, 'metresPerUnit');
  if (!(metresPerUnit && metresPerUnit > 0)) {
    throw unsupported(tags.file, `coordinates in EPSG unit ${unit}`, 'gdalwarp -t_srs <a CRS in metres>');
  }
  return { kind, metresPerUnit, ...keys };
}

/** `codes` are kept in the directory itself, and `numbers` beside it. */
function crsOf(kind: 'geographic' | 'projected', codes: KeyValues, numbers: KeyValues): Crs {
  const all = { modelType: MODEL_TYPES[kind], rasterType: RASTER_TYPES.pixelIsArea, angularUnit: DEGREE, ...codes };
  const keys = [
    ...Object.entries(all).map(([key, code]) => [KEYS[key as Key], IN_DIRECTORY, 1, code]),
    ...Object.keys(numbers).map((key, index) => [KEYS[key as Key], IN_DOUBLES, 1, index]),
  ].sort(([one], [other]) => one - other);
  const version = [1, 1, 0];
  return {
    kind,
    metresPerUnit: kind === 'projected' ? 1 : undefined,
    directory: [...version, keys.length, ...keys.flat()],
    doubles: Object.values(numbers),
    ascii: [],
  };
}

type KeyValues = { [key in Key]?: number };

const OWN_DATUM = { geographicCrs: USER_DEFINED, datum: USER_DEFINED, ellipsoid: USER_DEFINED };

/** Longitude and latitude, in degrees, on a sphere. */
export const sphereCrs = (radiusM: number): Crs =>
  crsOf('geographic', OWN_DATUM, { semiMajorAxis: radiusM, semiMinorAxis: radiusM });

export const webMercatorCrs = (): Crs => crsOf('projected', { projectedCrs: 3857, linearUnit: METRE }, {});

/** Metres east and north of a place, with every distance and direction from it true: azimuthal equidistant. */
export function siteCrs([a, b]: Pair, [longitude, latitude]: Pair): Crs {
  const isEarth = a === WGS84_RADII_M[0] && Math.abs(b - WGS84_RADII_M[1]) < 0.001;
  return crsOf(
    'projected',
    {
      ...(isEarth ? { geographicCrs: WGS84_CODE } : OWN_DATUM),
      ...{
        projectedCrs: USER_DEFINED,
        conversion: USER_DEFINED,
        method: METHODS.azimuthalEquidistant,
        linearUnit: METRE,
      },
    },
    {
      ...(isEarth ? {} : { semiMajorAxis: a, semiMinorAxis: b }),
      ...{ falseEasting: 0, falseNorthing: 0, centreLongitude: longitude, centreLatitude: latitude },
    },
  );
}
