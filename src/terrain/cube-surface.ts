/** The ground of a whole body at the nodes of the equiangular cube. */
import { cubeCoordinate, cubeRay, cubeTangent } from '../core/geometry/cube.ts';
import { type Tile, tileAt, tileCount } from '../core/geometry/grid.ts';
import { formatNumber, refuse } from '../core/input/errors.ts';
import { clamp } from '../core/math/curves.ts';
import type { Space } from './bodies/body.ts';
import type { Ground } from './ground.ts';
import { BATCH_SIDE, Samples } from './samples.ts';

/** Nodes beyond a face's edge stop here, short of 2, where its plane ends. */
const MAX_COORDINATE = 1.75;

/** Rows of one face's nodes. Columns and rows may run one past the face, for normals. */
export interface CubeRows extends Tile {
  readonly q: number;
  readonly face: number;
}

/** The side of a cell at the middle of a face. */
export const cubeSpacingM = ({ body }: Ground, q: number): number => (Math.PI * body.meanRadiusM) / (2 * q);

/** The nodes of some rows, as a batch within the caller's scope. */
function nodesOf(
  { body, scratch }: Ground,
  { q, face, column, row, width, height }: CubeRows,
  spacingM: number,
): Samples {
  const tangentAt = (index: number) => cubeTangent(clamp(cubeCoordinate(index, q), -MAX_COORDINATE, MAX_COORDINATE));
  const us = new Float64Array(width).map((_, i) => tangentAt(column + i));
  const [x, y, z] = [0, 1, 2].map(() => scratch.array(Float64Array, width * height));
  const ray = new Float64Array(3);
  for (let j = 0, node = 0; j < height; j++) {
    const v = tangentAt(row + j);
    for (let i = 0; i < width; i++, node++) {
      cubeRay(face, us[i], v, ray);
      x[node] = ray[0] * body.meanRadiusM;
      y[node] = ray[1] * body.meanRadiusM;
      z[node] = ray[2] * body.meanRadiusM;
    }
  }
  return new Samples(body, { map: { x, y, z } }, spacingM);
}

/** Writes x, y and z of the ground along the ray through one node. */
function reachGround({ x, y, z }: Space, node: number, heightM: number, out: Float64Array, at: number): void {
  const stretch = 1 + heightM / Math.sqrt(x[node] * x[node] + y[node] * y[node] + z[node] * z[node]);
  if (stretch <= 0)
    refuse(
      'layers',
      `a height of ${formatNumber(heightM)} m lies beyond the body's centre; make them shallower, or the body larger`,
    );
  out[at] = x[node] * stretch;
  out[at + 1] = y[node] * stretch;
  out[at + 2] = z[node] * stretch;
}

/** A closed surface needs a height everywhere, and any that was made up would pass for measured. */
function refuseVoids(nodes: Samples, heightsM: Float64Array): void {
  const node = heightsM.findIndex(Number.isNaN);
  if (node < 0) return;
  const { x, y } = nodes.coordinates;
  refuse(
    'base',
    `has no data at longitude ${x[node].toFixed(2)}°, latitude ${y[node].toFixed(2)}°, and a mesh of the whole body ` +
      'needs a height everywhere; fill the void from another DEM with a "chain" base, or write a terrain_mesh, which leaves holes',
  );
}

/** Body-fixed x, y and z in metres for each node of a rows, row by row. A picture may lay voids on the datum. */
export function surfaceOnCube(
  ground: Ground,
  rows: CubeRows,
  spacingM: number,
  voids: 'refuse' | 'level' = 'refuse',
): Float64Array {
  const positions = new Float64Array(3 * rows.width * rows.height);
  // In squares, since layers search a disc around each batch.
  for (let index = 0; index < tileCount(rows, BATCH_SIDE); index++) {
    const { column, row, width, height } = tileAt(rows, BATCH_SIDE, index);
    ground.scratch.scoped(() => {
      const nodes = nodesOf(
        ground,
        { ...rows, column: rows.column + column, row: rows.row + row, width, height },
        spacingM,
      );
      const heightsM = ground.evaluate(nodes);
      if (voids === 'refuse') refuseVoids(nodes, heightsM);
      const datum = nodes.positions as Space;
      for (let j = 0, node = 0; j < height; j++) {
        for (let i = 0; i < width; i++, node++)
          reachGround(datum, node, heightsM[node] || 0, positions, 3 * ((row + j) * rows.width + column + i));
      }
    });
  }
  return positions;
}

/** Cuts six faces, each of so many columns and rows, into runs of rows of about `samples`. */
export function cutIntoRows(q: number, side: number, samples: number): CubeRows[] {
  const rows = Math.ceil(samples / side);
  const perFace = Math.ceil(side / rows);
  return Array.from({ length: 6 * perFace }, (_, index) => {
    const row = (index % perFace) * rows;
    return { q, face: Math.floor(index / perFace), column: 0, row, width: side, height: Math.min(rows, side - row) };
  });
}
