import type { OutputFile } from '../../core/input/files.ts';
import { NUMBER_BYTES, writeDecimal, writeWhole } from './ascii.ts';
import { type MeshPart, type PartSink, unpackIndices } from './part.ts';

const POSITION_DECIMALS = 6;
const NORMAL_DECIMALS = 4;
/** The most that a vertex's two lines take, and a face's corner. */
const VERTEX_BYTES = 3 * (NUMBER_BYTES + 1) + 3 * (NORMAL_DECIMALS + 4) + 5;
const CORNER_BYTES = 24;
const [V, N, F, SPACE, SLASH, LINE_FEED] = new TextEncoder().encode('vnf /\n');

function writeVertices(bytes: Uint8Array, { positions, normals, numbers, firstVertex }: MeshPart): number {
  const yUp = new Float64Array(3);
  let at = 0;
  for (let vertex = 0; vertex < numbers.length; vertex++) {
    if (numbers[vertex] < firstVertex) continue;
    for (let line = 0; line < 2; line++) {
      const isNormal = line === 1;
      yUp[0] = isNormal ? normals[3 * vertex] : positions[3 * vertex];
      yUp[1] = isNormal ? normals[3 * vertex + 2] : positions[3 * vertex + 2];
      yUp[2] = isNormal ? -normals[3 * vertex + 1] : -positions[3 * vertex + 1];
      bytes[at++] = V;
      if (isNormal) bytes[at++] = N;
      for (let axis = 0; axis < 3; axis++) {
        bytes[at++] = SPACE;
        at = writeDecimal(bytes, at, yUp, axis, isNormal ? NORMAL_DECIMALS : POSITION_DECIMALS);
      }
      bytes[at++] = LINE_FEED;
    }
  }
  return at;
}

/** Vertices and normals are numbered alike, from 1. */
function writeFaces(bytes: Uint8Array, start: number, indices: Uint32Array): number {
  const view = new DataView(bytes.buffer);
  let at = start;
  for (let first = 0; first < indices.length; first += 3) {
    bytes[at++] = F;
    for (let corner = first; corner < first + 3; corner++) {
      bytes[at++] = SPACE;
      const end = writeWhole(bytes, at, indices[corner] + 1, 1);
      bytes[end] = SLASH;
      bytes[end + 1] = SLASH;
      // The same digits again, four at a time. What follows overwrites any excess.
      for (let from = at; from < end; from += 4) view.setInt32(end + 2 + from - at, view.getInt32(from, true), true);
      at = 2 * end + 2 - at;
    }
    bytes[at++] = LINE_FEED;
  }
  return at;
}

const roomForFaces = (cornerCount: number): number => CORNER_BYTES * (cornerCount + 1);

export function encodeObj(part: MeshPart, indices: Uint32Array) {
  const bytes = new Uint8Array(VERTEX_BYTES * part.numbers.length + roomForFaces(indices.length));
  const facesAt = writeVertices(bytes, part);
  // A copy, or the spare room would travel between threads too.
  return { bytes: bytes.slice(0, writeFaces(bytes, facesAt, indices)), facesAt };
}

export function objSink(file: OutputFile): PartSink {
  file.append('# Terrane mesh: metres, Y up\n');
  return {
    add({ bytes, facesAt, packedIndices, triangleCount }, shift) {
      file.append(shift === 0 ? bytes : bytes.subarray(0, facesAt));
      if (shift === 0) return;
      const faces = new Uint8Array(roomForFaces(3 * triangleCount));
      file.append(faces.subarray(0, writeFaces(faces, 0, unpackIndices(packedIndices, triangleCount, shift))));
    },
    finish() {},
  };
}
