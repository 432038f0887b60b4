/**
 * Sky and haze, for the eye: single scattering in gas and dust that thin exponentially with height, with a constant
 * added to the phase function for light scattered more than once. Radiances are I/F, in red, green and blue.
 */

import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Triple } from '../../core/math/rotation.ts';

interface Scatterer {
  /** From the datum straight up. */
  readonly depths: Triple;
  readonly scaleHeightM: number;
  /** The share of the light that it takes out of a beam and sends on. */
  readonly albedos: Triple;
  /** Henyey and Greenstein's g; Rayleigh's phase function if it is 0. */
  readonly forward: number;
}

const SCATTERERS = {
  clear: [
    { depths: [0.046, 0.108, 0.265], scaleHeightM: 8000, albedos: [1, 1, 1], forward: 0 },
    { depths: [0.026, 0.03, 0.034], scaleHeightM: 1400, albedos: [0.95, 0.95, 0.95], forward: 0.65 },
  ],
  dusty: [
    { depths: [0.3, 0.3, 0.3], scaleHeightM: 11_000, albedos: [0.95, 0.66, 0.42], forward: 0.45 },
    // The finest dust, which gives the sun a blue halo.
    { depths: [0.02, 0.025, 0.034], scaleHeightM: 11_000, albedos: [0.6, 0.8, 1], forward: 0.85 },
  ],
} satisfies Record<string, Scatterer[]>;

export type AirKind = keyof typeof SCATTERERS | 'none';

const SCATTERED_AGAIN = 0.2;
/** Of the light taken from the sun's beam, the share that reaches the ground from the sky. */
const DOWNWARD = 0.55;
const SUN_STEPS = 1024;
/** The sky is dark once the sun's sine is this far below the horizon. */
const TWILIGHT_SINE = 0.1;

/** The air along a ray out of the atmosphere, over that straight up (Chapman 1931, as Schüler 2012 simplifies it). */
function airMass(radiusOverScale: number, cosZenith: number): number {
  const level = Math.sqrt((Math.PI / 2) * radiusOverScale);
  return level / ((level - 1) * cosZenith + 1);
}

export class Air {
  /** What `along` found: the share of the light that gets through, and the light that is added. */
  readonly through = new Float64Array(3);
  readonly added = new Float64Array(3);
  private readonly scatterers: Scatterer[];
  /** By the sun's sine: its beam at the ground, its light in the air, and the sky's light on level ground. */
  private readonly lights = new Float32Array(9 * (SUN_STEPS + 1));
  private readonly depths = new Float64Array(3);

  constructor(
    kind: keyof typeof SCATTERERS,
    readonly radiusM: number,
  ) {
    this.scatterers = SCATTERERS[kind];
    for (let step = 0; step <= SUN_STEPS; step++) {
      const sine = (2 * step) / SUN_STEPS - 1;
      const dusk = power(clamp(1 + sine / TWILIGHT_SINE, 0, 1), 3);
      for (let band = 0; band < 3; band++) {
        let [depth, scattered] = [0, 0];
        for (const { depths, scaleHeightM, albedos } of this.scatterers) {
          const slanting = depths[band] * airMass(radiusM / scaleHeightM, Math.max(0, sine));
          depth += slanting;
          scattered += slanting * albedos[band];
        }
        const inAir = dusk * Math.exp(-0.2 * depth);
        this.lights[9 * step + band] = Math.exp(-depth);
        this.lights[9 * step + 3 + band] = inAir;
        this.lights[9 * step + 6 + band] =
          DOWNWARD * (Math.max(0, sine) + 0.1) * dusk * (1 - Math.exp(-depth)) * (scattered / depth);
      }
    }
  }

  private light(slot: number, sunSine: number): number {
    const place = clamp(((sunSine + 1) / 2) * SUN_STEPS, 0, SUN_STEPS - 1e-6);
    const at = 9 * Math.floor(place) + slot;
    return this.lights[at] + (place % 1) * (this.lights[at + 9] - this.lights[at]);
  }

  /** The share of the sun's beam that reaches the ground. */
  beam(band: number, sunSine: number): number {
    return this.light(band, sunSine);
  }

  /** The sky's light on level ground, as a share of the sun's above the air. */
  skylight(band: number, sunSine: number): number {
    return this.light(6 + band, sunSine);
  }

  /**
   * Follows a ray from one height to another over a length, or with an infinite one out to space at a zenith cosine.
   * `cosSun` is between the ray and the sun.
   */
  along(fromM: number, toM: number, lengthM: number, cosZenith: number, cosSun: number, sunSine: number): void {
    const { through, added, depths } = this;
    for (let band = 0; band < 3; band++) depths[band] = added[band] = 0;
    for (const scatterer of this.scatterers) {
      const { scaleHeightM, forward: g } = scatterer;
      const columns =
        lengthM < Infinity
          ? (meanDensity(fromM / scaleHeightM, toM / scaleHeightM) * lengthM) / scaleHeightM
          : columnsToSpace((this.radiusM + fromM) / scaleHeightM, fromM / scaleHeightM, cosZenith);
      const spread = 1 + g * g - 2 * g * cosSun;
      const phase = g === 0 ? 0.75 * (1 + cosSun * cosSun) : (1 - g * g) / (spread * Math.sqrt(spread));
      for (let band = 0; band < 3; band++) {
        depths[band] += columns * scatterer.depths[band];
        added[band] += columns * scatterer.depths[band] * scatterer.albedos[band] * (phase / 4 + SCATTERED_AGAIN);
      }
    }
    for (let band = 0; band < 3; band++) {
      through[band] = Math.exp(-depths[band]);
      added[band] = ((1 - through[band]) * added[band] * this.light(3 + band, sunSine)) / depths[band] || 0;
    }
  }
}

/** The mean of exp(−h) between two heights, in scale heights. */
const meanDensity = (from: number, to: number): number =>
  Math.abs(to - from) < 1e-3 ? Math.exp(-(from + to) / 2) : (Math.exp(-from) - Math.exp(-to)) / (to - from);

/** In vertical columns from the datum. A ray that dips has twice its lowest point's level path, less that behind it. */
function columnsToSpace(radius: number, height: number, cosZenith: number): number {
  const behind = Math.exp(-height) * airMass(radius, Math.abs(cosZenith));
  if (cosZenith >= 0) return behind;
  const lowest = radius * Math.sqrt(1 - cosZenith * cosZenith);
  return 2 * Math.exp(Math.min(1, radius - lowest - height)) * airMass(Math.max(lowest, radius - height), 0) - behind;
}
