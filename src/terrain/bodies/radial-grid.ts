import {
  CUBE_FACES,
  cubeCoordinate,
  cubeDirection,
  cubeNodeCount,
  cubeTangent,
  firstCubeNode,
  type Vector,
} from '../../core/geometry/cube.ts';
import { boundsOf, type TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';

/** A star-shaped body, as its radius along every node of the equiangular cube. */
export interface RadialGrid {
  /** Intervals along a face's edge. */
  q: number;
  /** 6 (q + 1)² radii in ICQ order: node (i, j) of a face is at (face (q + 1) + j)(q + 1) + i. */
  radiiM: Float64Array | Float32Array;
  /** Of the model that it was sampled from, which may be far fewer than its nodes. */
  vertexCount?: number;
}

export interface CurvedMesh extends TriangleMesh {
  /** For the edge after each corner of each triangle: how far the surface lies beyond its middle, along the ray. */
  readonly bulges?: Float32Array;
}

/** Triangles are enlarged by this share, far more than rounding error, so that no ray slips between two. */
const OVERLAP = 1e-9;
/** Rays that still miss try again with this, which closes cracks between repeated vertices that were rounded apart. */
const CRACK_OVERLAP = 1e-2;
/** Crossings of one ray that differ by more than this share of its radius are separate sheets of surface. */
const SHEET_GAP = 1e-4;
/** Finer grids are float32, to halve their hundreds of megabytes. */
const MAX_FLOAT64_Q = 1024;

/**
 * The rays from the origin through a cube's nodes. On a face the ray through (u, v) runs along (u, v, 1), so a
 * triangle's outline is three straight lines there and can be filled row by row, at a cost that follows its size.
 */
class CubeRays {
  /** The outermost crossing of each ray, or 0 for none. */
  readonly radii: Float64Array | Float32Array;
  /** 1 where a ray crosses more than one sheet of surface. */
  readonly folded: Uint8Array;
  private readonly tangents: Float64Array;
  /** The triangle in hand, in a face's own axes. */
  private readonly corners = new Float64Array(9);
  /** For each of its edges, the normal of the plane through that edge and the origin. */
  private readonly sides = new Float64Array(9);
  private readonly bulges = new Float64Array(3);

  constructor(readonly q: number) {
    this.radii = new (q > MAX_FLOAT64_Q ? Float32Array : Float64Array)(cubeNodeCount(q));
    this.folded = new Uint8Array(cubeNodeCount(q));
    this.tangents = Float64Array.from({ length: q + 1 }, (_, index) => cubeTangent(cubeCoordinate(index, q)));
  }

  cast({ positions, triangles, bulges }: CurvedMesh, overlap: number): this {
    const { corners } = this;
    const local = new Float64Array(positions.length);
    const outside = new Uint8Array(positions.length / 3);
    for (let face = 0; face < 6; face++) {
      turnToFace(positions, face, local, outside);
      for (let at = 0; at < triangles.length; at += 3) {
        const a = triangles[at];
        const b = triangles[at + 1];
        const c = triangles[at + 2];
        if (outside[a] & outside[b] & outside[c]) continue;
        for (let axis = 0; axis < 3; axis++) {
          const first = local[3 * a + axis];
          const second = local[3 * b + axis];
          const third = local[3 * c + axis];
          const middle = (first + second + third) / 3;
          corners[axis] = first + overlap * (first - middle);
          corners[3 + axis] = second + overlap * (second - middle);
          corners[6 + axis] = third + overlap * (third - middle);
        }
        for (let edge = 0; bulges && edge < 3; edge++) this.bulges[edge] = bulges[at + edge];
        this.fill(face);
      }
    }
    this.joinFaces();
    return this;
  }

  /** The fractional node index at a position on the flat face. */
  private indexAt(tangent: number): number {
    return (Math.atan(tangent) * (2 / Math.PI) + 0.5) * this.q;
  }

  private fill(face: number): void {
    const { q, corners, sides, bulges, tangents, radii, folded } = this;
    let firstRow = 0;
    let lastRow = q;
    // A triangle that reaches behind the origin has no bounded image, so it tries every row.
    if (corners[2] > 0 && corners[5] > 0 && corners[8] > 0) {
      const v0 = corners[1] / corners[2];
      const v1 = corners[4] / corners[5];
      const v2 = corners[7] / corners[8];
      firstRow = Math.max(0, Math.ceil(this.indexAt(Math.min(v0, v1, v2))));
      lastRow = Math.min(q, Math.floor(this.indexAt(Math.max(v0, v1, v2))));
      if (firstRow > lastRow) return;
    }
    const volume = findSides(corners, sides);
    if (volume === 0) return;
    const normalU = sides[0] + sides[3] + sides[6];
    const normalV = sides[1] + sides[4] + sides[7];
    const normalW = sides[2] + sides[5] + sides[8];
    for (let row = firstRow; row <= lastRow; row++) {
      const v = tangents[row];
      let left = -2;
      let right = 2;
      for (let side = 0; side < 9; side += 3) {
        const rest = sides[side + 1] * v + sides[side + 2];
        if (sides[side] > 0) left = Math.max(left, -rest / sides[side]);
        else if (sides[side] < 0) right = Math.min(right, -rest / sides[side]);
        else if (rest < 0) left = Infinity;
      }
      if (left > right) continue;
      const lastColumn = Math.min(q, Math.floor(this.indexAt(right)));
      for (let column = Math.max(0, Math.ceil(this.indexAt(left))); column <= lastColumn; column++) {
        const u = tangents[column];
        const node = (face * (q + 1) + row) * (q + 1) + column;
        const perWhole = 1 / (normalU * u + normalV * v + normalW);
        // Each corner's share of the crossing comes from the side opposite.
        const a = (sides[3] * u + sides[4] * v + sides[5]) * perWhole;
        const b = (sides[6] * u + sides[7] * v + sides[8]) * perWhole;
        const c = 1 - a - b;
        const bulge = 4 * (a * b * bulges[0] + b * c * bulges[1] + c * a * bulges[2]);
        const radius = volume * Math.sqrt(u * u + v * v + 1) * perWhole + bulge;
        const before = radii[node];
        if (before > 0 && Math.abs(radius - before) > SHEET_GAP * radius) folded[node] = 1;
        if (radius > before) radii[node] = radius;
      }
    }
  }

  /** Gives every copy of a node on the cube's edges the same bits. */
  private joinFaces(): void {
    const { q, radii } = this;
    for (let face = 1; face < 6; face++) {
      for (let j = 0; j <= q; j++) {
        for (let i = 0; i <= q; i += j === 0 || j === q ? 1 : q) {
          radii[(face * (q + 1) + j) * (q + 1) + i] = radii[firstCubeNode(face, i, j, q)];
        }
      }
    }
  }
}

/** Writes each vertex in a face's axes, and a bit for each of the face's edges that it lies well beyond. */
function turnToFace(positions: Float64Array, face: number, local: Float64Array, outside: Uint8Array): void {
  const { centre, across, down } = CUBE_FACES[face];
  for (let vertex = 0; vertex < outside.length; vertex++) {
    const x = positions[3 * vertex];
    const y = positions[3 * vertex + 1];
    const z = positions[3 * vertex + 2];
    const u = x * across[0] + y * across[1] + z * across[2];
    const v = x * down[0] + y * down[1] + z * down[2];
    const w = x * centre[0] + y * centre[1] + z * centre[2];
    local[3 * vertex] = u;
    local[3 * vertex + 1] = v;
    local[3 * vertex + 2] = w;
    const edge = w * (1 + CRACK_OVERLAP);
    outside[vertex] = (u > edge ? 1 : 0) | (u < -edge ? 2 : 0) | (v > edge ? 4 : 0) | (v < -edge ? 8 : 0);
  }
}

/**
 * Writes the normals A × B, B × C and C × A, turned toward the triangle whichever way it is wound. Returns
 * |A · (B × C)|, or 0 for a triangle that the origin sees edge-on.
 */
function findSides(corners: Float64Array, sides: Float64Array): number {
  let size = 0;
  for (let from = 0; from < 9; from += 3) {
    const to = (from + 3) % 9;
    // Crossing with the edge, not the far corner, keeps the digits of a small triangle.
    const u = corners[to] - corners[from];
    const v = corners[to + 1] - corners[from + 1];
    const w = corners[to + 2] - corners[from + 2];
    sides[from] = corners[from + 1] * w - corners[from + 2] * v;
    sides[from + 1] = corners[from + 2] * u - corners[from] * w;
    sides[from + 2] = corners[from] * v - corners[from + 1] * u;
    size += sides[from] ** 2 + sides[from + 1] ** 2 + sides[from + 2] ** 2;
  }
  const volume = sides[0] * corners[6] + sides[1] * corners[7] + sides[2] * corners[8];
  if (volume * volume <= 1e-26 * size * (corners[6] ** 2 + corners[7] ** 2 + corners[8] ** 2)) return 0;
  if (volume < 0) for (let part = 0; part < 9; part++) sides[part] = -sides[part];
  return Math.abs(volume);
}

function placeOf(node: number, q: number): string {
  const row = Math.floor(node / (q + 1));
  const ray: Vector = [0, 0, 0];
  cubeDirection(Math.floor(row / (q + 1)), cubeCoordinate(node % (q + 1), q), cubeCoordinate(row % (q + 1), q), ray);
  const degrees = (radians: number) => ((radians * 180) / Math.PI).toFixed(1);
  return `longitude ${degrees(Math.atan2(ray[1], ray[0]))}°, latitude ${degrees(Math.asin(ray[2]))}°`;
}

const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

function countOf(values: Float64Array | Float32Array | Uint8Array, wanted: number): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (values[at] === wanted) count++;
  return count;
}

