/** Temperature, wind and rain through the year, on a coarse grid. The figures are tuned to resemble the Earth. */

import { blur } from '../../core/math/blur.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { CylinderPoints, unitNoise } from '../cylinder-noise.ts';
import { type Continents, carryMoisture, latitudeDeg } from './moisture.ts';

export interface Season {
  readonly seaLevelC: Float32Array;
  /** In a month. */
  readonly rainMm: Float32Array;
}

/** The sun's place, from 1 in the northern summer to −1 in the southern. */
export const SEASONS = [1, 0.5, 0, -0.5, -1];

/**
 * The belts of the circulation, by degrees off the thermal equator. Winds are eastward and poleward. A month's rain is
 * `recycledMm` even in air that has dried out, since land gives water back, and `carriedMm` more in air off the sea.
 */
const BELTS = [
  { offDeg: 0, east: -3, poleward: -3, recycledMm: 200, carriedMm: 170 },
  { offDeg: 5, east: -8, poleward: -3, recycledMm: 170, carriedMm: 150 },
  { offDeg: 10, east: -8, poleward: -3, recycledMm: 85, carriedMm: 95 },
  { offDeg: 15, east: -8, poleward: -3, recycledMm: 4, carriedMm: 35 },
  { offDeg: 22, east: -8, poleward: -3, recycledMm: 0, carriedMm: 12 },
  { offDeg: 32, east: -6, poleward: -2, recycledMm: 0, carriedMm: 10 },
  { offDeg: 39, east: 7, poleward: 2, recycledMm: 10, carriedMm: 85 },
  { offDeg: 45, east: 9, poleward: 2.5, recycledMm: 20, carriedMm: 90 },
  { offDeg: 55, east: 9, poleward: 2.5, recycledMm: 30, carriedMm: 80 },
  { offDeg: 63, east: 4, poleward: 1, recycledMm: 24, carriedMm: 50 },
  { offDeg: 70, east: -4, poleward: -2, recycledMm: 14, carriedMm: 30 },
  { offDeg: 90, east: -4, poleward: -2, recycledMm: 5, carriedMm: 12 },
];

/** How far the thermal equator follows the sun. */
const SHIFT_AT_SEA_DEG = 5;
const SHIFT_INLAND_DEG = 10;
const SHIFT_BEYOND_TROPICS_DEG = 7;
/** The belts meander by about this much, and their rain varies by this share, or they would show as ruled lines. */
const MEANDER_DEG = 2;
const PATCHINESS = 0.16;
/** The seasons' swing in temperature, as a share of that for a shift of SWING_SHIFT_DEG. */
const SWING_AT_SEA = 0.3;
const SWING_INLAND = 1.35;
const SWING_SHIFT_DEG = 20;
/** Air from the equatorial side of an ocean rains on the east of a continent: most in summer, and round this latitude. */
const MONSOON_MM = 235;
const MONSOON_IN_WINTER = 0.25;
const MONSOON_AT_DEG = 29;
const MONSOON_REACH_DEG = 17;
/** A climb of one in this many doubles the rain that the wind brings. */
const DOUBLING_RUN = 450;
const LEAST_IN_LEE = 0.3;
const MOST_ON_RISE = 4;

/** T = 28 − 47 x^1.4 °C, with x from 0 at 13° off the thermal equator to 1 at 90°. */
export const seaLevelC = (offDeg: number): number => 28 - 47 * power(Math.max(0, Math.abs(offDeg) - 13) / 77, 1.4);

const blurred = (values: Float32Array, { width, height }: Continents, degrees: number) =>
  blur(values, { width, height, wrapsX: true }, Math.max(1, Math.round((degrees * width) / 360)));

/** A blur in which the sea has almost no say, or its rain would give every lee shore a wet fringe. */
function landSmoother(continents: Continents) {
  const weights = continents.landShares.map((land) => land + 0.02);
  const totals = blurred(weights.slice(), continents, 1.5);
  return (values: Float32Array) =>
    blurred(
      values.map((value, cell) => value * weights[cell]),
      continents,
      1.5,
    ).map((sum, cell) => sum / totals[cell]);
}

