/** The grids that the levels lie on. Each level has half the cell of the one before, and level 0 has the source's. */
import { cubeDirection, cubeLocate } from '../../core/geometry/cube.ts';
import { cellSides, isRotated, type Tile } from '../../core/geometry/grid.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import type { BaseRaster } from '../../terrain/base.ts';
import type { Body, Space } from '../../terrain/bodies/body.ts';
import { writeLongitudeLatitude } from '../../terrain/bodies/cube-lattice.ts';
import { cellSidesM } from '../../terrain/region.ts';
import type { Samples } from '../../terrain/samples.ts';

export interface Sheet {
  /** Of level 0. */
  readonly cellM: number;
  /** The columns of level 0 after which a plane repeats, if it does. */
  readonly columnsRound?: number;
  /** The cells of level 0 along the edge of each of six faces, on a whole body. */
  readonly cellsAcross?: number;
  /** The surface coordinates of the centres of some cells, where `split` of them span one of level 0. */
  centresOf(face: number, tile: Tile, split: number): Axes | Points;
  /** Writes a sample's face, and its place in cells of level 0 from that face's corner. */
  locate(samples: Samples, index: number, out: Float64Array): void;
  /** The same for a grid's columns and rows, where those run along the cells. */
  axesOf?(axes: Axes): Axes;
}

/** A raster's own cells serve while they are this near to square. */
const MOST_STRETCH = 1.25;
/** Cells beyond a face's edge stop here, short of 2, where its plane ends. */
const MAX_COORDINATE = 1.75;

const centres = (first: number, count: number, split: number): Float64Array =>
  new Float64Array(count).map((_, i) => (first + i + 0.5) / split);

/** From a place on a face in cells, to the cube's own coordinate. */
export const onCube = (place: number, cellsAcross: number): number =>
  clamp((2 * place) / cellsAcross - 1, -MAX_COORDINATE, MAX_COORDINATE);

function cubeSheet({ meanRadiusM }: Body, wantedM: number): Sheet {
  const edgeM = (Math.PI / 2) * meanRadiusM;
  const cellsAcross = Math.max(4, Math.round(edgeM / wantedM));
  const place = new Float64Array(3);
  return {
    cellM: edgeM / cellsAcross,
    cellsAcross,
    centresOf(face, { column, row, width, height }, split) {
      const [us, vs] = [centres(column, width, split), centres(row, height, split)];
      const [x, y] = [new Float64Array(width * height), new Float64Array(width * height)];
      for (let cell = 0; cell < x.length; cell++) {
        cubeDirection(face, onCube(us[cell % width], cellsAcross), onCube(vs[(cell / width) | 0], cellsAcross), place);
        writeLongitudeLatitude(place[0], place[1], place[2], place, 0);
        x[cell] = place[0];
        y[cell] = place[1];
      }
      return { x, y };
    },
    locate({ positions }, index, out) {
      cubeLocate(positions.x[index], positions.y[index], (positions as Space).z[index], out);
      out[1] = ((out[1] + 1) * cellsAcross) / 2;
      out[2] = ((out[2] + 1) * cellsAcross) / 2;
    },
  };
}

/** A raster's own corner and steps, if its cells can be those of a level. */
function ownSteps(body: Body, { grid }: Partial<BaseRaster>, cellM: number) {
  if (!grid || isRotated(grid)) return undefined;
  const [acrossM, downM] = cellSidesM(grid, body);
  if (Math.max(acrossM / downM, downM / acrossM) > MOST_STRETCH) return undefined;
  const [left, stepX, , top, , stepY] = grid.transform;
  const merged = Math.max(1, Math.round(cellM / Math.max(acrossM, downM)));
  return { left, top, stepX: merged * stepX, stepY: merged * stepY, cellM: merged * Math.sqrt(acrossM * downM) };
}

function planeSheet(body: Body, raster: Partial<BaseRaster>, wantedM: number, inGroupsOf: number): Sheet {
  const square = { left: 0, top: 0, stepX: wantedM / body.metresPerX, stepY: -wantedM / body.metresPerUnit };
  const { left, top, stepY, cellM, ...own } = ownSteps(body, raster, wantedM) ?? { ...square, cellM: wantedM };
  const period = raster.grid && raster.cells?.period && raster.cells.period * cellSides(raster.grid)[0];
  const columnsRound = period ? inGroupsOf * Math.max(1, Math.round(period / own.stepX / inGroupsOf)) : undefined;
  const stepX = period && columnsRound ? period / columnsRound : own.stepX;
  const columnOf = (x: number) => (x - left) / stepX;
  const rowOf = (y: number) => (y - top) / stepY;
  return {
    cellM,
    columnsRound,
    centresOf: (_face, { column, row, width, height }, split) => ({
      xs: centres(column, width, split).map((u) => left + u * stepX),
      ys: centres(row, height, split).map((v) => top + v * stepY),
    }),
    locate({ coordinates }, index, out) {
      out[0] = 0;
      out[1] = columnOf(coordinates.x[index]);
      out[2] = rowOf(coordinates.y[index]);
    },
    axesOf: ({ xs, ys }) => ({ xs: xs.map(columnOf), ys: ys.map(rowOf) }),
  };
}

/**
 * Cells of about `cellM`, which are the raster's own, or whole groups of them, where that can be. Round a plane that
 * repeats, their number is a multiple of `inGroupsOf`.
 */
export const sheetOf = (body: Body, raster: Partial<BaseRaster>, cellM: number, inGroupsOf = 1): Sheet =>
  body.whole ? cubeSheet(body, cellM) : planeSheet(body, raster, cellM, inGroupsOf);
