/** Slopes of the ground, from all of a small grid or from samples of a large one. */

import { tileAt, tileCount, xAt, yAt } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import type { GridCoverage } from '../chart.ts';
import { rounded, stratified } from './sampling.ts';

const TILE_SIDE = 128;
const MOST_TILES = 128;
/** Baselines of up to this many cells are measured within tiles, and longer ones between scattered pairs of cells. */
const LONGEST_IN_TILE = 32;
const PAIRS = 3000;
const BINS_PER_DEGREE = 100;
const HISTOGRAM_BINS = 45;

/** Sums that are weighted by area, and that add up over parts. */
export interface ReliefSums {
  cells: number;
  lowestM: number;
  highestM: number;
  /** By hundredths of a degree. */
  slopes: Float64Array;
  /** For baselines of 1, 2, 4 and more cells: the weight, and the weighted baseline and squared gradient. */
  baselines: Float64Array;
}

export interface ReliefReport {
  /** How many of the grid's cells with data were read. */
  cells_read: number;
  heights_m: { lowest: number; highest: number } | null;
  slope_degrees: { mean: number; median: number; percentile_99: number } | null;
  slope_histogram: { from_degrees: number; to_degrees: number; share: number }[];
  rms_slope: { baseline_m: number; rise_over_run: number; degrees: number }[];
}

const MOST_BASELINES = 32;

export const emptySums = (): ReliefSums => ({
  cells: 0,
  lowestM: Infinity,
  highestM: -Infinity,
  slopes: new Float64Array(90 * BINS_PER_DEGREE + 1),
  baselines: new Float64Array(3 * MOST_BASELINES),
});

export function addSums(total: ReliefSums, part: ReliefSums): void {
  total.cells += part.cells;
  total.lowestM = Math.min(total.lowestM, part.lowestM);
  total.highestM = Math.max(total.highestM, part.highestM);
  for (const key of ['slopes', 'baselines'] as const)
    for (let i = 0; i < part[key].length; i++) total[key][i] += part[key][i];
}

/** The work, in parts that can be done apart. */
export function reliefParts(coverage: GridCoverage): (() => ReliefSums)[] {
  const { grid } = coverage;
  const parts = stratified(tileCount(grid, TILE_SIDE), MOST_TILES).indices.map(
    (index) => () => measureTile(coverage, index),
  );
  for (let level = Math.log2(LONGEST_IN_TILE) + 1; isMeasurable(coverage, level); level++)
    parts.push(() => measurePairs(coverage, level));
  return parts;
}

const isMeasurable = ({ grid }: GridCoverage, level: number): boolean =>
  2 ** level <= Math.max(grid.width, grid.height) / 2;

/** Between the centres of two cells. */
function distanceM({ grid, ground }: GridCoverage, column: number, row: number, across: number, down: number): number {
  const [i, j] = [column + 0.5, row + 0.5];
  return ground.body.distanceM(
    xAt(grid, i, j),
    yAt(grid, i, j),
    xAt(grid, i + across, j + down),
    yAt(grid, i + across, j + down),
  );
}

function addGradients(
  sums: ReliefSums,
  level: number,
  weight: number,
  baselineM: number,
  squaredRises: number,
  count: number,
): void {
  sums.baselines[3 * level] += weight * count;
  sums.baselines[3 * level + 1] += weight * count * baselineM;
  sums.baselines[3 * level + 2] += (weight * squaredRises) / baselineM ** 2;
}

function measureTile(coverage: GridCoverage, index: number): ReliefSums {
  const { grid, ground, spacingM } = coverage;
  const own = tileAt(grid, TILE_SIDE, index);
  // A column and a row of the next tile, so that no slope falls between two.
  const width = Math.min(own.width + 1, grid.width - own.column);
  const height = Math.min(own.height + 1, grid.height - own.row);
  const heights = ground.heightsOn(grid, { ...own, width, height }, spacingM);
  const sums = emptySums();
  for (let row = 0; row < own.height; row++) {
    const first = row * width;
    const [acrossM, downM] = [1, 0].map((across) =>
      distanceM(coverage, own.column + (width >> 1), own.row + row, across, 1 - across),
    );
    const areaM2 = acrossM * downM;
    for (let at = first; at < first + own.width; at++) {
      if (Number.isNaN(heights[at])) continue;
      sums.cells++;
      sums.lowestM = Math.min(sums.lowestM, heights[at]);
      sums.highestM = Math.max(sums.highestM, heights[at]);
    }
    // The plane through each square of four cells.
    for (let at = first; at < first + width - 1 && row + 1 < height; at++) {
      const diagonal = heights[at + width + 1] - heights[at];
      const other = heights[at + 1] - heights[at + width];
      const gradient = Math.sqrt(((diagonal + other) / acrossM) ** 2 + ((diagonal - other) / downM) ** 2) / 2;
      if (gradient >= 0)
        sums.slopes[Math.floor((Math.atan(gradient) / RADIANS_PER_DEGREE) * BINS_PER_DEGREE)] += areaM2;
    }
    for (let level = 0, lag = 1; lag <= LONGEST_IN_TILE && isMeasurable(coverage, level); level++, lag *= 2) {
      // Toward a pole, it takes more columns to span the same ground.
      const columns = Math.max(1, Math.round((lag * downM) / acrossM));
      addGradients(sums, level, areaM2, columns * acrossM, ...squaredRises(heights, first, width - columns, columns));
      if (row + lag < height)
        addGradients(sums, level, areaM2, lag * downM, ...squaredRises(heights, first, own.width, lag * width));
    }
  }
  return sums;
}

