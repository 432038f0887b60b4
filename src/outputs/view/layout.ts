/** How the 3D view cuts the ground into quadtrees: a few over a rectangle of a plane, or one on each face of a cube. */

import { cubeDirection, cubeLocate, cubeRay, cubeTangent, type Vector } from '../../core/geometry/cube.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { type Triple, times } from '../../core/math/rotation.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { writeLongitudeLatitude } from '../../terrain/bodies/cube-lattice.ts';
import { isInMetres, surfaceUnder } from '../../terrain/bodies/plane.ts';

/** Cells along the side of a finished tile. A draft has fewer. */
export const TILE_CELLS = 128;
const MOST_ROOTS_ACROSS = 16;
/** Enough to read coordinates off the widest map to a ten-thousandth of its width. */
const BENT_CELLS = 32;

export type Layout = { readonly lastLevel: number; readonly rootSideM: number } & (
  | {
      readonly kind: 'plane' /** In metres. */;
      readonly window: Window;
      readonly columns: number;
      readonly rows: number;
      /** Where surface coordinates are not metres: x and y at each node of a square lattice over the window. */
      readonly coordinates?: readonly number[];
    }
  | { readonly kind: 'globe'; readonly radiusM: number }
);

/** Tile (i, j) of the 2^level each way that cover a root. On a plane i runs east and j south. */
export interface TileKey {
  readonly root: number;
  readonly level: number;
  readonly i: number;
  readonly j: number;
}

/** A place within a root, with u and v from 0 to 1. */
export interface RootPlace {
  readonly root: number;
  readonly u: number;
  readonly v: number;
}

/** The window matters only on a plane. The finest tiles have about `finestM` between samples. */
export function layoutOver(body: Body, surface: Window, finestM: number): Layout {
  const levelsOf = (rootSideM: number) => ({
    rootSideM,
    lastLevel: clamp(Math.round(Math.log2(rootSideM / TILE_CELLS / finestM)), 0, 30),
  });
  if (body.whole) return { kind: 'globe', radiusM: body.meanRadiusM, ...levelsOf(90 * body.metresPerUnit) };
  const window = inMetres(body, surface);
  const [widthM, heightM] = [window.maxX - window.minX, window.maxY - window.minY];
  const [columns, rows] = [widthM / heightM, heightM / widthM].map((aspect) =>
    clamp(Math.round(aspect), 1, MOST_ROOTS_ACROSS),
  );
  return {
    kind: 'plane',
    window,
    columns,
    rows,
    coordinates: isInMetres(body) ? undefined : nodesOver(body, window),
    ...levelsOf(Math.max(widthM / columns, heightM / rows)),
  };
}

function inMetres(body: Body, { minX, minY, maxX, maxY }: Window): Window {
  const [x, y, z] = [0, 0, 0].map(() => new Float64Array(9));
  const [xs, ys] = [Float64Array.of(minX, (minX + maxX) / 2, maxX), Float64Array.of(minY, (minY + maxY) / 2, maxY)];
  body.positionsOn({ xs, ys }, { x, y, z });
  return { minX: Math.min(...x), minY: Math.min(...y), maxX: Math.max(...x), maxY: Math.max(...y) };
}

function nodesOver(body: Body, { minX, minY, maxX, maxY }: Window): number[] {
  const cells = body.isRectilinear ? 1 : BENT_CELLS;
  const nodes = new Float64Array(2 * (cells + 1) ** 2);
  for (let node = 0; node < nodes.length / 2; node++) {
    const [i, j] = [node % (cells + 1), Math.floor(node / (cells + 1))];
    body.coordinatesAt(lerp(minX, maxX, i / cells), lerp(minY, maxY, j / cells), 0, nodes, 2 * node);
  }
  return [...nodes];
}

export const rootCount = (layout: Layout): number => (layout.kind === 'globe' ? 6 : layout.columns * layout.rows);

export const sideOf = (layout: Layout, { level }: TileKey): number => layout.rootSideM / 2 ** level;

export const nameOf = ({ root, level, i, j }: TileKey): string => `${root}/${level}/${i}/${j}`;

export const childrenOf = ({ root, level, i, j }: TileKey): TileKey[] =>
  [0, 1, 2, 3].map((corner) => ({ root, level: level + 1, i: 2 * i + (corner & 1), j: 2 * j + (corner >> 1) }));

