import { anyOf, is, isGiven, isOn } from '../../../core/input/conditions.ts';
import { within } from '../../../core/input/errors.ts';
import { boolean, list, number, when } from '../../../core/input/fields.ts';
import { clamp } from '../../../core/math/curves.ts';
import { MAX_STACK, noiseSchema } from '../../../layers/noise/schema.ts';
import { NoiseStack } from '../../../layers/noise/stack.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { albedoSourceType } from '../layer.ts';

const noiseField = (description: string) => list(noiseSchema, { default: [], maxItems: MAX_STACK }, description);

/** The hues of red, green and blue, in sixths of a turn. */
const PRIMARIES = [0, 2, 4];

export const synthetic = albedoSourceType({
  type: 'synthetic',
  description: 'One grey or one colour, mottled by noise, for ground that has no map.',
  fields: {
    rgb: boolean(false, 'Makes three bands of linear red, green and blue. Otherwise the value is the only band.'),
    ...when(is('rgb', true), {
      ...when(anyOf(isOn('saturation'), isGiven('saturation_noise')), {
        hue: number({ default: 0, unit: 'deg' }, 'With rgb: 0 is red, 120 green and 240 blue.'),
      }),
      saturation: number({ default: 0, min: 0, max: 1 }, 'With rgb: 0 is grey, and 1 the pure hue.'),
    }),
    value: number({ default: 0.11, min: 0, max: 1 }, 'Reflectance; with rgb, that of the strongest band.'),
    ...when(is('rgb', true), {
      ...when(anyOf(isOn('saturation'), isGiven('saturation_noise')), {
        hue_noise: noiseField('With rgb: shifts the hue. Amplitudes are in degrees.'),
      }),
      saturation_noise: noiseField('With rgb: shifts the saturation, within 0 and 1.'),
    }),
    value_noise: noiseField('Varies the value, within 0 and 1. An amplitude of 0.2 is up to 20% either way.'),
  },
  create(config, { body }) {
    const [hueNoise, saturationNoise, valueNoise] = (['hue_noise', 'saturation_noise', 'value_noise'] as const).map(
      (field) => within(field, () => new NoiseStack(config[field], body.dimensions)),
    );
    const varied = (mean: number, noise: NoiseStack, samples: Samples) => {
      const values = samples.scratch.array(Float64Array, samples.count).fill(mean);
      noise.addTo(samples, values);
      return values;
    };
    return {
      bandCount: config.rgb ? 3 : 1,
      hasVoids: false,
      costNs: (spacingM) =>
        2 +
        valueNoise.costNs(spacingM) +
        (config.rgb ? 10 + hueNoise.costNs(spacingM) + saturationNoise.costNs(spacingM) : 0),
      apply(samples, bands) {
        const values = varied(1, valueNoise, samples);
        for (let i = 0; i < values.length; i++) values[i] = clamp(config.value * values[i], 0, 1);
        if (!config.rgb) {
          bands[0].set(values);
          return;
        }
        const hues = varied(config.hue, hueNoise, samples);
        const saturations = varied(config.saturation, saturationNoise, samples);
        const { scratch, count } = samples;
        const out = scratch.array(Float64Array, count);
        for (const [index, band] of bands.entries()) {
          scratch.kernels.hexconeBand({ hues, saturations, values, count, primary: PRIMARIES[index], out });
          band.set(out);
        }
      },
    };
  },
});
