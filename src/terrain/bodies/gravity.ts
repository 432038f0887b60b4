/** Which way is up on a small body of even density that spins about z. */
import { cubeCoordinate, cubeDirection, cubeLocate, cubeNodeCount, type Vector } from '../../core/geometry/cube.ts';
import { cross, dot, plus, type Triple, times, unit } from '../../core/math/rotation.ts';

const GRAVITATIONAL_CONSTANT = 6.6743e-11;
/** Cells along a face of the cube whose nodes make the polyhedron. Gravity is smoother than the ground, so few do. */
const Q = 16;

interface Facet {
  readonly corners: readonly number[];
  readonly normal: Triple;
  /** For the edge from each corner to the next: its length, and its outward normal in the facet's plane. */
  readonly lengths: readonly number[];
  readonly sides: readonly Triple[];
}

export class Polyhedron {
  private readonly facets: Facet[];

  /** Each triangle runs counter-clockwise as seen from outside. */
  constructor(
    readonly points: readonly Triple[],
    triangles: readonly (readonly number[])[],
  ) {
    this.facets = triangles.map((corners) => {
      const edges = corners.map((corner, index) => plus(points[corners[(index + 1) % 3]], points[corner], -1));
      const normal = unit(cross(edges[0], edges[1]));
      const sides = edges.map((edge) => unit(cross(edge, normal)));
      return { corners, normal, sides, lengths: edges.map((edge) => Math.hypot(...edge)) };
    });
  }

  /**
   * g / Gρ = −Σ n (Σ (m · r) L − (n · r) ω) over facets and their edges (Werner and Scheeres 1997). r runs from the point
   * to a corner, L = ln((p + q + l) / (p + q − l)) for an edge of length l whose ends are p and q away, and ω is the
   * facet's solid angle.
   */
  pullAt(point: Triple): Triple {
    const ways = this.points.map((corner) => plus(corner, point, -1));
    const distances = ways.map((way) => Math.sqrt(dot(way, way)));
    const pull: Vector = [0, 0, 0];
    for (const { corners, normal, lengths, sides } of this.facets) {
      const [a, b, c] = [ways[corners[0]], ways[corners[1]], ways[corners[2]]];
      const [toA, toB, toC] = [distances[corners[0]], distances[corners[1]], distances[corners[2]]];
      const angle =
        2 * Math.atan2(dot(a, cross(b, c)), toA * toB * toC + toA * dot(b, c) + toB * dot(c, a) + toC * dot(a, b));
      let sum = -dot(normal, a) * angle;
      for (let edge = 0; edge < 3; edge++) {
        const both = distances[corners[edge]] + distances[corners[(edge + 1) % 3]];
        // From a point on the edge, m · r is 0 and so is the limit.
        if (both > lengths[edge] * (1 + 1e-12))
          sum += dot(sides[edge], ways[corners[edge]]) * Math.log((both + lengths[edge]) / (both - lengths[edge]));
      }
      for (let axis = 0; axis < 3; axis++) pull[axis] -= sum * normal[axis];
    }
    return pull;
  }
}

export class SurfaceGravity {
  private made: Polyhedron | undefined;
  /** At the polyhedron's corners, as they are needed. */
  private readonly pulls: Triple[] = [];
  /** Ω² / Gρ, which is in the same unit as the pulls are for each metre. */
  private readonly spin: number;

  /** `radiiAlong` gives the surface along unit rays, at a spacing. A period of 0 is no spin. */
  constructor(
    private readonly meanRadiusM: number,
    private readonly radiiAlong: (rays: Triple[], spacingM: number) => number[],
    densityKgPerM3: number,
    periodHours: number,
  ) {
    this.spin = periodHours && ((2 * Math.PI) / (3600 * periodHours)) ** 2 / (GRAVITATIONAL_CONSTANT * densityKgPerM3);
  }

  private get polyhedron(): Polyhedron {
    if (this.made) return this.made;
    const triangles: number[][] = [];
    const rays = Array.from({ length: cubeNodeCount(Q) }, (_, node) => {
      const [face, i, j] = [Math.floor(node / (Q + 1) ** 2), node % (Q + 1), Math.floor(node / (Q + 1)) % (Q + 1)];
      if (i < Q && j < Q) triangles.push([node, node + Q + 2, node + 1], [node, node + Q + 1, node + Q + 2]);
      const ray: Vector = [0, 0, 0];
      cubeDirection(face, cubeCoordinate(i, Q), cubeCoordinate(j, Q), ray);
      return ray;
    });
    const radiiM = this.radiiAlong(rays, (Math.PI * this.meanRadiusM) / (2 * Q));
    this.made = new Polyhedron(
      rays.map((ray, node) => times(ray, radiiM[node])),
      triangles,
    );
    return this.made;
  }

  /** Against gravity and the spin's throw together, at a point on or near the surface. It is not of unit length. */
  upAt(point: Triple): Triple {
    const located: Vector = [0, 0, 0];
    cubeLocate(...point, located);
    const [across, down] = [((located[1] + 1) * Q) / 2, ((located[2] + 1) * Q) / 2];
    const [i, j] = [Math.min(Q - 1, Math.floor(across)), Math.min(Q - 1, Math.floor(down))];
    let up: Triple = [-this.spin * point[0], -this.spin * point[1], 0];
    for (let corner = 0; corner < 4; corner++) {
      const [column, row] = [i + (corner & 1), j + (corner >> 1)];
      const node = (located[0] * (Q + 1) + row) * (Q + 1) + column;
      this.pulls[node] ??= this.polyhedron.pullAt(this.polyhedron.points[node]);
      up = plus(up, this.pulls[node], -(1 - Math.abs(across - column)) * (1 - Math.abs(down - row)));
    }
    return up;
  }
}
