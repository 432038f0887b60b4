import type { OutputFile } from '../../input/files.ts';
import { AsciiWriter } from './ascii.ts';
import { type MeshPart, type PartSink, unpackIndices } from './part.ts';

const POSITION_DECIMALS = 6;
const NORMAL_DECIMALS = 4;
const VERTEX_BYTES = 72;
const CORNER_BYTES = 21;

function writeYUp(out: AsciiWriter, keyword: string, values: ArrayLike<number>, at: number, decimals: number): void {
  out.text(keyword);
  out.decimal(values[at], decimals);
  out.text(' ');
  out.decimal(values[at + 2], decimals);
  out.text(' ');
  out.decimal(-values[at + 1], decimals);
  out.text('\n');
}

/** Vertices and normals are numbered alike, from 1. */
function writeFaces(out: AsciiWriter, indices: Uint32Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    out.text('f');
    for (let corner = at; corner < at + 3; corner++) {
      out.text(' ');
      const start = out.length;
      out.whole(indices[corner] + 1);
      const end = out.length;
      out.text('//');
      out.repeat(start, end);
    }
    out.text('\n');
  }
}

export function encodeObj({ positions, normals, triangles, numbers, firstVertex }: MeshPart) {
  const out = new AsciiWriter(VERTEX_BYTES * numbers.length + CORNER_BYTES * triangles.length);
  for (let vertex = 0; vertex < numbers.length; vertex++) {
    if (numbers[vertex] < firstVertex) continue;
    writeYUp(out, 'v ', positions, 3 * vertex, POSITION_DECIMALS);
    writeYUp(out, 'vn ', normals, 3 * vertex, NORMAL_DECIMALS);
  }
  const facesAt = out.length;
  const indices = new Uint32Array(triangles.length);
  for (let at = 0; at < indices.length; at++) indices[at] = numbers[triangles[at]];
  writeFaces(out, indices);
  return { bytes: out.toBytes(), facesAt };
}

export function objSink(file: OutputFile): PartSink {
  file.append('# Terrane mesh: metres, Y up\n');
  return {
    add({ bytes, facesAt, packedIndices, triangleCount }, shift) {
      file.append(shift === 0 ? bytes : bytes.subarray(0, facesAt));
      if (shift === 0) return;
      const out = new AsciiWriter(CORNER_BYTES * 3 * triangleCount);
      writeFaces(out, unpackIndices(packedIndices, triangleCount, shift));
      file.append(out.toBytes());
    },
    finish() {},
  };
}
