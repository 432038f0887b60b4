import type { Body } from '../bodies/body.ts';
import { cellSides, type Grid } from '../bodies/grid.ts';
import { formatNumber, refuse } from '../input/errors.ts';
import { group, integer, number, type Parsed } from '../input/fields.ts';

export const MAX_GRID_SIDE = 65_536;
/** Beyond this, float64 positions are coarser than a micrometre. */
export const MAX_COORDINATE = 1e10;

export const regionSchema = group('Region', {
  width: integer({ default: 513, min: 2, max: MAX_GRID_SIDE }, 'Number of columns.'),
  height: integer({ default: 513, min: 2, max: MAX_GRID_SIDE }, 'Number of rows.'),
  pixel_size: number(
    { default: 2, above: 0, unit: 'm' },
    'Side of a cell. On a whole body cells are square in degrees, and this is their length north to south.',
  ),
  centre_x: number({ default: 0 }, 'The x, or longitude, of the middle of the grid.'),
  centre_y: number({ default: 0 }, 'The y, or latitude, of the middle of the grid.'),
});

export type Region = Parsed<typeof regionSchema>;

/** A whole-body grid's pixel size is typed to a few digits, which may carry its edges a little past the poles. */
const ROUNDING = 1 + 1e-5;

export function gridOf(region: Region, body: Body): Grid {
  const { width, height, centre_x, centre_y } = region;
  const cell = region.pixel_size / body.metresPerUnit;
  const [spanX, spanY] = [width * cell, height * cell];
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
  return { width, height, transform: [centre_x - spanX / 2, cell, 0, centre_y + spanY / 2, 0, -cell] };
}

/** The lengths of a step of one column and of one row, in metres; on a whole body, at the equator. */
export function cellSidesM({ transform: t }: Grid, { metresPerX, metresPerUnit }: Body): [number, number] {
  return [Math.hypot(t[1] * metresPerX, t[4] * metresPerUnit), Math.hypot(t[2] * metresPerX, t[5] * metresPerUnit)];
}

/** The spacing by which features fade on a grid: a cell's longer side, or on a whole body its length along a meridian. */
export function spacingOf(grid: Grid, body: Body): number {
  const [across, down] = cellSides(grid);
  // Rounded, so that a size that went to degrees and back is the size that was typed.
  return body.whole ? Number((down * body.metresPerUnit).toPrecision(14)) : Math.max(across, down);
}

/** Refuses a place that is not on the body. */
export function checkPlace(body: Body, x: number, y: number, [xField, yField] = ['x', 'y']): void {
  if (!(Math.abs(x) <= MAX_COORDINATE))
    refuse(xField, `must be a number within ±${formatNumber(MAX_COORDINATE)}, not ${x}`);
  if (!(Math.abs(y) <= MAX_COORDINATE))
    refuse(yField, `must be a number within ±${formatNumber(MAX_COORDINATE)}, not ${y}`);
  if (body.whole && Math.abs(y) > 90) refuse(yField, `is a latitude on this body, so must be from -90 to 90, not ${y}`);
}
