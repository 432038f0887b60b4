/** Rays as the library's callers give them. */
import { refuse, within } from '../core/input/errors.ts';
import { dot, plus, type Triple, times } from '../core/math/rotation.ts';
import type { Body } from '../terrain/bodies/body.ts';
import type { Ground } from '../terrain/ground.ts';
import { type LocalSpace, localSpace } from '../terrain/local-space.ts';
import { castRays, type LocalRay, placeAlong } from '../terrain/raycast.ts';
import { checkPlace, MAX_COORDINATE } from '../terrain/region.ts';

/** A straight line from a place, along a `direction` or `to` another place. Places are x, y and height. */
export interface Ray {
  from: ArrayLike<number>;
  /** East, north and up at `from`, of any length. */
  direction?: ArrayLike<number>;
  /** The ray ends there, so no hit means a clear line of sight. */
  to?: ArrayLike<number>;
  /** For a ray with a `direction`. The default is past the far side of a whole body, and 100 km or more on a plane. */
  maxDistanceM?: number;
}

export interface Hit {
  distanceM: number;
  x: number;
  y: number;
  heightM: number;
}

const PLANE_REACH_M = 1e5;
/** How far a ray from high over a plane reaches, in heights. */
const PLANE_REACH_HEIGHTS = 10;

/** `nameOf` gives the path of a ray in the caller's arguments. */
export function hitsOf(
  ground: Ground,
  rays: readonly Ray[],
  spacingM: number,
  nameOf: (index: number) => (string | number)[],
): (Hit | undefined)[] {
  const spaceAt = lastSpaceOf(ground.body);
  const local = rays.map((ray, index) => within(nameOf(index), () => localRay(ray, ground.body, spaceAt)));
  const place = new Float64Array(3);
  return Array.from(castRays(ground, local, spacingM), (distanceM, index) => {
    if (Number.isNaN(distanceM)) return undefined;
    const [x, y, heightM] = placeAlong(local[index], distanceM, place);
    return { distanceM, x, y, heightM };
  });
}

/** The rays of one scan share their start. */
function lastSpaceOf(body: Body): (x: number, y: number) => LocalSpace {
  let last: { x: number; y: number; space: LocalSpace } | undefined;
  return (x, y) => {
    if (last?.x !== x || last.y !== y) last = { x, y, space: localSpace(body, x, y) };
    return last.space;
  };
}

function tripleOf(name: string, values: ArrayLike<number> | undefined): Triple {
  const isNumber = (at: number) => Number.isFinite(values?.[at]) && Math.abs(values?.[at] ?? 0) <= MAX_COORDINATE;
  if (values?.length !== 3 || ![0, 1, 2].every(isNumber)) refuse(name, 'must be three numbers');
  return [values[0], values[1], values[2]];
}

function localRay(ray: Ray, body: Body, spaceAt: (x: number, y: number) => LocalSpace): LocalRay {
  const placeOf = (name: 'from' | 'to') => {
    const place = tripleOf(name, ray[name]);
    checkPlace(body, place[0], place[1], [name, name]);
    return place;
  };
  const [x, y, startHeightM] = placeOf('from');
  const { to, direction, maxDistanceM = reachM(body, startHeightM) } = ray;
  if (to && (direction || ray.maxDistanceM !== undefined))
    refuse('to', 'sets both the direction and the distance; leave out direction and maxDistanceM');
  if (!(maxDistanceM > 0 && maxDistanceM < Infinity)) refuse('maxDistanceM', 'must be a number above 0');
  const space = spaceAt(x, y);
  const way = to ? plus(space.pointOf(...placeOf('to')), [0, 0, startHeightM], -1) : tripleOf('direction', direction);
  const length = Math.sqrt(dot(way, way));
  if (length === 0) refuse(to ? 'to' : 'direction', 'gives the ray no direction');
  return { space, startHeightM, direction: times(way, 1 / length), lengthM: to ? length : maxDistanceM };
}

const reachM = (body: Body, heightM: number): number =>
  body.whole
    ? Math.abs(heightM) + 4 * body.meanRadiusM * body.stretch
    : Math.max(PLANE_REACH_M, PLANE_REACH_HEIGHTS * heightM);
