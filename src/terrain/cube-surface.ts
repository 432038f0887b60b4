/** The ground of a whole body at the nodes of the equiangular cube. */
import { cubeCoordinate, cubeDirection } from '../bodies/cube.ts';
import { writeLongitudeLatitude } from '../bodies/cube-lattice.ts';
import { type Tile, tileAt, tileCount } from '../bodies/grid.ts';
import { formatNumber, InputError } from '../input/errors.ts';
import { clamp } from '../math/curves.ts';
import type { Ground } from './ground.ts';
import { BATCH_SIDE } from './samples.ts';

/** Nodes beyond a face's edge stop here, short of 2, where its plane ends. */
const MAX_COORDINATE = 1.75;

/** Rows of one face's nodes. Columns and rows may run one past the face, for normals. */
export interface CubeBand extends Tile {
  readonly q: number;
  readonly face: number;
}

/** The side of a cell at the middle of a face. */
export const cubeSpacingM = ({ body }: Ground, q: number): number => (Math.PI * body.meanRadiusM) / (2 * q);

/** Body-fixed x, y and z in metres for each node of a band, row by row. No data counts as height 0. */
export function surfaceOnCube(ground: Ground, band: CubeBand, spacingM: number): Float64Array {
  const positions = new Float64Array(3 * band.width * band.height);
  const coordinate = (index: number) => clamp(cubeCoordinate(index, band.q), -MAX_COORDINATE, MAX_COORDINATE);
  const point = new Float64Array(3);
  // In squares, since layers search a disc around each batch.
  for (let index = 0; index < tileCount(band, BATCH_SIDE); index++) {
    const { column, row, width, height } = tileAt(band, BATCH_SIDE, index);
    const [longitudes, latitudes, x, y, z] = Array.from({ length: 5 }, () => new Float64Array(width * height));
    for (let j = row, sample = 0; j < row + height; j++) {
      for (let i = column; i < column + width; i++, sample++) {
        cubeDirection(band.face, coordinate(band.column + i), coordinate(band.row + j), point);
        writeLongitudeLatitude(point[0], point[1], point[2], point, 0);
        longitudes[sample] = point[0];
        latitudes[sample] = point[1];
      }
    }
    const heightsM = ground.heightsAt({ x: longitudes, y: latitudes }, spacingM);
    ground.body.positionsAt(longitudes, latitudes, { x, y, z });
    for (let sample = 0; sample < heightsM.length; sample++) {
      const heightM = heightsM[sample] || 0;
      const scale = 1 + heightM / Math.sqrt(x[sample] ** 2 + y[sample] ** 2 + z[sample] ** 2);
      if (scale <= 0) throw new InputError(`a height of ${formatNumber(heightM)} m lies beyond the body's centre`);
      const at = 3 * ((row + Math.floor(sample / width)) * band.width + column + (sample % width));
      positions[at] = x[sample] * scale;
      positions[at + 1] = y[sample] * scale;
      positions[at + 2] = z[sample] * scale;
    }
  }
  return positions;
}

/** Cuts six faces, each of so many columns and rows, into bands of about `samples`. */
export function cubeBands(q: number, side: number, samples: number): CubeBand[] {
  const rows = Math.ceil(samples / side);
  const perFace = Math.ceil(side / rows);
  return Array.from({ length: 6 * perFace }, (_, index) => {
    const row = (index % perFace) * rows;
    return { q, face: Math.floor(index / perFace), column: 0, row, width: side, height: Math.min(rows, side - row) };
  });
}
