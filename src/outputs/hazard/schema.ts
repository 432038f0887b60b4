import { isGiven } from '../../core/input/conditions.ts';
import { number, optional, type Values, when } from '../../core/input/fields.ts';
import { rasterFields } from '../raster.ts';

export const hazardFields = {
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

export type HazardConfig = Values<typeof hazardFields>;
