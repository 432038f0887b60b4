import { type Grid, middleOf } from '../core/geometry/grid.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { group, integer, number, type Parsed } from '../core/input/fields.ts';
import type { Body } from './bodies/body.ts';
import { flatError, MOST_FLAT_ERROR } from './bodies/geography.ts';
import { isInMetres } from './bodies/plane.ts';

export const MAX_GRID_SIDE = 65_536;
const X_AND_Y = ['x', 'y'];
/** Beyond this, float64 positions are coarser than a micrometre. */
export const MAX_COORDINATE = 1e10;

export const regionSchema = group('Region', {
  width: integer({ default: 513, min: 2, max: MAX_GRID_SIDE }, 'Number of columns.'),
  height: integer({ default: 513, min: 2, max: MAX_GRID_SIDE }, 'Number of rows.'),
  pixel_size: number(
    { default: 2, above: 0, unit: 'm' },
    'Side of a cell on the ground. On a whole body cells are square in degrees, and this is their length north to south.',
  ),
  centre_x: number({ default: 0 }, 'The x, or longitude, of the middle of the grid.'),
  centre_y: number({ default: 0 }, 'The y, or latitude, of the middle of the grid.'),
});

export type Region = Parsed<typeof regionSchema>;

/** A whole-body grid's pixel size is typed to a few digits, which may carry its edges a little past the poles. */
const ROUNDING = 1 + 1e-5;

export function gridOf(region: Region, body: Body): Grid {
  const { width, height, centre_x, centre_y } = region;
  const [cellX, cellY] = unitsAt(body, centre_x, centre_y).map((unitM) => region.pixel_size / unitM);
  const [spanX, spanY] = [width * cellX, height * cellY];
  if (body.whole && Math.abs(centre_y) + spanY / 2 > 90 * ROUNDING) {
    const latitude = formatNumber(Math.sign(centre_y || 1) * (Math.abs(centre_y) + spanY / 2));
    refuse([], `reaches latitude ${latitude}, past the pole; lower height, pixel_size or centre_y`);
  }
  if (spanX > body.period * ROUNDING) {
    refuse([], `spans ${formatNumber(spanX)} degrees of longitude, more than 360; lower width or pixel_size`);
  }
  if (Math.max(Math.abs(centre_x) + spanX, Math.abs(centre_y) + spanY) > MAX_COORDINATE) {
    refuse([], `lies beyond the limit of ${formatNumber(MAX_COORDINATE)} from the origin`);
  }
  checkFlat(body, Math.abs(centre_x) + spanX / 2, Math.abs(centre_y) + spanY / 2);
  return { width, height, transform: [centre_x - spanX / 2, cellX, 0, centre_y + spanY / 2, 0, -cellY] };
}

/** Refuses ground so far from a site that its metres would not be true. */
function checkFlat({ projection }: Body, eastM: number, northM: number): void {
  const reachM = Math.hypot(eastM, northM);
  if (projection?.method === 'aeqd' && flatError(reachM / projection.radiiM[0]) > MOST_FLAT_ERROR) {
    const remedy = 'x and y are metres from the site; for so much of a body, leave the site out';
    refuse([], `reaches ${formatNumber(Math.round(reachM))} m from the site, too far to lie flat; ${remedy}`);
  }
}

/** Metres for a unit of x and of y: on a whole body at the equator, and on a plane at this place. */
export function unitsAt(body: Body, x: number, y: number): [number, number] {
  if (body.whole || body.isRectilinear) return [body.metresPerX, body.metresPerUnit];
  const along = (east: number, north: number) =>
    Number((body.distanceM(x - east, y - north, x + east, y + north) / 2).toPrecision(4));
  return [along(1, 0), along(0, 1)];
}

/** The lengths of a step of one column and of one row, in metres; on a whole body, at the equator. */
export function cellSidesM(grid: Grid, body: Body): [number, number] {
  const [t, [metresPerX, metresPerUnit]] = [grid.transform, unitsAt(body, ...middleOf(grid))];
  return [Math.hypot(t[1] * metresPerX, t[4] * metresPerUnit), Math.hypot(t[2] * metresPerX, t[5] * metresPerUnit)];
}

/** The spacing by which features fade on a grid: a cell's longer side, or on a whole body its length along a meridian. */
export function spacingOf(grid: Grid, body: Body): number {
  const [acrossM, downM] = cellSidesM(grid, body);
  const spacingM = body.whole ? downM : Math.max(acrossM, downM);
  // Rounded, so that a size that went to surface coordinates and back is the size that was typed.
  return isInMetres(body) ? spacingM : Number(spacingM.toPrecision(14));
}

/** Refuses a place that is not on the body. */
export function checkPlace(body: Body, x: number, y: number, fields = X_AND_Y): void {
  const xField = fields[0];
  const yField = fields[1];
  if (!(Math.abs(x) <= MAX_COORDINATE))
    refuse(xField, `must be a number within ±${formatNumber(MAX_COORDINATE)}, not ${x}`);
  if (!(Math.abs(y) <= MAX_COORDINATE))
    refuse(yField, `must be a number within ±${formatNumber(MAX_COORDINATE)}, not ${y}`);
  if (body.whole && Math.abs(y) > 90) refuse(yField, `is a latitude on this body, so must be from -90 to 90, not ${y}`);
}