function refuseMisses(mesh: TriangleMesh, { q, radii, folded }: CubeRays): never {
  const misses = countOf(radii, 0);
  const share = `${percent(misses / radii.length)} of the rays from the origin meet no surface`;
  // From outside a closed mesh, every ray that enters it also leaves.
  if (misses < 0.4 * radii.length && 2 * countOf(folded, 1) < radii.length - misses) {
    throw new InputError(`the mesh has holes: ${share}, as at ${placeOf(radii.indexOf(0), q)}; close them`);
  }
  const { min, max } = boundsOf(mesh.positions);
  const offsetM = Math.hypot(...min.map((low, axis) => (low + max[axis]) / 2));
  throw new InputError(
    `the mesh does not enclose its origin: ${share}, and its middle is ${formatNumber(offsetM)} m away; ` +
      'a shape model must be closed, with the origin inside it',
  );
}

/** The outermost crossing of a mesh, in metres, by each ray from its origin. Its winding does not matter. */
export function resampleRadially(mesh: CurvedMesh, q: number, warn: (message: string) => void): RadialGrid {
  const rays = new CubeRays(q).cast(mesh, OVERLAP);
  const { radii, folded } = rays;
  if (radii.includes(0)) {
    const wider = new CubeRays(q).cast(mesh, CRACK_OVERLAP).radii;
    for (let node = 0; node < radii.length; node++) radii[node] ||= wider[node];
    if (radii.includes(0)) refuseMisses(mesh, rays);
  }
  if (folded.includes(1)) {
    warn(
      `the body is not star-shaped: ${percent(countOf(folded, 1) / folded.length)} of the rays from its origin cross ` +
        `the surface more than once, as at ${placeOf(folded.indexOf(1), q)}; the space under overhangs is filled in`,
    );
  }
  return { q, radiiM: radii };
}
