import { copyShared, type Grid, type Tile } from '../../core/geometry/grid.ts';
import type { Crs } from '../geotiff/crs.ts';

/** A kind of number, with `format` as TIFF counts them. */
export interface CellType {
  readonly format: number;
  readonly bits: number;
}

/** A raster as its file has it, whatever the format. Bands count from 0. */
export interface RasterFile {
  readonly name: string;
  /** Placed as GDAL reports it. Without georeferencing, cells are one unit wide, east and south from the origin. */
  readonly grid: Grid;
  readonly georeferenced: boolean;
  readonly bandCount: number;
  readonly crs: Crs | undefined;
  readonly cellType: CellType;
  /** Its format is one for pictures, so its values need not be in any unit. */
  readonly isPicture: boolean;
  /** It has a no-data value or a mask. */
  readonly declaresVoids: boolean;
  /** A band's true values are stored · scale + offset. */
  scaleOf(band: number): number;
  offsetOf(band: number): number;
  /** As the file spells it; empty if it does not say. */
  unitOf(band: number): string;
  /** The stored values, unscaled, of a tile that lies inside the grid. No-data is NaN. */
  read(band: number, tile: Tile): Float64Array;
}

export const unplacedGrid = (width: number, height: number): Grid => ({
  width,
  height,
  transform: [0, 1, 0, 0, 0, -1],
});

/** A file that holds cells and says nothing of them. */
export function bareRaster(known: Pick<RasterFile, 'name' | 'grid' | 'bandCount' | 'cellType' | 'read'>): RasterFile {
  const unsaid = { georeferenced: false, crs: undefined, isPicture: true, declaresVoids: false };
  return { ...known, ...unsaid, scaleOf: () => 1, offsetOf: () => 0, unitOf: () => '' };
}

/** A tile of a raster that comes in chunks of one size, cut short at its far edges. */
export function readChunked(
  grid: Grid,
  [width, height]: readonly [number, number],
  tile: Tile,
  valuesOf: (chunk: Tile) => Float64Array | Float32Array,
): Float64Array {
  const out = new Float64Array(tile.width * tile.height);
  for (let row = tile.row - (tile.row % height); row < tile.row + tile.height; row += height) {
    for (let column = tile.column - (tile.column % width); column < tile.column + tile.width; column += width) {
      const chunk = {
        column,
        row,
        width: Math.min(width, grid.width - column),
        height: Math.min(height, grid.height - row),
      };
      copyShared(valuesOf(chunk), chunk, out, tile);
    }
  }
  return out;
}
