/** Where tiles and cameras lie in space, on a plane or a whole body. */
import { cubeLocate, cubeRay, cubeTangent, type Vector } from '../../core/geometry/cube.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import {
  applied,
  composed,
  cross,
  type Matrix,
  NO_TURN,
  plus,
  type Triple,
  times,
  turnBetween,
  UP,
  unit,
} from '../../core/math/rotation.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { writeLongitudeLatitude } from '../../terrain/bodies/cube-lattice.ts';
import { curvatureRadiusM, pointAt } from '../../terrain/bodies/geography.ts';
import { metresAt, surfaceUnder } from '../../terrain/bodies/plane.ts';
import { radiusOf } from '../../terrain/bodies/planets.ts';
import { type Affine, affine, transposed } from './affine.ts';
import { MESH_CELLS } from './records.ts';

/** A tile's own cells each way, and its nodes with the ring around them. */
export const TILE_CELLS = MESH_CELLS - 2;
export const TILE_SIDE = MESH_CELLS + 1;

/** On a plane, level 0 has a spacing of 1 m and levels run both ways. On a whole body it is a face of the cube. */
export interface TileKey {
  readonly face: number;
  readonly level: number;
  readonly i: number;
  readonly j: number;
}

/** A point with its local east, north and up; on a plane, the map's x and y stand for the first two. */
export interface Station {
  readonly origin: Triple;
  readonly axes: Matrix;
}

/** On a plane, ground this far off is in view, and more from high up. */
const [LEAST_REACH_M, REACH_PER_HEIGHT] = [250_000, 100];

/** A plane's anchor is a whole number of these shares of its radius, so that cameras near each other share one. */
const ANCHOR_SHARE = 1 / 512;

/**
 * The Cartesian metres that all frames share. A whole body has its own. A plane that lies on a planet is wrapped on a
 * sphere, keeping distances from an anchor near the camera, and its centre is then the origin.
 */
export class Space {
  /** Of the datum. Infinite for a flat plane. */
  readonly radiusM: number;
  readonly anchorM: readonly number[];

  constructor(
    readonly body: Body,
    x: number,
    y: number,
  ) {
    const isCurved = !body.figure && curvatureRadiusM(body, x, y) < Infinity;
    const stepM = ANCHOR_SHARE * radiusOf(body);
    this.anchorM = isCurved ? metresAt(body, x, y).map((metres) => stepM * Math.round(metres / stepM)) : [0, 0];
    const anchor = Float64Array.of(x, y);
    if (isCurved) body.coordinatesAt(this.anchorM[0], this.anchorM[1], 0, anchor, 0);
    this.radiusM = curvatureRadiusM(body, anchor[0], anchor[1]);
  }

  /** Datum positions in this space. They have a z unless it is flat. */
  lifted(positions: Points): Points {
    if (positions.z || this.radiusM === Infinity) return positions;
    const { radiusM, anchorM } = this;
    const [x, y, z] = [0, 0, 0].map(() => new Float64Array(positions.x.length));
    for (let i = 0; i < x.length; i++) {
      const eastM = positions.x[i] - anchorM[0];
      const northM = positions.y[i] - anchorM[1];
      const angle = Math.sqrt(eastM * eastM + northM * northM) / radiusM;
      const shrink = Math.sin(angle) / angle || 1;
      x[i] = eastM * shrink;
      y[i] = northM * shrink;
      z[i] = radiusM * Math.cos(angle);
    }
    return { x, y, z };
  }

  stationAt([x, y, heightM]: Triple): Station {
    const { figure } = this.body;
    if (figure) {
      const [east, up] = [pointAt([1, 1], [x + 90, 0]), pointAt([1, 1], [x, y])];
      return { origin: times(up, figure.radiusM(...up) + heightM), axes: [east, cross(up, east), up] };
    }
    const [eastM, northM] = metresAt(this.body, x, y);
    const datum = this.lifted({ x: Float64Array.of(eastM), y: Float64Array.of(northM) });
    if (!datum.z) return { origin: [eastM, northM, heightM], axes: NO_TURN };
    const up = unit([datum.x[0], datum.y[0], datum.z[0]]);
    return { origin: times(up, this.radiusM + heightM), axes: turnBetween(up, UP) };
  }

