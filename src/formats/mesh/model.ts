/** Small meshes that are placed many times over, with what they look like. */
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { type Matrix, NO_TURN, stretched, type Triple } from '../../core/math/rotation.ts';

export interface Material {
  readonly name: string;
  /** Linear red, green and blue, which multiply any texture. */
  readonly colour: Triple;
  /** Both are 1 if left out. */
  readonly opacity?: number;
  readonly roughness?: number;
  readonly texture?: { readonly type: 'png' | 'jpeg'; readonly bytes: Uint8Array };
}

export const PLAIN_ROCK: Material = { name: 'rock', colour: [0.5, 0.5, 0.5] };

/** Undefined unless the image is of a kind that glTF can hold. */
export function textureOf(bytes: Uint8Array): Material['texture'] {
  if (bytes[0] === 0x89 && bytes[1] === 0x50) return { type: 'png', bytes };
  return bytes[0] === 0xff && bytes[1] === 0xd8 ? { type: 'jpeg', bytes } : undefined;
}

export interface Look {
  readonly materials: readonly Material[];
  /** For each triangle, its place in `materials`. */
  readonly materialOf: Uint16Array;
  /** Two texture coordinates for each corner of each triangle. As in glTF, v runs down the image. */
  readonly uvs: Float32Array;
}

export interface Model extends TriangleMesh {
  readonly look?: Look;
}

/** A model stretched along its own axes, then turned, then moved. */
export interface Placed {
  readonly model: Model;
  readonly scale: Triple;
  readonly rotation: Matrix;
  readonly offset: Triple;
}

export const unplaced = (model: Model): Placed => ({ model, scale: [1, 1, 1], rotation: NO_TURN, offset: [0, 0, 0] });

/** The model with its vertices where they are placed. */
export function baked({ model, scale, rotation, offset }: Placed): Model {
  const { positions: from } = model;
  const positions = new Float64Array(from.length);
  for (let axis = 0; axis < 3; axis++) {
    const [x, y, z] = stretched(rotation[axis], scale);
    const shift = offset[axis];
    for (let at = 0; at < from.length; at += 3)
      positions[at + axis] = x * from[at] + y * from[at + 1] + z * from[at + 2] + shift;
  }
  return { positions, triangles: model.triangles, look: model.look };
}
