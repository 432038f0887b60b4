/** Finds the uplift that holds each class at its `peak_m`. */

import { formatNumber, refuse } from '../../core/input/errors.ts';
import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { HELD } from '../../processes/drainage/directions.ts';
import { DEPOSITION } from '../../processes/erosion/law.ts';
import type { Slopes } from '../../processes/erosion/slopes.ts';
import { readNearest } from '../../processes/sampling.ts';
import { lawOf, limitOf } from '../geology/angles.ts';
import type { Plan } from '../plan/planner.ts';
import { isLand, type Legend, type PaintedClass } from '../settings/legend.ts';

/** A volcano is built on a low hill, which turns rivers aside. */
const VOLCANO_FOOTING = 0.12;
/** A plateau's cap, as a share of its peak. The little relief that is left on it makes up the rest. */
export const PLATEAU_CAP = 0.92;
/** The rate of land whose class gives no height: the ground around a crater, or a first guess for a heightmap. */
const USUAL_MM_YR = 0.05;
const SECANT_STEPS = 4;
/** The last correction of a bake can lift a summit that the outline brought this near. */
const NEAR_ENOUGH = 0.88;

const wantedM = ({ peak_m, volcano, beds }: PaintedClass): number | null =>
  peak_m && peak_m * (volcano ? VOLCANO_FOOTING : beds?.plateau ? PLATEAU_CAP : 1);

/** Rounded down to two figures. */
export const roundedDown = (value: number): number => {
  const unit = power(10, Math.floor(Math.log10(value) - 1));
  return Number((Math.floor(value / unit) * unit).toPrecision(2));
};

export const refusePeak = (index: number, { name }: PaintedClass, mostM: number): never =>
  refuse(
    ['classes', index, 'peak_m'],
    `is more than "${name}" has room for: its slopes could not stand. ` +
      (mostM >= 1 ? `The most that fits is ${formatNumber(roundedDown(mostM))} m; lower it, ` : 'Not even 1 m fits; ') +
      'paint the class wider or further from the sea, or widen the world',
  );

interface Fit {
  readonly index: number;
  readonly wantedM: number;
  readonly leastMmYr: number;
  readonly mostMmYr: number;
  mmYr: number;
  /** Null until the class has been seen on the outline. */
  reachedM: number | null;
}

export class PeakFit {
  private readonly fits: Fit[];

  constructor(private readonly plan: Plan) {
    const { legend, manifest, shape } = plan;
    const { k, m, n } = lawOf(manifest);
    this.fits = legend.classes.flatMap((each, index) => {
      const heightM = manifest.planet.heightmap ? null : wantedM(each);
      if (heightM === null) return [];
      const kMult = each.k_mult ?? 1;
      const mmYrFor = (slope: number, areaM2: number) =>
        (1000 * kMult * k * power(areaM2, m) * power(slope, n)) / (1 + DEPOSITION);
      const areaM2 = Math.max(shape.classPixels[index], 1) * shape.pixelM ** 2;
      // With the most, even the class's largest rivers would stand at the limit.
      const mostMmYr = mmYrFor(limitOf(each.repose_deg ?? manifest.pipeline.fluvial.repose_deg, kMult), areaM2 / 4);
      const mmYr = Math.min(mmYrFor(heightM / 5000, 1e6), mostMmYr);
      return { index, wantedM: heightM, leastMmYr: mmYr / 30, mostMmYr, mmYr, reachedM: null };
    });
  }

  get isNeeded(): boolean {
    return this.fits.length > 0;
  }

  /** The legend with a rate for every class of land. A lake's shore takes the slowest. */
  get legend(): Legend {
    const { legend } = this.plan;
    const rates = legend.classes.map(
      (each, index) =>
        this.fits.find((fit) => fit.index === index)?.mmYr ??
        each.uplift_mm_yr ??
        (isLand(each) && !each.lake ? USUAL_MM_YR : null),
    );
    const slowest = Math.min(...rates.filter((rate) => rate !== null));
    return {
      ...legend,
      classes: legend.classes.map((each, index) => ({ ...each, uplift_mm_yr: each.lake ? slowest : rates[index] })),
    };
  }

  /** Moves each rate by the secant method, with the rivers held where they are. */
  refine(slopes: Slopes): void {
    const { heightsM, ratesMPerYr, links, grid, box } = slopes;
    const { shape, legend } = this.plan;
    const painted = readNearest({ ...shape, values: shape.classes }, grid, box);
    const cellsOf = legend.classes.map((): number[] => []);
    for (let at = 0; at < links.length; at++) if (links[at] !== HELD) cellsOf[painted[at]].push(at);
    const measure = ({ index }: Fit) => {
      const share = legend.classes[index].beds?.plateau ?? 0;
      if (share === 0) return cellsOf[index].reduce((most, at) => Math.max(most, heightsM[at]), 0);
      const ownM = Float32Array.from(cellsOf[index], (at) => heightsM[at]).sort();
      return ownM[Math.floor((1 - share) * (ownM.length - 1))];
    };
    const seen = this.fits.filter(({ index }) => cellsOf[index].length > 0);
    const lastFactors = new Map<Fit, number>();
    for (let step = 0; step <= SECANT_STEPS; step++) {
      for (const fit of seen) {
        const [beforeM, lastFactor] = [fit.reachedM, lastFactors.get(fit) ?? 1];
        fit.reachedM = measure(fit);
        if (step === SECANT_STEPS) continue;
        const isKnown = beforeM && Math.abs(Math.log(lastFactor)) > 0.02;
        const exponent = isKnown ? clamp(Math.log(fit.reachedM / beforeM) / Math.log(lastFactor), 0.25, 1.2) : 0.8;
        const mmYr = clamp(
          fit.mmYr * clamp(power(fit.wantedM / fit.reachedM, 1 / exponent), 0.2, 5),
          fit.leastMmYr,
          fit.mostMmYr,
        );
        lastFactors.set(fit, mmYr / fit.mmYr);
        for (const at of cellsOf[fit.index]) ratesMPerYr[at] *= mmYr / fit.mmYr;
        fit.mmYr = mmYr;
      }
      if (step === SECANT_STEPS) return;
      slopes.findRises();
      slopes.climb();
    }
  }

  /** Refuses a height that the solved outline fell well short of. */
  check(): void {
    const { legend, shape } = this.plan;
    for (const { index, wantedM, reachedM, mmYr, mostMmYr } of this.fits) {
      const each = legend.classes[index];
      const isAtMost = reachedM === null || mmYr > mostMmYr / 2;
      if (!isAtMost || each.volcano || shape.classPixels[index] === 0) continue;
      // A patch too small for the outline can hold about as much as a cone of its size.
      const mostM = reachedM ?? 0.5 * shape.pixelM * Math.sqrt(shape.classPixels[index] / Math.PI);
      if (mostM < NEAR_ENOUGH * wantedM) refusePeak(index, each, (0.95 * mostM * (each.peak_m ?? 0)) / wantedM);
    }
  }
}
