import { lerp, RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import type { Ray } from '../shared/rays.ts';
import type { RaysConfig } from './schema.ts';
import type { Throw } from './throw.ts';

const BREADTH_STEPS = 32;
const CLUMP_PROBES = 96;
/** Rays with hardly any clumps are not made up for without limit. */
const LEAST_MEAN_CLUMP = 0.05;

/** For u from 0 to 1, the mean of exp(−(sin γ / u)²) over the half turn ahead and 0 behind, over √π u / 2π. */
const BREADTHS = Array.from({ length: BREADTH_STEPS + 2 }, (_, step) => {
  const u = step / BREADTH_STEPS;
  let sum = 0;
  for (let i = 0.5; i < 256; i++) sum += Math.exp(-((Math.sin((i * Math.PI) / 512) / u) ** 2));
  return step === 0 ? 1 : (sum * Math.sqrt(Math.PI)) / (256 * u);
});

function meanAround(u: number): number {
  const step = Math.floor(u * BREADTH_STEPS);
  return (lerp(BREADTHS[step], BREADTHS[step + 1], u * BREADTH_STEPS - step) * u) / (2 * Math.sqrt(Math.PI));
}

/**
 * Gathers one primary's secondaries into rays, by a factor on their density whose mean is 1:
 *   (1 − share) + share Σ pᵢ cᵢ / Σ mean(pᵢ),   pᵢ = exp(−(r sin γᵢ / wᵢ)²),   cᵢ = 1 − clustering + clustering bᵢ / mean(b)
 * where γᵢ is the angle from ray i, wᵢ its half width, and bᵢ its clumps, a noise along ln r.
 */
export class Chains {
  private readonly leastSine: number;
  private readonly meanClump: number;

  constructor(
    private readonly config: RaysConfig,
    private readonly rays: Ray[],
    private readonly thrown: Throw,
  ) {
    this.leastSine = Math.sin(config.min_half_angle_degrees * RADIANS_PER_DEGREE);
    // Weighted by where the secondaries are, so that this primary's own few clumps neither add nor remove any.
    let [clumps, total] = [0, 0];
    for (let probe = 0.5; probe < CLUMP_PROBES; probe++) {
      const rangeM = thrown.onsetM * power(thrown.outerM / thrown.onsetM, probe / CLUMP_PROBES);
      const weight = rangeM * rangeM * thrown.thinning(rangeM);
      const [along, breadth] = [this.along(rangeM), this.breadth(rangeM)];
      for (const ray of rays) clumps += (weight * clumpOf(ray, along) * meanAround(this.sineOf(ray, rangeM))) / breadth;
      total += weight;
    }
    this.meanClump = Math.max(LEAST_MEAN_CLUMP, clumps / total);
  }

  /** A ray's half width over the range. */
  private sineOf({ halfWidthDiameters }: Ray, rangeM: number): number {
    return Math.max((halfWidthDiameters * this.thrown.diameterM) / rangeM, this.leastSine);
  }

  private along(rangeM: number): number {
    return Math.log(rangeM / this.thrown.onsetM) / this.config.cluster_spacing;
  }

  /** Σ mean(pᵢ) */
  private breadth(rangeM: number): number {
    let sum = 0;
    for (const ray of this.rays) sum += meanAround(this.sineOf(ray, rangeM));
    return sum;
  }

  /** pᵢ, at the nearest azimuth within `slack` radians of the one given. */
  private weightOf(ray: Ray, rangeM: number, azimuth: number, slack: number): number {
    const turns = (azimuth - ray.azimuth) / (2 * Math.PI);
    const angle = Math.max(0, 2 * Math.PI * Math.abs(turns - Math.round(turns)) - slack);
    return angle < Math.PI / 2 ? Math.exp(-((Math.sin(angle) / this.sineOf(ray, rangeM)) ** 2)) : 0;
  }

  factorAt(rangeM: number, azimuth: number): number {
    const { share, clustering } = this.config;
    const along = this.along(rangeM);
    let sum = 0;
    for (const ray of this.rays) {
      const weight = this.weightOf(ray, rangeM, azimuth, 0);
      if (weight > 1e-9) sum += weight * lerp(1, clumpOf(ray, along) / this.meanClump, clustering);
    }
    return lerp(1, sum / this.breadth(rangeM), share);
  }

  /** No factor is greater between two ranges and within `slack` radians of an azimuth. */
  mostWithin(nearM: number, farM: number, azimuth: number, slack: number): number {
    const { share, clustering } = this.config;
    let sum = 0;
    for (const ray of this.rays) sum += this.weightOf(ray, nearM, azimuth, slack);
    return lerp(1, (sum * lerp(1, 1 / this.meanClump, clustering)) / this.breadth(farM), share);
  }
}

/** From 0 between clumps to 1 in them: value noise, sharpened. */
function clumpOf({ hash }: Ray, along: number): number {
  // Each ray's knots lie at ranges of their own, or clumps would line up in rings.
  const place = along + uniform(hash);
  const knot = Math.floor(place);
  const noise = lerp(uniform(mix(hash, knot)), uniform(mix(hash, knot + 1)), smoothstep(place - knot));
  return smoothstep(3 * noise - 1);
}
