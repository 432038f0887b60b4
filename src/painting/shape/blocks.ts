import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import { NearestSites } from '../../core/math/distance.ts';
import { borderColumns, runEnd, viewOf } from '../../core/math/runs.ts';
import { sharedArray } from '../../core/shared-array.ts';
import type { WorldForm } from '../../processes/land.ts';
import { type Steps, shareOut } from '../../processes/process.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import type { Patches } from '../picture/patches.ts';
import type { Rows } from './shore-band.ts';

/** A coarse grid over the painting, for what varies over hundreds of pixels and need not be known at each. */
export interface Blocks {
  readonly width: number;
  readonly height: number;
  readonly wrapsX: boolean;
  /** Blocks in a pixel, along each axis. */
  readonly perPxX: number;
  readonly perPxY: number;
  /** Pixels from the shore: positive inland, negative at sea, and 0 in a block that holds both. */
  readonly inlandPx: Float32Array;
  /** The class of the nearest land. */
  readonly landClass: Uint8Array;
  /** Blocks to the nearest change in that class, up to 255. */
  readonly toBorder: Uint8Array;
}

const MOST_BLOCKS = 2_000_000;
const BLOCKS_A_BAND = 300_000;

/** A column round the seam or, where there is none, held to the edge. */
export const columnWithin = (column: number, width: number, wrapsX: boolean): number =>
  column >= 0 && column < width ? column : wrapsX ? wrap(column, width) : clamp(column, 0, width - 1);

/** The block that holds a position in pixels. Beyond a pole it is the nearest one. */
export const blockAt = ({ width, height, perPxX, perPxY, wrapsX }: Blocks, x: number, y: number): number =>
  clamp(Math.floor(y * perPxY), 0, height - 1) * width + columnWithin(Math.floor(x * perPxX), width, wrapsX);

/** `inlandPx`, interpolated. */
export function inlandAt({ width, height, perPxX, perPxY, inlandPx, wrapsX }: Blocks, x: number, y: number): number {
  const column = x * perPxX - 0.5;
  const row = clamp(y * perPxY - 0.5, 0, height - 1);
  const left = columnWithin(Math.floor(column), width, wrapsX);
  const right = columnWithin(Math.floor(column) + 1, width, wrapsX);
  const top = Math.floor(row) * width;
  const bottom = Math.ceil(row) * width;
  const share = column - Math.floor(column);
  return lerp(
    lerp(inlandPx[top + left], inlandPx[top + right], share),
    lerp(inlandPx[bottom + left], inlandPx[bottom + right], share),
    row - Math.floor(row),
  );
}

export function* surveyBlocks(raster: ClassRaster, landmasses: Patches, form: WorldForm): Steps<Blocks> {
  const wrapsX = form !== 'flat';
  const sidePx = Math.ceil(Math.sqrt((raster.width * raster.height) / MOST_BLOCKS));
  const [width, height] = [Math.ceil(raster.width / sidePx), Math.ceil(raster.height / sidePx)];
  const [perPxX, perPxY] = [width / raster.width, height / raster.height];
  const inlandPx = sharedArray(Float32Array, width * height);
  const landClass = sharedArray(Uint8Array, width * height);
  const toBorder = sharedArray(Uint8Array, width * height);
  const blocks = { width, height, wrapsX, perPxX, perPxY, inlandPx, landClass, toBorder };

  const [hasLand, hasSea] = [0, 1].map(() => sharedArray(Uint8Array, width * height));
  let seaFrom = 0;
  const markSea = (to: number) => {
    for (let end = seaFrom; seaFrom < to; seaFrom = end) {
      const y = Math.floor(seaFrom / raster.width);
      end = Math.min(to, (y + 1) * raster.width);
      const [first, last] = [seaFrom, end - 1].map((at) => blockAt(blocks, (at % raster.width) + 0.5, y + 0.5));
      hasSea.fill(1, first, last + 1);
    }
  };
  const [view, columns] = [viewOf(raster.classes), new Int32Array(raster.width).map((_, x) => (x + 0.5) * perPxX)];
  landmasses.forEachRun((_, y, from, to) => {
    markSea(y * raster.width + from);
    seaFrom = y * raster.width + to;
    const [row, start] = [blockAt(blocks, 0, y + 0.5), y * raster.width];
    hasLand.fill(1, row + columns[from], row + columns[to - 1] + 1);
    for (let x = from, end = from; x < to; x = end) {
      end = runEnd(view, start + x, start + to) - start;
      landClass.fill(raster.classes[start + x], row + columns[x], row + columns[end - 1] + 1);
    }
  });
  markSea(raster.classes.length);

  const rows = Math.ceil(BLOCKS_A_BAND / width);
  const bands = Array.from({ length: Math.ceil(height / rows) }, (_, band) => ({
    fromRow: band * rows,
    toRow: Math.min(height, (band + 1) * rows),
  }));
  yield* shareOut(measureInland, { blocks, hasLand, hasSea, form }, bands);
  const [isBorder, classView] = [sharedArray(Uint8Array, width * height), viewOf(landClass)];
  for (let y = 0; y < height; y++) for (const x of borderColumns(classView, width, y)) isBorder[y * width + x] = 1;
  yield* shareOut(measureBorders, { blocks, isBorder }, bands);
  return blocks;
}

interface InlandJob {
  readonly blocks: Blocks;
  readonly hasLand: Uint8Array;
  readonly hasSea: Uint8Array;
  readonly form: WorldForm;
}

/** A block of land keeps its class, so other bands may read it meanwhile. */
export function measureInland({ blocks, hasLand, hasSea, form }: InlandJob, { fromRow, toRow }: Rows): void {
  const { width, height, perPxX, inlandPx, landClass } = blocks;
  const [toLand, toSea] = [new NearestSites(hasLand, blocks), new NearestSites(hasSea, blocks)];
  for (let y = fromRow; y < toRow; y++) {
    const [{ site, squared: offshore }, { squared: inland }] = [toLand.row(y), toSea.row(y)];
    // There is open water beyond each pole of a cylinder.
    const toPole = form === 'cylinder' ? Math.min(y + 1, height - y) : width + height;
    for (let x = 0; x < width; x++) {
      inlandPx[y * width + x] = (Math.min(Math.sqrt(inland[x]), toPole) - Math.sqrt(offshore[x])) / perPxX;
      landClass[y * width + x] = landClass[site[x]];
    }
  }
}

export function measureBorders(
  { blocks, isBorder }: { blocks: Blocks; isBorder: Uint8Array },
  { fromRow, toRow }: Rows,
): void {
  const { width, toBorder } = blocks;
  const nearest = new NearestSites(isBorder, blocks);
  for (let y = fromRow; y < toRow; y++) {
    const { squared } = nearest.row(y);
    for (let x = 0; x < width; x++) toBorder[y * width + x] = Math.min(255, Math.sqrt(squared[x]));
  }
}
