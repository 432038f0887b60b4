import { alternative, choice, list, number, type Parsed } from '../core/input/fields.ts';
import type { Files } from '../core/input/files.ts';
import type { Body } from './bodies/body.ts';
import { ellipsoid, sampledFigure, sphere } from './bodies/figures.ts';
import { Globe } from './bodies/globe.ts';
import { Plane } from './bodies/plane.ts';
import { readShapeModel, shapeModelFields } from './shape-model.ts';

export const bodySchema = choice('Body', [
  alternative('plane', 'Flat ground in metres, x east and y north: a local site or a projected DEM.', {}),
  alternative('sphere', 'A planet or moon, in degrees of longitude and latitude.', {
    radius: number({ above: 0, unit: 'm' }, 'Distance from the centre to height 0.'),
  }),
  alternative('ellipsoid', 'A body with three unequal axes. Latitudes are planetocentric and heights radial.', {
    radii: list(
      number({ above: 0, unit: 'm' }),
      { minItems: 3, maxItems: 3 },
      'The semi-axes toward longitude 0, longitude 90 and the north pole.',
    ),
  }),
  alternative(
    'shape_model',
    'An asteroid or other measured figure. Height 0 is its outermost surface along each ray from the origin.',
    shapeModelFields,
  ),
]);

export async function createBody(
  config: Parsed<typeof bodySchema>,
  files: Files,
  warn: (message: string) => void,
): Promise<Body> {
  switch (config.type) {
    case 'plane':
      return new Plane();
    case 'sphere':
      return new Globe(sphere(config.radius));
    case 'ellipsoid':
      return new Globe(ellipsoid(config.radii[0], config.radii[1], config.radii[2]));
    case 'shape_model':
      return new Globe(sampledFigure(await readShapeModel(config, files, warn)));
  }
}
