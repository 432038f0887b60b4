/** glTF 2.0 for one large mesh. Libraries hold the whole mesh in memory, so this streams its own. */
import { boundsOf } from '../../core/geometry/triangle-mesh.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { bytesOf, type MeshPart, type PartSink, unpackIndices } from './part.ts';

const VERTEX_BYTES = 24;
const TRIANGLE_BYTES = 12;
export const GL = { unsignedInt: 5125, float: 5126, arrayBuffer: 34962, elementArrayBuffer: 34963 };
export const GLB = { magic: 0x46546c67, version: 2, jsonChunk: 0x4e4f534a, binChunk: 0x004e4942 };
/** A GLB's JSON comes first but is known last, so it gets this much room and is padded with spaces. */
const JSON_BYTES = 1280;
const GLB_HEADER_BYTES = 20 + JSON_BYTES + 8;

export const glbBytes = (vertexCount: number, triangleCount: number): number =>
  GLB_HEADER_BYTES + vertexCount * VERTEX_BYTES + triangleCount * TRIANGLE_BYTES;

/** The part's own vertices, y-up, each a position and then a normal. */
export function encodeGltf({ positions, normals, numbers, firstVertex }: MeshPart, vertexCount: number) {
  const stored = new Float32Array(6 * vertexCount);
  for (let vertex = 0, at = 0; vertex < numbers.length; vertex++) {
    if (numbers[vertex] < firstVertex) continue;
    stored[at++] = positions[3 * vertex];
    stored[at++] = positions[3 * vertex + 2];
    stored[at++] = -positions[3 * vertex + 1];
    stored[at++] = normals[3 * vertex];
    stored[at++] = normals[3 * vertex + 2];
    stored[at++] = -normals[3 * vertex + 1];
  }
  const { min, max } = boundsOf(stored, 6);
  return { bytes: bytesOf(stored), corners: vertexCount > 0 ? [...min, ...max] : [] };
}

/** Metres east and north. */
export type Offset = readonly [number, number];

function describe(
  vertexCount: number,
  triangleCount: number,
  corners: number[],
  uri?: string,
  offset?: Offset,
): string {
  const vertexBytes = vertexCount * VERTEX_BYTES;
  const indexBytes = triangleCount * TRIANGLE_BYTES;
  const vectors = { bufferView: 0, componentType: GL.float, count: vertexCount, type: 'VEC3' };
  return JSON.stringify({
    asset: { version: '2.0', generator: 'Terrane' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'terrain', mesh: 0, translation: offset && [offset[0], 0, -offset[1]] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2, material: 0 }] }],
    materials: [{ name: 'ground', pbrMetallicRoughness: { baseColorFactor: [0.5, 0.5, 0.5, 1], metallicFactor: 0 } }],
    accessors: [
      { ...vectors, ...boundsOf(corners) },
      { ...vectors, byteOffset: 12 },
      { bufferView: 1, componentType: GL.unsignedInt, count: 3 * triangleCount, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: vertexBytes, byteStride: VERTEX_BYTES, target: GL.arrayBuffer },
      { buffer: 0, byteOffset: vertexBytes, byteLength: indexBytes, target: GL.elementArrayBuffer },
    ],
    buffers: [{ byteLength: vertexBytes + indexBytes, uri }],
  });
}

/** Writes all vertices and then all indices, and hands the JSON for them to `writeJson`. */
function bufferSink(
  buffer: OutputFile,
  uri: string | undefined,
  offset: Offset | undefined,
  writeJson: (json: string) => void,
): PartSink {
  const waiting: Parameters<typeof unpackIndices>[] = [];
  const corners: number[] = [];
  return {
    add(part, shift) {
      buffer.append(part.bytes);
      waiting.push([part.packedIndices, part.triangleCount, shift]);
      corners.push(...(part.corners ?? []));
    },
    finish(vertexCount, triangleCount) {
      for (const packed of waiting) buffer.append(bytesOf(unpackIndices(...packed)));
      writeJson(describe(vertexCount, triangleCount, corners, uri, offset));
    },
  };
}

/** A .gltf file, and beside it the buffer whose file name is `bufferName`. */
export const gltfSink = (file: OutputFile, buffer: OutputFile, bufferName: string, offset?: Offset): PartSink =>
  bufferSink(buffer, encodeURIComponent(bufferName), offset, (json) => file.append(`${json}\n`));

export function glbSink(file: OutputFile, offset?: Offset): PartSink {
  file.append(new Uint8Array(GLB_HEADER_BYTES));
  return bufferSink(file, undefined, offset, (json) => {
    file.patch(0, bytesOf(Uint32Array.of(GLB.magic, GLB.version, file.size, JSON_BYTES, GLB.jsonChunk)));
    file.patch(20, new TextEncoder().encode(json.padEnd(JSON_BYTES)));
    file.patch(20 + JSON_BYTES, bytesOf(Uint32Array.of(file.size - GLB_HEADER_BYTES, GLB.binChunk)));
  });
}