function squaredRises(
  heights: Float64Array,
  first: number,
  length: number,
  step: number,
): [sum: number, count: number] {
  let sum = 0;
  let count = 0;
  for (let at = first; at < first + length; at++) {
    const rise = heights[at + step] - heights[at];
    if (Number.isNaN(rise)) continue;
    sum += rise * rise;
    count++;
  }
  return [sum, count];
}

function measurePairs(coverage: GridCoverage, level: number): ReliefSums {
  const { grid, ground, spacingM } = coverage;
  const [x, y]: number[][] = [[], []];
  const pairs: { baselineM: number; areaM2: number }[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const down = pair % 2 === 0 ? 2 ** level : 0;
    const row = Math.floor(uniform(mix(level, 2 * pair)) * (grid.height - down));
    const [acrossM, downM] = [distanceM(coverage, 0, row, 1, 0), distanceM(coverage, 0, row, 0, 1)];
    const across = down > 0 ? 0 : Math.round((2 ** level * downM) / acrossM);
    if (down >= grid.height || across > Math.min(grid.width - 1, ground.body.period / 2 / Math.abs(grid.transform[1])))
      continue;
    const column = Math.floor(uniform(mix(level, 2 * pair + 1)) * (grid.width - across));
    x.push(xAt(grid, column + 0.5, row + 0.5), xAt(grid, column + across + 0.5, row + down + 0.5));
    y.push(yAt(grid, column + 0.5, row + 0.5), yAt(grid, column + across + 0.5, row + down + 0.5));
    pairs.push({ baselineM: distanceM(coverage, column, row, across, down), areaM2: acrossM * downM });
  }
  const heights = ground.heightsAt({ x: Float64Array.from(x), y: Float64Array.from(y) }, spacingM);
  const sums = emptySums();
  for (const [pair, { baselineM, areaM2 }] of pairs.entries())
    addGradients(sums, level, areaM2, baselineM, ...squaredRises(heights, 2 * pair, 1, 1));
  return sums;
}

export function reliefReport({ cells, lowestM, highestM, slopes, baselines }: ReliefSums): ReliefReport {
  const total = slopes.reduce((sum, area) => sum + area);
  const percentile = (share: number) => {
    let bin = 0;
    for (let below = slopes[0]; below < share * total && bin < slopes.length - 1; ) below += slopes[++bin];
    return (bin + 0.5) / BINS_PER_DEGREE;
  };
  const mean = slopes.reduce((sum, area, bin) => sum + area * (bin + 0.5), 0) / total / BINS_PER_DEGREE;
  const used = slopes.findLastIndex((area) => area > 0) + 1;
  const step = [1, 2, 5, 10, 20, 50, 100].find((bins) => bins * HISTOGRAM_BINS >= used) ?? 200;
  const levels = Array.from({ length: MOST_BASELINES }, (_, level) => baselines.subarray(3 * level, 3 * level + 3));
  return {
    cells_read: cells,
    heights_m: cells > 0 ? { lowest: lowestM, highest: highestM } : null,
    slope_degrees: total > 0 ? { mean: rounded(mean), median: percentile(0.5), percentile_99: percentile(0.99) } : null,
    slope_histogram: Array.from({ length: Math.ceil(used / step) }, (_, bar) => ({
      from_degrees: (bar * step) / BINS_PER_DEGREE,
      to_degrees: ((bar + 1) * step) / BINS_PER_DEGREE,
      share: rounded(slopes.subarray(bar * step, (bar + 1) * step).reduce((sum, area) => sum + area) / total),
    })),
    rms_slope: levels
      .filter(([weight]) => weight > 0)
      .map(([weight, baselineM, squares]) => ({
        baseline_m: rounded(baselineM / weight),
        rise_over_run: rounded(Math.sqrt(squares / weight)),
        degrees: rounded(Math.atan(Math.sqrt(squares / weight)) / RADIANS_PER_DEGREE),
      })),
  };
}
