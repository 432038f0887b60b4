import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Material, Model } from './model.ts';

/** A model ready to draw: its vertices are split where normals or texture coordinates differ. */
export interface Shaded {
  /** The model's own, unsplit. */
  readonly positions: Float64Array;
  /** For each split vertex: which position it has, its unit normal, and any texture coordinates. */
  readonly positionOf: Uint32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array | undefined;
  /** Triangles of split vertices, for each material. */
  readonly groups: { readonly material: number; readonly triangles: Uint32Array }[];
}

/** Each triangle's unit normal, then its area. */
function facesOf({ positions: p, triangles }: Model): Float64Array {
  const faces = new Float64Array((4 * triangles.length) / 3);
  for (let corner = 0, at = 0; corner < triangles.length; corner += 3, at += 4) {
    const a = 3 * triangles[corner];
    const b = 3 * triangles[corner + 1];
    const c = 3 * triangles[corner + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      faces[at + axis] = (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
    }
    faces[at + 3] = Math.sqrt(faces[at] ** 2 + faces[at + 1] ** 2 + faces[at + 2] ** 2);
    for (let axis = 0; faces[at + 3] > 0 && axis < 3; axis++) faces[at + axis] /= faces[at + 3];
  }
  return faces;
}

/**
 * Each corner's normal is the mean, by area, of the faces at its vertex that lie within the crease angle of its own.
 * `materials` lists all those of a file; a model with no look takes the first.
 */
export function shaded(model: Model, creaseDegrees: number, materials: readonly Material[]): Shaded {
  const { positions, triangles, look } = model;
  const faces = facesOf(model);
  const leastCosine = Math.cos(creaseDegrees * RADIANS_PER_DEGREE) - 1e-9;
  const givenUvs = look?.materials.some(({ texture }) => texture) ? look.uvs : undefined;
  // Each vertex holds its last corner, and each corner the one before it.
  const [last, earlier] = [new Int32Array(positions.length / 3).fill(-1), new Int32Array(triangles.length)];
  for (let corner = 0; corner < triangles.length; corner++) {
    earlier[corner] = last[triangles[corner]];
    last[triangles[corner]] = corner;
  }
  const [positionOf, split] = [new Uint32Array(triangles.length), new Uint32Array(triangles.length)];
  const [normals, uvs] = [new Float32Array(3 * triangles.length), new Float32Array(2 * triangles.length)];
  const isSame = (a: number, b: number) =>
    normals[3 * a] === normals[3 * b] &&
    normals[3 * a + 1] === normals[3 * b + 1] &&
    normals[3 * a + 2] === normals[3 * b + 2] &&
    uvs[2 * a] === uvs[2 * b] &&
    uvs[2 * a + 1] === uvs[2 * b + 1];
  let count = 0;
  for (let vertex = 0; vertex < last.length; vertex++) {
    const first = count;
    for (let corner = last[vertex]; corner >= 0; corner = earlier[corner]) {
      const own = 4 * ((corner / 3) | 0);
      let [x, y, z] = [0, 0, 0];
      for (let other = last[vertex]; other >= 0; other = earlier[other]) {
        const at = 4 * ((other / 3) | 0);
        const cosine = faces[own] * faces[at] + faces[own + 1] * faces[at + 1] + faces[own + 2] * faces[at + 2];
        if (cosine < leastCosine) continue;
        x += faces[at] * faces[at + 3];
        y += faces[at + 1] * faces[at + 3];
        z += faces[at + 2] * faces[at + 3];
      }
      // A triangle with no area has no normal, but a file must give it one.
      const length = Math.sqrt(x * x + y * y + z * z);
      normals[3 * count] = length > 0 ? x / length : 0;
      normals[3 * count + 1] = length > 0 ? y / length : 0;
      normals[3 * count + 2] = length > 0 ? z / length : 1;
      for (let axis = 0; givenUvs && axis < 2; axis++) uvs[2 * count + axis] = givenUvs[2 * corner + axis];
      let match = first;
      while (match < count && !isSame(match, count)) match++;
      if (match === count) positionOf[count++] = vertex;
      split[corner] = match;
    }
  }
  const groups = look
    ? look.materials.map((material, index) => ({
        material: materials.indexOf(material),
        triangles: split.filter((_, corner) => look.materialOf[(corner / 3) | 0] === index),
      }))
    : [{ material: 0, triangles: split }];
  return {
    positions,
    positionOf: positionOf.slice(0, count),
    normals: normals.slice(0, 3 * count),
    uvs: givenUvs && uvs.slice(0, 2 * count),
    groups: groups.filter((group) => group.triangles.length > 0),
  };
}
