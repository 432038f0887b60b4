import { CUBE_FACES, cubeCoordinate, cubeDirection, cubeLocate, type Vector } from '../../core/geometry/cube.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Disc, Lattice } from './body.ts';
import { solidAngleShare } from './figures.ts';

/** What the lattice needs to know of its body. */
export interface Areas {
  readonly meanRadiusM: number;
  readonly mostAreaPerSteradian: number;
  areaPerSteradian(x: number, y: number, z: number): number;
}

const QUARTER_TURN = Math.PI / 2;
const CENTRE_TO_CORNER = Math.acos(1 / Math.sqrt(3));

/** Cells on the six faces of the equiangular cube, which have no pole and no date line. */
export class CubeLattice implements Lattice {
  readonly cellsAcross: number;
  private readonly direction: Vector = [0, 0, 0];

  constructor(
    private readonly body: Areas,
    sideM: number,
  ) {
    this.cellsAcross = Math.max(1, Math.round((QUARTER_TURN * body.meanRadiusM) / sideM));
  }

  get largestCellM2(): number {
    return (QUARTER_TURN / this.cellsAcross) ** 2 * this.body.mostAreaPerSteradian;
  }

  cover({ x, y, z, radius }: Disc, visit: (face: number, i: number, j: number) => void): void {
    // The disc's centre need not lie on the sphere; this bounds the angle to its points either way.
    const length = Math.sqrt(x * x + y * y + z * z) || Number.MIN_VALUE;
    const angle = 2 * Math.asin(Math.min(1, radius / (2 * Math.sqrt(this.body.meanRadiusM * length))));
    const along = (axis: Vector) => (x * axis[0] + y * axis[1] + z * axis[2]) / length;
    const leastDepth = Math.cos(Math.min(Math.PI, angle + CENTRE_TO_CORNER)) - 1e-9;
    CUBE_FACES.forEach(({ centre, across, down }, face) => {
      const depth = along(centre);
      if (depth < leastDepth) return;
      const [firstI, lastI] = this.cellsWithin(angle, along(across), depth);
      const [firstJ, lastJ] = this.cellsWithin(angle, along(down), depth);
      if (firstI > lastI) return;
      for (let j = firstJ; j <= lastJ; j++) {
        for (let i = firstI; i <= lastI; i++) visit(face, i, j);
      }
    });
  }

  /** Each face coordinate is a longitude about one of the cube's axes, so a cap spans it as it does any longitude. */
  private cellsWithin(angle: number, sideways: number, depth: number): [number, number] {
    const last = this.cellsAcross - 1;
    const half = halfLongitude(angle, Math.sqrt(sideways * sideways + depth * depth));
    if (half >= Math.PI) return [0, last];
    const middle = Math.atan2(sideways, depth);
    const cellAt = (turn: number) => Math.floor((turn / QUARTER_TURN + 0.5) * this.cellsAcross);
    return [Math.max(0, cellAt(middle - half)), Math.min(last, cellAt(middle + half))];
  }

  place(face: number, u: number, v: number, out: Float64Array, at: number): void {
    const { direction } = this;
    this.placeOnMap(face, u, v, out, at);
    writeLongitudeLatitude(direction[0], direction[1], direction[2], out, at);
  }

  placeOnMap(face: number, u: number, v: number, out: Float64Array, at: number): void {
    const { direction, cellsAcross } = this;
    cubeDirection(face, cubeCoordinate(u, cellsAcross), cubeCoordinate(v, cellsAcross), direction);
    for (let axis = 0; axis < 3; axis++) out[at + 2 + axis] = direction[axis] * this.body.meanRadiusM;
  }

  areaShare(placed: Float64Array, at: number): number {
    const { body } = this;
    const x = placed[at + 2] / body.meanRadiusM;
    const y = placed[at + 3] / body.meanRadiusM;
    const z = placed[at + 4] / body.meanRadiusM;
    return (solidAngleShare(x, y, z) * body.areaPerSteradian(x, y, z)) / body.mostAreaPerSteradian;
  }

  locate(x: number, y: number, z: number, out: Float64Array): void {
    cubeLocate(x, y, z, out);
    out[1] = (clamp(out[1] + 1, 0, 2) * this.cellsAcross) / 2;
    out[2] = (clamp(out[2] + 1, 0, 2) * this.cellsAcross) / 2;
  }
}

/** Half the longitudes that a cap of the given angle spans: all of them, π, once it holds a pole. */
export function halfLongitude(angle: number, cosLatitude: number): number {
  return angle >= QUARTER_TURN || Math.sin(angle) >= cosLatitude ? Math.PI : Math.asin(Math.sin(angle) / cosLatitude);
}

/** Writes the longitude and latitude of a direction of any length, in degrees. */
export function writeLongitudeLatitude(x: number, y: number, z: number, out: Float64Array, at: number): void {
  out[at] = Math.atan2(y + 0, x + 0) / RADIANS_PER_DEGREE;
  out[at + 1] = Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS_PER_DEGREE;
}
