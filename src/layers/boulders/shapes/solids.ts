/** The convex solids that rocks are carved from. Each holds the origin and reaches about 1 along every axis. */
import type { TriangleMesh } from '../../../core/geometry/triangle-mesh.ts';
import { cross, dot, plus, type Triple, times, tripleAt, unit } from '../../../core/math/rotation.ts';
import type { Style } from './styles.ts';

export interface Solid {
  readonly corners: Triple[];
  /** Each face's plane holds the points p with p · face = 1. */
  readonly faces: Triple[];
  /** Its surface, subdivided. */
  readonly mesh: TriangleMesh;
}

const GOLDEN = (1 + Math.sqrt(5)) / 2;
const signs = (make: (first: number, second: number) => Triple[]): Triple[] =>
  [1, -1].flatMap((first) => [1, -1].flatMap((second) => make(first, second)));

// biome-ignore format: a table
const CORNERS: Record<Style['solid'], Triple[]> = {
  icosahedron: signs((a, b) => [[0, a, b * GOLDEN], [a, b * GOLDEN, 0], [b * GOLDEN, 0, a]]).map(unit),
  cube: signs((a, b) => [[a, b, 1], [a, b, -1]]),
  pyramid: [...signs((a, b) => [[a, b, -0.7]]), [0, 0, 1.3]],
  prism: [...signs((a, b) => [[a, b, -0.75]]), [1, 0, 1.25], [-1, 0, 1.25]],
  tetrahedron: [[4 / 3, 0, -0.5], [-2 / 3, 1, -0.5], [-2 / 3, -1, -0.5], [0, 0, 1.5]],
};

/** The planes through three corners that have no corner beyond them. */
function facesOf(corners: Triple[]): Triple[] {
  const faces: Triple[] = [];
  for (const [index, a] of corners.entries()) {
    for (const b of corners.slice(index + 1)) {
      for (const c of corners) {
        const normal = cross(plus(b, a, -1), plus(c, a, -1));
        const face = times(normal, 1 / dot(normal, a));
        const isNew = faces.every((known) => Math.hypot(...plus(known, face, -1)) > 1e-6);
        if (isNew && corners.every((corner) => dot(corner, face) < 1 + 1e-6)) faces.push(face);
      }
    }
  }
  return faces;
}

/** A face as a fan of triangles, counter-clockwise from outside. */
function fanOf(face: Triple, corners: Triple[]): number[] {
  const [hub, ...rim] = [...corners.keys()].filter((index) => dot(corners[index], face) > 1 - 1e-6);
  const spoke = (index: number) => plus(corners[index], corners[hub], -1);
  rim.sort((first, second) => dot(face, cross(spoke(second), spoke(first))));
  return rim.slice(1).flatMap((next, index) => [hub, rim[index], next]);
}

/** Splits each triangle into four. */
function subdivided(mesh: TriangleMesh): TriangleMesh {
  const positions = Array.from(mesh.positions);
  const middles = new Map<number, number>();
  const middleOf = (from: number, to: number) => {
    const key = Math.min(from, to) * mesh.positions.length + Math.max(from, to);
    if (!middles.has(key)) {
      middles.set(key, positions.length / 3);
      positions.push(...times(plus(tripleAt(positions, from), tripleAt(positions, to)), 0.5));
    }
    return middles.get(key) as number;
  };
  const triangles = new Uint32Array(4 * mesh.triangles.length);
  for (let index = 0; index < mesh.triangles.length / 3; index++) {
    const [a, b, c] = tripleAt(mesh.triangles, index);
    const [ab, bc, ca] = [middleOf(a, b), middleOf(b, c), middleOf(c, a)];
    triangles.set([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca], 12 * index);
  }
  return { positions: Float64Array.from(positions), triangles };
}

const known = new Map<string, Solid>();

export function solidOf(name: Style['solid'], subdivisions: number): Solid {
  const key = `${name} ${subdivisions}`;
  if (!known.has(key)) {
    const corners = CORNERS[name];
    const faces = facesOf(corners);
    let mesh: TriangleMesh = {
      positions: Float64Array.from(corners.flat()),
      triangles: Uint32Array.from(faces.flatMap((face) => fanOf(face, corners))),
    };
    for (let level = 0; level < subdivisions; level++) mesh = subdivided(mesh);
    known.set(key, { corners, faces, mesh });
  }
  return known.get(key) as Solid;
}
