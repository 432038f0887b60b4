import { clamp, lerp } from '../../../core/math/curves.ts';
import type { Triple } from '../../../core/math/rotation.ts';
import type { Model } from '../../../formats/mesh/model.ts';

/** The points p with p · normal ≤ distance. */
export interface HalfSpace {
  readonly normal: Triple;
  readonly distance: number;
}

/** A cut keeps this share of an edge away from its ends, so that no triangle is too thin for a 32-bit file. */
const MARGIN = 0.02;

/** A mesh being built from the corners of another, and from points along its edges. */
class Remainder {
  readonly positions: number[] = [];
  readonly triangles: number[] = [];
  readonly uvs: number[] = [];
  readonly materialOf: number[] = [];
  private readonly kept: Int32Array;
  private readonly crossings = new Map<number, number>();

  constructor(
    private readonly model: Model,
    /** How far each vertex is outside. */
    private readonly depths: Float64Array,
  ) {
    this.kept = new Int32Array(depths.length).fill(-1);
  }

  /** Adds a corner of the old mesh or, given a second that lies outside, the cut between the two. Returns its vertex. */
  add(corner: number, toward = corner): number {
    const { positions, triangles, look } = this.model;
    const from = triangles[corner];
    const to = triangles[toward];
    const share =
      from === to ? 0 : clamp(this.depths[from] / (this.depths[from] - this.depths[to]), MARGIN, 1 - MARGIN);
    let vertex = from === to ? this.kept[from] : (this.crossings.get(from * this.kept.length + to) ?? -1);
    if (vertex < 0) {
      vertex = this.positions.length / 3;
      for (let axis = 0; axis < 3; axis++)
        this.positions.push(lerp(positions[3 * from + axis], positions[3 * to + axis], share));
      if (from === to) this.kept[from] = vertex;
      else this.crossings.set(from * this.kept.length + to, vertex);
    }
    if (look) {
      for (let axis = 0; axis < 2; axis++)
        this.uvs.push(lerp(look.uvs[2 * corner + axis], look.uvs[2 * toward + axis], share));
      if (this.triangles.length % 3 === 0) this.materialOf.push(look.materialOf[Math.floor(corner / 3)]);
    }
    this.triangles.push(vertex);
    return vertex;
  }

  /** Closes the cut with a fan about its middle. Each edge is two pairs of corners, as `add` takes them. */
  cap(edges: number[][]): void {
    const hub = this.positions.length / 3;
    const middle = [0, 0, 0];
    for (const [from, fromToward, to, toToward] of edges) {
      const vertex = this.add(from, fromToward);
      for (let axis = 0; axis < 3; axis++) middle[axis] += this.positions[3 * vertex + axis] / edges.length;
      this.add(to, toToward);
      // The hub borrows the rim's texture, for want of any of its own.
      this.add(to, toToward);
      this.triangles[this.triangles.length - 1] = hub;
    }
    if (edges.length > 0) this.positions.push(...middle);
  }
}

/** What is left of a mesh within a half-space, with a flat new face. A closed mesh stays closed, or becomes empty. */
export function clipped(model: Model, { normal: [x, y, z], distance }: HalfSpace): Model {
  const { positions, triangles, look } = model;
  const depths = new Float64Array(positions.length / 3);
  let isCut = false;
  for (let i = 0; i < depths.length; i++) {
    depths[i] = positions[3 * i] * x + positions[3 * i + 1] * y + positions[3 * i + 2] * z - distance;
    isCut ||= depths[i] > 0;
  }
  if (!isCut) return model;
  const rest = new Remainder(model, depths);
  const rim: number[][] = [];
  const isOut = (corner: number) => (depths[triangles[corner]] > 0 ? 1 : 0);
  for (let at = 0; at < triangles.length; at += 3) {
    const outside = isOut(at) + isOut(at + 1) + isOut(at + 2);
    if (outside === 0) for (let corner = at; corner < at + 3; corner++) rest.add(corner);
    if (outside === 0 || outside === 3) continue;
    // The corner that is alone on its side comes first.
    const first = [0, 1, 2].find((corner) => isOut(at + corner) === 2 - outside) as number;
    const [a, b, c] = [at + first, at + ((first + 1) % 3), at + ((first + 2) % 3)];
    const corners = outside === 2 ? [a, a, a, b, a, c] : [b, a, b, b, c, c, b, a, c, c, c, a];
    for (let pair = 0; pair < corners.length; pair += 2) rest.add(corners[pair], corners[pair + 1]);
    rim.push(outside === 2 ? [a, c, a, b] : [b, a, c, a]);
  }
  rest.cap(rim);
  return {
    positions: Float64Array.from(rest.positions),
    triangles: Uint32Array.from(rest.triangles),
    look: look && { ...look, uvs: Float32Array.from(rest.uvs), materialOf: Uint16Array.from(rest.materialOf) },
  };
}
