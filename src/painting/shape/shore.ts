/** A painting's waterlines, as pixels and as closed lines that can be walked along. */
import { wrap } from '../../core/math/curves.ts';
import { borderColumns, viewOf } from '../../core/math/runs.ts';
import type { ClassRaster } from '../picture/class-raster.ts';

/** The land pixels that touch the sea, in raster order. */
export interface Shore {
  readonly pixels: number[];
  /** A sea pixel beside each. */
  readonly seaward: number[];
  readonly mask: Uint8Array;
}

export function findShore({ width, height, classes }: ClassRaster, land: Uint8Array): Shore {
  const shore: Shore = { pixels: [], seaward: [], mask: new Uint8Array(classes.length) };
  const view = viewOf(classes);
  for (let y = 0; y < height; y++) {
    for (const x of borderColumns(view, width, y)) {
      const [row, at, last] = [y * width, y * width + x, (y + 1) * width - 1];
      if (!land[classes[at]]) continue;
      let beside = at > row ? at - 1 : last;
      if (land[classes[beside]]) beside = at < last ? at + 1 : row;
      if (land[classes[beside]] && y > 0) beside = at - width;
      if (land[classes[beside]] && y < height - 1) beside = at + width;
      if (land[classes[beside]]) continue;
      shore.pixels.push(at);
      shore.seaward.push(beside);
      shore.mask[at] = 1;
    }
  }
  return shore;
}

/** One waterline, walked with the land on the right. A step is one side of a pixel. */
export interface Coastline {
  /** For each step, its pixel's place in the shore; −1 along a pole, where there is no painted sea. */
  readonly steps: number[];
  /** Of the island or lake that it encloses; Infinity if it rings the planet. */
  readonly areaPx: number;
}

/** East, south, west and north: each is a right turn from the last. */
const [STEP_X, STEP_Y] = [
  [1, 0, -1, 0],
  [0, 1, 0, -1],
];

function traceCoastlines(
  { width, height, classes }: ClassRaster,
  land: Uint8Array,
  shore: Shore,
  placeOf: ReadonlyMap<number, number>,
): Coastline[] {
  const isLand = (x: number, y: number) => y >= 0 && y < height && land[classes[y * width + wrap(x, width)]] === 1;
  const walked = new Uint8Array(shore.pixels.length);
  const walk = (start: number, startHeading: number): Coastline => {
    const steps: number[] = [];
    let [x, y, heading] = [start % width, Math.floor(start / width), startHeading];
    let [area, eastward] = [0, 0];
    do {
      const place = placeOf.get(y * width + x) ?? -1;
      steps.push(place);
      if (place >= 0) walked[place] |= 1 << heading;
      area += STEP_X[heading] * (y + Number(heading === 2));
      eastward += STEP_X[heading];
      const left = (heading + 3) % 4;
      const [aheadX, aheadY] = [x + STEP_X[heading], y + STEP_Y[heading]];
      if (isLand(aheadX + STEP_X[left], aheadY + STEP_Y[left])) {
        [x, y, heading] = [wrap(aheadX + STEP_X[left], width), aheadY + STEP_Y[left], left];
      } else if (isLand(aheadX, aheadY)) [x, y] = [wrap(aheadX, width), aheadY];
      else heading = (heading + 1) % 4;
    } while (y * width + x !== start || heading !== startHeading);
    return { steps, areaPx: eastward === 0 ? Math.abs(area) : Infinity };
  };
  const lines: Coastline[] = [];
  shore.pixels.forEach((pixel, place) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    for (let heading = 0; heading < 4; heading++) {
      const left = (heading + 3) % 4;
      if (walked[place] & (1 << heading) || isLand(x + STEP_X[left], y + STEP_Y[left])) continue;
      lines.push(walk(pixel, heading));
    }
  });
  return lines;
}

/** A painting's shore, with all that roughening asks of it. */
export interface Coasts extends Shore {
  readonly painting: ClassRaster;
  readonly land: Uint8Array;
  /** Each shore pixel's place in `pixels`. */
  readonly placeOf: ReadonlyMap<number, number>;
  readonly lines: readonly Coastline[];
}

export function coastsOf(painting: ClassRaster, land: Uint8Array): Coasts {
  const shore = findShore(painting, land);
  const placeOf = new Map<number, number>();
  for (const pixel of shore.pixels) placeOf.set(pixel, placeOf.size);
  return { ...shore, painting, land, placeOf, lines: traceCoastlines(painting, land, shore, placeOf) };
}

/** The shorter way from one column to another, round the cylinder. */
export const eastOf = (from: number, to: number, width: number): number =>
  wrap(to - from + (width >> 1), width) - (width >> 1);
