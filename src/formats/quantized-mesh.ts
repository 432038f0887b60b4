/** Cesium's quantized-mesh 1.0, with oct-encoded normals, for a square lattice on a sphere. */
import { boundsOf } from '../core/geometry/triangle-mesh.ts';
import { dot, plus, type Triple, times, tripleAt } from '../core/math/rotation.ts';

export const TOP_LEVEL = 32_767;
const HEADER_BYTES = 88;
const NORMALS_EXTENSION = 1;
/** In radii: so far out that it is never behind the horizon. */
const NEVER_HIDDEN = 1e6;

/** Vertices run row by row from the north-west. Positions and normals are fixed to the body. */
export interface TerrainTile {
  readonly side: number;
  readonly radiusM: number;
  readonly heightsM: Float64Array;
  readonly positions: Float64Array;
  readonly normals: Float64Array;
}

/** The point over the middle that sets last of all: 1 / cos(α + β), for a vertex α from it whose own horizon is β away. */
function occlusionPointOf({ positions, radiusM }: TerrainTile, middle: Triple): Triple {
  const up = times(middle, 1 / Math.hypot(...middle));
  let widest = 0;
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const position = tripleAt(positions, vertex);
    const lengthM = Math.hypot(...position);
    const angle = Math.acos(Math.min(1, dot(position, up) / lengthM)) + Math.acos(Math.min(1, radiusM / lengthM));
    widest = Math.max(widest, angle);
  }
  return times(up, widest < Math.PI / 2 ? 1 / Math.cos(widest) : NEVER_HIDDEN);
}

/** A unit vector as two bytes, on an unfolded octahedron (Cigolle et al. 2014). */
function octEncoded([x, y, z]: Triple): number[] {
  const [u, v] = [x, y].map((part) => part / (Math.abs(x) + Math.abs(y) + Math.abs(z)));
  const folded = (own: number, other: number) => (z < 0 ? (1 - Math.abs(other)) * (own < 0 ? -1 : 1) : own);
  return [folded(u, v), folded(v, u)].map((part) => Math.round(255 * (0.5 + part / 2)));
}

export function quantizedMesh(tile: TerrainTile): Uint8Array {
  const { side, heightsM, positions, normals } = tile;
  // Vertices are numbered as the triangles first meet them, which the code for indices needs.
  const numbers = new Map<number, number>();
  const codes: number[] = [];
  for (let square = 0; square < (side - 1) ** 2; square++) {
    const at = square + Math.floor(square / (side - 1));
    for (const vertex of [at, at + side, at + side + 1, at, at + side + 1, at + 1]) {
      codes.push(numbers.size - (numbers.get(vertex) ?? numbers.size));
      if (!numbers.has(vertex)) numbers.set(vertex, numbers.size);
    }
  }
  const order = [...numbers.keys()];
  const [lowM, highM] = [Math.min(...heightsM), Math.max(...heightsM)].map(Math.fround);
  const { min, max } = boundsOf(positions);
  const middle = times(plus(tripleAt(min, 0), tripleAt(max, 0)), 0.5);

  const view = new DataView(new ArrayBuffer(HEADER_BYTES + 29 + 8 * order.length + 2 * codes.length + 8 * side));
  let end = 0;
  const put = (type: 'Uint8' | 'Uint16' | 'Uint32' | 'Float32' | 'Float64', values: readonly number[]) => {
    for (const value of values) {
      view[`set${type}`](end, value, true);
      end += Number(type.replace(/\D+/, '')) / 8;
    }
  };
  put('Float64', middle);
  put('Float32', [lowM, highM]);
  put('Float64', [...middle, Math.hypot(...plus(tripleAt(max, 0), middle, -1)), ...occlusionPointOf(tile, middle)]);
  put('Uint32', [order.length]);
  const shares = [
    (vertex: number) => (vertex % side) / (side - 1),
    (vertex: number) => 1 - Math.floor(vertex / side) / (side - 1),
    (vertex: number) => Math.min(1, Math.max(0, (heightsM[vertex] - lowM) / (highM - lowM))) || 0,
  ];
  for (const shareOf of shares) {
    const levels = order.map((vertex) => Math.round(TOP_LEVEL * shareOf(vertex)));
    const steps = levels.map((level, at) => level - (levels[at - 1] ?? 0));
    put(
      'Uint16',
      steps.map((step) => (step << 1) ^ (step >> 31)),
    );
  }
  put('Uint32', [codes.length / 3]);
  put('Uint16', codes);
  // West, south, east and north: the first vertex of each, and the step to the next.
  for (const [first, stride] of [
    [0, side],
    [side * (side - 1), 1],
    [side - 1, side],
    [0, 1],
  ]) {
    put('Uint32', [side]);
    put(
      'Uint16',
      Array.from({ length: side }, (_, at) => numbers.get(first + at * stride) as number),
    );
  }
  put('Uint8', [NORMALS_EXTENSION]);
  put('Uint32', [2 * order.length]);
  put(
    'Uint8',
    order.flatMap((vertex) => octEncoded(tripleAt(normals, vertex))),
  );
  return new Uint8Array(view.buffer);
}
