/** Map projections, by proj4. */
import aeqd from 'proj4/lib/projections/aeqd.js';
import eqc from 'proj4/lib/projections/eqc.js';
import etmerc from 'proj4/lib/projections/etmerc.js';
import merc from 'proj4/lib/projections/merc.js';
import stere from 'proj4/lib/projections/stere.js';
import { InputError } from '../core/input/errors.ts';
import { RADIANS_PER_DEGREE as RADIANS } from '../core/math/curves.ts';

export type Pair = readonly [number, number];

/** Between a coordinate system's x and y, in its own unit, and degrees east and north. Both give NaN off the map. */
export interface Projection {
  /** An EPSG name, PROJ text or WKT: what GDAL reads as this system. */
  readonly name: string;
  /** As PROJ names it: "longlat" for degrees. */
  readonly method: string;
  /** The body's, equatorial and polar. Latitudes are geodetic on that figure. */
  readonly radiiM: Pair;
  /** Of a map's x and y, if that is not the metre. */
  readonly metresPerUnit?: number;
  toLonLat(x: number, y: number): Pair;
  fromLonLat(longitude: number, latitude: number): Pair;
}

/** PROJ's parameters, in degrees and metres. */
export type Parameters = { readonly proj: string; readonly a: number; readonly b: number } & {
  readonly [name in 'lat_0' | 'lon_0' | 'lat_ts' | 'k_0' | 'x_0' | 'y_0' | 'to_meter']?: number;
};

export const WGS84_RADII_M: Pair = [6_378_137, 6_356_752.314245179];

type Point = { x: number; y: number };

/** One of proj4's projections once set up: between radians and metres. */
interface Formulas {
  forward(point: Point): Point | null | undefined;
  inverse(point: Point): Point | null | undefined;
  readonly a: number;
  readonly b: number;
  readonly to_meter?: number;
  readonly from_greenwich?: number;
}

/** What most DEMs use. Taken one by one, they spare every thread the 20 ms that all of proj4 takes to load. */
const COMMON = { aeqd, eqc, merc, stere, tmerc: etmerc };
export type CommonMethod = keyof typeof COMMON | 'longlat';

const NOWHERE: Pair = [Number.NaN, Number.NaN];

export function commonProjection(parameters: Parameters & { proj: CommonMethod }, name?: string): Projection {
  const { proj, a, b, lat_0 = 0, lon_0 = 0, lat_ts, k_0, x_0 = 0, y_0 = 0, to_meter } = parameters;
  name ??= Object.entries(parameters)
    .flatMap(([key, value]) => (value === undefined ? [] : `+${key}=${value}`))
    .join(' ');
  if (proj === 'longlat') return inDegrees(name, [a, b], 0);
  // PROJ draws an equirectangular map on the sphere of the equator, whatever the figure.
  const es = proj === 'eqc' ? 0 : 1 - (b / a) ** 2;
  const formulas = {
    ...COMMON[proj],
    ...{ projName: proj, a, b, es, e: Math.sqrt(es), ep2: es / (1 - es), sphere: es === 0, approx: es === 0 },
    ...{ lat0: lat_0 * RADIANS, long0: lon_0 * RADIANS, lat_ts: lat_ts && lat_ts * RADIANS },
    ...{ k0: k_0 ?? 1, x0: x_0, y0: y_0, to_meter },
  };
  formulas.init();
  return projected(name, proj, formulas);
}

/** From PROJ text or WKT, as in a .prj file. */
export async function projectionOfText(text: string, name = text.trim()): Promise<Projection> {
  const { default: proj4 } = await import('proj4');
  let formulas: Formulas & { names: string[]; projName: string; axis: string; es: number; init(): void };
  try {
    formulas = new proj4.Proj(text.trim()) as unknown as typeof formulas;
  } catch {
    throw new InputError(`its coordinate system is not one that can be read: ${text.trim().slice(0, 80)}`);
  }
  const { a, b, names, axis, from_greenwich = 0 } = formulas;
  const method = ['longlat', 'eqc', 'merc'].find((known) => names.includes(known)) ?? formulas.projName;
  if (method === 'longlat') return inDegrees(name, [a, b], from_greenwich / RADIANS);
  if (method === 'eqc') Object.assign(formulas, { es: 0 }).init();
  if (/^(w|sw)/.test(axis))
    throw new InputError('its x runs west or south; project it to a system whose x runs east, with gdalwarp');
  return projected(name, method, formulas);
}

const inDegrees = (name: string, radiiM: Pair, meridian: number): Projection => ({
  name,
  method: 'longlat',
  radiiM,
  toLonLat: (x, y) => [x + meridian, y],
  fromLonLat: (longitude, latitude) => [longitude - meridian, latitude],
});

function projected(name: string, method: string, formulas: Formulas): Projection {
  const { a, b, to_meter: unitM = 1, from_greenwich: meridian = 0 } = formulas;
  // Web Mercator draws the latitudes of WGS 84 as if they were a sphere's.
  const isWebMercator = method === 'merc' && a === WGS84_RADII_M[0] && b === a;
  return {
    name,
    method,
    metresPerUnit: unitM,
    radiiM: isWebMercator ? WGS84_RADII_M : [a, b],
    toLonLat(x, y) {
      const point = formulas.inverse({ x: x * unitM, y: y * unitM });
      const isOnMap = point && Math.abs(point.y) <= Math.PI / 2 + 1e-9;
      return isOnMap ? [(point.x + meridian) / RADIANS, point.y / RADIANS] : NOWHERE;
    },
    fromLonLat(longitude, latitude) {
      if (!(Math.abs(latitude) <= 90)) return NOWHERE;
      const east = longitude - 360 * Math.round(longitude / 360);
      const point = formulas.forward({ x: east * RADIANS - meridian, y: latitude * RADIANS });
      return point && Number.isFinite(point.x + point.y) ? [point.x / unitM, point.y / unitM] : NOWHERE;
    },
  };
}
