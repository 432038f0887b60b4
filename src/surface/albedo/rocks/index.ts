import { is } from '../../../core/input/conditions.ts';
import { boolean, integer, number, optional, seed, when } from '../../../core/input/fields.ts';
import { mix, stream } from '../../../core/math/hash.ts';
import { BoulderLayer } from '../../../layers/boulders/layer.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { chosenLayers } from '../chosen-layers.ts';
import { albedoLayerType, applyChanges } from '../layer.ts';

/** Draws belong to cubes of space much smaller than the spacing. */
const CUBES_PER_SPACING = 16;

/** `means` and `variances` lie in kernel memory. */
function scatter(seed: number, samples: Samples, means: Float64Array, variances: Float64Array): void {
  const { scratch, count, spacingM } = samples;
  const { x, y, z } = samples.positions;
  const places = { xs: scratch.toRead(x), ys: scratch.toRead(y), zs: z ? scratch.toRead(z) : 0 };
  scratch.kernels.drawSpeckle({
    seed,
    ...places,
    cubesPerMetre: CUBES_PER_SPACING / spacingM,
    count,
    means,
    variances,
  });
}

export const rocks = albedoLayerType({
  type: 'rocks',
  description: 'Gives boulders a reflectance of their own, and speckles the ground with those too small to see.',
  fields: {
    boulder_layer: optional(
      integer({ min: 0 }),
      'Uses only this one of the top-level boulders layers. The first is 0.',
    ),
    ...when(is('unresolved', true), { seed: seed(0, 'Picks the speckle.') }),
    reflectance_ratio: number(
      { default: 2.5, above: 0 },
      'How many times brighter rock is than soil. Below 1 is darker.',
    ),
    unresolved: boolean(true, 'Set to false to leave out the speckle.'),
  },
  create(config, { ground }) {
    const layers = chosenLayers(ground, BoulderLayer, 'boulder', config.boulder_layer);
    return {
      costNs: (spacingM) =>
        layers.reduce((sum, layer) => sum + layer.costNs(spacingM) + (config.unresolved ? 40 : 0), 0),
      apply(samples, bands) {
        const [soil, cover, variances] = [1, 0, 0].map((start) =>
          samples.scratch.array(Float64Array, samples.count).fill(start),
        );
        const hide = () => {
          for (let i = 0; i < soil.length; i++) soil[i] *= 1 - (cover[i] || 0);
        };
        for (const [index, layer] of layers.entries()) {
          layer.resolvedCover(samples, cover);
          hide();
          if (!config.unresolved) continue;
          layer.unresolvedCover(samples, cover, variances);
          scatter(mix(stream(config.seed, 'rock speckle'), index), samples, cover, variances);
          hide();
        }
        for (let i = 0; i < soil.length; i++) cover[i] = (1 - soil[i]) * (config.reflectance_ratio - 1);
        applyChanges(bands, cover);
      },
    };
  },
});
