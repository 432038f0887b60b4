/** From what was asked for to a sheet of a size that the target accepts. */

import { type Grid, isRotated, windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { metresAt } from '../../terrain/bodies/plane.ts';
import { cellSidesM, checkPlace, MAX_GRID_SIDE, spacingOf, unitsAt } from '../../terrain/region.ts';
import type { Project } from '../project.ts';
import type { Request } from './request.ts';
import type { Pair, Sheet } from './sheet.ts';
import type { Source } from './source.ts';

/** The ground to cover, before a target has had its say. */
export interface Area {
  readonly source: Source;
  readonly centre: Pair;
  /** From the first sample to the last, east and north. */
  readonly spanM: Pair;
  /** How far the source's own cells reach beyond that, if the span is theirs. */
  readonly edgeM: number;
  readonly spacingM: number;
  /** Then the spacing is kept and the span grows. Otherwise the span is kept and the spacing shrinks. */
  readonly isSpacingGiven: boolean;
}

/** Where nothing gives a spacing. */
const [CELLS_ACROSS_REGION, CELLS_ROUND_BODY] = [512, 2048];
/** Typed and converted sizes are off by less than this share. */
export const ROUNDING = 1e-6;

/** A request as it applies to a painted world: a region of one has the cells of its tiles, unless it says otherwise. */
export function withinWorld(project: Project, request: Request): Request {
  const { bake } = project;
  if (!bake) return request;
  const [{ grid }, { centre, extentM }] = [bake.meta, request];
  const [widthM, heightM] = [grid.width, grid.height].map((cells) => cells * grid.cell_m);
  const bounds = `x runs from 0 to ${formatNumber(widthM)} and y from 0 down to ${formatNumber(-heightM)}`;
  // The likeliest slip is a y above 0, and the ground would run on past the poles without a word.
  if (centre && (centre[0] < 0 || centre[0] > widthM || centre[1] > 0 || centre[1] < -heightM))
    throw new InputError(`--centre ${centre} is outside this world, where ${bounds}`);
  if (extentM && Math.max(...extentM) > widthM + grid.cell_m)
    throw new InputError(`--extent is larger than this world, where ${bounds}`);
  const isDetailed = extentM && bake.settings.isDetailed && project.mainGrid() === project.baseGrid;
  return isDetailed ? { ...request, spacingM: request.spacingM ?? bake.detailGrid.transform[1] } : request;
}

export function areaOf(source: Source, { centre: askedCentre, extentM, spacingM: askedM }: Request): Area {
  const { body, grids } = source;
  const grid = grids[0] as Grid | undefined;
  const window = grid ? windowOf(grid) : body.whole;
  const middle = window ? [(window.minX + window.maxX) / 2, (window.minY + window.maxY) / 2] : [0, 0];
  const [x, y] = askedCentre ?? middle;
  checkPlace(body, x, y, ['--centre', '--centre']);
  const ownM = grid && (body.whole ? spacingOf(grid, body) : Math.min(...cellSidesM(grid, body)));
  const [perX, perY] = unitsAt(body, middle[0], middle[1]);
  const ownSpan = window && [
    (window.maxX - window.minX) * perX * (body.whole ? Math.cos(middle[1] * RADIANS_PER_DEGREE) : 1),
    (window.maxY - window.minY) * perY,
  ];
  if (!extentM && (!ownSpan || (askedCentre && !grid)))
    throw new InputError('the config has no base and no output with a region, so give --extent');
  const edgeM = extentM ? 0 : (ownM ?? 0) / 2;
  const [width, height] = extentM ?? (ownSpan as number[]).map((sideM) => Math.max(0, sideM - 2 * edgeM));
  const spacingM = askedM ?? ownM ?? Math.max(width, height) / (extentM ? CELLS_ACROSS_REGION : CELLS_ROUND_BODY);
  return { source, centre: [x, y], spanM: [width, height], edgeM, spacingM, isSpacingGiven: askedM !== null };
}

/** A target's rule for sizes. */
export interface Sizing<Size extends { size: Pair }> {
  /** The smallest accepted size that has at least so many samples each way. */
  atLeast(needed: Pair): Size;
  /** The most samples along a side. */
  readonly mostSide?: number;
  /** The most unless a spacing is given. */
  readonly usualSide?: number;
  readonly acceptsAny?: boolean;
  /** The least and the greatest spacing. */
  readonly spacingsM?: Pair;
  /** Puts the origin on a sample, though that leaves an even count off centre by half a spacing. */
  readonly isOriginSample?: boolean;
}

/** Where the source's cells are this wide, the middle moves by up to half of one, so that samples are those cells. */
function snapped({ source, centre }: Area, spacingM: number, cornerM: Pair): Pair {
  const { body } = source;
  const isSame = (grid: Grid) => cellSidesM(grid, body).every((sideM) => Math.abs(sideM / spacingM - 1) < 1e-12);
  const grid = source.grids.find((each) => !isRotated(each) && isSame(each));
  if (!grid || !body.isRectilinear) return centre;
  const along = (axis: 0 | 1) => {
    const unitM = axis === 0 ? body.metresPerX : body.metresPerUnit;
    const cells = (centre[axis] * unitM + cornerM[axis] - grid.transform[3 * axis] * unitM) / spacingM - 0.5;
    // A tie goes west and north, whichever way rounding has tipped it.
    const nearest = Math.round(cells + (axis === 0 ? -ROUNDING : ROUNDING));
    return Math.abs(nearest - cells) < ROUNDING ? centre[axis] : centre[axis] + ((nearest - cells) * spacingM) / unitM;
  };
  return [along(0), along(1)];
}

export function fitSheet<Size extends { size: Pair }>(area: Area, sizing: Sizing<Size>): Size & { sheet: Sheet } {
  const { source, spanM, isSpacingGiven } = area;
  const { mostSide = MAX_GRID_SIDE + 1, usualSide = mostSide } = sizing;
  const longestM = Math.max(...spanM);
  const { body } = source;
  if (body.whole && Math.hypot(...spanM) > Math.PI * body.meanRadiusM) {
    throw new InputError(
      'this target is flat, and holds at most half of a whole body; give --centre and a smaller --extent, or use cesium or terrarium',
    );
  }
  const [finestM, coarsestM] = sizing.spacingsM ?? [0, Infinity];
  const askedM = isSpacingGiven ? area.spacingM : Math.max(area.spacingM, longestM / (usualSide - 1));
  const wantedM = clamp(askedM, finestM, coarsestM);
  if (isSpacingGiven && wantedM !== askedM)
    throw new InputError(`--spacing for this target must be from ${finestM} to ${coarsestM} m, not ${askedM}`);
  const [columns, rows] = spanM.map((sideM) => Math.max(1, Math.ceil(sideM / wantedM - ROUNDING)) + 1);
  if (Math.max(columns, rows) > mostSide) {
    const over = `${formatNumber(columns)} × ${formatNumber(rows)} samples, over this target's ${formatNumber(mostSide)} a side`;
    const leastM = formatNumber(Number(((1 + 1e-3) * (longestM / (mostSide - 1))).toPrecision(4)));
    throw new InputError(`this would take ${over}; raise --spacing to ${leastM}, or lower --extent`);
  }
  // One sample short is better than a new spacing and twice the size.
  const spare = isSpacingGiven || sizing.acceptsAny ? 0 : 1;
  const fitted = sizing.atLeast([Math.max(2, columns - spare), Math.max(2, rows - spare)]);
  const [width, height] = fitted.size;
  const fillingM = Math.max(spanM[0] / (width - 1), spanM[1] / (height - 1));
  const spacingM =
    isSpacingGiven || fillingM > wantedM * (1 - ROUNDING)
      ? wantedM
      : Math.max(finestM, Number(fillingM.toPrecision(7))) || wantedM;
  const halfM = (count: number) => (spacingM * (sizing.isOriginSample ? count : count - 1)) / 2;
  const cornerM: Pair = [-halfM(width), halfM(height)];
  const origin = snapped(area, spacingM, cornerM);
  const [x, y] = body.whole ? [0, 0] : metresAt(body, ...origin);
  const transform = [x + cornerM[0] - spacingM / 2, spacingM, 0, y + cornerM[1] + spacingM / 2, 0, -spacingM] as const;
  const projection = body.figure?.slant ? 'tangent_plane' : body.whole ? 'azimuthal_equidistant' : 'none';
  return { ...fitted, sheet: { grid: { width, height, transform }, projection, spacingM, origin, cornerM } };
}

/** The least 2ⁿ + 1, from 33 up, that is at least so many. */
export const powerOfTwoPlusOne = (needed: number): number => 2 ** Math.max(5, Math.ceil(Math.log2(needed - 1))) + 1;
