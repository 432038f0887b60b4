import { Cache } from '../../core/cache.ts';
import { refuse } from '../../core/input/errors.ts';
import { number, seed } from '../../core/input/fields.ts';
import { Fractal, type Octave } from '../../core/kernels/noise.ts';
import { stream } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { Fade, fadeField } from '../../terrain/fade.ts';
import { layerType } from '../../terrain/layer.ts';
import { addFractal } from '../../terrain/noise.ts';
import { perlinStructure } from './structure.ts';

const MAX_OCTAVES = 40;

/**
 * A self-affine surface, whose RMS slope falls with the baseline b as b^(H − 1) (Shepard et al. 2001):
 * z = K Σ λ^H N(p / λ), with K = slope · b / √(Σ λ^2H Φ(b / λ)) over all the octaves, resolved or not.
 */
export const roughness = layerType({
  type: 'roughness',
  description: 'Adds fine, even roughness with a stated RMS slope.',
  fields: {
    rms_slope: number(
      { default: 0.15, above: 0 },
      'RMS rise over run across the baseline, on a grid that resolves every octave.',
    ),
    baseline: number({ default: 0.25, above: 0, unit: 'm' }, 'The distance that slope is measured across.'),
    hurst: number(
      { default: 0.8, above: 0, max: 1 },
      'Amplitude goes as wavelength to this power. Lower is rougher close up.',
    ),
    max_wavelength: number({ default: 4, above: 0, unit: 'm' }, 'Size of the coarsest octave.'),
    min_wavelength: number(
      { default: 0.01, above: 0, unit: 'm' },
      `Octaves halve in size as far as this, ${MAX_OCTAVES} times at most.`,
    ),
    seed: seed(1, 'Picks the pattern.'),
    fade: fadeField('How octaves too fine for the spacing drop out.'),
  },
  create(config, { body: { dimensions } }) {
    const { rms_slope, baseline, hurst, max_wavelength, min_wavelength } = config;
    const halvings = Math.floor(Math.log2(max_wavelength / min_wavelength) + 1e-9);
    if (halvings < 0)
      refuse('min_wavelength', `must be at most max_wavelength (${max_wavelength}), not ${min_wavelength}`);
    if (halvings > MAX_OCTAVES) refuse('min_wavelength', `is more than ${MAX_OCTAVES} octaves below max_wavelength`);
    const fade = new Fade(config.fade);
    const wavelengths = Array.from({ length: halvings + 1 }, (_, index) => max_wavelength / 2 ** index);
    const meanSquare = wavelengths.reduce(
      (sum, each) => sum + power(each, 2 * hurst) * perlinStructure(baseline / each, dimensions),
      0,
    );
    const factor = (rms_slope * baseline) / Math.sqrt(meanSquare);

    const octavesAt = (spacingM: number): Octave[] =>
      wavelengths
        .map((wavelengthM) => ({
          wavelengthM,
          amplitude: factor * power(wavelengthM, hurst) * fade.weight(wavelengthM, spacingM),
        }))
        .filter(({ amplitude }) => amplitude > 0);
    const fractals = new Cache<number, Fractal>();
    const fractalAt = (spacingM: number) =>
      fractals.remember(
        spacingM,
        () =>
          new Fractal({
            seed: stream(config.seed, 'roughness'),
            dimensions,
            octaves: octavesAt(spacingM),
            turned: true,
          }),
      );
    return {
      costNs: (spacingM) => 3 * dimensions * octavesAt(spacingM).length,
      apply: (samples, heights) => addFractal(fractalAt(samples.spacingM), samples, heights),
      kernel: async (spacingM) => (await import('./device.ts')).roughnessKernel(fractalAt(spacingM)),
    };
  },
});
