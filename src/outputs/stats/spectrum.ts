/** The ground's relief and slopes octave by octave, beside those of the base that it started from. */
import type { Grid } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { Ground } from '../../terrain/ground.ts';
import { cellSidesM } from '../../terrain/region.ts';
import type { GridCoverage } from '../chart.ts';
import { rounded } from './sampling.ts';

/** Each octave is measured on so many squares of cells, whose heights are the means of 2 × 2 samples. */
const [SQUARES, SQUARE_SIDE] = [12, 32];
const LEAST_SIDE = 8;
/** Squares keep this share of a whole body's rows from each pole, where cells are far from square. */
const POLAR_SHARE = 0.25;

interface Measures {
  /** The RMS of a fourth difference between cells, which slopes and bowls do not have. */
  relief_m: number;
  median_slope_degrees: number;
  slope_95_degrees: number;
}

export interface Octave extends Measures {
  cell_m: number;
  /** The same for the base alone, if there is one. */
  source: Measures | null;
  /** The relief over the source's. */
  ratio: number | null;
}

function meansOn(ground: Ground, grid: Grid, spacingM: number, split: number): Float64Array {
  const [side, t] = [grid.width, grid.transform];
  const transform = [t[0], t[1] / split, t[2] / split, t[3], t[4] / split, t[5] / split] as const;
  const fine = { column: 0, row: 0, width: side * split, height: side * split };
  const means = new Float64Array(side * side);
  for (const [at, height] of ground.heightsOn({ ...fine, transform }, fine, spacingM / split).entries())
    means[Math.floor(at / fine.width / split) * side + Math.floor((at % fine.width) / split)] += height / split ** 2;
  return means;
}

function measure(ground: Ground, squares: Grid[], cellM: number, split: number): Measures | undefined {
  const slopes: number[] = [];
  let sum = 0;
  for (const square of squares) {
    const [z, side] = [meansOn(ground, square, cellM, split), square.width];
    const middleY = square.transform[3] + (square.transform[5] * side) / 2;
    const [equatorM, downM] = cellSidesM(square, ground.body);
    const acrossM = ground.body.whole ? equatorM * Math.cos(middleY * RADIANS_PER_DEGREE) : equatorM;
    const bulge = (at: number) => z[at] - (z[at - 1] + z[at + 1] + z[at - side] + z[at + side]) / 4;
    for (let j = 2; j < side - 2; j++) {
      for (let at = j * side + 2; at < (j + 1) * side - 2; at++) {
        const bend = bulge(at) - (bulge(at - 1) + bulge(at + 1) + bulge(at - side) + bulge(at + side)) / 4;
        if (Number.isNaN(bend)) continue;
        sum += bend * bend;
        slopes.push(Math.hypot((z[at + 1] - z[at - 1]) / acrossM, (z[at + side] - z[at - side]) / downM) / 2);
      }
    }
  }
  if (slopes.length === 0) return undefined;
  const sorted = Float64Array.from(slopes).sort();
  const degreesAt = (share: number) =>
    rounded(Math.atan(sorted[Math.floor(share * sorted.length)]) / RADIANS_PER_DEGREE);
  return {
    relief_m: rounded(Math.sqrt(sum / sorted.length)),
    median_slope_degrees: degreesAt(0.5),
    slope_95_degrees: degreesAt(0.95),
  };
}

function octaveOf({ grid, ground, spacingM }: GridCoverage, level: number): Octave | undefined {
  const [cells, t] = [2 ** level, grid.transform];
  const side = Math.min(SQUARE_SIDE, Math.floor(Math.min(grid.width, grid.height) / cells));
  const count = Math.min(SQUARES, Math.floor((grid.width * grid.height) / (side * cells) ** 2));
  const kept = ground.body.whole && Math.abs(t[5] * grid.height) > 90 ? POLAR_SHARE : 0;
  const squares = Array.from({ length: count }, (_, index): Grid => {
    const column = Math.floor(((index + 0.5) / count) * (grid.width - side * cells));
    const row = Math.floor((kept + (1 - 2 * kept) * uniform(mix(level, index))) * (grid.height - side * cells));
    const [x, y] = [t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]];
    return { width: side, height: side, transform: [x, t[1] * cells, t[2] * cells, y, t[4] * cells, t[5] * cells] };
  });
  const [cellM, split] = [spacingM * cells, Math.min(cells, 2)];
  const made = measure(ground, squares, cellM, split);
  const source = (ground.base && measure(new Ground(ground.body, ground.base), squares, cellM, split)) ?? null;
  const ratio = made && source?.relief_m ? rounded(made.relief_m / source.relief_m) : null;
  return made && { cell_m: rounded(cellM), ...made, source, ratio };
}

/** One part for each octave, from the grid's own cell up. */
export function spectrumParts(coverage: GridCoverage): (() => Octave | undefined)[] {
  const levels = Math.floor(Math.log2(Math.min(coverage.grid.width, coverage.grid.height) / LEAST_SIDE)) + 1;
  return Array.from({ length: Math.max(0, levels) }, (_, level) => () => octaveOf(coverage, level));
}
