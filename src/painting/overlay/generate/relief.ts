/** The ground that marks are placed on, at the pixels of the painting. */

import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { sharedArray } from '../../../core/shared-array.ts';
import { channelWidthM } from '../../../processes/drainage/rivers.ts';
import type { RiverFeature } from '../../../terrain/water.ts';
import type { PlanetGrid } from '../../shape/grid.ts';
import type { WorldShape } from '../../shape/shape.ts';
import { everyPixelAlong, type Point } from '../polyline.ts';

export interface Relief {
  /** 0 for water. On land, `slopeCode` of the slope. */
  readonly slopes: Uint8Array;
  readonly heightsM: Float32Array;
  /** The width in decimetres of the river that runs through each pixel, up to 255. */
  readonly rivers: Uint8Array;
}

const CODES_A_DEGREE = 2;
export const slopeCode = (degrees: number): number => 1 + CODES_A_DEGREE * degrees;
export const slopeDegrees = (code: number): number => (code - 1) / CODES_A_DEGREE;

const GRADIENT_STEPS = 1024;
/** Rounded up, so that no mark lies on ground steeper than it may. */
const CODE_OF_STEPS = Uint8Array.from({ length: 16 * GRADIENT_STEPS }, (_, steps) =>
  Math.ceil(slopeCode(Math.atan((steps + 1) / GRADIENT_STEPS) / RADIANS_PER_DEGREE)),
);

export function emptyRelief({ width, height }: WorldShape): Relief {
  const [slopes, rivers] = [0, 1].map(() => sharedArray(Uint8Array, width * height));
  return { slopes, rivers, heightsM: sharedArray(Float32Array, width * height) };
}

export interface ReliefJob {
  readonly shape: WorldShape;
  readonly grid: PlanetGrid;
  /** The bake's, on its grid. */
  readonly cellHeightsM: Float32Array;
  readonly relief: Relief;
  readonly fromRow: number;
  readonly toRow: number;
}

/** For each pixel along one side, the first cell whose centre it holds and the one after its last; one at least. */
function cellsUnder(pixels: number, cellsAPixel: number, cells: number): Int32Array[] {
  const first = Int32Array.from({ length: pixels }, (_, at) =>
    Math.min(cells - 1, cellsAPixel < 1 ? Math.floor((at + 0.5) * cellsAPixel) : Math.round(at * cellsAPixel)),
  );
  return [first, first.map((cell, at) => Math.min(cells, Math.max(cell + 1, Math.round((at + 1) * cellsAPixel))))];
}

/** A pixel is land if it is so in the painting and in all its cells. It takes their mean height and slope. */
export function reliefRows({ shape, grid, cellHeightsM: cells, relief, fromRow, toRow }: ReliefJob): void {
  const { width, height, cellM } = grid;
  const { classes, land } = shape;
  const [lefts, rights] = cellsUnder(shape.width, shape.pixelM / cellM, width);
  const [tops, bottoms] = cellsUnder(shape.height, shape.pixelM / cellM, height);
  const { heightsM, slopes } = relief;
  const stepsARise = GRADIENT_STEPS / (2 * cellM);
  for (let row = fromRow, pixel = fromRow * shape.width; row < toRow; row++) {
    for (let column = 0; column < shape.width; column++, pixel++) {
      if (land[classes[pixel]] === 0) continue;
      let sumM = 0;
      let riseM = 0;
      let count = 0;
      let isDry = true;
      for (let y = tops[row]; y < bottoms[row]; y++) {
        const up = y > 0 ? width : 0;
        const down = y < height - 1 ? width : 0;
        for (let x = lefts[column], cell = y * width + x; x < rights[column]; x++, cell++, count++) {
          const eastM = cells[x < width - 1 ? cell + 1 : cell - x] - cells[x > 0 ? cell - 1 : cell + width - 1];
          const southM = cells[cell + down] - cells[cell - up];
          riseM += Math.sqrt(eastM * eastM + southM * southM);
          sumM += cells[cell];
          if (!(cells[cell] > 0)) isDry = false;
        }
      }
      if (!isDry) continue;
      heightsM[pixel] = sumM / count;
      const steps = (riseM * stepsARise) / count;
      slopes[pixel] = steps < CODE_OF_STEPS.length ? CODE_OF_STEPS[steps | 0] : slopeCode(90);
    }
  }
}

export function drawRivers(
  { rivers }: Relief,
  { width, height, pixelM }: WorldShape,
  reaches: readonly RiverFeature[],
): void {
  for (const { properties, geometry } of reaches) {
    const decimetres = Math.min(255, Math.ceil(10 * channelWidthM(1e6 * properties.area_km2)));
    const points = geometry.coordinates.map(([x, y]): Point => [x / pixelM, -y / pixelM]);
    for (let i = 1; i < points.length; i++) {
      everyPixelAlong(points[i - 1], points[i], { width, height }, (pixel) => {
        rivers[pixel] = Math.max(rivers[pixel], decimetres);
        return true;
      });
    }
  }
}
