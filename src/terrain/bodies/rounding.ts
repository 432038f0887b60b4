/** Rounds off a mesh's facets, so that its surface is smooth and still passes through its vertices. */

import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { nextCorner } from '../../core/geometry/triangle-mesh.ts';
import { cross, dot, plus, tripleAt, unit } from '../../core/math/rotation.ts';
import { LEAST_COSINE } from './figures.ts';
import type { CurvedMesh } from './radial-grid.ts';

/** Facets that meet at more than 60° keep their crease, as on a box. */
const CREASE_COSINE = 0.5;
/** Each step of the fit leaves at most 5/8 of the error on a regular mesh. */
const FIT_STEPS = 16;
const FIT_GAIN = 1.5;
const NONE = -1;

interface Net extends TriangleMesh {
  /** 1 for a vertex that stays where it is. An edge between two of them stays straight. */
  readonly pinned: Uint8Array;
}

interface Edges {
  readonly count: number;
  /** For each corner of each triangle, the edge from it to the next corner. */
  readonly after: Uint32Array;
  /** Four vertices an edge: its ends, then the far corner on each side. The last is `NONE` unless it has just two sides. */
  readonly vertices: Int32Array;
}

/** Joins repeated vertices, and drops the triangles that this collapses. */
function welded({ positions, triangles }: TriangleMesh): Net {
  const numbers = new Map<string, number>();
  const points: number[] = [];
  const numberOf = new Uint32Array(positions.length / 3).map((_, vertex) => {
    const [x, y, z] = positions.subarray(3 * vertex, 3 * vertex + 3);
    const key = `${x} ${y} ${z}`;
    if (!numbers.has(key)) numbers.set(key, points.push(x, y, z) / 3 - 1);
    return numbers.get(key) as number;
  });
  const corners = triangles.map((vertex) => numberOf[vertex]);
  const kept = corners.filter((_, corner) => {
    const first = corner - (corner % 3);
    const [a, b, c] = [corners[first], corners[first + 1], corners[first + 2]];
    return a !== b && b !== c && c !== a;
  });
  return { positions: Float64Array.from(points), triangles: kept, pinned: new Uint8Array(numbers.size) };
}

function edgesOf({ triangles, pinned }: Net): Edges {
  const after = new Uint32Array(triangles.length);
  const vertices = new Int32Array(4 * triangles.length);
  const sides = new Uint8Array(triangles.length);
  // Each vertex heads a list of the edges to vertices of a higher number.
  const heads = new Int32Array(pinned.length).fill(NONE);
  const links = new Int32Array(triangles.length);
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    const next = nextCorner(corner);
    const low = Math.min(triangles[corner], triangles[next]);
    const high = Math.max(triangles[corner], triangles[next]);
    const far = triangles[nextCorner(next)];
    let edge = heads[low];
    while (edge !== NONE && vertices[4 * edge + 1] !== high) edge = links[edge];
    if (edge === NONE) {
      edge = count++;
      links[edge] = heads[low];
      heads[low] = edge;
      vertices[4 * edge] = low;
      vertices[4 * edge + 1] = high;
      vertices[4 * edge + 2] = far;
    }
    vertices[4 * edge + 3] = ++sides[edge] === 2 ? far : NONE;
    after[corner] = edge;
  }
  return { count, after, vertices };
}

/** Pins the ends of creases and of open edges. The triangles may be wound either way. */
function pinCreases({ positions: p, pinned }: Net, { count, vertices }: Edges): void {
  for (let edge = 0; edge < count; edge++) {
    const [from, to, left, right] = vertices.subarray(4 * edge, 4 * edge + 4);
    const start = tripleAt(p, from);
    const normalToward = (far: number) =>
      unit(cross(plus(tripleAt(p, to), start, -1), plus(tripleAt(p, far), start, -1)));
    const cosine = right === NONE ? -1 : -dot(normalToward(left), normalToward(right));
    if (!(cosine >= CREASE_COSINE)) pinned[from] = pinned[to] = 1;
  }
}

/** Loop's weight for all n neighbours of a vertex together: nβ = 5/8 − (3/8 + cos(2π/n) / 4)². */
const stepShare = (n: number): number => 5 / 8 - (3 / 8 + Math.cos((2 * Math.PI) / n) / 4) ** 2;
/** The same after endless steps. */
const limitShare = (n: number): number => stepShare(n) / (3 / 8 + stepShare(n));

/** Writes each vertex drawn toward the mean of its neighbours, by a share that depends on how many they are. */
function relax({ positions, pinned }: Net, edges: Edges, shareOf: (n: number) => number, out: Float64Array): void {
  const { count, vertices } = edges;
  const neighbours = new Uint32Array(pinned.length);
  out.fill(0, 0, positions.length);
  for (let edge = 0; edge < count; edge++) {
    const from = vertices[4 * edge];
    const to = vertices[4 * edge + 1];
    neighbours[from]++;
    neighbours[to]++;
    for (let axis = 0; axis < 3; axis++) {
      const step = positions[3 * to + axis] - positions[3 * from + axis];
      out[3 * from + axis] += step;
      out[3 * to + axis] -= step;
    }
  }
  const weights: number[] = [0];
  for (let vertex = 0; vertex < pinned.length; vertex++) {
    const n = pinned[vertex] ? 0 : neighbours[vertex];
    weights[n] ??= shareOf(n) / n;
    for (let at = 3 * vertex; at < 3 * vertex + 3; at++) out[at] = positions[at] + weights[n] * out[at];
  }
}

