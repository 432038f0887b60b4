import { refuse } from '../core/input/errors.ts';
import { gridCoverage, outputType } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

export const albedo = outputType({
  type: 'albedo',
  description: 'Reflectance, as a float32 GeoTIFF: one band, or linear red, green and blue.',
  fields: rasterFields,
  async plan(config, scene) {
    const coverage = await gridCoverage(config.region, scene);
    const { albedo } = await scene.surfaceOf(coverage.ground);
    if (!albedo) refuse([], 'needs "albedo" at the top level of the config; "albedo": {} is a plain grey');
    return planRaster(config, scene, {
      coverage,
      bands: albedo.bandCount,
      bandNames: albedo.bandCount === 3 ? ['red', 'green', 'blue'] : undefined,
      readsGround: false,
      hasVoids: albedo.hasVoids,
      costNs: albedo.costNs(coverage.spacingM),
      valuesOf: ({ samples }) => albedo.evaluate(samples),
    });
  },
});
