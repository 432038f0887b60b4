import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { type EncodedPart, type MeshPart, ownVertexCount, type PartSink, packIndices, unpackIndices } from './part.ts';
import { encodeGltf, glbBytes, glbSink, gltfSink, type Offset } from './write-gltf.ts';
import { encodeObj, objSink } from './write-obj.ts';
import { encodeStl, stlSink } from './write-stl.ts';

export const TRIANGLE_FORMATS = ['glb', 'gltf', 'obj', 'stl'] as const;
export type TriangleFormat = (typeof TRIANGLE_FORMATS)[number];

const MAX_COUNT = 2 ** 32 - 1;

/** The buffer that goes beside a .gltf file. */
export const bufferPathOf = (path: string): string => path.replace(/\.gltf$/i, '.bin');

/** Refuses a mesh that the format's 32-bit counts cannot describe. */
export function checkCapacity(format: TriangleFormat, vertexCount: number, triangleCount: number): void {
  if (Math.max(vertexCount, triangleCount) > MAX_COUNT) {
    const limit = formatNumber(MAX_COUNT);
    throw new InputError(`${formatNumber(triangleCount)} triangles are past the limit of ${limit}; use fewer cells`);
  }
  const bytes = glbBytes(vertexCount, triangleCount);
  if (format === 'glb' && bytes > MAX_COUNT) {
    const size = (bytes / 2 ** 30).toFixed(2);
    throw new InputError(`a .glb file holds 4 GiB, and this mesh needs ${size}; write .gltf, or use fewer cells`);
  }
}

/** The costly half of writing, which any thread can do for any part. */
export function encodePart(format: TriangleFormat, part: MeshPart): EncodedPart {
  const { firstVertex, triangles } = part;
  const vertexCount = ownVertexCount(part);
  const packedIndices = format === 'stl' ? new Uint32Array(0) : packIndices(part);
  const triangleCount = triangles.length / 3;
  const stored =
    format === 'obj'
      ? encodeObj(part, unpackIndices(packedIndices, triangleCount, 0))
      : format === 'stl'
        ? encodeStl(part)
        : encodeGltf(part, vertexCount);
  return { ...stored, firstVertex, vertexCount, triangleCount, packedIndices };
}

/** Streams one mesh to a file, from its parts in order. */
export class MeshWriter {
  vertexCount = 0;
  triangleCount = 0;
  private readonly sink: PartSink;

  constructor(format: TriangleFormat, path: string, create: (path: string) => OutputFile, offset?: Offset) {
    if (format === 'gltf') {
      const bufferPath = bufferPathOf(path);
      this.sink = gltfSink(create(path), create(bufferPath), bufferPath.replace(/^.*[/\\]/, ''), offset);
    } else if (format === 'glb') this.sink = glbSink(create(path), offset);
    else this.sink = { obj: objSink, stl: stlSink }[format](create(path));
  }

  add(part: EncodedPart): void {
    this.sink.add(part, this.vertexCount - part.firstVertex);
    this.vertexCount += part.vertexCount;
    this.triangleCount += part.triangleCount;
  }

  finish(): void {
    if (this.triangleCount === 0) throw new InputError('the mesh is empty: no square of four cells has data');
    this.sink.finish(this.vertexCount, this.triangleCount);
  }
}
