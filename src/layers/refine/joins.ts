/**
 * Each face of a whole body is refined on its own, a little past its edges. There the faces are blended, level by
 * level and over a few of that level's cells, so that each finer level grows from one ground and shows no seam.
 */
import { CUBE_FACES, cubeDirection, type Vector } from '../../core/geometry/cube.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { type LevelGrid, type Made, type Make, Patches, planeOf } from './patches.ts';
import { readPoints } from './reading.ts';
import { onCube } from './sheet.ts';

/** The blend reaches this many cells to each side of an edge. */
const REACH_CELLS = 2;

/** The cells that take some of a face's ground, with their places on it and its weight at each. */
interface Share {
  readonly cells: number[];
  readonly x: number[];
  readonly y: number[];
  readonly weights: number[];
}

function sharesOf(face: number, tile: Tile, across: number): Share[] {
  const shares = CUBE_FACES.map((): Share => ({ cells: [], x: [], y: [], weights: [] }));
  const ray: Vector = [0, 0, 0];
  const along = (axis: Vector) => ray[0] * axis[0] + ray[1] * axis[1] + ray[2] * axis[2];
  const within = (place: number) => smoothstep(0.5 + Math.min(place, across - place) / (2 * REACH_CELLS));
  const add = (other: number, cell: number, u: number, v: number) => {
    const weight = within(u) * within(v);
    if (weight === 0) return;
    const { cells, x, y, weights } = shares[other];
    cells.push(cell);
    x.push(u - 0.5);
    y.push(v - 0.5);
    weights.push(weight);
  };
  for (let cell = 0; cell < tile.width * tile.height; cell++) {
    const [u, v] = [tile.column + (cell % tile.width) + 0.5, tile.row + Math.floor(cell / tile.width) + 0.5];
    add(face, cell, u, v);
    if (within(u) * within(v) === 1) continue;
    cubeDirection(face, onCube(u, across), onCube(v, across), ray);
    for (const [other, axes] of CUBE_FACES.entries()) {
      const depth = along(axes.centre);
      const placeOn = (axis: Vector) => across * (0.5 + Math.atan2(along(axis), depth) / (Math.PI / 2));
      if (other !== face && depth > 0) add(other, cell, placeOn(axes.across), placeOn(axes.down));
    }
  }
  return shares;
}

function blend(alone: Patches, planeCount: number, shares: Share[], { width, height }: Tile, datumM: number): Made {
  const totals = new Float64Array(width * height);
  for (const { cells, weights } of shares) for (const [i, cell] of cells.entries()) totals[cell] += weights[i];
  const planes = Array.from({ length: planeCount }, (_, plane) => {
    const sums = new Float64Array(totals.length);
    for (const [face, { cells, x, y, weights }] of shares.entries()) {
      const values = readPoints(alone, plane, face, x, y);
      for (let i = 0; i < cells.length; i++) sums[cells[i]] += (weights[i] / totals[cells[i]]) * values[i];
    }
    // The spline may take the other planes below zero.
    const stored = alone.scratch.array(Float32Array, sums.length);
    stored.set(sums.map((value) => (plane === 0 ? (value - datumM) / alone.cellM : Math.max(0, value))));
    return planeOf(stored, width);
  });
  return { datumM, planes };
}

/** A level whose faces agree. `make` gives a face's own ground, and `datumOf` the datum that it uses. */
export function joined(
  grid: LevelGrid,
  cellsAcross: number,
  planeCount: number,
  make: Make,
  datumOf: (face: number, tile: Tile) => number,
): Patches {
  const alone = new Patches(grid, make);
  const isInside = (first: number, count: number) => first >= REACH_CELLS && first + count <= cellsAcross - REACH_CELLS;
  return new Patches(grid, (face, tile) =>
    isInside(tile.column, tile.width) && isInside(tile.row, tile.height)
      ? make(face, tile)
      : blend(alone, planeCount, sharesOf(face, tile, cellsAcross), tile, datumOf(face, tile)),
  );
}