/** Each cell's latitude as the weather takes it, and what its rain is multiplied by. */
function irregularities(continents: Continents, seed: number) {
  const { width, height } = continents;
  const points = new CylinderPoints(360, width * height);
  for (let cell = 0; cell < width * height; cell++) {
    points.add((360 * (cell % width)) / width, 90 - (180 * (Math.floor(cell / width) + 0.5)) / height);
  }
  const [meanders, spells] = ['belts', 'rain'].map((name) => points.read(unitNoise(seed, name, 45, 4, 0.6)));
  const latitudes = Float32Array.from(meanders, (noise, cell) => {
    const latitude = latitudeDeg(continents, Math.floor(cell / width));
    return latitude + MEANDER_DEG * noise * (1 - power(latitude / 90, 4));
  });
  return { latitudes, patches: spells.map((noise) => Math.exp(PATCHINESS * noise)) };
}

function beltsAt(offDeg: Float32Array) {
  const [east, north, recycledMm, carriedMm] = [0, 1, 2, 3].map(() => new Float32Array(offDeg.length));
  for (let cell = 0; cell < offDeg.length; cell++) {
    const off = Math.min(Math.abs(offDeg[cell]), 90);
    let next = 1;
    while (BELTS[next].offDeg < off) next++;
    const from = BELTS[next - 1];
    const to = BELTS[next];
    const share = (off - from.offDeg) / (to.offDeg - from.offDeg);
    east[cell] = lerp(from.east, to.east, share);
    north[cell] = lerp(from.poleward, to.poleward, share) * (offDeg[cell] < 0 ? -1 : 1);
    recycledMm[cell] = lerp(from.recycledMm, to.recycledMm, share);
    carriedMm[cell] = lerp(from.carriedMm, to.carriedMm, share);
  }
  return { east, north, recycledMm, carriedMm };
}

const liftOf = (climb: number) => clamp(1 + DOUBLING_RUN * climb, LEAST_IN_LEE, MOST_ON_RISE);

/** A month's rain at the height of summer. */
function monsoonMm(continents: Continents, latitudes: Float32Array): Float32Array {
  const wind = { east: latitudes.map(() => -8), north: latitudes.map((latitude) => (latitude < 0 ? -4 : 4)) };
  const { moisture, climbs } = carryMoisture(continents, wind);
  return moisture.map((wet, cell) => {
    const reach = Math.exp(-(((Math.abs(latitudes[cell]) - MONSOON_AT_DEG) / MONSOON_REACH_DEG) ** 2));
    return MONSOON_MM * reach * power(wet, 2.2) * liftOf(climbs[cell]);
  });
}

/** One for each of SEASONS. */
export function solveSeasons(continents: Continents, seed: number): Season[] {
  const { latitudes, patches } = irregularities(continents, seed);
  const landAround = blurred(continents.landShares.slice(), continents, 9);
  const airs = SEASONS.map((sun) => {
    const belts = beltsAt(
      latitudes.map((latitude, cell) => {
        // Only the tropics follow the land.
        const tropicalDeg = lerp(SHIFT_AT_SEA_DEG, SHIFT_INLAND_DEG, landAround[cell]);
        return (
          latitude - sun * lerp(SHIFT_BEYOND_TROPICS_DEG, tropicalDeg, clamp((45 - Math.abs(latitude)) / 20, 0, 1))
        );
      }),
    );
    return { ...belts, ...carryMoisture(continents, belts) };
  });
  // Air that is dry has come a long way from the sea, so a windward coast is milder than a leeward one.
  const dryness = blurred(
    airs[SEASONS.indexOf(0)].moisture.map((moisture) => 1 - moisture),
    continents,
    3,
  );
  const summerMm = monsoonMm(continents, latitudes);
  const smoothedOverLand = landSmoother(continents);
  return airs.map(({ recycledMm, carriedMm, moisture, climbs }, season) => {
    const rainMm = moisture.map((wet, cell) => {
      const summer = (1 + SEASONS[season] * Math.sign(latitudes[cell])) / 2;
      const monsoon = summerMm[cell] * lerp(MONSOON_IN_WINTER, 1, summer ** 2);
      return patches[cell] * (recycledMm[cell] + Math.max(carriedMm[cell] * wet * liftOf(climbs[cell]), monsoon));
    });
    const temperatures = latitudes.map((latitude, cell) => {
      const swing = lerp(SWING_AT_SEA, SWING_INLAND, Math.min(1, 0.35 * landAround[cell] + 0.8 * dryness[cell]));
      // The tropics have little winter, and the poles, under ice, little summer.
      const shiftDeg =
        SEASONS[season] * SWING_SHIFT_DEG * Math.min(1, Math.abs(latitude) / 45, (98 - Math.abs(latitude)) / 30);
      return lerp(seaLevelC(latitude), seaLevelC(latitude - shiftDeg), swing);
    });
    return { seaLevelC: temperatures, rainMm: smoothedOverLand(rainMm) };
  });
}
