import { Cache } from '../../core/cache.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { type Basis, Fractal, type FractalOptions, geometricOctaves } from '../../core/kernels/noise.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { Fade } from '../../terrain/fade.ts';
import { addFractal } from '../../terrain/noise.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { NoiseConfig } from './schema.ts';

/** From one high to the next, in wavelengths. A sum that folds the noise about zero halves it. */
const PERIODS: Record<Basis, number> = {
  perlin: 2,
  simplex: 1.4,
  value: 2,
  worley_f1: 1,
  worley_f2: 1,
  worley_f2_minus_f1: 1,
  voronoi: 2,
};
const PROBES = 4096;

/** An entry as a spacing shows it. */
export interface Resolved {
  readonly fractal: Fractal;
  /** One for each axis, or none. */
  readonly warps: Fractal[];
}

/** One entry of a stack. */
export class Entry {
  private readonly fade: Fade;
  private readonly whole: FractalOptions;
  private readonly resolved = new Cache<number, Resolved>();

  constructor(
    readonly config: NoiseConfig,
    dimensions: 2 | 3,
    amplitude: number,
  ) {
    const { seed, basis, wavelength, lacunarity, hurst } = config;
    const gain = hurst === null ? config.gain : power(lacunarity, -hurst);
    const octaves = geometricOctaves(wavelength, amplitude, config.octaves, gain, lacunarity);
    this.fade = new Fade(config.fade);
    this.whole = {
      seed: stream(seed, 'noise'),
      dimensions,
      octaves,
      basis,
      sum: config.fractal,
      ridgeOffset: config.offset,
    };
  }

  at(spacingM: number): Resolved {
    return this.resolved.remember(spacingM, () => ({
      fractal: this.fractalAt(spacingM),
      warps: this.warpsAt(spacingM),
    }));
  }

  costNs(spacingM: number): number {
    const { fractal, warps } = this.at(spacingM);
    return (fractal.plan.octaves.length + warps.length) * (fractal.hasGridPath && warps.length === 0 ? 0.7 : 8);
  }

  addTo(samples: Samples, out: Float64Array): void {
    const { fractal, warps } = this.at(samples.spacingM);
    if (warps.length === 0) {
      addFractal(fractal, samples, out);
      return;
    }
    const { x, y, z } = samples.positions;
    const warped = warps.map((warp, axis) => {
      const coordinate = samples.scratch.array(Float64Array, samples.count);
      coordinate.set([x, y, z][axis] as Float64Array);
      addFractal(warp, samples, coordinate);
      return coordinate;
    });
    fractal.addAtPoints(samples.scratch, { x: warped[0], y: warped[1], z: warped[2] }, out);
  }

  /** What fades is replaced by its mean, so that the ground keeps its level at every spacing. */
  private fractalAt(spacingM: number): Fractal {
    const { whole, config } = this;
    const isFolded = config.fractal === 'ridged' || config.fractal === 'billow';
    const period = PERIODS[config.basis] * (isFolded ? 0.5 : 1);
    const weights = whole.octaves.map(({ wavelengthM }) => this.fade.weight(period * wavelengthM, spacingM));
    const scaled = (shareOf: (weight: number) => number) =>
      whole.octaves.map((octave, index) => ({ ...octave, amplitude: octave.amplitude * shareOf(weights[index]) }));
    const octaves = scaled((weight) => weight).filter((_, index) => weights[index] > 0);
    const isCentred = config.fractal === 'fbm' && !config.basis.startsWith('worley');
    if (isCentred || weights.at(-1) === 1) return new Fractal({ ...whole, octaves });

    // The folded sums have no closed form, so they are measured.
    const lost = probe({ ...whole, octaves: scaled((weight) => 1 - weight) });
    const last = weights.lastIndexOf(1);
    const isCarried = config.fractal === 'ridged' || config.fractal === 'hybrid_multifractal';
    if (!isCarried || last < 0) return new Fractal({ ...whole, octaves, level: meanOf(lost) });
    // In a multifractal that mean rises and falls with the finest whole octave.
    const alone = octaves.map((octave, index) => ({ ...octave, amplitude: index === last ? 1 : 0 }));
    const { slope, level } = fitLine(probe({ ...whole, octaves: alone }), lost);
    octaves[last].amplitude += slope;
    return new Fractal({ ...whole, octaves, level });
  }

  private warpsAt(spacingM: number): Fractal[] {
    const { seed, warp_amplitude, warp_wavelength: wavelengthM } = this.config;
    const { dimensions } = this.whole;
    const amplitude = warp_amplitude * this.fade.weight(PERIODS.perlin * wavelengthM, spacingM);
    const axes = amplitude > 0 ? ['x', 'y', 'z'].slice(0, dimensions) : [];
    const octaves = [{ wavelengthM, amplitude }];
    return axes.map((axis) => new Fractal({ seed: stream(seed, `warp ${axis}`), dimensions, octaves }));
  }
}

/** A fractal at fixed points that lie far apart. */
function probe(options: FractalOptions): Float64Array {
  const spanM = PROBES * options.octaves[0].wavelengthM;
  const [x, y, z] = ['x', 'y', 'z'].map((axis) => {
    const hash = stream(0, axis);
    return new Float64Array(PROBES).map((_, point) => spanM * uniform(mix(hash, point)));
  });
  const values = new Float64Array(PROBES);
  new Fractal(options).addAtPoints(threadScratch(), options.dimensions === 3 ? { x, y, z } : { x, y }, values);
  return values;
}

const meanOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value) / values.length;

/** y ≈ level + slope · x, by least squares. */
function fitLine(xs: Float64Array, ys: Float64Array) {
  const meanX = meanOf(xs);
  const variance = meanOf(xs.map((x) => (x - meanX) ** 2));
  const slope = variance > 0 ? meanOf(xs.map((x, i) => (x - meanX) * ys[i])) / variance : 0;
  return { slope, level: meanOf(ys) - slope * meanX };
}
