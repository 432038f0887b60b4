/** Where a raster lies on a body. */

import { cellSides, type Grid, isRotated, middleOf, windowOf, yAt } from '../../core/geometry/grid.ts';
import { formatNumber, InputError, refuse, rewriteRefusal } from '../../core/input/errors.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Crs } from '../../formats/geotiff/crs.ts';
import { projectionOf } from '../../formats/geotiff/projection.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import type { Body } from '../bodies/body.ts';
import { groundSidesM } from '../bodies/geography.ts';
import { Warp } from '../place/warp.ts';
import { cellSidesM, spacingOf } from '../region.ts';
import type { Cells } from './cells.ts';
import { gridOver, resampled } from './cover-grid.ts';
import { LowPass } from './low-pass.ts';

/** What a file says of its place. */
export interface Georeference {
  readonly name: string;
  readonly grid: Grid;
  readonly crs: Crs | undefined;
  readonly georeferenced: boolean;
}

/** How surface coordinates become a raster's. A body serves for a raster that shares its own. */
export interface RasterFrame {
  /** Of the raster's x: 360 in degrees, and otherwise infinite. */
  readonly period: number;
  /** Absent where the two are the same. */
  readonly warp?: Warp;
}

export interface Placement extends RasterFrame {
  /** In the raster's own coordinates, or in degrees if those are only degrees scaled. */
  readonly grid: Grid;
  /** A cell's sides on the ground, across and down: at the raster's middle or, in degrees, at the equator. */
  readonly cellM: Pair;
  /** As `spacingOf`, for the raster's own cells. */
  readonly spacingM: number;
  /** The columns that go once round the body, if the raster does. */
  readonly columnsRound: number | undefined;
  /** From the raster's x and y to the surface's. */
  toSurface(x: number, y: number): Pair;
  /** What outputs over the raster cover, in surface coordinates, with its own cells or those of another size. */
  outputGrid(pixelSizeM: number | null): Grid;
}

export interface PlacementContext {
  readonly body: Body;
  warn(message: string): void;
  /** Refuses heights that were measured on some other body. */
  checkRadius?(name: string, projection: Projection): void;
}

/** In cells: what interpolating a projection may cost, and how far apart two systems may be and count as one. */
const TOLERANCE = 1e-3;

export const projectionOfFile = ({ name, crs }: Georeference): Promise<Projection | undefined> =>
  rewriteRefusal(
    () => projectionOf(crs),
    (error) => new InputError(`${name}: ${error.reason}`, { path: ['path'] }),
  );

export async function placeRaster(file: Georeference, context: PlacementContext): Promise<Placement> {
  const { body } = context;
  const stated = await projectionOfFile(file);
  if (stated) context.checkRadius?.(file.name, stated);
  const own = stated ?? (file.crs?.kind === 'geographic' ? degreesOn(body.projection) : undefined);
  if (!own || !body.projection) {
    checkAsItIs(file, context);
    return inBodyCoordinates(file.grid, body);
  }
  if (own.method === 'longlat') checkLatitudes(file);
  if (own.name === body.projection.name) return inBodyCoordinates(file.grid, body);
  checkDatums(file.name, own, body.projection);
  const [grid, projection] =
    own.method === 'eqc' && !isRotated(file.grid) ? asDegrees(file.grid, own) : [file.grid, own];
  if (isSameSystem(file.grid, own, body.projection)) return inBodyCoordinates(file.grid, body);
  if (isSameSystem(grid, projection, body.projection)) return inBodyCoordinates(grid, body);
  return warped(grid, projection, body, body.projection);
}

const degreesOn = (projection: Projection | undefined): Projection | undefined =>
  projection && {
    name: 'degrees',
    method: 'longlat',
    radiiM: projection.radiiM,
    toLonLat: (x, y) => [x, y],
    fromLonLat: (x, y) => [x, y],
  };

/** An equirectangular map is degrees scaled. Taken as those, it gains their handling of the date line and the poles. */
function asDegrees(grid: Grid, own: Projection): [Grid, Projection] {
  const [x, y] = middleOf(grid);
  const [longitude, latitude] = own.toLonLat(x, y);
  const step = 1e-3 * own.radiiM[0] * (latitude > 0 ? -1 : 1);
  const ahead = own.toLonLat(x + step, y + step);
  const turned = ahead[0] - longitude;
  const [across, down] = [(turned - 360 * Math.round(turned / 360)) / step, (ahead[1] - latitude) / step];
  const [left, stepX, , top, , stepY] = grid.transform;
  // Rounded, so that a whole body's edges fall on the date line and the poles.
  const [west, north] = [longitude + (left - x) * across, latitude + (top - y) * down].map((edge) =>
    Number(edge.toFixed(9)),
  );
  const transform = [west, stepX * across, 0, north, 0, stepY * down] as const;
  return [{ ...grid, transform }, degreesOn(own) as Projection];
}

