import { join } from 'node:path';
import type { Tile } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import { HEIGHT_FILE } from '../../painting/bake/record.ts';
import { blockAt } from '../../painting/shape/blocks.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { WorldShape } from '../../painting/shape/shape.ts';
import { diskFile } from '../../runtime/disk.ts';

/** That of a bake's GeoTIFF, so that no tile is decoded twice. */
export const TILE_CELLS = 256;

interface HeightsJob {
  readonly folder: string;
  readonly shape: WorldShape;
  readonly grid: PlanetGrid;
  readonly cellHeightsM: Float32Array;
  /** In tiles. */
  readonly fromRow: number;
  readonly toRow: number;
}

function isNearLand({ blocks, pixelM }: WorldShape, { column, row, width, height }: Tile, cellM: number): boolean {
  const pxACell = cellM / pixelM;
  const middle = blockAt(blocks, (column + width / 2) * pxACell, (row + height / 2) * pxACell);
  return -blocks.inlandPx[middle] < (Math.hypot(width, height) / 2 + 2) * pxACell + 2 / blocks.perPxX;
}

/** Reads the tiles that hold land. Open sea is left at 0. */
export async function landHeights({ folder, shape, grid, cellHeightsM, fromRow, toRow }: HeightsJob): Promise<void> {
  const tiff = await openGeoTiff(diskFile(join(folder, HEIGHT_FILE)));
  if (tiff.grid.width !== grid.width || tiff.grid.height !== grid.height) {
    throw new InputError('is not the size that its meta.json gives; bake again', { file: tiff.name });
  }
  for (let row = fromRow * TILE_CELLS; row < toRow * TILE_CELLS; row += TILE_CELLS) {
    for (let column = 0; column < grid.width; column += TILE_CELLS) {
      const [width, height] = [grid.width - column, grid.height - row].map((rest) => Math.min(rest, TILE_CELLS));
      if (!isNearLand(shape, { column, row, width, height }, grid.cellM)) continue;
      const values = tiff.read(0, { column, row, width, height });
      for (let y = 0; y < height; y++) {
        cellHeightsM.set(values.subarray(y * width, (y + 1) * width), (row + y) * grid.width + column);
      }
    }
  }
}