/** Moves the vertices until their limit surface passes through where they were (Cheng et al. 2009). */
function fitControlPoints(net: Net, edges: Edges): void {
  const { positions } = net;
  const [wanted, reached] = [positions.slice(), positions.slice()];
  for (let step = 0; step < FIT_STEPS; step++) {
    relax(net, edges, limitShare, reached);
    for (let at = 0; at < positions.length; at++) positions[at] += FIT_GAIN * (wanted[at] - reached[at]);
  }
}

/** One step of Loop's subdivision (1987): four triangles for each. */
function subdivided(net: Net, edges: Edges): Net {
  const { positions: p, triangles: coarse } = net;
  const { count, after, vertices } = edges;
  const first = net.pinned.length;
  const [positions, pinned] = [new Float64Array(3 * (first + count)), new Uint8Array(first + count)];
  relax(net, edges, stepShare, positions);
  pinned.set(net.pinned);
  for (let edge = 0; edge < count; edge++) {
    const from = vertices[4 * edge];
    const to = vertices[4 * edge + 1];
    const isStraight = pinned[from] & pinned[to];
    const left = isStraight ? from : vertices[4 * edge + 2];
    const right = isStraight ? to : vertices[4 * edge + 3];
    pinned[first + edge] = isStraight;
    for (let axis = 0; axis < 3; axis++) {
      const ends = p[3 * from + axis] + p[3 * to + axis];
      positions[3 * (first + edge) + axis] = (3 * ends + p[3 * left + axis] + p[3 * right + axis]) / 8;
    }
  }
  const triangles = new Uint32Array(4 * coarse.length);
  for (let corner = 0; corner < coarse.length; corner++) {
    const at = 4 * corner - (corner % 3);
    triangles[at] = coarse[corner];
    triangles[at + 1] = first + after[corner];
    triangles[at + 2] = first + after[nextCorner(nextCorner(corner))];
    triangles[at + 9 - 2 * (corner % 3)] = first + after[corner];
  }
  return { positions, triangles, pinned };
}

/** Unit normals that face away from the origin. */
function normalsOf({ positions: p, triangles }: Net): Float64Array {
  const normals = new Float64Array(p.length);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = tripleAt(p, triangles[at]);
    const normal = cross(plus(tripleAt(p, triangles[at + 1]), a, -1), plus(tripleAt(p, triangles[at + 2]), a, -1));
    const sense = Math.sign(dot(normal, a));
    for (let corner = at; corner < at + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) normals[3 * triangles[corner] + axis] += sense * normal[axis];
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length;
  }
  return normals;
}

/**
 * An arc from A to B with normals M and N stands (B − A) · (N − M) / 8 off its chord, as in Phong tessellation
 * (Boubekeur and Alexa 2008). Along a ray it is more by the secant, which is faded out where the ray grazes.
 */
function bulgesOf(net: Net): Float32Array {
  const { positions, triangles, pinned } = net;
  const normals = normalsOf(net);
  return new Float32Array(triangles.length).map((_, corner) => {
    const from = triangles[corner];
    const to = triangles[nextCorner(corner)];
    if (pinned[from] | pinned[to]) return 0;
    let [bulge, facing, size] = [0, 0, 0];
    for (let a = 3 * from, b = 3 * to; a < 3 * from + 3; a++, b++) {
      bulge += ((positions[b] - positions[a]) * (normals[b] - normals[a])) / 8;
      facing += (positions[a] + positions[b]) * (normals[a] + normals[b]);
      size += (positions[a] + positions[b]) ** 2;
    }
    const cosine = facing / (2 * Math.sqrt(size));
    return (bulge * cosine) / Math.max(cosine, LEAST_COSINE) ** 2;
  });
}

/** The mesh laid on a smooth surface, and cut up as often as keeps it within so many triangles. A finer one is left. */
export function rounded(mesh: TriangleMesh, mostTriangles: number): CurvedMesh {
  if (mesh.triangles.length > 3 * mostTriangles) return mesh;
  let net = welded(mesh);
  let edges = edgesOf(net);
  pinCreases(net, edges);
  if (net.triangles.length === 0 || !net.pinned.includes(0)) return mesh;
  const hasRoom = () => 4 * net.triangles.length <= 3 * mostTriangles;
  if (hasRoom()) {
    fitControlPoints(net, edges);
    while (hasRoom()) {
      net = subdivided(net, edges);
      edges = edgesOf(net);
    }
    relax({ ...net, positions: net.positions.slice() }, edges, limitShare, net.positions);
  }
  return { positions: net.positions, triangles: net.triangles, bulges: bulgesOf(net) };
}