function isSameSystem(grid: Grid, own: Projection, other: Projection): boolean {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const slack = TOLERANCE * Math.min(...cellSides(grid));
  const limit = own.method === 'longlat' ? 90 : Infinity;
  return [minX, maxX].every((x) =>
    [minY, maxY].every((edge) => {
      const y = clamp(edge, -limit, limit);
      const [east, north] = other.fromLonLat(...own.toLonLat(x, y));
      return Math.hypot(east - x, north - y) <= slack;
    }),
  );
}

/** Datums on different ellipsoids lie up to hundreds of metres apart, by shifts that files do not state. */
function checkDatums(name: string, { radiiM: [a, b] }: Projection, { radiiM: [otherA, otherB] }: Projection): void {
  if (a === b || otherA === otherB || Math.hypot(a - otherA, b - otherB) < 1) return;
  refuse('path', `${name} is on another datum than the base; bring it to the base's with gdalwarp -t_srs`);
}

function checkLatitudes({ name, grid }: Georeference): void {
  const { minY, maxY } = windowOf(grid);
  if (Math.max(-minY, maxY) <= 90 + cellSides(grid)[1]) return;
  refuse(
    'path',
    `${name} is not in degrees of longitude and latitude, and states no projection; give it its own with gdal_edit.py -a_srs, or use a plane as the body`,
  );
}

/** With no coordinate system on one side or the other, the raster's numbers are taken as the body's. */
function checkAsItIs(file: Georeference, { body, warn }: PlacementContext): void {
  const { name, crs } = file;
  if (body.whole) {
    if (!file.georeferenced) {
      refuse(
        'path',
        `${name} has no georeferencing, so its longitudes are unknown; place it with gdal_edit.py -a_ullr -180 90 180 -90, or 0 90 360 -90`,
      );
    }
    if (crs?.kind === 'projected')
      refuse('path', `${name} does not say which projection it is in; give it one with gdal_edit.py -a_srs`);
    checkLatitudes(file);
    return;
  }
  if (crs?.kind === 'geographic')
    refuse('path', `${name} is in degrees, but a plane is in metres; give the config a site, or a sphere as its body`);
  const unitM = crs?.metresPerUnit ?? 1;
  if (!body.projection && crs && Math.abs(unitM / body.metresPerUnit - 1) > 1e-9) {
    const units = `units of ${formatNumber(unitM)} m, and the plane in units of ${formatNumber(body.metresPerUnit)} m`;
    refuse('path', `${name} is in ${units}; give the config a site, or project the file with gdalwarp`);
  }
  if (!file.georeferenced)
    warn(`${name} has no georeferencing; its cells are taken as 1 unit wide, with (0, 0) at the top left`);
}

function columnsRound(grid: Grid, period: number): number | undefined {
  const turn = period / Math.abs(grid.transform[1]);
  const isRing = !isRotated(grid) && Math.abs(turn - Math.round(turn)) < 0.1 && grid.width >= Math.round(turn);
  return isRing ? Math.round(turn) : undefined;
}

const inBodyCoordinates = (grid: Grid, body: Body): Placement => ({
  grid,
  period: body.period,
  cellM: cellSidesM(grid, body),
  spacingM: spacingOf(grid, body),
  columnsRound: columnsRound(grid, body.period),
  toSurface: (x, y) => [x, y],
  outputGrid: (pixelSizeM) => (pixelSizeM === null ? grid : resampled(grid, pixelSizeM, body)),
});

function warped(grid: Grid, own: Projection, body: Body, surface: Projection): Placement {
  const isInDegrees = own.method === 'longlat';
  const period = isInDegrees ? 360 : Infinity;
  const [x, y] = middleOf(grid);
  const cellM = groundSidesM(grid, own, x, isInDegrees ? 0 : y);
  // Fine enough for any raster, and coarse enough that projecting costs less than reading the cells does.
  const [radiusM] = surface.radiiM;
  const pitch = 2 ** Math.round(Math.log2(clamp(32 * cellM[1], radiusM / 4096, radiusM / 32) / body.metresPerUnit));
  const project = (east: number, north: number) => own.fromLonLat(...surface.toLonLat(east, north));
  return {
    grid,
    period,
    cellM,
    spacingM: isInDegrees ? cellM[1] : Math.max(...cellM),
    columnsRound: columnsRound(grid, period),
    warp: new Warp(project, pitch, TOLERANCE * Math.min(...cellSides(grid)), period),
    toSurface: (east, north) => surface.fromLonLat(...own.toLonLat(east, north)),
    outputGrid: (pixelSizeM) => gridOver(grid, own, body, pixelSizeM),
  };
}

/** A raster's cells under a Gaussian whose standard deviation is in metres on the ground. */
export function lowPassed({ cells, placement }: { cells: Cells; placement: Placement }, sigmaM: number): Cells {
  if (sigmaM === 0) return cells;
  const { grid, cellM, period } = placement;
  const [sigmaColumns, sigmaRows] = cellM.map((sideM) => sigmaM / sideM);
  const narrowing = (row: number) => (period === 360 ? Math.abs(Math.cos(yAt(grid, 0, row) * RADIANS_PER_DEGREE)) : 1);
  return new LowPass(cells, sigmaRows, (row) => sigmaColumns / narrowing(row), sigmaColumns);
}
