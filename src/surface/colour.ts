/** Mixing colours, seeing them through water, and encoding them. */

import { smoothstep } from '../core/math/curves.ts';
import type { Triple } from '../core/math/rotation.ts';
import type { Samples } from '../terrain/samples.ts';
import type { Water } from '../terrain/water.ts';
import { DEEP_WATER, linearOf, PLAIN_GREY } from './light-levels.ts';

type Rgb = readonly number[];

/** A sum of sRGB colours, each weighted at each sample, in linear light. Weights must lie in kernel memory. */
export class ColourMix {
  readonly bands: Float32Array[];

  constructor(private readonly samples: Samples) {
    const { count, scratch } = samples;
    this.bands = [0, 1, 2].map(() => scratch.array(Float32Array, count).fill(0));
  }

  add(rgb: Rgb, shares: Float32Array): void {
    this.addLight(rgb.map(linearOf), shares, 0);
  }

  /** Moves what was added as one colour toward another, by an amount from 0 to 1 at each sample. */
  shift(from: Rgb, to: Rgb, shares: Float32Array, amounts: Float32Array): void {
    this.addLight(
      to.map((level, band) => linearOf(level) - linearOf(from[band])),
      shares,
      amounts,
    );
  }

  times(factors: Float32Array): Float32Array[] {
    for (const band of this.bands) this.samples.scratch.kernels.multiplyQuads(band, factors, band.length);
    return this.bands;
  }

  private addLight([r, g, b]: Rgb, shares: Float32Array, factors: Float32Array | 0): void {
    const [red, green, blue] = this.bands;
    this.samples.scratch.kernels.addColour({ count: red.length, shares, factors, r, g, b, red, green, blue });
  }
}

const SHALLOW_WATER: Triple = [0.04, 0.17, 0.2];
const RIVER_WATER: Triple = [0.03, 0.085, 0.12];
/** The depths at which the bed is half hidden, and at which water is half way to its deep colour. */
const [MURKY_M, HALF_DEEP_M] = [0.8, 16];

/** How much of each sample shows water. A river narrower than a sample shows more than its share, as on a map. */
export const wetnessAt = ({ levelsM, channels }: Water, heightsM: Float64Array, sample: number): number =>
  levelsM[sample] > heightsM[sample] ? 1 : channels[sample] > 0 ? Math.sqrt(Math.min(1, channels[sample])) : 0;

/** Changes three bands to how they look under any water. Rivers do not show where they are `hidden`, as by snow. */
export function addWater(bands: Float32Array[], heightsM: Float64Array, water: Water, hidden?: Float32Array): void {
  const [red, green, blue] = bands;
  const blend = (sample: number, [r, g, b]: Triple, share: number) => {
    red[sample] = share * r + (1 - share) * (red[sample] || PLAIN_GREY);
    green[sample] = share * g + (1 - share) * (green[sample] || PLAIN_GREY);
    blue[sample] = share * b + (1 - share) * (blue[sample] || PLAIN_GREY);
  };
  for (let i = 0; i < heightsM.length; i++) {
    const depthM = water.levelsM[i] - heightsM[i];
    if (depthM > 0) {
      blend(i, SHALLOW_WATER, 0.3 + (0.7 * depthM) / (depthM + MURKY_M));
      blend(i, DEEP_WATER, smoothstep(depthM / (depthM + HALF_DEEP_M) / 0.9));
    } else if (water.channels[i] > 0) {
      blend(i, RIVER_WATER, wetnessAt(water, heightsM, i) * (1 - (hidden?.[i] ?? 0)));
    }
  }
}
