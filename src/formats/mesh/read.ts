import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { InputError } from '../../core/input/errors.ts';
import type { Files } from '../../core/input/files.ts';
import { type MeshFormat, meshFormatOf, UP_AXIS, type UpAxis } from './formats.ts';
import { readIcq } from './read-icq.ts';
import { readObj } from './read-obj.ts';
import { isIcq, readPlates } from './read-plates.ts';
import { readPly } from './read-ply.ts';
import { readStl } from './read-stl.ts';

/** A mesh as read. An ICQ model also gives its Q. */
type ReadMesh = TriangleMesh & { q?: number };
type Reader = (path: string, files: Files) => ReadMesh | Promise<ReadMesh>;

/** Archives give ICQ and plate models the same endings. */
const table: Reader = (path, files) => (isIcq(files.open(path)) ? readIcq : readPlates)(files.open(path));
const gltf: Reader = async (path, files) => (await import('./read-gltf.ts')).readGltf(path, files);

const READERS: Record<MeshFormat, Reader> = {
  icq: table,
  tab: table,
  plt: table,
  txt: table,
  ply: (path, files) => readPly(files.open(path)),
  obj: (path, files) => readObj(files.open(path)),
  stl: (path, files) => readStl(files.open(path)),
  gltf,
  glb: gltf,
};

/** A mesh file of any format, turned z-up and left in its own units. `upAxis` overrides the format's convention. */
export async function readMesh(path: string, files: Files, upAxis?: UpAxis | null): Promise<ReadMesh> {
  const format = meshFormatOf(path, Object.keys(READERS) as MeshFormat[]);
  const mesh = await READERS[format](path, files);
  if (mesh.triangles.length === 0) throw new InputError('the file holds no faces', { file: files.open(path).name });
  return (upAxis ?? UP_AXIS[format]) === 'y' ? turnZUp(mesh) : mesh;
}

/** In place, from y-up. */
export function turnZUp<Mesh extends TriangleMesh>(mesh: Mesh): Mesh {
  const { positions } = mesh;
  for (let at = 0; at < positions.length; at += 3) {
    const up = positions[at + 1];
    positions[at + 1] = -positions[at + 2];
    positions[at + 2] = up;
  }
  return mesh;
}
