import type { Body } from './body.ts';

/** The bodies whose orbit and spin the ephemeris knows, by their equatorial and polar radii in metres (IAU 2015). */
export const PLANETS = {
  Mercury: [2_440_530, 2_438_260],
  Venus: [6_051_800, 6_051_800],
  Earth: [6_378_137, 6_356_752.314245179],
  Moon: [1_737_400, 1_737_400],
  Mars: [3_396_190, 3_376_200],
} as const;

export type Planet = keyof typeof PLANETS;

/** Maps round their radii by less, and no other known body comes as near. */
const RADIUS_SLACK = 0.003;

/** Of the body, or of the one that a plane is a map of. Infinite for a plane that lies nowhere. */
export const radiusOf = (body: Body): number => (!body.whole && body.projection?.radiiM[0]) || body.meanRadiusM;

export const planetOfRadius = (radiusM: number): Planet | undefined =>
  (Object.keys(PLANETS) as Planet[]).find(
    (name) => radiusM <= PLANETS[name][0] * (1 + RADIUS_SLACK) && radiusM >= PLANETS[name][1] * (1 - RADIUS_SLACK),
  );