export const holds = (layout: Layout, { root, level, i, j }: TileKey): boolean =>
  root < rootCount(layout) && level <= layout.lastLevel && Math.max(i, j) < 2 ** level;

/** A place as shares of a tile's side, which lie from 0 to 1 if it is within the tile. */
export const withinTile = ({ level, i, j }: TileKey, { u, v }: RootPlace): [number, number] => [
  u * 2 ** level - i,
  v * 2 ** level - j,
];

/** The point at height 0 under shares of a tile's side; on a whole body, on the sphere of its mean radius. */
export function pointOf(layout: Layout, { root, level, i, j }: TileKey, across: number, down: number): Triple {
  const [u, v] = [(i + across) / 2 ** level, (j + down) / 2 ** level];
  if (layout.kind === 'plane') {
    const { window, columns, rows } = layout;
    const x = lerp(window.minX, window.maxX, ((root % columns) + u) / columns);
    return [x, lerp(window.maxY, window.minY, (Math.floor(root / columns) + v) / rows), 0];
  }
  const direction: Vector = [0, 0, 0];
  cubeDirection(root, 2 * u - 1, 2 * v - 1, direction);
  return times(direction, layout.radiusM);
}

/** What lies under a point in space. Beyond a plane's window, u or v is outside 0 to 1. */
export function locate(layout: Layout, [x, y, z]: Triple): RootPlace {
  if (layout.kind === 'globe') {
    const found: Vector = [0, 0, 0];
    cubeLocate(x, y, z, found);
    return { root: found[0], u: clamp((found[1] + 1) / 2, 0, 1), v: clamp((found[2] + 1) / 2, 0, 1) };
  }
  const { window, columns, rows } = layout;
  const east = (columns * (x - window.minX)) / (window.maxX - window.minX);
  const south = (rows * (window.maxY - y)) / (window.maxY - window.minY);
  const [column, row] = [clamp(Math.floor(east), 0, columns - 1), clamp(Math.floor(south), 0, rows - 1)];
  return { root: row * columns + column, u: east - column, v: south - row };
}

/** The x and y that a config would give for a point in space. */
export function coordinatesOf(layout: Layout, [x, y, z]: Triple): [number, number] {
  if (layout.kind === 'plane') {
    const { window, coordinates: nodes } = layout;
    if (!nodes) return [x, y];
    const side = Math.sqrt(nodes.length / 2);
    const u = ((side - 1) * (x - window.minX)) / (window.maxX - window.minX);
    const v = ((side - 1) * (y - window.minY)) / (window.maxY - window.minY);
    const [i, j] = [u, v].map((place) => clamp(Math.floor(place), 0, side - 2));
    const along = (at: number) => lerp(nodes[at], nodes[at + 2], u - i);
    const within = (at: number) => lerp(along(at), along(at + 2 * side), v - j);
    return [within(2 * (j * side + i)), within(2 * (j * side + i) + 1)];
  }
  const degrees = new Float64Array(2);
  writeLongitudeLatitude(x, y, z, degrees, 0);
  return [degrees[0], degrees[1]];
}

/** The corners of a tile's cells, row by row, and a ring more around them from which its edges take their slopes. */
export function placesOf(body: Body, layout: Layout, key: TileKey, cells: number): Axes | Points {
  const shares = Float64Array.from({ length: cells + 3 }, (_, node) => (node - 1) / cells);
  if (layout.kind === 'plane') {
    const xs = shares.map((share) => pointOf(layout, key, share, 0)[0]);
    return surfaceUnder(body, { xs, ys: shares.map((share) => pointOf(layout, key, 0, share)[1]) });
  }
  const [us, vs] = [key.i, key.j].map((first) =>
    shares.map((share) => cubeTangent((2 * (first + share)) / 2 ** key.level - 1)),
  );
  const [x, y] = [new Float64Array(shares.length ** 2), new Float64Array(shares.length ** 2)];
  const found = new Float64Array(3);
  for (let node = 0; node < x.length; node++) {
    cubeRay(key.root, us[node % us.length], vs[Math.floor(node / us.length)], found);
    writeLongitudeLatitude(found[0], found[1], found[2], found, 0);
    x[node] = found[0];
    y[node] = found[1];
  }
  return { x, y };
}
