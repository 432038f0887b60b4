/** The plane that keeps a DEM's own coordinates, and knows how many metres of ground they are. */

import { middleOf, xAt, yAt } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { dot, plus } from '../../core/math/rotation.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import { flatError, MOST_FLAT_ERROR, pointAt, stepsAt } from '../bodies/geography.ts';
import { Plane } from '../bodies/plane.ts';
import type { Georeference } from '../raster/placement.ts';
import { BentPlane } from './bent-plane.ts';

/**
 * Scales are taken in steps of this share, so that nearby crops of one map get the same features. Within one step of
 * true, as UTM and State Plane are drawn to be, the map's unit is taken as it is.
 */
const SCALE_STEP = 1e-3;
/** While lengths all over the DEM are this near, one scale each way serves, and grids stay grids. */
const MOST_SCALE_ERROR = 0.01;
const PROBES = 4;

export function mapPlane({ name, grid, crs }: Georeference, own: Projection | undefined): Plane {
  if (crs?.kind === 'geographic') return new Plane();
  const [unitM, middle] = [crs?.metresPerUnit ?? own?.metresPerUnit ?? 1, middleOf(grid)];
  if (!own) return new Plane(undefined, [unitM, unitM], middle);
  const [perX, perY] = stepsAt(own, ...middle).map((step) => {
    const steps = Math.log(Math.hypot(...step) / unitM) / SCALE_STEP;
    return Math.abs(steps) <= 1 ? unitM : unitM * Math.exp(Math.round(steps) * SCALE_STEP);
  });
  const places = Array.from({ length: (PROBES + 1) ** 2 }, (_, probe): Pair => {
    const column = (grid.width * (probe % (PROBES + 1))) / PROBES;
    const row = (grid.height * Math.floor(probe / (PROBES + 1))) / PROBES;
    return [xAt(grid, column, row), yAt(grid, column, row)];
  });
  const errors = places.flatMap((place) => {
    const [alongX, alongY] = stepsAt(own, ...place);
    return [Math.hypot(...alongX) / perX - 1, Math.hypot(...alongY) / perY - 1, dot(alongX, alongY) / perX / perY / 2];
  });
  if (errors.every((error) => Math.abs(error) <= MOST_SCALE_ERROR)) return new Plane(own, [perX, perY], middle);

  const [centre, ...points] = [middle, ...places].map((place) => pointAt(own.radiiM, own.toLonLat(...place)));
  const chord = Math.max(...points.map((point) => Math.hypot(...plus(point, centre, -1)))) / own.radiiM[0];
  const error = flatError(2 * Math.asin(Math.min(1, chord / 2)));
  if (!(error <= MOST_FLAT_ERROR)) {
    const remedy = 'give the config a site for one place on it, or a sphere as its body for all of it';
    refuse('path', `${name} covers too much of its body to lie flat in true metres; ${remedy}`);
  }
  return new BentPlane(own, middle, error);
}
