/** Mistakes that show only in a catalogue as a whole. Its rows are in surface coordinates. */

import { windowOf } from '../../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../../core/input/errors.ts';
import { MOST_FLAT_SPAN } from '../../../terrain/bodies/geography.ts';
import { Ground } from '../../../terrain/ground.ts';
import { spacingOf } from '../../../terrain/region.ts';
import type { Placing } from './placing.ts';
import { AT, type CatalogueRows } from './rows.ts';

/** Mapped craters cover far more of their area than this, unless kilometres are read as metres. */
const LEAST_COVER = 1e-6;
const CHECK = 'check its units, its projection and the order of its coordinates';
const MOON_RADIUS_M = 1_737_400;

const placed = ({ table }: CatalogueRows) => table.filtered((at) => !Number.isNaN(table.values[at + AT.x]));

/** Published catalogues are in degrees and kilometres, and many do not name the unit. */
export function checkSizeUnit(rows: CatalogueRows, { body }: Placing): void {
  if (!rows.unitlessSize || !(body.whole || rows.hasDegrees)) return;
  const table = placed(rows);
  const [xs, ys, diameters] = [AT.x, AT.y, AT.diameter].map((column) => table.column(column));
  const spanM = xs.reduce((most, x, i) => Math.max(most, body.distanceM(xs[0], ys[0], x, ys[i])), 0);
  const cover = diameters.reduce((sum, each) => sum + (Math.PI / 4) * each ** 2, 0) / spanM ** 2;
  const [median, largest] = [diameters.sort()[diameters.length >> 1], diameters[diameters.length - 1]];
  const radiusKm = Math.min(body.meanRadiusM, MOON_RADIUS_M) / 1000;
  if (!(cover < LEAST_COVER && median < radiusKm / 10 && largest < 2 * radiusKm)) return;
  const name = rows.unitlessSize;
  const doubt = `sizes up to ${formatNumber(largest)}, spread over ${formatNumber(Math.round(spanM / 1000))} km, may be kilometres`;
  throw new InputError(`"${name}" names no unit, and ${doubt}; name it ${name}_km or ${name}_m`, { file: rows.file });
}

/** Refuses a catalogue of which nothing touches the base or, without one, lies near the site. */
export function checkOnGround(rows: CatalogueRows, { kind, isSite }: Placing, { body, base }: Ground): void {
  const { file } = rows;
  const table = placed(rows);
  if (table.count === 0) throw new InputError(`all its ${kind} lie on the far side of the body`, { file });
  const [xs, ys, diameters] = [AT.x, AT.y, AT.diameter].map((column) => table.column(column));
  if (!base) {
    const mappedM = isSite ? MOST_FLAT_SPAN * (body.projection?.radiiM[0] ?? 0) : Infinity;
    if (xs.some((x, i) => Math.hypot(x, ys[i]) - diameters[i] <= mappedM)) return;
    throw new InputError(`none of its ${kind} lies near the site; ${CHECK}`, { file });
  }
  const window = windowOf(base.grid);
  const nearest = new Float64Array(2);
  const reaches = (x: number, i: number) => {
    body.nearestIn(window, x, ys[i], nearest);
    return body.distanceM(x, ys[i], nearest[0], nearest[1]) <= diameters[i];
  };
  if (xs.some(reaches)) return;
  // A chain's later sources may run beyond its grid.
  if (new Ground(body, base).heightsAt({ x: xs, y: ys }, spacingOf(base.grid, body)).some(Number.isFinite)) return;
  const shown = (x: number, y: number) => `(${x.toPrecision(7)}, ${y.toPrecision(7)})`;
  const ground = `${shown(window.minX, window.minY)} to ${shown(window.maxX, window.maxY)}`;
  const mayBeDegrees = !body.whole && xs.every((x, i) => Math.abs(x) <= 360 && Math.abs(ys[i]) <= 360);
  const advice = mayBeDegrees && !rows.hasDegrees ? 'if x and y are degrees, name them lon and lat' : CHECK;
  const fault = `none of its ${kind} lies on the base, which runs from ${ground}; the first is at ${shown(xs[0], ys[0])}`;
  throw new InputError(`${fault}; ${advice}`, { file });
}
