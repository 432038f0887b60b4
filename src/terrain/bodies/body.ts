import type { Window } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { Axes } from '../../core/math/points.ts';
import type { Projection } from '../../formats/projection.ts';
import type { Figure } from './figures.ts';

/**
 * What terrain lies on. Three kinds of position meet here:
 * - surface coordinates (x, y): on a plane, metres or a projected DEM's own; on a whole body, degrees of longitude and
 *   latitude;
 * - datum positions: metres in space, on the body's own figure;
 * - map positions: the datum carried along rays onto the sphere of the mean radius. Searches use these, because a
 *   neighbourhood there is a plain disc whatever the figure. On a plane the last two are the same.
 */
export interface Body {
  /** @internal Working memory for batches on this body. */
  readonly scratch: KernelMemory;
  /** Of noise and of datum positions. */
  readonly dimensions: 2 | 3;
  /** Only a whole body has one. */
  readonly figure?: Figure;
  /** Infinite for a plane. */
  readonly meanRadiusM: number;
  /** Metres for one unit of y. */
  readonly metresPerUnit: number;
  /** Metres for one unit of x; on a whole body, at the equator. */
  readonly metresPerX: number;
  /** Whether it is a plane whose positions are x and y times those two, so that a grid's are a grid too. */
  readonly isRectilinear: boolean;
  /** The change of x that returns to the same place; infinite for a plane. */
  readonly period: number;
  /** All of the surface, unless it is endless. */
  readonly whole: Window | undefined;
  /** A distance between map positions is at most this many times that on the ground. */
  readonly stretch: number;
  /** Between surface coordinates and longitude and latitude. A plane with no site and no CRS has none. */
  readonly projection: Projection | undefined;

  /** Writes [x, y, mapX, mapY, mapZ] from `at` on, with x brought into its usual range. */
  place(x: number, y: number, out: Float64Array, at: number): void;
  /** Writes the surface coordinates of a datum or map position, from `at` on. */
  coordinatesAt(x: number, y: number, z: number, out: Float64Array, at: number): void;
  /** Writes the datum position of each point. A plane leaves z alone. */
  positionsAt(x: Float64Array, y: Float64Array, out: Space): void;
  positionsOn(axes: Axes, out: Space): void;
  /** The same, from map positions. */
  positionsUnder(map: Space, out: Space): void;
  /** What a datum position must be multiplied by to give its map position. */
  mapScale(x: number, y: number, z: number): number;

  setFrame(x: number, y: number, frame: Frame): void;
  /** Writes the surface coordinates of the point so many metres east and north of a frame's origin. */
  move(frame: Frame, eastM: number, northM: number, out: Float64Array): void;
  distanceM(x0: number, y0: number, x1: number, y1: number): number;

  areaM2(window: Window): number;
  /** A disc that holds the window. */
  discAround(window: Window): Disc;
  /** A window that holds all ground within reach of a point. Its x may run past the usual range. */
  windowAround(x: number, y: number, reachM: number): Window;
  /** Writes the window's nearest point to (x, y), with x in the window's own range. */
  nearestIn(window: Window, x: number, y: number, out: Float64Array): void;

  /** Cells of about this side, fixed to the world. */
  lattice(sideM: number): Lattice;
}

export interface Space {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float64Array;
}

/** The map positions within `radius` of a centre, in a straight line. */
export interface Disc {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly radius: number;
  /** Planes beyond which nothing is wanted, which a search may heed. Each is a unit normal, and its distance less `radius`. */
  readonly sides?: readonly number[];
  /** Nothing will search here again, so what is found need not be remembered. */
  readonly isOnce?: boolean;
}

export const discsMeet = (a: Disc, b: Disc): boolean =>
  Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) <= (a.radius + b.radius) * (1 + 1e-9);

/** Where each part of a frame starts in its `values`. */
export const FRAME = { origin: 0, east: 3, north: 6, up: 9, bend: 12, length: 13 } as const;

/** A point on the datum with its local directions. Mutable, so that one serves any number of features. */
export class Frame {
  x = 0;
  y = 0;
  /**
   * Flat, for kernels. `bend` is 0 on a plane. Elsewhere offsets take their length from the chord, which on a sphere
   * is then bent to the great circle of that radius; on other figures `bend` is infinite.
   */
  readonly values = new Float64Array(FRAME.length);
}

/** Square cells on one or more faces. (u, v) counts cells: cell (i, j) spans u from i to i + 1. */
export interface Lattice {
  /** Along each side of a face, from 0; infinite on a plane, which also runs to negative indices. */
  readonly cellsAcross: number;
  /** No cell is larger, nor any part of one in proportion. */
  readonly largestCellM2: number;
  /** Visits every cell that touches the disc, and perhaps a few more. */
  cover(disc: Disc, visit: (face: number, i: number, j: number) => void): void;
  /** Writes [x, y, mapX, mapY, mapZ] from `at` on. */
  place(face: number, u: number, v: number, out: Float64Array, at: number): void;
  /** As `place`, but leaves x and y to `Body.coordinatesAt`. */
  placeOnMap(face: number, u: number, v: number, out: Float64Array, at: number): void;
  /** The ground's area at a place written by `place`, as a share of the largest cell's. */
  areaShare(placed: Float64Array, at: number): number;
  /** Writes [face, u, v] for a datum or map position. */
  locate(x: number, y: number, z: number, out: Float64Array): void;
  /** The corners of a square of cells, where they form a grid in surface coordinates. */
  axes?(i: number, j: number, cells: number): Axes | undefined;
}
