import { scratch } from '../kernels/memory.ts';
import { gridCoverage, outputType } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

export const heightmap = outputType({
  type: 'heightmap',
  description: "Heights in metres, as a float32 GeoTIFF in the base's coordinate system.",
  fields: rasterFields,
  async plan(config, scene) {
    const coverage = await gridCoverage(config.region, scene);
    const { ground, grid, spacingM } = coverage;
    return planRaster(config, scene, {
      coverage,
      bands: 1,
      costNs: ground.costNs(spacingM),
      valuesOf: (tile) => [
        ground.heightsOn(grid, tile, spacingM, scratch.array(Float64Array, tile.width * tile.height)),
      ],
    });
  },
});
