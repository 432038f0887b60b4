import { noWater } from '../terrain/water.ts';
import { gridCoverage, outputType } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

export const water = outputType({
  type: 'water',
  description: 'The height of rivers, lakes and the sea in metres, as a float32 GeoTIFF with no data on dry ground.',
  fields: rasterFields,
  async plan(config, scene) {
    const coverage = await gridCoverage(config.region, scene);
    const { ground } = coverage;
    if (!ground.hasWater) scene.warn(`${config.path} will be empty: no valleys layer has a sea_level`);
    return planRaster(config, scene, {
      coverage,
      bands: 1,
      readsGround: ground.hasWater,
      hasVoids: true,
      costNs: 0,
      valuesOf: (batch) => [(batch.water ?? noWater(batch.samples)).levelsM],
    });
  },
});