  /** A point as poses give it. On a curved plane these are its metres and its height, where it is near the anchor. */
  shown(point: Triple): Triple {
    if (this.body.figure || this.radiusM === Infinity) return point;
    return plus(point, [this.anchorM[0], this.anchorM[1], -this.radiusM]);
  }

  spacingM(level: number): number {
    return (this.body.figure ? (90 * this.body.metresPerUnit) / TILE_CELLS : 1) / 2 ** level;
  }

  /** The tiles that hold all that a camera sees. */
  rootsAround([x, y, heightM]: Triple): TileKey[] {
    if (this.body.figure) return [0, 1, 2, 3, 4, 5].map((face) => ({ face, level: 0, i: 0, j: 0 }));
    const reachM = Math.min(Math.max(LEAST_REACH_M, REACH_PER_HEIGHT * heightM), this.radiusM / 2);
    const level = -Math.ceil(Math.log2(reachM / TILE_CELLS));
    const [i, j] = metresAt(this.body, x, y).map(
      (metres) => Math.floor(metres / (TILE_CELLS * this.spacingM(level))) - 1,
    );
    return Array.from({ length: 9 }, (_, n) => ({ face: 0, level, i: i + (n % 3), j: j + Math.floor(n / 3) }));
  }

  /** A tile's nodes, row by row. */
  nodesOf({ face, level, i, j }: TileKey): Axes | Points {
    const cellsFrom = (first: number) => new Float64Array(TILE_SIDE).map((_, node) => first * TILE_CELLS + node - 1);
    if (!this.body.figure) {
      const [xs, ys] = [i, j].map((first) => cellsFrom(first).map((cells) => cells * this.spacingM(level)));
      return surfaceUnder(this.body, { xs, ys });
    }
    const [us, vs] = [i, j].map((first) =>
      cellsFrom(first).map((cells) => cubeTangent((2 * cells) / TILE_CELLS / 2 ** level - 1)),
    );
    const [x, y, found] = [TILE_SIDE ** 2, TILE_SIDE ** 2, 3].map((count) => new Float64Array(count));
    for (let node = 0; node < x.length; node++) {
      cubeRay(face, us[node % TILE_SIDE], vs[Math.floor(node / TILE_SIDE)], found);
      writeLongitudeLatitude(found[0], found[1], found[2], found, 0);
      x[node] = found[0];
      y[node] = found[1];
    }
    return { x, y };
  }

  /** Whether a tile holds a map position. Exactly one of a level does. */
  holds({ face, level, i, j }: TileKey, x: number, y: number, z: number): boolean {
    if (!this.body.figure) {
      const sideM = TILE_CELLS * this.spacingM(level);
      return Math.floor(x / sideM) === i && Math.floor(y / sideM) === j;
    }
    const found: Vector = [0, 0, 0];
    cubeLocate(x, y, z, found);
    const tileOf = (along: number) => clamp(Math.floor(((along + 1) / 2) * 2 ** level), 0, 2 ** level - 1);
    return found[0] === face && tileOf(found[1]) === i && tileOf(found[2]) === j;
  }
}

/** A point in a station's own metres. */
export const seenFrom = ({ origin, axes }: Station, point: Triple): Triple => applied(axes, plus(point, origin, -1));

/** From one station's metres to another's. */
export const between = (from: Station, to: Station): Affine =>
  affine(composed(transposed(from.axes), to.axes), seenFrom(to, from.origin));

export const quartersOf = ({ face, level, i, j }: TileKey): TileKey[] =>
  [0, 1, 2, 3].map((corner) => ({ face, level: level + 1, i: 2 * i + (corner & 1), j: 2 * j + (corner >> 1) }));
