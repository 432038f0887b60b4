/** What a source really resolves, and the character of its finest relief, from a few windows spread over it. */

import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Cells } from '../../terrain/raster/cells.ts';

export interface Character {
  /** The finest octave's size over that of the next one up. */
  readonly gain: number;
  /** Curvature across slopes over curvature down them: above 1 among gullies, and below 1 among benches. */
  readonly grain: number;
  /** Of curvature: above 0 where hollows are sharper than crests. */
  readonly skew: number;
  /** The mean slope over the RMS slope: near 0.9 in a range, and far less among plateaus and cliffs. */
  readonly evenness: number;
  /** From 0 to 1, by how many cells those figures rest on. */
  readonly certainty: number;
}

export interface Survey {
  /** How many of the source's cells, each way, make one that holds real relief. */
  readonly merged: number;
  /** How many times those must be doubled again before they hold all the relief of their size, as after gridding. */
  readonly unresolvedLevels: number;
  /** The step that heights were rounded to, if that left terraces. Otherwise 0. */
  readonly stepM: number;
  /** A height within the source's range. */
  readonly datumM: number;
  /** At the scale that is resolved. */
  readonly character: Character;
}

/** A square of heights, with NaN for voids. */
interface Plot {
  readonly z: Float64Array;
  readonly width: number;
  readonly height: number;
}

const [PLOT_SIDE, PLOTS_ACROSS, MOST_MERGED] = [96, 3, 16];
/** Measured ground has a gain of 0.24 or more. A smooth curve has 1/16, and cubic resampling leaves under this. */
const EMPTY_GAIN = 0.2;
const MOST_UNRESOLVED_LEVELS = 2;
/** The mean size of the bend that rounding to a step of 1 gives. */
const ROUNDING_BEND = 0.37;
/** Ground is terraced where this share of neighbours are level with each other. */
const TERRACED_SHARE = 0.15;

function plotsOf(cells: Cells, side: number): Plot[] {
  const [width, height] = [Math.min(side, cells.width), Math.min(side, cells.height)];
  const starts = (whole: number, part: number) => {
    const count = clamp(Math.floor(whole / part), 1, side > 2 * PLOT_SIDE ? 2 : PLOTS_ACROSS);
    return Array.from(
      { length: count },
      (_, i) => MOST_MERGED * Math.floor((((i + 0.5) * whole) / count - part / 2) / MOST_MERGED),
    );
  };
  return starts(cells.height, height).flatMap((row) =>
    starts(cells.width, width).map((column) => ({ z: cells.read({ column, row, width, height }), width, height })),
  );
}

/** The means of squares of cells, taken every `stride` cells. */
function meansOf({ z, width, height }: Plot, side: number, stride = side): Plot {
  const [columns, rows] = [width, height].map((count) => Math.max(0, Math.floor((count - side) / stride) + 1));
  const means = new Float64Array(columns * rows);
  for (let cell = 0; cell < means.length; cell++) {
    const first = stride * (Math.floor(cell / columns) * width + (cell % columns));
    for (let j = 0; j < side; j++) for (let i = 0; i < side; i++) means[cell] += z[first + j * width + i] / side ** 2;
  }
  return { z: means, width: columns, height: rows };
}

/** Visits each cell at least `margin` from its plot's edge. */
function forEachCell(plots: Plot[], margin: number, visit: (z: Float64Array, at: number, width: number) => void): void {
  for (const { z, width, height } of plots)
    for (let j = margin; j < height - margin; j++)
      for (let i = margin; i < width - margin; i++) visit(z, j * width + i, width);
}

/** The mean and the median size of the twice-taken bulge, between cells so far apart, and how many cells have one. */
function bendOf(plots: Plot[], apart: number): { meanM: number; medianM: number; count: number } {
  const bends = new Float32Array(plots.reduce((sum, { z }) => sum + z.length, 0));
  let [sum, count] = [0, 0];
  forEachCell(plots, 4, (z, at, width) => {
    const ring = (right: number, down: number) =>
      z[at + right + down * width] +
      z[at - right - down * width] +
      z[at + down - right * width] +
      z[at - down + right * width];
    const bend = Math.abs(20 * z[at] - 8 * ring(apart, 0) + 2 * ring(apart, apart) + ring(2 * apart, 0)) / 16;
    // Level water says nothing of the land.
    if (!(bend > 0)) return;
    sum += bend;
    bends[count++] = bend;
  });
  return { meanM: sum / count, medianM: bends.subarray(0, count).sort()[count >> 1], count };
}

