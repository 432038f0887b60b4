import type { Tile } from '../../core/geometry/grid.ts';
import { gridCoverage, outputType, type Scene } from '../output.ts';
import { planRaster } from '../raster.ts';
import { type HazardConfig, hazardFields } from './schema.ts';

export async function openHazards(config: HazardConfig, scene: Scene) {
  const asked = await gridCoverage(config.region, scene);
  const { Hazards } = await import('./hazards.ts');
  return new Hazards(config, { ...asked, ground: await scene.groundToDraw(asked.window) });
}

export const hazard = outputType({
  type: 'hazard',
  description:
    'A plane fitted to the ground and its rocks under a footprint at each cell, as three bands of a float32 GeoTIFF: its slope in degrees, the roughness in metres, and 1 where both are safe.',
  fields: hazardFields,
  async plan(config, scene) {
    const { coverage, costNs, bandsOver } = await openHazards(config, scene);
    const bandNames = ['slope_degrees', 'roughness_m', 'safe'];
    const valuesOf = (_: unknown, tile: Tile) => bandsOver(tile);
    return planRaster(config, scene, { coverage, bands: 3, bandNames, readsGround: false, costNs, valuesOf });
  },
});
