import type { Tile } from '../../core/geometry/grid.ts';
import { isGiven } from '../../core/input/conditions.ts';
import { number, optional, type Values, when } from '../../core/input/fields.ts';
import { gridCoverage, outputType, type Scene } from '../output.ts';
import { planRaster, rasterFields } from '../raster.ts';

const fields = {
  ...rasterFields,
  footprint: number({ above: 0, unit: 'm' }, 'The diameter of the lander or rover: from 2 to 256 cells.'),
  max_slope_degrees: number({ default: 10, min: 0, max: 90, unit: 'deg' }, 'The steepest that is safe.'),
  max_roughness: number({ default: 0.3, above: 0, unit: 'm' }, 'The most that anything may stand above the plane.'),
  rotation_hours: optional(
    number({ min: 0, unit: 'h' }),
    "A small body's period of spin about its pole, or 0 for none. Slope is then against its gravity and spin. An irregular body needs it.",
  ),
  ...when(isGiven('rotation_hours'), {
    density: optional(
      number({ above: 0, max: 25_000, unit: 'kg/m^3' }),
      'The same all through. A body that spins needs it.',
    ),
  }),
};

export type HazardConfig = Values<typeof fields>;

export async function openHazards(config: HazardConfig, scene: Scene) {
  const asked = await gridCoverage(config.region, scene);
  const { Hazards } = await import('./hazards.ts');
  return new Hazards(config, { ...asked, ground: await scene.groundToDraw(asked.window) });
}

export const hazard = outputType({
  type: 'hazard',
  description:
    'A plane fitted to the ground and its rocks under a footprint at each cell, as three bands of a float32 GeoTIFF: its slope in degrees, the roughness in metres, and 1 where both are safe.',
  fields,
  async plan(config, scene) {
    const { coverage, costNs, bandsOver } = await openHazards(config, scene);
    const bandNames = ['slope_degrees', 'roughness_m', 'safe'];
    const valuesOf = (_: unknown, tile: Tile) => bandsOver(tile);
    return planRaster(config, scene, { coverage, bands: 3, bandNames, readsGround: false, costNs, valuesOf });
  },
});
