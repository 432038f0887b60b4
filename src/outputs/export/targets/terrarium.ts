/** Web Mercator tiles, numbered from the north-west, whose pixels are 256 R + G + B / 256 − 32768 metres. */

import type { Window } from '../../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../../core/input/errors.ts';
import { clamp, RADIANS_PER_DEGREE, wrap } from '../../../core/math/curves.ts';
import { metresAt } from '../../../terrain/bodies/plane.ts';
import { type Area, ROUNDING } from '../area.ts';
import { type Image, TERRARIUM } from '../images.ts';
import { cut, latitudeOf, type Sheet } from '../sheet.ts';
import { deepestLevel, degreesOf, tilesOver, uncrossed } from './pyramid.ts';
import { type Target, tileOf, typed } from './target.ts';

/** Of the sphere that web maps assume. */
const EARTH_RADIUS_M = 6_378_137;
const EARTH_M_PER_DEGREE = EARTH_RADIUS_M * RADIANS_PER_DEGREE;
const LAST_LATITUDE = latitudeOf(180);
const MOST_PIXELS = 2 ** 32;
const TILES = '{z}/{x}/{y}.png';

const mercatorOf = (latitude: number) =>
  Math.asinh(Math.tan(clamp(latitude, -LAST_LATITUDE, LAST_LATITUDE) * RADIANS_PER_DEGREE)) / RADIANS_PER_DEGREE;

/** The area in Mercator degrees, and the ground that one covers at its middle. A plane lies at true scale about 0°, 0°. */
function onMap(area: Area): { window: Window; metresPerDegree: number } {
  const { body } = area.source;
  if (!body.whole) {
    const [across, up] = area.spanM.map((sideM) => (sideM / 2 + area.edgeM) / EARTH_M_PER_DEGREE);
    if (Math.max(across, up) > 180) throw new InputError('this plane is wider than a web map; lower --extent');
    return { window: { minX: -across, minY: -up, maxX: across, maxY: up }, metresPerDegree: EARTH_M_PER_DEGREE };
  }
  const window = degreesOf(area);
  if (window.minY >= LAST_LATITUDE || window.maxY <= -LAST_LATITUDE)
    throw new InputError(`web maps stop at latitude ${formatNumber(LAST_LATITUDE)}, short of this region`);
  const narrowing = Math.cos(clamp(area.centre[1], -LAST_LATITUDE, LAST_LATITUDE) * RADIANS_PER_DEGREE);
  return {
    window: { ...window, minY: mercatorOf(window.minY), maxY: mercatorOf(window.maxY) },
    metresPerDegree: body.metresPerUnit * narrowing,
  };
}

/** The whole tiles of one zoom that touch the window. Columns may run past the antimeridian. */
function levelOf(area: Area, zoom: number, side: number) {
  const { window, metresPerDegree } = onMap(area);
  const tileDegrees = 360 / 2 ** zoom;
  const rangeOf = (from: number, to: number) => {
    const [first, count] = tilesOver(180 + from, 180 + to, tileDegrees);
    return [first, Math.min(count, 2 ** zoom)];
  };
  const [[left, across], [top, down]] = [rangeOf(window.minX, window.maxX), rangeOf(-window.maxY, -window.minY)];
  const isPlane = !area.source.body.whole;
  const [unit, origin] = isPlane ? [EARTH_M_PER_DEGREE, area.centre] : [1, [0, 0] as const];
  const [west, north, pixel] = [left * tileDegrees - 180, 180 - top * tileDegrees, tileDegrees / side];
  const [eastM, northM] = isPlane ? metresAt(area.source.body, ...origin) : origin;
  const transform = [eastM + unit * west, unit * pixel, 0, northM + unit * north, 0, -unit * pixel] as const;
  const sheet: Sheet = {
    grid: { width: across * side, height: down * side, transform },
    projection: isPlane ? 'none' : 'mercator',
    spacingM: pixel * metresPerDegree,
    origin,
    cornerM: [(west + pixel / 2) * EARTH_M_PER_DEGREE, (north - pixel / 2) * EARTH_M_PER_DEGREE],
  };
  return { zoom, left, top, sheet };
}

export const terrarium: Target = (area, request) => {
  const side = tileOf(request, '256 or 512', (each) => each === 256 || each === 512) ?? 512;
  const { window, metresPerDegree } = onMap(area);
  const maxzoom = deepestLevel(area, (360 * metresPerDegree) / side, 'zoom');
  const widest = Math.max(window.maxX - window.minX, window.maxY - window.minY);
  // A plane means nothing on the rest of the Earth, so its levels stop soon after one tile holds it.
  const holdingZoom = Math.min(maxzoom, Math.floor(Math.log2(360 / widest) + ROUNDING));
  const minzoom = area.source.body.whole ? 0 : Math.max(0, holdingZoom - 1);
  const levels = Array.from({ length: maxzoom - minzoom + 1 }, (_, step) => levelOf(area, minzoom + step, side));
  const { width, height } = levels[levels.length - 1].sheet.grid;
  if (width * height > MOST_PIXELS)
    throw new InputError(`zoom ${maxzoom} would take over 2^32 pixels; raise --spacing, or lower --extent`);
  const { body } = area.source;
  return {
    sheets: levels.map(({ sheet }) => sheet),
    reads: [],
    writingNs: 60,
    async write(writer) {
      const { lowestM, highestM } = writer.heights;
      if (lowestM < -TERRARIUM.zeroM || highestM > TERRARIUM.zeroM - 1 / TERRARIUM.stepsPerM) {
        const range = `${formatNumber(lowestM)} to ${formatNumber(highestM)} m`;
        throw new InputError(`heights run from ${range}, and terrarium holds only ±${formatNumber(TERRARIUM.zeroM)}`);
      }
      await writer.images(
        levels.flatMap(({ zoom, left, top, sheet }, index) =>
          cut(sheet, [side, side], 0).map((tile): Image => {
            const name = `${zoom}/${wrap(left + tile.x, 2 ** zoom)}/${top + tile.y}.png`;
            return { kind: 'terrarium', name, tile, sheet: index };
          }),
        ),
      );
      // TileJSON's bounds cannot cross the antimeridian.
      const { minX: west, maxX: east } = uncrossed(window);
      const bounds = [west, latitudeOf(window.minY), east, latitudeOf(window.maxY)].map(typed);
      const source = {
        type: 'raster-dem',
        encoding: 'terrarium',
        tileSize: side,
        minzoom,
        maxzoom,
        bounds,
        tiles: [TILES],
      };
      const exaggeration = body.whole ? typed(EARTH_RADIUS_M / body.meanRadiusM) : 1;
      return {
        stepM: 1 / TERRARIUM.stepsPerM,
        settings: { source, exaggeration },
        steps: [
          "Serve this folder. In MapLibre, with its address before the tiles' path:",
          `  map.addSource('ground', ${JSON.stringify(source)});`,
          `  map.setTerrain({ source: 'ground', exaggeration: ${exaggeration} });`,
          body.whole
            ? "Web maps assume the Earth's radius; that exaggeration gives true slopes."
            : 'The plane lies at true scale, with its origin at longitude 0, latitude 0.',
        ],
      };
    },
  };
};
