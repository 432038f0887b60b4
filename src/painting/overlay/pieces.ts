/** The connected pieces of a mark. One that crosses the seam is whole, and its x runs on past the sheet's width. */
import { wrap } from '../../core/math/curves.ts';
import type { Marks } from '../picture/marks.ts';
import { Patches } from '../picture/patches.ts';
import { leastPxOf, type OverlayLegend } from '../settings/overlay-legend.ts';
import { spanRound } from '../shape/regions.ts';

/** A mark for each pixel, counted from 1; 0 is none. */
export interface MarkRaster {
  readonly width: number;
  readonly height: number;
  readonly marks: Uint8Array;
}

/** The pixels of a row from `from` up to, and not including, `to`. */
export type Run = [from: number, to: number, y: number];

export interface Piece {
  readonly areaPx: number;
  readonly runs: Run[];
}

export function patchesOf({ width, height, marks }: MarkRaster, mark: number): Patches {
  const chosen = new Uint8Array(256);
  chosen[mark] = 1;
  return new Patches(marks, chosen, { width, height, wrapsX: true });
}

/** Those of at least some area, in the order that a scan from the top meets them. */
export function piecesOf(sheet: MarkRaster, mark: number, leastPx: number): Piece[] {
  const patches = patchesOf(sheet, mark);
  const pieces = patches.areas.map((areaPx): Piece | null => (areaPx >= leastPx ? { areaPx, runs: [] } : null));
  patches.forEachRun((patch, y, from, to) => pieces[patch]?.runs.push([from, to, y]));
  return pieces.filter((piece) => piece !== null);
}

/** In pixels. The centre is the centroid or, where that is off the piece, the middle of its nearest pixel. */
export function measurePiece({ areaPx, runs }: Piece, width: number) {
  const [west, east] = spanRound(
    runs.map(([from, to]) => [from, to]),
    width,
  );
  const unwrapped = runs.map(([from, to, y]): Run => (from < west ? [from + width, to + width, y] : [from, to, y]));
  let [sumX, sumY] = [0, 0];
  for (const [from, to, y] of unwrapped) {
    sumX += ((to - from) * (from + to)) / 2;
    sumY += (to - from) * (y + 0.5);
  }
  const [meanX, meanY] = [sumX / areaPx, sumY / areaPx];
  let [x, y, least] = [meanX, meanY, Infinity];
  for (const [from, to, row] of unwrapped) {
    const column = Math.min(Math.max(Math.floor(meanX), from), to - 1);
    const squared = (column - Math.floor(meanX)) ** 2 + (row - Math.floor(meanY)) ** 2;
    if (squared >= least) continue;
    [x, y, least] = squared === 0 ? [meanX, meanY, 0] : [column + 0.5, row + 0.5, squared];
  }
  return { x: wrap(x, width), y, west, east, north: runs[0][2], south: runs[runs.length - 1][2] + 1 };
}

export interface Tally {
  readonly pixels: number;
  readonly pieces: number;
  /** Pieces too small to list. */
  readonly specks: number;
}

/** For each mark of a legend. */
export function tallyMarks(
  legend: OverlayLegend | null,
  read: Pick<Marks, 'marks' | 'hashes'> | null,
  size: Omit<MarkRaster, 'marks'>,
): Tally[] {
  return (legend?.marks ?? []).map((mark, at) => {
    const areas = read?.hashes[at] ? patchesOf({ ...size, marks: read.marks }, at + 1).areas : [];
    const pieces = areas.filter((area) => area >= leastPxOf(mark, legend as OverlayLegend)).length;
    return { pixels: areas.reduce((sum, area) => sum + area, 0), pieces, specks: areas.length - pieces };
  });
}
