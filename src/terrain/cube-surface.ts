/** The ground of a whole body at the nodes of the equiangular cube. */
import { cubeCoordinate, cubeRay, cubeTangent } from '../core/geometry/cube.ts';
import { type Tile, tileAt, tileCount } from '../core/geometry/grid.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { clamp } from '../core/math/curves.ts';
import type { Points } from '../core/math/points.ts';
import { writeLongitudeLatitude } from './bodies/cube-lattice.ts';
import type { Figure } from './bodies/figures.ts';
import type { Ground } from './ground.ts';
import { BATCH_SIDE } from './samples.ts';

/** Nodes beyond a face's edge stop here, short of 2, where its plane ends. */
const MAX_COORDINATE = 1.75;

/** Rows of one face's nodes. Columns and rows may run one past the face, for normals. */
export interface CubeRows extends Tile {
  readonly q: number;
  readonly face: number;
}

/** The side of a cell at the middle of a face. */
export const cubeSpacingM = ({ body }: Ground, q: number): number => (Math.PI * body.meanRadiusM) / (2 * q);

/** The unit vector, and the longitude and latitude, of each node of a band. */
function nodesOf({ q, face, column, row, width, height }: CubeRows) {
  const tangentAt = (index: number) => cubeTangent(clamp(cubeCoordinate(index, q), -MAX_COORDINATE, MAX_COORDINATE));
  const us = new Float64Array(width).map((_, i) => tangentAt(column + i));
  const rays = new Float64Array(3 * width * height);
  const x = new Float64Array(width * height);
  const y = new Float64Array(width * height);
  const point = new Float64Array(3);
  for (let j = 0, node = 0; j < height; j++) {
    const v = tangentAt(row + j);
    for (let i = 0; i < width; i++, node++) {
      cubeRay(face, us[i], v, point);
      for (let axis = 0; axis < 3; axis++) rays[3 * node + axis] = point[axis];
      writeLongitudeLatitude(point[0], point[1], point[2], point, 0);
      x[node] = point[0];
      y[node] = point[1];
    }
  }
  return { rays, x, y };
}

/** Stretches each unit vector out to the ground. */
function reachGround(rays: Float64Array, figure: Figure, heightsM: Float64Array): void {
  for (let node = 0, at = 0; node < heightsM.length; node++, at += 3) {
    const radiusM = figure.radiusM(rays[at], rays[at + 1], rays[at + 2]) + (heightsM[node] || 0);
    if (radiusM <= 0)
      refuse(
        'layers',
        `a height of ${formatNumber(heightsM[node])} m lies beyond the body's centre; make them shallower, or the body larger`,
      );
    for (let axis = 0; axis < 3; axis++) rays[at + axis] *= radiusM;
  }
}

/** A closed surface needs a height everywhere, and any that was made up would pass for measured. */
function refuseVoids({ x, y }: Points, heightsM: Float64Array): void {
  const node = heightsM.findIndex(Number.isNaN);
  if (node < 0) return;
  refuse(
    'base',
    `has no data at longitude ${x[node].toFixed(2)}°, latitude ${y[node].toFixed(2)}°, and a mesh of the whole body ` +
      'needs a height everywhere; fill the void from another DEM with a "chain" base, or write a terrain_mesh, which leaves holes',
  );
}

/** Body-fixed x, y and z in metres for each node of a band, row by row. A picture may lay voids on the datum. */
export function surfaceOnCube(
  ground: Ground,
  band: CubeRows,
  spacingM: number,
  voids: 'refuse' | 'level' = 'refuse',
): Float64Array {
  const positions = new Float64Array(3 * band.width * band.height);
  // In squares, since layers search a disc around each batch.
  for (let index = 0; index < tileCount(band, BATCH_SIDE); index++) {
    const { column, row, width, height } = tileAt(band, BATCH_SIDE, index);
    const { rays, x, y } = nodesOf({ ...band, column: band.column + column, row: band.row + row, width, height });
    const heightsM = ground.heightsAt({ x, y }, spacingM);
    if (voids === 'refuse') refuseVoids({ x, y }, heightsM);
    reachGround(rays, ground.body.figure as Figure, heightsM);
    for (let j = 0; j < height; j++) {
      positions.set(rays.subarray(3 * j * width, 3 * (j + 1) * width), 3 * ((row + j) * band.width + column));
    }
  }
  return positions;
}

/** Cuts six faces, each of so many columns and rows, into bands of about `samples`. */
export function cutIntoRows(q: number, side: number, samples: number): CubeRows[] {
  const rows = Math.ceil(samples / side);
  const perFace = Math.ceil(side / rows);
  return Array.from({ length: 6 * perFace }, (_, index) => {
    const row = (index % perFace) * rows;
    return { q, face: Math.floor(index / perFace), column: 0, row, width: side, height: Math.min(rows, side - row) };
  });
}
