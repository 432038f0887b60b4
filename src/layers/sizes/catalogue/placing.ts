/** From a catalogue's coordinates to the ground's. */

import { formatNumber, refuse } from '../../../core/input/errors.ts';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { projectionOfCode } from '../../../formats/geotiff/projection.ts';
import { type Pair, type Projection, projectionOfText, WGS84_RADII_M } from '../../../formats/projection.ts';
import type { Body } from '../../../terrain/bodies/body.ts';
import { MAX_COORDINATE } from '../../../terrain/region.ts';
import type { Kind, Wanted } from './columns.ts';

/** Gives NaN for a place that the ground's map does not reach. */
export type ToSurface = (place: Pair) => Pair;

export const UNCHANGED: ToSurface = (place) => place;

const NOWHERE: Pair = [Number.NaN, Number.NaN];
/** Names of plain longitude and latitude: GeoJSON's own, and the IAU's and Esri's for other bodies. */
const DEGREES = /CRS:?84$|^[\w:]*EPSG:[\d.]*:?4326$|IAU\w*:+\d+0[02]$|ESRI:+1049\d\d$/i;
/** Radii of one body differ by less. */
const RADIUS_SLACK = 0.01;

/** Far from its centre a projection may fold the globe back onto the map, so each place must also lead back to itself. */
function onto(projection: Projection): ToSurface {
  return ([longitude, latitude]) => {
    const place = projection.fromLonLat(longitude, latitude);
    if (!(Math.hypot(...place) <= MAX_COORDINATE)) return NOWHERE;
    const back = projection.toLonLat(...place);
    const east = Math.sin(((back[0] - longitude) / 2) * RADIANS_PER_DEGREE) * Math.cos(latitude * RADIANS_PER_DEGREE);
    return Math.abs(east) < 1e-5 && Math.abs(back[1] - latitude) < 1e-3 ? place : NOWHERE;
  };
}

export class Placing implements Wanted {
  readonly places: Wanted['places'];
  /** Undefined on a plane that lies nowhere. */
  readonly fromDegrees: ToSurface | undefined;

  constructor(
    readonly kind: Kind,
    readonly body: Body,
  ) {
    const { whole, projection } = body;
    this.fromDegrees = whole ? UNCHANGED : projection && onto(projection);
    if (whole) this.places = ['degrees'];
    else if (!projection) this.places = ['metres'];
    else
      this.places = this.isSite || projection.method === 'topocentric' ? ['degrees', 'metres'] : ['metres', 'degrees'];
  }

  get isSite(): boolean {
    return this.body.projection?.method === 'aeqd';
  }

  /** For a system named by a code, PROJ text or WKT. */
  async from(crs: string): Promise<{ toSurface: ToSurface; isDegrees: boolean }> {
    const { body, fromDegrees } = this;
    if (/^\s*(LOCAL_CS|ENGCRS)\[/i.test(crs) || crs === body.projection?.name)
      return { toSurface: UNCHANGED, isDegrees: body.whole !== undefined };
    const code = /^[\w:]*EPSG:(?:[\d.]*:)?(\d+)$/i.exec(crs)?.[1];
    const own = DEGREES.test(crs) ? undefined : await (code ? projectionOfCode(Number(code)) : projectionOfText(crs));
    const isDegrees = !own || own.method === 'longlat';
    if (!fromDegrees) {
      if (!isDegrees && !/foot|feet|units=(us-)?ft/i.test(crs)) return { toSurface: UNCHANGED, isDegrees };
      refuse([], 'its places are not in metres, and nothing says where the ground lies; give the config a site');
    }
    if (!own) return { toSurface: fromDegrees, isDegrees };
    this.checkFigure(own);
    return { toSurface: (place) => fromDegrees(own.toLonLat(...place)), isDegrees };
  }

  private checkFigure({ radiiM: [radiusM, polarM], method }: Projection): void {
    const { body } = this;
    const [groundM, groundPolarM] = body.projection?.radiiM ?? [body.meanRadiusM, body.meanRadiusM];
    const remedy = "bring it into the ground's own system with ogr2ogr -t_srs";
    // Degrees on other bodies are often labelled as the Earth's, and are none the worse.
    if (method !== 'longlat' && body.stretch === 1 && Math.abs(radiusM / groundM - 1) > RADIUS_SLACK)
      refuse([], `is mapped on a radius of ${formatNumber(radiusM)} m, but the ground's is ${formatNumber(groundM)} m`);
    const areEarths = [radiusM, groundM].every((each) => Math.abs(each / WGS84_RADII_M[0] - 1) < 1e-3);
    if (areEarths && radiusM !== polarM && groundM !== groundPolarM && Math.abs(polarM - groundPolarM) > 1)
      refuse([], `is on another datum than the ground, which moves places by as much as 200 m; ${remedy}`);
  }
}
