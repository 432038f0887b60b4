import { RADIANS_PER_DEGREE as RADIANS } from '../core/math/curves.ts';
import { applied, dot, type Matrix, plus, type Triple, times } from '../core/math/rotation.ts';
import { type Body, FRAME, Frame } from './bodies/body.ts';
import { curvatureRadiusM } from './bodies/geography.ts';

/**
 * Straight metres east, north and up from a place on the datum. Up is the way that heights are measured: on a whole
 * body, away from its centre. A plane that lies on a planet falls away with that planet's curve.
 */
export interface LocalSpace {
  /** Writes the x, y and height of a point in this space. */
  placeOf(eastM: number, northM: number, upM: number, out: Float64Array): void;
  /** The point in this space of a place. */
  pointOf(x: number, y: number, heightM: number): Triple;
}

export const localSpace = (body: Body, x: number, y: number): LocalSpace =>
  body.figure ? overGlobe(body, body.figure.radiusM, x, y) : overPlane(body, x, y, curvatureRadiusM(body, x, y));

/** East, north and up at a longitude and latitude, in the body's own frame. */
function axesAt(longitude: number, latitude: number): Matrix {
  const [cosLon, sinLon] = [Math.cos(longitude * RADIANS), Math.sin(longitude * RADIANS)];
  const [cosLat, sinLat] = [Math.cos(latitude * RADIANS), Math.sin(latitude * RADIANS)];
  return [
    [-sinLon, cosLon, 0],
    [-sinLat * cosLon, -sinLat * sinLon, cosLat],
    [cosLat * cosLon, cosLat * sinLon, sinLat],
  ];
}

function overGlobe(body: Body, radiusM: (x: number, y: number, z: number) => number, x: number, y: number): LocalSpace {
  const axes = axesAt(x, y);
  const [east, north, up] = axes;
  const originM = radiusM(...up);
  return {
    placeOf(eastM, northM, upM, out) {
      const point = plus(plus(times(up, originM + upM), east, eastM), north, northM);
      const fromCentreM = Math.sqrt(dot(point, point));
      body.coordinatesAt(point[0], point[1], point[2], out, 0);
      out[2] = fromCentreM - radiusM(point[0] / fromCentreM, point[1] / fromCentreM, point[2] / fromCentreM);
    },
    pointOf(longitude, latitude, heightM) {
      const [, , ray] = axesAt(longitude, latitude);
      return plus(applied(axes, times(ray, radiusM(...ray) + heightM)), [0, 0, originM], -1);
    },
  };
}

/** Distances on the plane are arcs of a sphere of that radius, which may be infinite. */
export function overPlane(body: Body, x: number, y: number, radiusM: number): LocalSpace {
  const frame = new Frame();
  body.setFrame(x, y, frame);
  const [originX, originY] = [frame.values[FRAME.origin], frame.values[FRAME.origin + 1]];
  const isFlat = radiusM === Infinity;
  const placed = new Float64Array(5);
  return {
    placeOf(eastM, northM, upM, out) {
      const awayM = Math.sqrt(eastM * eastM + northM * northM);
      const isBent = !isFlat && awayM > 0;
      const arcPerM = isBent ? (radiusM * Math.atan2(awayM, radiusM + upM)) / awayM : 1;
      body.move(frame, eastM * arcPerM, northM * arcPerM, out);
      out[2] = isBent ? Math.sqrt(awayM * awayM + (radiusM + upM) ** 2) - radiusM : upM;
    },
    pointOf(placeX, placeY, heightM) {
      body.place(placeX, placeY, placed, 0);
      const [eastM, northM] = [placed[2] - originX, placed[3] - originY];
      const arcM = Math.sqrt(eastM * eastM + northM * northM);
      if (isFlat || arcM === 0) return [eastM, northM, heightM];
      const [angle, fromCentreM] = [arcM / radiusM, radiusM + heightM];
      const perArcM = (fromCentreM * Math.sin(angle)) / arcM;
      return [eastM * perArcM, northM * perArcM, fromCentreM * Math.cos(angle) - radiusM];
    },
  };
}
