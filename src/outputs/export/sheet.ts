/** The samples of an export, and where on the body each one lies. */

import { type Grid, grownBy, type Tile, type Window, windowOf } from '../../core/geometry/grid.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { dot, NO_TURN, plus, tripleAt, turnAbout, UP } from '../../core/math/rotation.ts';
import { type Body, FRAME, Frame } from '../../terrain/bodies/body.ts';
import type { Figure } from '../../terrain/bodies/figures.ts';
import { gridUnder, metresAt, surfaceUnder } from '../../terrain/bodies/plane.ts';
import { TangentPlane } from '../../terrain/bodies/tangent-plane.ts';
import { type Ground, placesOf } from '../../terrain/ground.ts';
import type { ModelFrame } from '../site-frame.ts';
import { greatestRelief, modelFrameOn, placesUnder } from './tangent-sheet.ts';

export type Pair = readonly [number, number];

/** A north-up lattice, row 0 in the north. It is plain data, so that it passes between threads. */
export interface Sheet {
  /** Samples are its cells' centres: as positions on the plane, in metres from the origin, or in degrees. */
  readonly grid: Grid;
  readonly projection: 'none' | 'azimuthal_equidistant' | 'tangent_plane' | 'mercator' | 'geographic';
  readonly spacingM: number;
  /** The surface coordinates of the place that the exported files call (0, 0). */
  readonly origin: Pair;
  /** Metres east and north from there to the first sample. */
  readonly cornerM: Pair;
}

export const wholeOf = ({ grid: { width, height } }: Sheet): Tile => ({ column: 0, row: 0, width, height });

export const eastOf = ({ cornerM, spacingM }: Sheet, column: number): number => cornerM[0] + column * spacingM;
export const northOf = ({ cornerM, spacingM }: Sheet, row: number): number => cornerM[1] - row * spacingM;

export const latitudeOf = (mercatorDegrees: number): number =>
  Math.atan(Math.sinh(mercatorDegrees * RADIANS_PER_DEGREE)) / RADIANS_PER_DEGREE;

const planeOf = ({ figure }: Body, { origin }: Sheet) => new TangentPlane(figure as Figure, ...origin);

function frameOf(body: Body, { origin }: Sheet): Frame {
  const frame = new Frame();
  body.setFrame(...origin, frame);
  return frame;
}

/** Heights count from the sphere of the mean radius, so any other figure is relief. */
function overSphere(body: Body, places: Axes) {
  const [x, y, z] = [0, 1, 2].map(() => new Float64Array(places.xs.length * places.ys.length));
  body.positionsOn(places, { x, y, z });
  return { places, reliefM: x.map((_, at) => Math.hypot(x[at], y[at], z[at]) - body.meanRadiusM) };
}

/** The surface coordinates of some of a sheet's samples and, on a tangent plane, the figure's own height at each. */
export function placesOn(body: Body, sheet: Sheet, tile: Tile): { places: Axes | Points; reliefM?: Float64Array } {
  const { xs, ys } = placesOf(sheet.grid, tile) as Axes;
  if (sheet.projection === 'none') return { places: surfaceUnder(body, { xs, ys }) };
  if (sheet.projection === 'mercator') return { places: { xs, ys: ys.map(latitudeOf) } };
  if (sheet.projection === 'geographic') return overSphere(body, { xs, ys: ys.map((y) => clamp(y, -90, 90)) });
  if (sheet.projection === 'tangent_plane') return placesUnder(planeOf(body, sheet), { xs, ys });
  const frame = frameOf(body, sheet);
  const [x, y, place] = [xs.length * ys.length, xs.length * ys.length, 2].map((count) => new Float64Array(count));
  for (let sample = 0; sample < x.length; sample++) {
    body.move(frame, xs[sample % xs.length], ys[Math.floor(sample / xs.length)], place);
    x[sample] = place[0];
    y[sample] = place[1];
  }
  return { places: { x, y } };
}

/** A tangent plane's up is the figure's normal, and not the ray from its centre. */
export const groundOn = (ground: Ground, { projection }: Sheet): Ground =>
  projection === 'tangent_plane' ? ground.alongNormals : ground;

/** Surface coordinates that hold the whole sheet. */
export function windowUnder(body: Body, sheet: Sheet): Window {
  const window = windowOf(sheet.grid);
  if (body.isRectilinear) return windowOf(gridUnder(body, sheet.grid));
  if (sheet.projection === 'geographic') return window;
  if (sheet.projection === 'mercator')
    return { ...window, minY: latitudeOf(window.minY), maxY: latitudeOf(window.maxY) };
  const flatM = Math.hypot(...sheet.cornerM);
  const depthM = sheet.projection === 'tangent_plane' ? greatestRelief(planeOf(body, sheet), window) : 0;
  return body.windowAround(...sheet.origin, Math.hypot(flatM, depthM));
}

