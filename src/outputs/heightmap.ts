import type { GroundBatch } from '../surface/batch.ts';
import { gridCoverage, outputType } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

export const heightmap = outputType({
  type: 'heightmap',
  description: "Heights in metres, as a float32 GeoTIFF in the base's coordinate system.",
  fields: rasterFields,
  async plan(config, scene) {
    const coverage = await gridCoverage(config.region, scene);
    const valuesOf = ({ heights }: GroundBatch) => [heights];
    return planRaster(config, scene, { coverage, bands: 1, readsGround: true, isHeights: true, costNs: 0, valuesOf });
  },
});
