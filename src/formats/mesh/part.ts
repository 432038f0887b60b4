/** A run of a mesh's vertices with the triangles that they complete, in metres with z up. */
export interface MeshPart {
  /** x, y and z of the part's own vertices, and of any from earlier parts that its triangles use. */
  readonly positions: Float64Array;
  /** A unit vector for each position. Those of earlier parts' vertices are not read. */
  readonly normals: Float32Array;
  /** Three indices into the positions a triangle, counter-clockwise seen from outside. */
  readonly triangles: Uint32Array;
  /** Each position's place in the whole mesh. The part's own count up from `firstVertex`. */
  readonly numbers: Uint32Array;
  /** How many vertices come before the part. It may be a guess: the writer then shifts all of `numbers` to fit. */
  readonly firstVertex: number;
}

/** A part as its format stores it. It survives structured cloning, so that a worker can make it. */
export interface EncodedPart {
  readonly bytes: Uint8Array;
  readonly firstVertex: number;
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** The triangles, by their places in the whole mesh, from `packIndices`. STL has no use for them. */
  readonly packedIndices: Uint32Array;
  /** OBJ only: where in `bytes` the faces start. */
  readonly facesAt?: number;
  /** glTF only: the least x, y and z stored, then the greatest. */
  readonly corners?: number[];
}

/** How one format streams a mesh. */
export interface PartSink {
  /** `shift` corrects the part's guess at how many vertices came before it. */
  add(part: EncodedPart, shift: number): void;
  finish(vertexCount: number, triangleCount: number): void;
}

export function ownVertexCount({ numbers, firstVertex }: MeshPart): number {
  let count = 0;
  for (let vertex = 0; vertex < numbers.length; vertex++) if (numbers[vertex] >= firstVertex) count++;
  return count;
}

const RUN_LENGTH = 7;

/**
 * Along a row of a lattice each quad's six indices are those of the last plus 1. So a run of quads is held as its
 * first six and a count, which is small enough to keep until every vertex has been written.
 */
export function packIndices({ triangles, numbers }: MeshPart): Uint32Array {
  const runs: number[] = [];
  for (let at = 0; at < triangles.length; at += 6) {
    let follows = at > 0;
    for (let corner = at; follows && corner < at + 6; corner++) {
      follows = numbers[triangles[corner]] === numbers[triangles[corner - 6]] + 1;
    }
    if (follows) runs[runs.length - 1]++;
    else {
      for (let corner = at; corner < at + 6; corner++) runs.push(numbers[triangles[corner % triangles.length]]);
      runs.push(1);
    }
  }
  return Uint32Array.from(runs);
}

export function unpackIndices(runs: Uint32Array, triangleCount: number, shift: number): Uint32Array {
  const indices = new Uint32Array(6 * Math.ceil(triangleCount / 2));
  for (let run = 0, at = 0; run < runs.length; run += RUN_LENGTH) {
    const end = at + 6 * runs[run + 6];
    for (let corner = 0; corner < 6; corner++) indices[at++] = runs[run + corner] + shift;
    for (; at < end; at++) indices[at] = indices[at - 6] + 1;
  }
  return indices.subarray(0, 3 * triangleCount);
}

export const bytesOf = (values: ArrayBufferView): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
