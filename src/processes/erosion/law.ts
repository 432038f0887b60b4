/**
 * The erosion law, and the ground that it acts on. At a steady state each cell's slope S follows from its drained area A:
 *
 *   rivers   S_r = ((1 + G) U / (e K Aᵐ))^(1/n)    stream power, with the load that a river lays down again
 *                                                  (Davy and Lague 2009), where its basin rises as the cell does
 *   creep    S_d = U a / (e D)                     at a distance a = A / cell from the divide
 *   both     1 / S₀ = 1 / S_r + 1 / S_d
 *   limit    S = 2 S₀ / (1 + √(1 + (2 S₀ / S_c)²))  (Roering, Kirchner and Dietrich 1999)
 *
 * No term takes what a hillside sheds as a load on one cell of channel, so heights do not depend on the cell.
 */
import { power } from '../../core/math/power.ts';
import type { LandGrid } from '../land.ts';
import type { Raster } from '../sampling.ts';

export interface Law {
  readonly k: number;
  readonly m: number;
  readonly n: number;
  readonly diffusivityM2PerYr: number;
  /** Streams cut only where they drain at least this. */
  readonly criticalAreaM2: number;
}

/** Land that did not rise at all would lie at sea level, and could not drain. */
export const LEAST_RATE_M_PER_YR = 1e-7;
/** G, which is about 1 in nature (Guerit et al. 2019). */
export const DEPOSITION = 1;
/** Past this area a river runs on its own sediment, and its slope falls as A^(1/4) more slowly. */
export const ALLUVIAL_AREA_M2 = 1e8;

/** Debris flows scour gullies, so their limit is lower: by this share in the end, and by half of it at this area. */
const GULLY_EASING = 0.15;
const GULLY_AREA_M2 = 5e4;
/** Where n is not 1, a hillside's length depends a little on its uplift. This stands for all of it. */
const TYPICAL_RATE_M_PER_YR = 1e-4;

/** What varies from place to place, on a lattice of any size over the whole world. */
export interface Geology {
  readonly width: number;
  readonly height: number;
  readonly upliftMPerYr: Float32Array;
  /** U / e, which is all that a steady state knows of either. */
  readonly ratesMPerYr: Float32Array;
  /** S_c. */
  readonly limits: Float32Array;
  /** As a share of the land's mean. */
  readonly runoff: Float32Array;
}

export const [SEA, GROUND, LAKE] = [0, 1, 2];

/** All that erosion is told of a world. */
export interface Setting {
  readonly seed: number;
  readonly law: Law;
  readonly geology: Geology;
  /** A class for each pixel, and whether each class is SEA, GROUND or LAKE. */
  readonly classes: Raster<Uint8Array>;
  readonly kinds: Uint8Array;
  /** Points that rivers must pass through: pairs, as shares of the world's width and height. */
  readonly courses: Float32Array;
}

/** Along a painted course the rate is this share of the ground's, so that the river there cuts below all others. */
export const COURSE_RATE = 0.03;

/** The law's constants for one grid, with areas and lengths in its cells. */
export const lawInCells = ({ k, m, n, diffusivityM2PerYr, criticalAreaM2 }: Law, { cellM }: LandGrid) => ({
  incision: (k * power(cellM, 2 * m)) / (1 + DEPOSITION),
  creep: diffusivityM2PerYr / cellM,
  m,
  n,
  criticalCells: criticalAreaM2 / cellM ** 2,
  alluvialCells: ALLUVIAL_AREA_M2 / cellM ** 2,
  gullyCells: GULLY_AREA_M2 / cellM ** 2,
  gullyEasing: GULLY_EASING,
  cellM,
});

/** About how far from a divide streams first cut as fast as creep does. */
export const hillsideM = ({ k, m, n, diffusivityM2PerYr }: Law): number =>
  power((power(diffusivityM2PerYr, n) * power(TYPICAL_RATE_M_PER_YR, 1 - n)) / k, 1 / (2 * m + n));

/** S₀ for a rate and a drained area, in cells of `cellM`. */
export function unlimitedSlope(law: Law, rateMPerYr: number, areaM2: number, cellM: number): number {
  const { k, m, n, diffusivityM2PerYr, criticalAreaM2 } = law;
  const alluvial = power(Math.max(1, areaM2 / ALLUVIAL_AREA_M2), 0.25);
  const rivers =
    areaM2 < criticalAreaM2
      ? Infinity
      : alluvial * power(((1 + DEPOSITION) * rateMPerYr) / (k * power(areaM2, m)), 1 / n);
  return 1 / (1 / rivers + (diffusivityM2PerYr * cellM) / (rateMPerYr * areaM2));
}

export const limited = (slope: number, limit: number): number =>
  2 / (1 / slope + Math.sqrt(1 / (slope * slope) + 4 / (limit * limit)));

export const limitFor = (limit: number, areaM2: number): number =>
  limit / (1 + (GULLY_EASING * areaM2) / (areaM2 + GULLY_AREA_M2));

/** The slope at the foot of a hillside, as cells of this size show it. */
export function hillsideSlope(law: Law, rateMPerYr: number, limit: number, cellM: number): number {
  const areaM2 = Math.max((2 * Math.max(hillsideM(law), cellM)) ** 2, law.criticalAreaM2);
  return limited(unlimitedSlope(law, rateMPerYr, areaM2, Math.max(cellM, hillsideM(law))), limitFor(limit, areaM2));
}

const UNRESOLVED_SHARE = 0.36;
/** Past this size of cell a world has so many orders of valley that one more changes little. */
const WIDEST_COUNTED_M = 1000;

/**
 * How far a cell's mean ground stands above its streams. Each halving of the cell would uncover another order of
 * valleys, worth a share of the rise across one, until their sides reach the limit or creep smooths them away.
 */
export function unresolvedReliefM(law: Law, rateMPerYr: number, limit: number, cellM: number): number {
  let sumM = 0;
  for (let sideM = cellM; sideM > Math.max(hillsideM(law) / 2, cellM / 256); sideM /= 2) {
    const slope = limited(unlimitedSlope(law, rateMPerYr, sideM * sideM, sideM), limit);
    if (sideM < WIDEST_COUNTED_M) sumM += UNRESOLVED_SHARE * sideM * slope * (1 - slope / limit);
  }
  return sumM;
}

/** A height with that relief added. It fades to nothing at the shore. */
export const lifted = (heightM: number, reliefM: number): number =>
  heightM > 0 ? heightM + (reliefM * heightM) / (heightM + reliefM / 2) : heightM;
