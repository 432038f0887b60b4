import { InputError } from '../../core/input/errors.ts';
import type { Files } from '../../core/input/files.ts';
import { cross, dot, plus, tripleAt } from '../../core/math/rotation.ts';
import { meshFormatOf } from './formats.ts';
import type { Model } from './model.ts';
import { readMesh, turnZUp } from './read.ts';
import { readObjLook } from './read-mtl.ts';

const MAX_TRIANGLES = 2e6;

/** A mesh file with its colours and textures, z-up, as one solid that faces outward. */
export async function readModel(path: string, files: Files, warn: (message: string) => void): Promise<Model> {
  const format = meshFormatOf(path, ['obj', 'gltf', 'glb', 'stl', 'ply']);
  const isGltf = format === 'gltf' || format === 'glb';
  const model: Model = isGltf
    ? turnZUp(await (await import('./read-gltf.ts')).readGltfModel(path, files, warn))
    : await readMesh(path, files);
  const file = files.open(path).name;
  if (model.triangles.length > 3 * MAX_TRIANGLES)
    throw new InputError('has more than the limit of 2 million triangles; decimate it', { file });
  const solid = welded(format === 'obj' ? { ...model, look: readObjLook(path, files, model.triangles, warn) } : model);
  if (solid.triangles.length === 0) throw new InputError('the file holds no faces', { file });
  return solid;
}

/** Joins the vertices that files repeat along seams, drops unused ones, and turns an inside-out mesh the right way. */
function welded({ positions, triangles, look }: Model): Model {
  const [numbers, joined] = [new Map<string, number>(), [] as number[]];
  const numberOf = new Int32Array(positions.length / 3).fill(-1);
  const corners = triangles.map((vertex) => {
    if (numberOf[vertex] < 0) {
      const point = tripleAt(positions, vertex);
      numberOf[vertex] = numbers.get(point.join()) ?? joined.push(...point) / 3 - 1;
      numbers.set(point.join(), numberOf[vertex]);
    }
    return numberOf[vertex];
  });
  const faces = Array.from({ length: corners.length / 3 }, (_, face) => face).filter(
    (face) => new Set(tripleAt(corners, face)).size === 3,
  );
  const fromFirst = (vertex: number) => plus(tripleAt(joined, vertex), tripleAt(joined, 0), -1);
  const volume = faces.reduce((sum, face) => {
    const [a, b, c] = tripleAt(corners, face).map(fromFirst);
    return sum + dot(a, cross(b, c));
  }, 0);
  const kept = faces.flatMap((face) => (volume < 0 ? [0, 2, 1] : [0, 1, 2]).map((corner) => 3 * face + corner));
  return {
    positions: Float64Array.from(joined),
    triangles: Uint32Array.from(kept, (corner) => corners[corner]),
    look: look && {
      materials: look.materials,
      materialOf: Uint16Array.from(faces, (face) => look.materialOf[face]),
      uvs: Float32Array.from(kept.flatMap((corner) => [look.uvs[2 * corner], look.uvs[2 * corner + 1]])),
    },
  };
}
