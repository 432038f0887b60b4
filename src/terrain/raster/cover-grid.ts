/** The grid that outputs take from a raster. */

import { cellSides, type Grid, isRotated, middleOf, windowOf, xAt, yAt } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import type { Body } from '../bodies/body.ts';
import { groundSidesM, MOST_FLAT_SPAN } from '../bodies/geography.ts';
import { unitsAt } from '../region.ts';

const EDGE_PROBES = 64;

/** Keeps the origin, so the far edges may move by up to half a new cell. */
export function resampled(grid: Grid, cellM: number, body: Body): Grid {
  if (isRotated(grid))
    refuse('pixel_size', 'a rotated raster cannot be resampled; leave this out and give the output a region');
  const [across, down] = cellSides(grid);
  const [cellX, cellY] = unitsAt(body, ...middleOf(grid)).map((unitM) => cellM / unitM);
  const [left, stepX, , top, , stepY] = grid.transform;
  const [width, height] = [Math.round((grid.width * across) / cellX), Math.round((grid.height * down) / cellY)];
  if (width < 1 || height < 1) refuse('pixel_size', 'is larger than the whole raster');
  return { width, height, transform: [left, Math.sign(stepX) * cellX, 0, top, 0, Math.sign(stepY) * cellY] };
}

/** A north-up grid in surface coordinates, for a raster that has others. */
export function gridOver(grid: Grid, own: Projection, body: Body, pixelSizeM: number | null): Grid {
  return (body.whole ? gridInDegrees : gridAtSite)(grid, own, body, pixelSizeM);
}

/** The finer side, to two figures, unless meridians have drawn so close that it holds nothing more. */
const cellOf = (sidesM: Pair): number => Number(Math.max(Math.min(...sidesM), Math.max(...sidesM) / 2).toPrecision(2));

/**
 * As large as the raster is on the ground, and about its middle. One too large to lie flat gives only what is round the
 * site. Cell edges fall on the site's axes.
 */
function gridAtSite(grid: Grid, own: Projection, body: Body, pixelSizeM: number | null): Grid {
  const site = body.projection as Projection;
  const toSite = (x: number, y: number) => site.fromLonLat(...own.toLonLat(x, y));
  const mostM = MOST_FLAT_SPAN * site.radiiM[0];
  const [x, y] = middleOf(grid);
  const [acrossM, downM] = groundSidesM(grid, own, x, y);
  const spansM = [acrossM * grid.width, downM * grid.height];
  const middle = toSite(x, y);
  const isSmall = Math.max(...spansM, Math.hypot(...middle)) <= mostM;
  const ahead = toSite(x + grid.transform[1] / 8, y + grid.transform[4] / 8);
  if (isSmall && Math.abs(ahead[1] - middle[1]) > Math.abs(ahead[0] - middle[0])) spansM.reverse();
  const [siteX, siteY] = own.fromLonLat(...site.toLonLat(0, 0));
  const sidesM = isSmall
    ? undefined
    : groundSidesM(grid, own, siteX, own.method === 'longlat' ? clamp(siteY, -60, 60) : siteY);
  const cellM = pixelSizeM ?? (cellOf(sidesM ?? [acrossM, downM]) || cellOf([acrossM, downM]));
  if (cellM > Math.min(...spansM)) refuse('pixel_size', 'is larger than the whole raster');
  const [width, height] = spansM.map((spanM) => Math.max(2, Math.round(Math.min(spanM, mostM) / cellM)));
  const [east, north] = isSmall ? middle : [0, 0];
  const [left, top] = [Math.round(east / cellM - width / 2), Math.round(north / cellM + height / 2)];
  return { width, height, transform: [left * cellM, cellM, 0, top * cellM, 0, -cellM] };
}

/** All of the raster, in cells that are square on the ground where the parallels are longest. */
function gridInDegrees(grid: Grid, own: Projection, body: Body, pixelSizeM: number | null): Grid {
  const middle = middleOf(grid);
  const [meridian] = own.toLonLat(...middle);
  const [longitudes, latitudes]: number[][] = [[], []];
  for (let probe = 0; probe < (EDGE_PROBES + 1) ** 2; probe++) {
    const column = (grid.width * (probe % (EDGE_PROBES + 1))) / EDGE_PROBES;
    const row = (grid.height * Math.floor(probe / (EDGE_PROBES + 1))) / EDGE_PROBES;
    const [longitude, latitude] = own.toLonLat(xAt(grid, column, row), yAt(grid, column, row));
    if (Number.isNaN(longitude + latitude)) continue;
    longitudes.push(longitude - 360 * Math.round((longitude - meridian) / 360));
    latitudes.push(latitude);
  }
  const { minX, minY, maxX, maxY } = windowOf(grid);
  for (const pole of [-90, 90]) {
    const [x, y] = own.fromLonLat(0, pole);
    if (!(x >= minX && x <= maxX && y >= minY && y <= maxY)) continue;
    longitudes.push(meridian - 180, meridian + 180);
    latitudes.push(pole);
  }
  const [west, east] = [Math.min(...longitudes), Math.max(...longitudes)];
  const [south, north] = [Math.min(...latitudes), Math.max(...latitudes)];
  const cell = (pixelSizeM ?? cellOf(groundSidesM(grid, own, ...middle))) / body.metresPerUnit;
  const narrowing = Math.cos(clamp(0, south, north) * RADIANS_PER_DEGREE);
  const [width, height] = [(east - west) * narrowing, north - south].map((span) => Math.round(span / cell));
  if (width < 1 || height < 1) refuse('pixel_size', 'is larger than the whole raster');
  return { width, height, transform: [west, (east - west) / width, 0, north, 0, (south - north) / height] };
}
