import type { Grid } from '../../bodies/grid.ts';
import type { Crs } from '../../formats/geotiff/crs.ts';
import { refuse, within } from '../../input/errors.ts';
import { integer, number, optional, text } from '../../input/fields.ts';
import type { Inputs } from '../inputs.ts';
import type { Cells } from './cells.ts';
import { type Placement, type PlacementContext, placeRaster } from './placement.ts';

/** The fields by which a config names one band of a GeoTIFF. */
export const bandFields = {
  path: text({}, "A GeoTIFF, relative to the config's folder."),
  band: integer({ default: 0, min: 0 }, 'Which band to read; the first is 0.'),
  scale: optional(number({}), "Multiplies the stored values, in place of the file's own scale."),
  offset: optional(number({ unit: 'm' }), "Is added after scaling, in place of the file's own offset."),
};

export interface RasterContext extends PlacementContext {
  readonly inputs: Inputs;
}

export interface Raster {
  readonly grid: Grid;
  readonly crs: Crs | undefined;
  readonly cells: Cells;
  readonly placement: Placement;
}

/** Opens one band, scaled, and finds where it lies on the body. */
export async function openRaster(
  config: { path: string; band: number; scale: number | null; offset: number | null },
  context: RasterContext,
): Promise<Raster> {
  const tiff = await within('path', () => context.inputs.raster(config.path));
  const { crs, name, bandCount } = tiff;
  const { band } = config;
  if (band >= bandCount)
    refuse('band', `${name} has ${bandCount} band${bandCount > 1 ? 's' : ''}, counted from 0, so no band ${band}`);
  const placement = await placeRaster(tiff, context);
  const { grid } = placement;

  const scale = config.scale ?? tiff.scaleOf(band);
  const offset = config.offset ?? tiff.offsetOf(band);
  const cells: Cells = {
    width: grid.width,
    height: grid.height,
    period: placement.columnsRound,
    read(tile) {
      const values = tiff.read(band, tile);
      for (let i = 0; i < values.length; i++)
        values[i] = Number.isFinite(values[i]) ? values[i] * scale + offset : Number.NaN;
      return values;
    },
  };
  return { grid, crs, cells, placement };
}
