import type { Grid } from '../../core/geometry/grid.ts';
import { refuse, within } from '../../core/input/errors.ts';
import { integer, number, optional, text } from '../../core/input/fields.ts';
import type { Crs } from '../../formats/geotiff/crs.ts';
import type { RasterFile } from '../../formats/raster/file.ts';
import type { Inputs } from '../inputs.ts';
import type { Cells } from './cells.ts';
import { type Band, mosaicOf, tileOn } from './mosaic.ts';
import { type Placement, type PlacementContext, placeRaster } from './placement.ts';

/** The fields by which a config names one band of a raster. */
export const bandFields = {
  path: text({}, "A raster, relative to the config's folder, or a pattern with * or ? that names its tiles."),
  band: integer({ default: 0, min: 0 }, 'Which band to read; the first is 0.'),
  scale: optional(number({}), "Multiplies the stored values, in place of the file's own scale."),
  offset: optional(number({ unit: 'm' }), "Is added after scaling, in place of the file's own offset."),
};

export interface RasterContext extends PlacementContext {
  readonly inputs: Inputs;
}

export interface Raster {
  readonly name: string;
  readonly grid: Grid;
  readonly crs: Crs | undefined;
  readonly cells: Cells;
  readonly placement: Placement;
}

export function checkBand({ name, bandCount }: RasterFile, band: number): void {
  if (band >= bandCount)
    refuse('band', `${name} has ${bandCount} band${bandCount > 1 ? 's' : ''}, counted from 0, so no band ${band}`);
}

/** Infinite cells are voids, unless they are kept. */
export const scaled = (stored: Band, scale: number, offset: number, keepsInfinite = false): Band => ({
  ...stored,
  read(tile) {
    const values = stored.read(tile);
    for (let i = 0; i < values.length; i++)
      values[i] = keepsInfinite || Number.isFinite(values[i]) ? values[i] * scale + offset : Number.NaN;
    return values;
  },
});

/** Joins tiles whose cells line up, and finds where they lie on the body. */
export async function rasterOf(tiles: readonly Band[], context: PlacementContext): Promise<Raster> {
  const stray = tiles.find((tile) => !tileOn(tiles[0], tile));
  if (stray)
    refuse(
      'path',
      `the cells of ${stray.name} do not line up with those of ${tiles[0].name}; join the tiles with gdalbuildvrt or gdalwarp`,
    );
  const band = mosaicOf(tiles);
  const placement = await placeRaster(band, context);
  const { grid } = placement;
  const cells: Cells = { width: grid.width, height: grid.height, period: placement.columnsRound, read: band.read };
  return { name: band.name, grid, crs: band.crs, cells, placement };
}

/** Opens one band, scaled, of a map of anything but heights. */
export async function openRaster(
  config: { path: string; band: number; scale: number | null; offset: number | null; keepsInfinite?: boolean },
  context: RasterContext,
): Promise<Raster> {
  const { band } = config;
  const files = await within('path', () => context.inputs.rasters(config.path));
  const tiles = files.map((file) => {
    checkBand(file, band);
    if (!file.georeferenced && (file.isPicture || files.length > 1))
      refuse('path', `${file.name} has no georeferencing; place it with a world file`);
    const stored = { ...file, read: file.read.bind(file, band) };
    return scaled(
      stored,
      config.scale ?? file.scaleOf(band),
      config.offset ?? file.offsetOf(band),
      config.keepsInfinite,
    );
  });
  return rasterOf(tiles, context);
}
