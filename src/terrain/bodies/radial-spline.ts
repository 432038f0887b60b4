import { CUBE_FACES, cubeCoordinate, cubeDirection, cubeLocate, type Vector } from '../../core/geometry/cube.ts';
import { catmullRom, clamp, smoothstep } from '../../core/math/curves.ts';
import { dot } from '../../core/math/rotation.ts';
import type { RadialGrid } from './radial-grid.ts';

/** On a coarser cube, the nodes just beyond a face lie too near the end of its plane, or past it. */
const LEAST_Q_TO_BORROW = 4;
const BLEND_CELLS = 0.4;

/** A radius in every direction, bicubic between a grid's nodes, so that its slope has no steps. */
export class RadialSpline {
  private readonly q: number;
  /** Each face's nodes, inside a ring of one more. */
  private readonly radiiM: Float64Array | Float32Array;
  private readonly located = new Float64Array(3);

  constructor({ q, radiiM }: RadialGrid) {
    this.q = q;
    this.radiiM = new (radiiM instanceof Float32Array ? Float32Array : Float64Array)(6 * (q + 3) ** 2);
    for (let face = 0; face < 6; face++) {
      for (let j = 0, from = face * (q + 1) ** 2; j <= q; j++, from += q + 1)
        this.radiiM.set(radiiM.subarray(from, from + q + 1), this.indexOf(face, 0, j));
    }
    // The ring starts as each face's own slope carried on, which is enough to read it from the faces beside.
    this.fillRings((face, i, j) => {
      const [edgeI, edgeJ] = [clamp(i, 0, q), clamp(j, 0, q)];
      const edgeM = this.radiiM[this.indexOf(face, edgeI, edgeJ)];
      return edgeM ** 2 / this.radiiM[this.indexOf(face, 2 * edgeI - i, 2 * edgeJ - j)];
    });
    if (q < LEAST_Q_TO_BORROW) return;
    const direction: Vector = [0, 0, 0];
    this.fillRings((face, i, j) => {
      cubeDirection(face, cubeCoordinate(i, q), cubeCoordinate(j, q), direction);
      return this.radiusM(...direction);
    });
  }

  private indexOf(face: number, i: number, j: number): number {
    return (face * (this.q + 3) + j + 1) * (this.q + 3) + i + 1;
  }

  /** All are worked out before any is stored, so that faces agree along their edges. */
  private fillRings(radiusAt: (face: number, i: number, j: number) => number): void {
    const { q } = this;
    const filled: [number, number][] = [];
    for (let face = 0; face < 6; face++) {
      for (let j = -1; j <= q + 1; j++) {
        for (let i = -1; i <= q + 1; i += j < 0 || j > q ? 1 : q + 2)
          filled.push([this.indexOf(face, i, j), radiusAt(face, i, j)]);
      }
    }
    for (const [index, radiusM] of filled) this.radiiM[index] = radiusM;
  }

  /** Along a direction of any length. */
  radiusM(x: number, y: number, z: number): number {
    const { q, located } = this;
    cubeLocate(x, y, z, located);
    const across = ((located[1] + 1) * q) / 2;
    const down = ((located[2] + 1) * q) / 2;
    const isInner = Math.min(across, down, q - across, q - down) >= BLEND_CELLS;
    return isInner ? this.onFace(located[0] | 0, across, down) : this.nearEdge([x, y, z]);
  }

  /** Faces agree on the radius along an edge but not quite on its slope, so each is faded into the next. */
  private nearEdge(direction: Vector): number {
    const { q } = this;
    const inside = (cells: number) => smoothstep(0.5 + Math.min(cells, q - cells) / (2 * BLEND_CELLS));
    let [sumM, weights] = [0, 0];
    for (const [face, { centre, across, down }] of CUBE_FACES.entries()) {
      const depth = dot(direction, centre);
      const [u, v] = [across, down].map((axis) => q * (0.5 + (2 / Math.PI) * Math.atan2(dot(direction, axis), depth)));
      const weight = depth > 0 ? inside(u) * inside(v) : 0;
      if (weight === 0) continue;
      sumM += weight * this.onFace(face, u, v);
      weights += weight;
    }
    return sumM / weights;
  }

  /** At a place in cells, which may lie a little beyond the face. */
  private onFace(face: number, across: number, down: number): number {
    const { q, radiiM: r } = this;
    const i = Math.min(across | 0, q - 1);
    const j = Math.min(down | 0, q - 1);
    const u = across - i;
    const a = this.indexOf(face, i - 1, j - 1);
    const b = a + q + 3;
    const c = b + q + 3;
    const d = c + q + 3;
    return catmullRom(
      catmullRom(r[a], r[a + 1], r[a + 2], r[a + 3], u),
      catmullRom(r[b], r[b + 1], r[b + 2], r[b + 3], u),
      catmullRom(r[c], r[c + 1], r[c + 2], r[c + 3], u),
      catmullRom(r[d], r[d + 1], r[d + 2], r[d + 3], u),
      down - j,
    );
  }
}