function characterOf(plots: Plot[]): Character & { bendM: number; medianGain: number } {
  const own = bendOf(plots, 1);
  const coarser = bendOf(
    plots.map((plot) => meansOf(plot, 2, 1)),
    2,
  );
  let [across, down, squares, cubes, slopes, slopeSquares, cells] = [0, 0, 0, 0, 0, 0, 0];
  forEachCell(plots, 1, (z, at, width) => {
    const [gx, gy] = [z[at + 1] - z[at - 1], z[at + width] - z[at - width]];
    const [xx, yy] = [z[at + 1] + z[at - 1] - 2 * z[at], z[at + width] + z[at - width] - 2 * z[at]];
    const xy = (z[at + width + 1] + z[at - width - 1] - z[at + width - 1] - z[at - width + 1]) / 4;
    const curveDown = (xx * gx * gx + 2 * xy * gx * gy + yy * gy * gy) / (gx * gx + gy * gy);
    if (Number.isNaN(curveDown)) return;
    across += Math.abs(xx + yy - curveDown);
    down += Math.abs(curveDown);
    squares += (xx + yy) ** 2;
    cubes += (xx + yy) ** 2 * (xx + yy);
    slopes += Math.sqrt(gx * gx + gy * gy);
    slopeSquares += gx * gx + gy * gy;
    cells++;
  });
  const found = {
    gain: own.meanM / coarser.meanM,
    medianGain: own.medianM / coarser.medianM,
    grain: across / down,
    skew: cubes / cells / power(squares / cells, 1.5),
    evenness: slopes / Math.sqrt(cells * slopeSquares),
    bendM: own.meanM,
  };
  return Object.values(found).every(Number.isFinite)
    ? { ...found, certainty: own.count / (own.count + 200) }
    : { gain: 1, medianGain: 1, grain: 1, skew: 0, evenness: 1, bendM: 0, certainty: 0 };
}

/** The least difference between neighbours, if all differences are whole multiples of it and many are none. */
function stepOf(plots: Plot[]): number {
  const rises: number[] = [];
  forEachCell(plots, 1, (z, at, width) => rises.push(Math.abs(z[at + 1] - z[at]), Math.abs(z[at + width] - z[at])));
  const steps = rises.filter((rise) => rise > 0);
  const stepM = steps.reduce((least, rise) => Math.min(least, rise), Infinity);
  const levelCount = rises.filter((rise) => rise === 0).length;
  const isRounded = steps.every((rise) => Math.abs(rise / stepM - Math.round(rise / stepM)) < 0.1);
  // Two heights alone are a step that was meant.
  const heights = new Set(plots.flatMap(({ z }) => [...z.filter((_, i) => i % 7 === 0)]).filter(Number.isFinite));
  return isRounded && heights.size > 3 && levelCount > TERRACED_SHARE * (levelCount + steps.length) ? stepM : 0;
}

/**
 * How many times a source was enlarged by nearest or bilinear resampling, or 1. Those bend the ground only along
 * evenly spaced columns or rows, and leave it exactly straight between. The more enlarged way counts.
 */
function enlargementOf(plots: Plot[]): number {
  const factorAlong = (isDown: boolean) => {
    const factors = plots.flatMap(({ z, width, height }) => {
      const [length, lines, step, lineStep] = isDown ? [height, width, width, 1] : [width, height, 1, width];
      const bends = new Float64Array(Math.max(0, length - 2));
      for (let line = 0; line < lines; line++)
        for (let i = 0, at = line * lineStep; i < bends.length; i++, at += step)
          bends[i] += Math.abs(z[at] - 2 * z[at + step] + z[at + 2 * step]) || 0;
      const least = Math.max(...bends) / 50;
      const kinks = bends.filter((bend, i) => i > 0 && bend > least && bends[i - 1] <= least).length;
      return kinks >= 4 ? bends.length / kinks : least > 0 ? 1 : [];
    });
    return Math.round(factors.sort((one, other) => one - other)[factors.length >> 1] ?? 1);
  };
  return Math.max(factorAlong(false), factorAlong(true));
}

/**
 * `blurredCells` is how many cells a known blur spans. Where the median bend has a gain under `leastGain`, most of the
 * ground was interpolated or smoothed at that scale. With no `leastGain`, the blur is all that there is to know.
 */
export function survey(cells: Cells, blurredCells = 1, leastGain?: number): Survey {
  const isExact = leastGain === undefined;
  const own = plotsOf(cells, PLOT_SIDE);
  const stepM = stepOf(own);
  const datumM = own.map(({ z }) => z.find(Number.isFinite)).find((height) => height !== undefined) ?? 0;
  let merged = isExact ? blurredCells : Math.max(blurredCells, enlargementOf(own));
  let wide: Plot[] | undefined;
  const characterAt = (side: number) => {
    if (side <= 2) return characterOf(side === 1 ? own : own.map((plot) => meansOf(plot, side)));
    wide ??= plotsOf(cells, 4 * PLOT_SIDE);
    return characterOf(wide.map((plot) => meansOf(plot, side)));
  };
  let [character, unresolvedLevels] = [characterAt(merged), 0];
  while (!isExact && character.certainty > 0.5 && merged << unresolvedLevels < MOST_MERGED) {
    const isRounding = merged === 1 && character.bendM < 1.4 * ROUNDING_BEND * stepM;
    const isEmpty = unresolvedLevels === 0 && (character.gain < EMPTY_GAIN || isRounding);
    if (!isEmpty && (character.medianGain >= leastGain || unresolvedLevels === MOST_UNRESOLVED_LEVELS)) break;
    const coarser = characterAt(2 * (merged << unresolvedLevels));
    if (coarser.certainty < 0.25) break;
    character = coarser;
    if (isEmpty) merged *= 2;
    else unresolvedLevels++;
  }
  return { merged, unresolvedLevels, stepM, datumM, character };
}
