/** Where the Sun and the Earth stand at a date, by astronomy-engine, which is loaded only when a date is given. */
import type * as Astronomy from 'astronomy-engine';
import { Cache } from '../core/cache.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { HOUR_MS, parseTime } from '../core/input/time.ts';
import { catmullRom, RADIANS_PER_DEGREE as RADIANS, wrap } from '../core/math/curves.ts';
import { cross, dot, plus, type Triple, times } from '../core/math/rotation.ts';
import { type Body, FRAME, Frame } from '../terrain/bodies/body.ts';
import { pointAt } from '../terrain/bodies/geography.ts';
import { PLANETS, type Planet, planetOfRadius, radiusOf } from '../terrain/bodies/planets.ts';
import type { Sun } from './lighting.ts';

export const AU_M = 149_597_870_700;
export const SUN_RADIUS_M = 695_700_000;
export type Target = 'Sun' | 'Earth';

/** A place on the datum and its level axes, in metres fixed to the body: x to longitude 0, z to the north pole. */
export type Station = Record<'origin' | 'east' | 'north' | 'up', Triple>;

/** The middle of a disc in the sky, without refraction. Its azimuth is from true north. */
export interface Sighting extends Sun {
  readonly distanceM: number;
}

/** Orbits are costly and smooth, so they are interpolated between moments this far apart, to 0.002°. */
const KNOT_MS = 12 * HOUR_MS;

export class Sky {
  private readonly knots = { Sun: new Cache<number, Triple>(), Earth: new Cache<number, Triple>() };

  private constructor(
    private readonly engine: typeof Astronomy,
    readonly planet: Planet,
  ) {}

  /** The body is known by its radius. Any other is refused. */
  static async over(body: Body): Promise<Sky> {
    const radiusM = radiusOf(body);
    if (radiusM === Infinity)
      refuse([], 'a date needs a place; give the config a "site" and a "body", or a DEM with a coordinate system');
    const planet = planetOfRadius(radiusM);
    if (!planet) {
      const known = Object.keys(PLANETS).join(', ');
      refuse([], `dates are known for ${known}, and none of them has a radius of ${formatNumber(radiusM)} m`);
    }
    return new Sky(await import('astronomy-engine'), planet);
  }

  /** From the body's centre, in metres fixed to the body, as its light arrives. */
  positionOf(target: Target, timeMs: number): Triple {
    const knot = Math.floor(timeMs / KNOT_MS);
    const [a, b, c, d] = [-1, 0, 1, 2].map((step) => this.knotOf(target, knot + step));
    const [x, y, z] = [0, 1, 2].map((axis) => catmullRom(a[axis], b[axis], c[axis], d[axis], timeMs / KNOT_MS - knot));
    const [toward, east, pole] = this.axesAt(this.engine.MakeTime(new Date(timeMs))).map(
      (axis) => AU_M * dot(axis, [x, y, z]),
    );
    return [toward, east, pole];
  }

  /** In au, on the axes of J2000. */
  private knotOf(target: Target, knot: number): Triple {
    const { Body: bodies, BackdatePosition } = this.engine;
    return this.knots[target].remember(knot, () => {
      const { x, y, z } = BackdatePosition(new Date(knot * KNOT_MS), bodies[this.planet], bodies[target], true);
      return [x, y, z];
    });
  }

  /** The body's axes in J2000: the meridian lies W along its equator from the node Q (Archinal et al. 2018). */
  private axesAt(time: Astronomy.AstroTime): Triple[] {
    const { Body: bodies, RotationAxis, Rotation_EQD_EQJ, SiderealTime } = this.engine;
    const turned = (node: Triple, pole: Triple, degrees: number) => {
      const meridian = plus(times(node, Math.cos(degrees * RADIANS)), cross(pole, node), Math.sin(degrees * RADIANS));
      return [meridian, cross(pole, meridian), pole];
    };
    // The Earth's pole is too near J2000's to have a node, so its turn counts from the equinox.
    if (this.planet === 'Earth') {
      const [equinox, , pole] = Rotation_EQD_EQJ(time).rot as unknown as Triple[];
      return turned(equinox, pole, 15 * SiderealTime(time));
    }
    const { ra: hours, north, spin } = RotationAxis(bodies[this.planet], time);
    const ascension = 15 * hours * RADIANS;
    return turned([-Math.sin(ascension), Math.cos(ascension), 0], [north.x, north.y, north.z], spin);
  }
}

/** At surface coordinates, on a body that has a sky. */
export function stationAt(body: Body, x: number, y: number): Station {
  if (body.whole || !body.projection) {
    const frame = new Frame();
    body.setFrame(x, y, frame);
    const part = (at: number): Triple => [frame.values[at], frame.values[at + 1], frame.values[at + 2]];
    return { origin: part(FRAME.origin), east: part(FRAME.east), north: part(FRAME.north), up: part(FRAME.up) };
  }
  const place = body.projection.toLonLat(x, y);
  const east: Triple = [-Math.sin(place[0] * RADIANS), Math.cos(place[0] * RADIANS), 0];
  const up = pointAt([1, 1], place);
  return { origin: pointAt(body.projection.radiiM, place), east, north: cross(up, east), up };
}

export function sightingFrom({ origin, east, north, up }: Station, position: Triple): Sighting {
  const way = plus(position, origin, -1);
  const distanceM = Math.hypot(...way);
  return {
    azimuthDegrees: wrap(Math.atan2(dot(way, east), dot(way, north)) / RADIANS, 360),
    elevationDegrees: Math.asin(dot(way, up) / distanceM) / RADIANS,
    distanceM,
  };
}

/** The sun from surface coordinates at a UTC date. Call it `within` the date's field. */
export async function sunAt(body: Body, x: number, y: number, time: string): Promise<Sighting> {
  const timeMs = parseTime(time);
  return sightingFrom(stationAt(body, x, y), (await Sky.over(body)).positionOf('Sun', timeMs));
}
