import { Latest } from '../../core/cache.ts';
import type { Fractal } from '../../core/kernels/noise.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';

const SAMPLES = 16_384;
const OCTAVES = 5;
const BINS = 512;
/** The two steps of the R2 sequence, whose points cover a rectangle evenly at any count (Roberts 2018). */
export const EVEN_STEPS = [0.7548776662466927, 0.5698402909980532];

/**
 * A noise read as the share of the planet that it is lower on. A cut at some share is then the same cut in every
 * region, and takes that share of the planet whatever the seed.
 */
class RankedNoise {
  private readonly lowest: number;
  private readonly binsPerUnit: number;
  private readonly shareBelow = new Float64Array(BINS + 2);

  constructor(
    private readonly noise: Fractal,
    planet: { width: number; height: number },
  ) {
    const points = new CylinderPoints(planet.width, SAMPLES);
    for (let i = 0; i < SAMPLES; i++) {
      points.add(((i * EVEN_STEPS[0]) % 1) * planet.width, ((i * EVEN_STEPS[1]) % 1) * planet.height);
    }
    const values = points.read(noise).sort();
    this.lowest = values[0];
    this.binsPerUnit = BINS / (values[SAMPLES - 1] - values[0] || 1);
    for (let bin = 0, below = 0; bin < this.shareBelow.length; bin++) {
      while (below < SAMPLES && (values[below] - this.lowest) * this.binsPerUnit < bin) below++;
      this.shareBelow[bin] = below / SAMPLES;
    }
  }

  read(points: CylinderPoints): Float64Array {
    return points.read(this.noise).map((value) => {
      const place = clamp((value - this.lowest) * this.binsPerUnit, 0, BINS);
      const bin = Math.floor(place);
      return lerp(this.shareBelow[bin], this.shareBelow[bin + 1], place - bin);
    });
  }
}

/** Every region asks for the same two, and ranking one costs more than solving an islet. */
const ranked = new Latest<string, RankedNoise>(8);

export function rankedNoise(seed: number, name: string, wavelength: number, planet: { width: number; height: number }) {
  const key = [seed, name, wavelength, planet.width, planet.height].join();
  return ranked.get(key) ?? ranked.set(key, new RankedNoise(unitNoise(seed, name, wavelength, OCTAVES), planet));
}
