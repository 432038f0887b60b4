// Measures of a landscape, kept as sums so that those of separate regions add up to those of the whole.
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { type CellGrid, stepCells } from '../drainage/lattice.ts';
import { upstreamOrder } from '../drainage/network.ts';
import type { Landscape } from './problem.ts';

const SLOPE_BINS_A_DEGREE = 50;
const AXIS_TOLERANCE_DEG = 5;
/** Below this many drained cells the ground is hillside, which follows neither Flint's law nor Hack's. */
export const CHANNEL_CELLS = 1000;

/** Sums for a least-squares line: count, x, y, xx, xy, yy. */
type LineSums = Float64Array;

/** Plain data, which can cross between threads. */
export interface LandStatistics {
  cells: number;
  areaM2: number;
  heightSumM: number;
  lowestM: number;
  highestM: number;
  /** Cells by the angle of their gradient. */
  slopeHistogram: Float64Array;
  /** Cells whose gradient points within 5° of a grid axis. */
  axisCells: number;
  channelLengthM: number;
  /** Over channels: log slope, and log length of the longest stream, against log area. */
  slopeArea: LineSums;
  lengthArea: LineSums;
}

const emptyStatistics = (): LandStatistics => ({
  cells: 0,
  areaM2: 0,
  heightSumM: 0,
  lowestM: Infinity,
  highestM: -Infinity,
  slopeHistogram: new Float64Array(90 * SLOPE_BINS_A_DEGREE + 1),
  axisCells: 0,
  channelLengthM: 0,
  slopeArea: new Float64Array(6),
  lengthArea: new Float64Array(6),
});

export function addPoint(sums: LineSums, x: number, y: number): void {
  sums[0]++;
  sums[1] += x;
  sums[2] += y;
  sums[3] += x * x;
  sums[4] += x * y;
  sums[5] += y * y;
}

export function fitLine([count, x, y, xx, xy, yy]: LineSums): { slope: number; r2: number } {
  const covariance = count * xy - x * y;
  const slope = covariance / (count * xx - x * x);
  return { slope, r2: (slope * covariance) / (count * yy - y * y) };
}

export interface MeasureOptions {
  /** A number below `groupCount` for each cell, such as its class. Without it, all land is one group. */
  groups?: Uint8Array;
  groupCount?: number;
  /** The least drained area of a channel. A draft should pass that of its full solve. */
  channelAreaM2?: number;
}

/** Statistics of the land, one for each group. Gradients are central differences. */
export function measureLand(
  { heightsM, receivers, areaM2 }: Landscape,
  { width, cellM }: Pick<CellGrid, 'width' | 'cellM'>,
  { groups, groupCount = 1, channelAreaM2 = CHANNEL_CELLS * cellM ** 2 }: MeasureOptions = {},
): LandStatistics[] {
  const all = Array.from({ length: groupCount }, emptyStatistics);
  const order = upstreamOrder(receivers);
  const longestM = new Float32Array(receivers.length);
  const axisTangent = Math.tan(AXIS_TOLERANCE_DEG * RADIANS_PER_DEGREE);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const sums = all[groups ? groups[cell] : 0];
    const heightM = heightsM[cell];
    sums.cells++;
    sums.heightSumM += heightM;
    if (heightM < sums.lowestM) sums.lowestM = heightM;
    if (heightM > sums.highestM) sums.highestM = heightM;

    // Land touches the first or last column only where the box wraps.
    const x = cell % width;
    const eastM = Math.abs(
      heightsM[x < width - 1 ? cell + 1 : cell - x] - heightsM[x > 0 ? cell - 1 : cell + width - 1],
    );
    const southM = Math.abs(heightsM[cell + width] - heightsM[cell - width]);
    const angleDeg = Math.atan(Math.sqrt(eastM * eastM + southM * southM) / (2 * cellM)) / RADIANS_PER_DEGREE;
    sums.slopeHistogram[Math.floor(angleDeg * SLOPE_BINS_A_DEGREE)]++;
    if (eastM < axisTangent * southM || southM < axisTangent * eastM) sums.axisCells++;

    const receiver = receivers[cell];
    const stepM = cellM * stepCells(width, cell, receiver);
    const lengthM = longestM[cell] + stepM;
    if (lengthM > longestM[receiver]) longestM[receiver] = lengthM;
    if (areaM2[cell] < channelAreaM2) continue;
    sums.channelLengthM += stepM;
    addPoint(sums.lengthArea, Math.log(areaM2[cell]), Math.log(lengthM));
    const dropM = heightM - heightsM[receiver];
    if (dropM > 0) addPoint(sums.slopeArea, Math.log(areaM2[cell]), Math.log(dropM / stepM));
  }
  for (const sums of all) sums.areaM2 = sums.cells * cellM ** 2;
  return all;
}

export function poolStatistics(parts: LandStatistics[]): LandStatistics {
  const total = emptyStatistics();
  for (const part of parts) {
    for (const key of ['cells', 'areaM2', 'heightSumM', 'axisCells', 'channelLengthM'] as const)
      total[key] += part[key];
    for (const key of ['slopeHistogram', 'slopeArea', 'lengthArea'] as const) {
      total[key] = total[key].map((sum, i) => sum + part[key][i]);
    }
    total.lowestM = Math.min(total.lowestM, part.lowestM);
    total.highestM = Math.max(total.highestM, part.highestM);
  }
  return total;
}

/** The angle that `share` of the land is gentler than. */
export function slopeQuantileDeg({ slopeHistogram, cells }: LandStatistics, share: number): number {
  let remaining = share * cells;
  for (const [bin, count] of slopeHistogram.entries()) {
    if (count > 0 && remaining <= count) return (bin + remaining / count) / SLOPE_BINS_A_DEGREE;
    remaining -= count;
  }
  return Number.NaN;
}

export const shareGentlerThan = ({ slopeHistogram, cells }: LandStatistics, angleDeg: number): number =>
  slopeHistogram.subarray(0, Math.round(angleDeg * SLOPE_BINS_A_DEGREE)).reduce((sum, count) => sum + count, 0) / cells;

/** The figures to report. One is NaN where there is no land, or no channel, to take it from. */
export function summariseLand(sums: LandStatistics) {
  const meanHeightM = sums.heightSumM / sums.cells;
  const flint = fitLine(sums.slopeArea);
  return {
    meanHeightM,
    reliefM: sums.highestM - sums.lowestM,
    /** (mean − lowest) / (highest − lowest) (Strahler 1952). */
    hypsometricIntegral: (meanHeightM - sums.lowestM) / (sums.highestM - sums.lowestM),
    medianSlopeDeg: slopeQuantileDeg(sums, 0.5),
    /** θ in S ∝ A^−θ (Flint 1974), and the share of variance that the fit explains. */
    concavity: -flint.slope,
    concavityR2: flint.r2,
    /** h in L ∝ A^h (Hack 1957). */
    hackExponent: fitLine(sums.lengthArea).slope,
    /** 1 where the grid's axes are no more favoured than any other direction. */
    axisShare: sums.axisCells / sums.cells / (AXIS_TOLERANCE_DEG / 45),
    drainageDensityPerKm: (1000 * sums.channelLengthM) / sums.areaM2,
  };
}
