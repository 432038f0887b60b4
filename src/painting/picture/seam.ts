/** Where a painting's left and right edges meet. */
import type { ClassRaster } from './class-raster.ts';

export interface SeamReport {
  rows: number;
  disagreeing_rows: number;
  land_against_water_rows: number;
  unmatched_px: number;
  visible: boolean;
  /** Rows on which lands that do not match were parted by water. */
  parted_rows: number;
}

/** For a flat world, whose edges do not meet. */
export const noSeam = (rows: number): SeamReport => ({
  rows,
  disagreeing_rows: 0,
  land_against_water_rows: 0,
  unmatched_px: 0,
  visible: false,
  parted_rows: 0,
});

/** Any border that crosses the seam at a slant disagrees for a few rows. */
const slantRows = (height: number) => Math.max(4, height / 100);
/** Lands whose edges fail to meet over more of their length than this were not drawn to meet. */
const MOST_TORN_SHARE = 0.1;
/** The water that parts them, on each side, as a share of the width. A draft's cells must not step over it. */
const PARTING_SHARE = 1 / 320;

/** Measures the seam, and parts the lands of a regional map that only happen to run off opposite edges. */
export function settleSeam(raster: ClassRaster, sea: Uint8Array, unmatched: number): SeamReport {
  const { width, height, classes } = raster;
  let [disagreeing, landAgainstWater, stretch, longest] = [0, 0, 0, 0];
  for (let row = 0; row < classes.length; row += width) {
    const [west, east] = [classes[row], classes[row + width - 1]];
    if (west !== east) disagreeing++;
    if (sea[west] !== sea[east]) landAgainstWater++;
    stretch = west === east ? 0 : stretch + 1;
    longest = Math.max(longest, stretch);
  }
  return {
    rows: height,
    disagreeing_rows: disagreeing,
    land_against_water_rows: landAgainstWater,
    unmatched_px: unmatched,
    visible: longest > slantRows(height),
    parted_rows: partLands(raster, sea),
  };
}

function partLands({ width, height, classes }: ClassRaster, sea: Uint8Array): number {
  const isLand = (x: number, y: number) => !sea[classes[y * width + x]];
  const partingPx = Math.ceil(PARTING_SHARE * width);
  let parted = 0;
  for (let from = 0, to = 0; from < height; from = ++to) {
    let [torn, slanting, water] = [0, 0, 0];
    for (; to < height && (isLand(0, to) || isLand(width - 1, to)); to++) {
      slanting += Number(isLand(0, to) !== isLand(1, to)) + Number(isLand(width - 2, to) !== isLand(width - 1, to));
      if (isLand(0, to) === isLand(width - 1, to)) continue;
      torn++;
      water = classes[to * width + (isLand(0, to) ? width - 1 : 0)];
    }
    // A coast that runs nearly along the seam differs as much between the columns beside it.
    if (torn === to - from || torn <= Math.max(slantRows(height), 2 * slanting, MOST_TORN_SHARE * (to - from)))
      continue;
    for (let row = from * width; row < to * width; row += width) {
      classes.fill(water, row, row + partingPx).fill(water, row + width - partingPx, row + width);
    }
    parted += to - from;
  }
  return parted;
}
