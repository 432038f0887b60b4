import { Cache } from '../../../core/cache.ts';
import { number } from '../../../core/input/fields.ts';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { Frame } from '../../../terrain/bodies/body.ts';
import { CachedField } from '../../../terrain/cached-field.ts';
import type { Ground } from '../../../terrain/ground.ts';
import { albedoLayerType } from '../layer.ts';
import { Maturity, originField } from '../maturity.ts';
import { slopeAt } from '../slope.ts';

/** The ground's slope in degrees, by central differences on a lattice of this pitch. */
function slopeField(ground: Ground, pitchM: number): CachedField {
  const heights = ground.cached(pitchM);
  const frame = new Frame();
  return new CachedField(ground.body, pitchM, ({ coordinates: { x, y } }) => {
    const degrees = ground.scratch.array(Float64Array, x.length);
    for (let i = 0; i < x.length; i++) {
      ground.body.setFrame(x[i], y[i], frame);
      degrees[i] = slopeAt(heights, frame, pitchM) / RADIANS_PER_DEGREE;
    }
    return degrees;
  });
}

export const slopes = albedoLayerType({
  type: 'slopes',
  description: 'Brightens steep ground, which sheds its soil before it can weather (Ikeda et al. 2022).',
  fields: {
    onset_degrees: number({ default: 20, min: 0, below: 90, unit: 'deg' }, 'Gentler ground is left as it is.'),
    maturity_per_degree: number({ default: 0.0065, min: 0 }, 'The OMAT that each further degree adds.'),
    background_maturity: number({ default: 0.1, above: 0 }, 'The OMAT of level ground. Lower gives more contrast.'),
    max_maturity: number({ default: 0.42, above: 0 }, 'The OMAT of the freshest ground.'),
    baseline: number(
      { default: 10, above: 0, unit: 'm' },
      'Slopes are read on a lattice of this pitch, or of the sample spacing if that is coarser.',
    ),
    origin_reflectance: originField,
  },
  create(config, { ground }) {
    const maturity = new Maturity(config);
    const fields = new Cache<number, CachedField>();
    const pitchFor = (spacingM: number) => Math.max(config.baseline, spacingM);
    return {
      costNs: (spacingM) => 15 + (60 + ground.costNs(pitchFor(spacingM))) * (spacingM / pitchFor(spacingM)) ** 2,
      apply(samples, bands) {
        const pitchM = pitchFor(samples.spacingM);
        const excesses = samples.scratch.array(Float64Array, samples.count);
        fields.remember(pitchM, () => slopeField(ground, pitchM)).read(samples, excesses);
        for (let i = 0; i < excesses.length; i++)
          excesses[i] = config.maturity_per_degree * (excesses[i] - config.onset_degrees);
        maturity.freshen(bands, excesses);
      },
    };
  },
});
