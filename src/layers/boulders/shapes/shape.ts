import { boundsOf, type TriangleMesh } from '../../../core/geometry/triangle-mesh.ts';
import type { Model } from '../../../formats/mesh/model.ts';

const FEWEST_CELLS = 4;
const MOST_CELLS = 512;

/** A rock of unit length along x, centred on its box. */
export class Shape {
  /** Its height over its length. */
  readonly flatness: number;
  private readonly coarser = new Map<number, TriangleMesh>();

  constructor(readonly model: Model) {
    const { min, max } = boundsOf(model.positions);
    this.flatness = max[2] - min[2];
  }

  /** With no more detail than shows across this many samples. It has no holes, but may not be a proper solid. */
  across(samples: number): TriangleMesh {
    if (samples > MOST_CELLS) return this.model;
    const cells = Math.max(FEWEST_CELLS, 2 ** Math.ceil(Math.log2(samples)));
    const mesh = this.coarser.get(cells) ?? clustered(this.model, cells);
    this.coarser.set(cells, mesh);
    return mesh;
  }
}

/** Merges the vertices in each cell of a grid (Rossignac and Borrel 1993) into the outermost, which keeps the outline. */
function clustered(mesh: TriangleMesh, cells: number): TriangleMesh {
  const { positions: p, triangles } = mesh;
  const clusters = new Map<number, number>();
  const clusterOf = new Uint32Array(p.length / 3);
  const outermost: number[] = [];
  const squared = (at: number) => p[at] ** 2 + p[at + 1] ** 2 + p[at + 2] ** 2;
  for (let at = 0; at < p.length; at += 3) {
    const key =
      Math.floor(p[at] * cells) +
      2 * cells * (Math.floor(p[at + 1] * cells) + 2 * cells * Math.floor(p[at + 2] * cells));
    const cluster = clusters.get(key) ?? outermost.push(at) - 1;
    clusters.set(key, cluster);
    clusterOf[at / 3] = cluster;
    if (squared(at) > squared(outermost[cluster])) outermost[cluster] = at;
  }
  if (outermost.length > 0.5 * clusterOf.length) return mesh;
  const kept: number[] = [];
  for (let at = 0; at < triangles.length; at += 3) {
    const a = clusterOf[triangles[at]];
    const b = clusterOf[triangles[at + 1]];
    const c = clusterOf[triangles[at + 2]];
    if (a !== b && b !== c && c !== a) kept.push(a, b, c);
  }
  return {
    positions: Float64Array.from(outermost.flatMap((at) => [p[at], p[at + 1], p[at + 2]])),
    triangles: Uint32Array.from(kept),
  };
}