/** Surface coordinates that hold a tile and the samples just outside it. */
export function windowAround(body: Body, sheet: Sheet, tile: Tile): Window {
  const { column, row, width, height } = grownBy(tile, 1);
  const [left, stepX, , top, , stepY] = sheet.grid.transform;
  const grid: Grid = { width, height, transform: [left + column * stepX, stepX, 0, top + row * stepY, 0, stepY] };
  if (body.isRectilinear) return windowUnder(body, { ...sheet, grid });
  if (sheet.projection === 'tangent_plane') return windowUnder(body, sheet);
  const middle = { column: column + (width >> 1), row: row + (height >> 1), width: 1, height: 1 };
  const { x, y } = placesOn(body, sheet, middle).places as Points;
  return body.windowAround(x[0], y[0], (body.stretch * Math.hypot(width + 2, height + 2) * sheet.spacingM) / 2);
}

/** The inverse of `Body.move`, which turns the ray to the origin by an angle toward a level direction. */
function offsetsFrom(body: Body, frame: Frame, x: number, y: number): Pair {
  if (!body.whole) {
    const [eastM, northM] = metresAt(body, x, y);
    return [eastM - frame.values[FRAME.origin], northM - frame.values[FRAME.origin + 1]];
  }
  const [origin, east, north, up] = [FRAME.origin, FRAME.east, FRAME.north, FRAME.up].map((at) =>
    tripleAt(frame.values, at / 3),
  );
  const placed = new Float64Array(5);
  body.place(x, y, placed, 0);
  const ray = tripleAt(placed.subarray(2), 0);
  const along = dot(ray, up) / dot(origin, up);
  const level = plus(ray, origin, -along);
  const [radiusM, across] = [origin, level].map((vector) => Math.hypot(...vector));
  const scale = across === 0 ? 0 : (radiusM * Math.atan2(across, along * radiusM)) / across;
  return [scale * dot(level, east), scale * dot(level, north)];
}

/** From surface coordinates to metres east and north of the origin, on any sheet but a tangent plane's. */
export function offsetsOn(body: Body, sheet: Sheet): (x: number, y: number) => Pair {
  const [frame, [eastM, northM]] = [frameOf(body, sheet), metresAt(body, ...sheet.origin)];
  if (body.isRectilinear) return (x, y) => [x * body.metresPerX - eastM, y * body.metresPerUnit - northM];
  return (x, y) => offsetsFrom(body, frame, x, y);
}

/** Puts models in a sheet's frame. Those beyond its edges get no height, which leaves them out. */
export function modelFrameOf(body: Body, sheet: Sheet): ModelFrame {
  const frame = frameOf(body, sheet);
  const slackM = 1e-6 * sheet.spacingM;
  const isOver = ([eastM, northM]: Pair) =>
    eastM >= eastOf(sheet, 0) - slackM &&
    eastM <= eastOf(sheet, sheet.grid.width - 1) + slackM &&
    northM <= northOf(sheet, 0) + slackM &&
    northM >= northOf(sheet, sheet.grid.height - 1) - slackM;
  if (sheet.projection === 'tangent_plane') return modelFrameOn(planeOf(body, sheet), body, isOver);
  return {
    place({ x, y }, heightsM) {
      const placed = new Float64Array(3 * heightsM.length);
      for (const [point, heightM] of heightsM.entries()) {
        const offsets = offsetsFrom(body, frame, x[point], y[point]);
        placed.set([...offsets, isOver(offsets) ? heightM : Number.NaN], 3 * point);
      }
      return placed;
    },
    turnAt(x, y) {
      if (!body.whole) return NO_TURN;
      const [local, ahead] = [new Frame(), new Float64Array(2)];
      body.setFrame(x, y, local);
      body.move(local, sheet.spacingM, 0, ahead);
      const [from, to] = [offsetsFrom(body, frame, x, y), offsetsFrom(body, frame, ahead[0], ahead[1])];
      return turnAbout(UP, Math.atan2(to[1] - from[1], to[0] - from[0]));
    },
  };
}

/** Tiles of so many samples, row by row from the north-west. Each repeats `overlap` rows and columns of the last. */
export function cut({ grid }: Sheet, [width, height]: Pair, overlap: 0 | 1): (Tile & { x: number; y: number })[] {
  const across = Math.ceil((grid.width - overlap) / (width - overlap));
  const down = Math.ceil((grid.height - overlap) / (height - overlap));
  return Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [index % across, Math.floor(index / across)];
    const [column, row] = [x * (width - overlap), y * (height - overlap)];
    return {
      x,
      y,
      column,
      row,
      width: Math.min(width, grid.width - column),
      height: Math.min(height, grid.height - row),
    };
  });
}
