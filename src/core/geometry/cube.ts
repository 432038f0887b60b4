/**
 * The equiangular cube (Ronchi, Iacono and Paolucci 1996), with its faces in the order of Gaskell's ICQ format.
 * A face's coordinates a and b run from -1 to 1, in equal steps of angle along its two middle lines.
 */
export type Vector = [number, number, number];

/** `across` is the way a and ICQ's I grow, `down` the way b and J do. across × down points inward. */
export const CUBE_FACES: { centre: Vector; across: Vector; down: Vector }[] = [
  { centre: [0, 0, 1], across: [1, 0, 0], down: [0, -1, 0] },
  { centre: [0, -1, 0], across: [1, 0, 0], down: [0, 0, -1] },
  { centre: [-1, 0, 0], across: [0, -1, 0], down: [0, 0, -1] },
  { centre: [0, 1, 0], across: [-1, 0, 0], down: [0, 0, -1] },
  { centre: [1, 0, 0], across: [0, 1, 0], down: [0, 0, -1] },
  { centre: [0, 0, -1], across: [1, 0, 0], down: [0, 1, 0] },
];

const EIGHTH_TURN = Math.PI / 4;

/** The coordinate of node `index` of 0 to `q`. Unlike 2·index/q - 1, it is exactly odd about the middle. */
export const cubeCoordinate = (index: number, q: number): number => (2 * index - q) / q;

/** tan(aπ/4): where a coordinate lies on the flat face. Exactly odd, and exact at the edges. */
export function cubeTangent(a: number): number {
  const size = Math.abs(a);
  const tangent = size === 1 ? 1 : Math.tan(size * EIGHTH_TURN);
  return a < 0 ? -tangent : tangent;
}

/** Writes the unit vector through a point of a face. Faces that share the point give the same bits. */
export function cubeDirection(face: number, a: number, b: number, out: Float64Array | Vector): void {
  cubeRay(face, cubeTangent(a), cubeTangent(b), out);
}

/** As `cubeDirection`, from tangents that a lattice has worked out once. */
export function cubeRay(face: number, u: number, v: number, out: Float64Array | Vector): void {
  const { centre, across, down } = CUBE_FACES[face];
  const x = centre[0] + u * across[0] + v * down[0];
  const y = centre[1] + u * across[1] + v * down[1];
  const z = centre[2] + u * across[2] + v * down[2];
  const length = Math.sqrt(x * x + y * y + z * z);
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
}

/** Writes [face, a, b] for a direction of any length above 0. */
export function cubeLocate(x: number, y: number, z: number, out: Float64Array | Vector): void {
  const sizeX = Math.abs(x);
  const sizeY = Math.abs(y);
  const sizeZ = Math.abs(z);
  const depth = Math.max(sizeX, sizeY, sizeZ);
  const face = depth === sizeZ ? (z > 0 ? 0 : 5) : depth === sizeY ? (y > 0 ? 3 : 1) : x > 0 ? 4 : 2;
  const { across, down } = CUBE_FACES[face];
  out[0] = face;
  out[1] = Math.atan((x * across[0] + y * across[1] + z * across[2]) / depth) / EIGHTH_TURN;
  out[2] = Math.atan((x * down[0] + y * down[1] + z * down[2]) / depth) / EIGHTH_TURN;
}

/** Nodes in all six faces of q by q cells, with those on edges counted once for each face. */
export const cubeNodeCount = (q: number): number => 6 * (q + 1) ** 2;

/** Where node (i, j) of a face first appears in ICQ order: on an earlier face, if it lies on an edge of one. */
export function firstCubeNode(face: number, i: number, j: number, q: number): number {
  if (i > 0 && i < q && j > 0 && j < q) return (face * (q + 1) + j) * (q + 1) + i;
  const { centre, across, down } = CUBE_FACES[face];
  const point = centre.map((part, axis) => q * part + (2 * i - q) * across[axis] + (2 * j - q) * down[axis]);
  const along = (axis: Vector) => point[0] * axis[0] + point[1] * axis[1] + point[2] * axis[2];
  const first = CUBE_FACES.findIndex((other) => along(other.centre) === q);
  const row = (along(CUBE_FACES[first].down) + q) / 2;
  return (first * (q + 1) + row) * (q + 1) + (along(CUBE_FACES[first].across) + q) / 2;
}
