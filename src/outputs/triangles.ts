/** What all outputs of one triangle mesh share. */

import { within } from '../core/input/errors.ts';
import type { EncodedPart, MeshPart } from '../formats/mesh/part.ts';
import { bufferPathOf, checkCapacity, encodePart, MeshWriter, type TriangleFormat } from '../formats/mesh/write.ts';
import type { Offset } from '../formats/mesh/write-gltf.ts';
import type { Coverage, OutputPlan } from './output.ts';

/** For each vertex and its two triangles: the time to shape and encode them, and their size in the file. */
const COSTS = {
  glb: { ns: 200, bytes: 48 },
  gltf: { ns: 200, bytes: 48 },
  stl: { ns: 300, bytes: 100 },
  obj: { ns: 1000, bytes: 190 },
};
/** Several parts wait for the writer at once, so each is kept to about this size. */
const PART_BYTES = 8e6;

export const verticesPerPart = (format: TriangleFormat): number => PART_BYTES / COSTS[format].bytes;

export interface TriangleContent {
  coverage: Coverage;
  /** For a glTF: the x and y that its node moves the vertices by. */
  offset?: Offset;
  /** At most: cells without data lower them. */
  vertexCount: number;
  triangleCount: number;
  partCount: number;
  partAt(index: number): MeshPart;
}

export function planTriangles(path: string, format: TriangleFormat, content: TriangleContent): OutputPlan<EncodedPart> {
  const { coverage, vertexCount, triangleCount, partCount } = content;
  within('path', () => checkCapacity(format, vertexCount, triangleCount));
  return {
    paths: format === 'gltf' ? [path, bufferPathOf(path)] : [path],
    coverage,
    partCount,
    costNs: vertexCount * (coverage.ground.costNs(coverage.spacingM) + COSTS[format].ns),
    bytesPerPart: (12 * vertexCount * COSTS[format].bytes) / partCount,
    part: (index) => encodePart(format, content.partAt(index)),
    async write(parts, create) {
      const writer = new MeshWriter(format, path, create, content.offset);
      for await (const part of parts) writer.add(part);
      writer.finish();
    },
  };
}
