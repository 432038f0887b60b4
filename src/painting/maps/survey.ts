/** A planet's cells gathered into the pixels of a map. */
import { clamp } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { flowCells, rowWidth, wrapsX } from '../../processes/land.ts';
import type { Planet } from '../bake/planet.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { Band } from './image.ts';

/** A grid whose cells are squares of so many of another's. The last column and row may be cut short. */
export interface Shrunk extends PlanetGrid {
  readonly factor: number;
}

export const shrunkBy = ({ width, height, cellM }: PlanetGrid, factor: number): Shrunk => ({
  width: Math.ceil(width / factor),
  height: Math.ceil(height / factor),
  cellM: cellM * factor,
  factor,
});

export const shrunkTo = (grid: PlanetGrid, mostPx: number): Shrunk => shrunkBy(grid, Math.ceil(grid.width / mostPx));

export interface Survey extends Shrunk {
  /** The mean of each pixel's cells. */
  readonly heightsM: Float32Array;
  /** The mean gradient of its dry cells. */
  readonly gradients: Float32Array;
  /** Its largest flow code. */
  readonly flow: Uint8Array;
  /** From 0 to 255: how much of it is under water, and how much a river is drawn over it. */
  readonly water: Uint8Array;
  readonly river: Uint8Array;
}

export function emptySurvey(map: Shrunk): Survey {
  const pixels = map.width * map.height;
  const [heightsM, gradients] = [0, 1].map(() => sharedArray(Float32Array, pixels));
  const [flow, water, river] = [0, 1, 2].map(() => sharedArray(Uint8Array, pixels));
  return { ...map, heightsM, gradients, flow, water, river };
}

/** Some of a survey's rows, as a survey. */
export function bandOf(survey: Survey, { fromRow, toRow }: Band): Survey {
  const [from, to] = [fromRow * survey.width, toRow * survey.width];
  const [heightsM, gradients] = [survey.heightsM, survey.gradients].map((values) => values.subarray(from, to));
  const [flow, water, river] = [survey.flow, survey.water, survey.river].map((values) => values.subarray(from, to));
  return { ...survey, height: toRow - fromRow, heightsM, gradients, flow, water, river };
}

/** A river shows once it drains this many pixels, and is a pixel wide this many doublings later. */
const RIVER_FROM_PX = 150;
const DOUBLINGS_TO_FULL = 4;

export interface SurveyJob {
  readonly planet: Planet;
  /** 1 for each class that is land. */
  readonly land: Uint8Array;
  readonly survey: Survey;
  readonly fromRow: number;
  readonly toRow: number;
}

export function surveyRows({ planet, land, survey, fromRow, toRow }: SurveyJob): void {
  const { grid, heightsM, flow, classes, hollows, lakeLevelsM } = planet;
  const { width, height } = grid;
  const { factor } = survey;
  const lap = wrapsX(grid) ? width - 1 : 0;
  const inkOf = Float64Array.from({ length: 256 }, (_, code) => {
    const widthPx = Math.log2(flowCells(code) / (RIVER_FROM_PX * factor ** 2)) / DOUBLINGS_TO_FULL;
    return (255 * clamp(widthPx, 0, 2.5)) / factor;
  });
  for (let row = fromRow; row < toRow; row++) {
    const [top, bottom] = [row * factor, Math.min(height, (row + 1) * factor)];
    const perWidth = 1 / rowWidth(grid, top);
    for (let column = 0; column < survey.width; column++) {
      const left = column * factor;
      const right = Math.min(width, left + factor);
      let sumM = 0;
      let riseM = 0;
      let dry = 0;
      let most = 0;
      let ink = 0;
      for (let y = top; y < bottom; y++) {
        const up = y > 0 ? width : 0;
        const down = y < height - 1 ? width : 0;
        for (let x = left, cell = y * width + left; x < right; x++, cell++) {
          const heightM = heightsM[cell];
          sumM += heightM;
          if (heightM < 0 || (heightM === 0 && !land[classes[cell]]) || (hollows[cell] && lakeLevelsM[cell] > 0))
            continue;
          const eastM =
            (heightsM[x < width - 1 ? cell + 1 : cell - lap] - heightsM[x > 0 ? cell - 1 : cell + lap]) * perWidth;
          const southM = heightsM[cell + down] - heightsM[cell - up];
          riseM += Math.sqrt(eastM * eastM + southM * southM);
          dry++;
          most = Math.max(most, flow[cell]);
          ink += inkOf[flow[cell]];
        }
      }
      const pixel = row * survey.width + column;
      const cells = (bottom - top) * (right - left);
      survey.heightsM[pixel] = sumM / cells;
      survey.gradients[pixel] = dry > 0 ? riseM / (2 * grid.cellM * dry) : 0;
      survey.flow[pixel] = most;
      survey.water[pixel] = Math.round(255 * (1 - dry / cells));
      survey.river[pixel] = Math.min(255, ink);
    }
  }
}
