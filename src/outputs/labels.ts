import { BATCH_SIDE } from '../terrain/samples.ts';
import { gridCoverage, outputType } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

const { path, region, compression } = rasterFields;

export const labels = outputType({
  type: 'labels',
  description:
    "The ids that lists give each cell's crater and boulder, or 0 for none, as two bands of a float64 GeoTIFF.",
  fields: { path, region, compression },
  async plan(config, scene) {
    const asked = await gridCoverage(config.region, scene);
    const ground = await scene.groundToDraw(asked.window);
    const [{ craterIdsAt }, { boulderIdsAt }] = await Promise.all([
      import('../layers/craters/ids.ts'),
      import('../layers/boulders/ids.ts'),
    ]);
    return planRaster({ ...config, tile_size: BATCH_SIDE, cog: false }, scene, {
      coverage: asked,
      bands: 2,
      bandNames: ['crater', 'boulder'],
      isDouble: true,
      readsGround: false,
      hasVoids: false,
      costNs: ground.costNs(asked.spacingM),
      valuesOf: ({ samples }) =>
        [craterIdsAt, boulderIdsAt].map((idsAt) => {
          const ids = samples.scratch.array(Float64Array, samples.count);
          idsAt(samples, ground, ids);
          return ids;
        }),
    });
  },
});
