/** Mesh parts from lattices of points: bands of a grid's rows, and bands of a cube's faces. */
import { firstCubeNode } from '../../core/geometry/cube.ts';
import { splitQuad } from '../../core/geometry/triangle-mesh.ts';
import type { MeshPart } from './part.ts';

/** Rows of points, each x, y and z in metres. A point with no data has a z of NaN. */
export interface Lattice {
  readonly width: number;
  readonly positions: Float64Array;
}

/**
 * Writes the unit normal at a point, from the chords between its neighbours; where one is missing the point stands
 * in. `sense` is 1 if, seen from outside, rows run down and columns right, and -1 for the mirror image.
 */
export function writeNormal(
  { width, positions: p }: Lattice,
  point: number,
  sense: number,
  out: Float32Array | Float64Array,
  at: number,
) {
  const column = point % width;
  const left = 3 * (column > 0 && hasData(p, point - 1) ? point - 1 : point);
  const right = 3 * (column < width - 1 && hasData(p, point + 1) ? point + 1 : point);
  const above = 3 * (point >= width && hasData(p, point - width) ? point - width : point);
  const below = 3 * (3 * (point + width) < p.length && hasData(p, point + width) ? point + width : point);
  const acrossX = p[right] - p[left];
  const acrossY = p[right + 1] - p[left + 1];
  const acrossZ = p[right + 2] - p[left + 2];
  const downX = p[below] - p[above];
  const downY = p[below + 1] - p[above + 1];
  const downZ = p[below + 2] - p[above + 2];
  const x = downY * acrossZ - downZ * acrossY;
  const y = downZ * acrossX - downX * acrossZ;
  const z = downX * acrossY - downY * acrossX;
  const length = sense * Math.sqrt(x * x + y * y + z * z);
  out[at] = length ? x / length : 0;
  out[at + 1] = length ? y / length : 0;
  out[at + 2] = length ? z / length : 1;
}

const hasData = (positions: Float64Array, point: number): boolean => !Number.isNaN(positions[3 * point + 2]);

/** The given points of a lattice, and their normals. */
function gather(lattice: Lattice, points: Uint32Array, sense: number) {
  const positions = new Float64Array(3 * points.length);
  const normals = new Float32Array(3 * points.length);
  for (let vertex = 0; vertex < points.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = lattice.positions[3 * points[vertex] + axis];
    writeNormal(lattice, points[vertex], sense, normals, 3 * vertex);
  }
  return { positions, normals };
}

/**
 * A vertex for each cell with data in `rowCount` rows of a grid from `firstRow`, and two triangles for each whole
 * square that they complete. The lattice also holds the row before and the row after, where the grid has them.
 */
export function gridPart(lattice: Lattice, firstRow: number, rowCount: number, isMirrored: boolean): MeshPart {
  const { width } = lattice;
  const borrowedPoints = firstRow > 0 ? width : 0;
  const pointCount = borrowedPoints + rowCount * width;
  const vertexAt = new Int32Array(pointCount).fill(-1);
  const points = new Uint32Array(pointCount);
  let count = 0;
  let borrowed = 0;
  for (let point = 0; point < pointCount; point++) {
    if (!hasData(lattice.positions, point)) continue;
    if (point < borrowedPoints) borrowed++;
    points[count] = point;
    vertexAt[point] = count++;
  }

  const triangles = new Uint32Array(6 * pointCount);
  const [north, south] = isMirrored ? [width, 0] : [0, width];
  let at = 0;
  for (let rowStart = 0; rowStart + width < pointCount; rowStart += width) {
    for (let point = rowStart; point < rowStart + width - 1; point++) {
      const northWest = vertexAt[point + north];
      const northEast = vertexAt[point + north + 1];
      const southWest = vertexAt[point + south];
      const southEast = vertexAt[point + south + 1];
      if ((northWest | northEast | southWest | southEast) < 0) continue;
      triangles[at++] = northWest;
      triangles[at++] = southWest;
      triangles[at++] = southEast;
      triangles[at++] = northWest;
      triangles[at++] = southEast;
      triangles[at++] = northEast;
    }
  }

  // Right unless earlier rows lack data, which the writer corrects.
  const firstVertex = firstRow * width;
  const numbers = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) numbers[vertex] = firstVertex - borrowed + vertex;
  const vertices = gather(lattice, points.subarray(0, count), isMirrored ? -1 : 1);
  return { ...vertices, triangles: triangles.subarray(0, at), numbers, firstVertex };
}

/** For each face, how many of its first columns, last columns, first rows and last rows earlier faces hold. */
const SHARED_LINES = [
  [0, 0, 0, 0],
  [0, 0, 1, 0],
  [0, 1, 1, 0],
  [0, 1, 1, 0],
  [1, 1, 1, 0],
  [1, 1, 1, 1],
];

/** How many distinct vertices come before a row of a face. */
function verticesBefore(face: number, j: number, q: number): number {
  const [left, right, top, bottom] = SHARED_LINES[face];
  const rows = Math.max(0, Math.min(j, q + 1 - bottom) - top);
  return (face > 0 ? verticesBefore(face - 1, q + 1, q) : 0) + rows * (q + 1 - left - right);
}

/** A node's place among the 6q² + 2 distinct vertices, which keep ICQ's order. */
function vertexNumber(node: number, q: number): number {
  const row = Math.floor(node / (q + 1));
  const face = Math.floor(row / (q + 1));
  return verticesBefore(face, row % (q + 1), q) + (node % (q + 1)) - SHARED_LINES[face][0];
}

/**
 * `rowCount` rows of quads of a cube's face from `firstRow`, joined to the other faces. The lattice holds their
 * nodes inside a border one point wide, which may lie beyond the face.
 */
export function cubePart(lattice: Lattice, q: number, face: number, firstRow: number, rowCount: number): MeshPart {
  const points = new Uint32Array((rowCount + 1) * (q + 1));
  const numbers = new Uint32Array(points.length);
  for (let row = 0, vertex = 0; row <= rowCount; row++) {
    for (let i = 0; i <= q; i++, vertex++) {
      points[vertex] = (row + 1) * lattice.width + i + 1;
      numbers[vertex] = vertexNumber(firstCubeNode(face, i, firstRow + row, q), q);
    }
  }
  const { positions, normals } = gather(lattice, points, 1);
  const triangles = new Uint32Array(6 * rowCount * q);
  for (let row = 0, at = 0; row < rowCount; row++) {
    for (let vertex = row * (q + 1); vertex < row * (q + 1) + q; vertex++, at += 6) {
      splitQuad(positions, vertex, vertex + q + 1, vertex + q + 2, vertex + 1, triangles, at);
    }
  }
  return { positions, normals, triangles, numbers, firstVertex: verticesBefore(face, firstRow && firstRow + 1, q) };
}
