/** Voids that a DEM does not declare. */
import type { Tile } from '../../core/geometry/grid.ts';
import { type RasterFile, readChunked } from '../../formats/raster/file.ts';

/** No height or radius is as large, while the limits of 32-bit numbers are. */
const ABSURD = 2 ** 31 - 128;
const MARKS = [-9999, -32_767, -32_768, -99_999, -999_999];
/** Ordinary values in a picture or under a scale. */
const MARKS_IF_UNSCALED = [32_767, 65_535, 99_999];
/** Common enough as heights that a file which declares its voids is believed. */
const MARKS_IF_UNDECLARED = [-999, 9999];
/** Below nearly all real ground, so any whole number that lies this low, and twice as low as the rest, is a mark. */
const DEEPEST_GROUND = -10_000;
const BLOCK = [64, 64] as const;
/** As a share of the mark. */
const NEARNESS = 0.02;

const mayMark = (value: number, isScaled: boolean): boolean =>
  !isScaled && value <= DEEPEST_GROUND && Number.isInteger(value);

function mayHoldMarks(values: Float32Array | Float64Array, marks: readonly number[], isScaled: boolean): boolean {
  let [lowest, highest] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
  }
  if (Math.max(-lowest, highest) >= ABSURD || mayMark(lowest, isScaled)) return true;
  for (const mark of marks) if (mark >= lowest && mark <= highest && values.includes(mark)) return true;
  return false;
}

/**
 * Reads stored values, with the usual marks of a void as NaN. A trench may really lie at −9999, so a mark counts as a
 * height where other ground in its block of the file comes near it.
 */
export function withoutMarks(file: RasterFile, band: number, isScaled: boolean): (tile: Tile) => Float64Array {
  const unscaled = isScaled ? [] : [...MARKS_IF_UNSCALED, ...(file.declaresVoids ? [] : MARKS_IF_UNDECLARED)];
  const marks = [...MARKS, ...unscaled];

  function cleaned(block: Tile): Float64Array {
    const values = file.read(band, block);
    const isGround = (mark: number) =>
      values.some((value) => Math.abs(value - mark) <= NEARNESS * Math.abs(mark) && !marks.includes(value));
    const voids = marks.filter((mark) => values.includes(mark) && !isGround(mark));
    const lowest = values.reduce((least, value) => Math.min(least, value || 0), 0);
    if (mayMark(lowest, isScaled) && !values.some((value) => value > lowest && value < lowest / 2)) voids.push(lowest);
    return values.map((value) => (voids.includes(value) || Math.abs(value) >= ABSURD ? Number.NaN : value));
  }

  return (tile) => {
    const values = file.read(band, tile);
    const isSuspect = mayHoldMarks(values, marks, isScaled);
    return isSuspect ? readChunked(file.grid, BLOCK, tile, cleaned) : values;
  };
}
