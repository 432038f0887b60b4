import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { bytesOf, type PartSink } from './part.ts';
import { STL_HEADER_BYTES, STL_TRIANGLE_BYTES } from './read-stl.ts';

const COUNT_AT = STL_HEADER_BYTES - 4;
const TITLE = 'Terrane mesh: metres, Z up'.padEnd(STL_HEADER_BYTES);

export function encodeStl({ positions: p, triangles }: TriangleMesh) {
  const view = new DataView(new ArrayBuffer((triangles.length / 3) * STL_TRIANGLE_BYTES));
  const setVector = (at: number, x: number, y: number, z: number) => {
    view.setFloat32(at, x, true);
    view.setFloat32(at + 4, y, true);
    view.setFloat32(at + 8, z, true);
  };
  for (let corner = 0, at = 0; corner < triangles.length; corner += 3, at += STL_TRIANGLE_BYTES) {
    const a = 3 * triangles[corner];
    const b = 3 * triangles[corner + 1];
    const c = 3 * triangles[corner + 2];
    const x = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    const y = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    const z = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
    const length = Math.sqrt(x * x + y * y + z * z) || 1;
    setVector(at, x / length, y / length, z / length);
    setVector(at + 12, p[a], p[a + 1], p[a + 2]);
    setVector(at + 24, p[b], p[b + 1], p[b + 2]);
    setVector(at + 36, p[c], p[c + 1], p[c + 2]);
  }
  return { bytes: bytesOf(view) };
}

/** A whole file, for a small mesh. */
export function stlOf(mesh: TriangleMesh): Uint8Array {
  const { bytes } = encodeStl(mesh);
  const file = new Uint8Array(STL_HEADER_BYTES + bytes.length);
  new TextEncoder().encodeInto(TITLE, file);
  file.set(bytesOf(Uint32Array.of(mesh.triangles.length / 3)), COUNT_AT);
  file.set(bytes, STL_HEADER_BYTES);
  return file;
}

export class StlWriter {
  constructor(private readonly file: OutputFile) {
    file.append(TITLE);
  }

  /** Triangles from `encodeStl`. */
  add(bytes: Uint8Array): void {
    this.file.append(bytes);
  }

  finish(): void {
    this.file.patch(COUNT_AT, bytesOf(Uint32Array.of((this.file.size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES)));
  }
}

export function stlSink(file: OutputFile): PartSink {
  const writer = new StlWriter(file);
  return { add: (part) => writer.add(part.bytes), finish: () => writer.finish() };
}
