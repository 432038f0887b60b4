/** The colour of each sample of a tile. Those of water and of a landscape are for the eye, and no output holds them. */
import { clamp, smoothstep } from '../../core/math/curves.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Sampled } from './scene.ts';

/** The heights between which land goes from meadow to bare summits. */
export interface Landscape {
  readonly shoreM: number;
  readonly topM: number;
  /** Each sample's own red, green and blue in linear light, and the share of the ground that they cover. */
  readonly cover?: Float64Array[];
}

const PLAIN_GREY = 0.2;
/** Evenly spaced from the shore to the top, in linear light. */
const LAND: Triple[] = [
  [0.115, 0.175, 0.05],
  [0.07, 0.13, 0.036],
  [0.11, 0.14, 0.048],
  [0.2, 0.18, 0.085],
  [0.24, 0.19, 0.125],
  [0.29, 0.265, 0.235],
];
const SAND: Triple = [0.5, 0.42, 0.27];
const BEACH_M = 2.5;
const CLIFF: Triple = [0.22, 0.185, 0.15];
/** Soil thins between these slopes. */
const [SOILED_DEG, BARE_DEG] = [25, 42];
const SHALLOW_WATER: Triple = [0.04, 0.2, 0.24];
export const DEEP_WATER: Triple = [0.006, 0.032, 0.085];
const RIVER: Triple = [0.025, 0.1, 0.17];
/** The depths at which the bed is half hidden, and at which water is half way to its deep colour. */
const [MURKY_M, HALF_DEEP_M] = [0.6, 14];

const ENCODING_STEPS = 4095;
/** The sRGB curve, so that eight bits are enough for dark ground. */
const ENCODED = Uint8Array.from({ length: ENCODING_STEPS + 1 }, (_, step) => {
  const linear = step / ENCODING_STEPS;
  return 0.5 + 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});

/** Paints samples one by one, and keeps the mean brightness of the land for the exposure. */
export class Painter {
  private readonly colour = new Float64Array(3);
  private brightnessSum = 0;
  private count = 0;

  constructor(private readonly sampled: Sampled) {}

  get brightness(): number {
    return this.brightnessSum / this.count || PLAIN_GREY;
  }

  /** Writes sRGB bytes, and as a fourth how much of the sample is water. */
  paint(sample: number, slopeDeg: number, out: Uint8Array, at: number): void {
    const { colour } = this;
    const { tints, landscape, water, heightsM } = this.sampled;
    if (tints) this.read(tints, sample);
    else if (landscape) this.paintLand(landscape, sample, slopeDeg);
    else colour.fill(PLAIN_GREY);
    let wetness = 0;
    const depthM = water ? water.levelsM[sample] - heightsM[sample] : 0;
    if (!(depthM > 0)) {
      this.brightnessSum += Math.max(colour[0], colour[1], colour[2]);
      this.count++;
    }
    if (depthM > 0) {
      wetness = 1;
      this.blend(SHALLOW_WATER, 0.3 + (0.7 * depthM) / (depthM + MURKY_M));
      this.blend(DEEP_WATER, smoothstep(depthM / (depthM + HALF_DEEP_M) / 0.9));
    } else if (water && water.channels[sample] > 0) {
      wetness = Math.min(1, water.channels[sample]);
      // A river narrower than a sample is drawn stronger than its share, as a map would.
      this.blend(RIVER, Math.sqrt(wetness));
    }
    for (let band = 0; band < 3; band++) out[at + band] = ENCODED[(clamp(colour[band], 0, 1) * ENCODING_STEPS) | 0];
    out[at + 3] = 255 * wetness;
  }

  private read(bands: readonly Float64Array[], sample: number): void {
    for (let band = 0; band < 3; band++) {
      const value = bands[band % bands.length][sample];
      this.colour[band] = Number.isNaN(value) ? PLAIN_GREY : value;
    }
  }

  private paintLand({ shoreM, topM, cover }: Landscape, sample: number, slopeDeg: number): void {
    const aboveM = this.sampled.heightsM[sample] - shoreM || 0;
    const stop = Math.sqrt(clamp(aboveM / (topM - shoreM), 0, 0.9999)) ** 1.5 * (LAND.length - 1);
    this.colour.set(LAND[Math.floor(stop)]);
    this.blend(LAND[Math.floor(stop) + 1], stop % 1);
    this.blend(SAND, 1 - smoothstep(aboveM / Math.min(BEACH_M, (topM - shoreM) / 600)));
    if (cover && cover[3][sample] > 0)
      this.blend([cover[0][sample], cover[1][sample], cover[2][sample]], cover[3][sample]);
    this.blend(CLIFF, smoothstep((slopeDeg - SOILED_DEG) / (BARE_DEG - SOILED_DEG)));
  }

  private blend(toward: Triple, share: number): void {
    for (let band = 0; band < 3; band++) this.colour[band] += share * (toward[band] - this.colour[band]);
  }
}
