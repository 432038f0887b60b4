import type { Body } from '../../bodies/body.ts';
import { cellSides, type Grid, isRotated, windowOf, yAt } from '../../bodies/grid.ts';
import type { Crs } from '../../formats/geotiff/crs.ts';
import type { GeoTiff } from '../../formats/geotiff/read.ts';
import { formatNumber, refuse, within } from '../../input/errors.ts';
import { integer, number, optional, text } from '../../input/fields.ts';
import { RADIANS_PER_DEGREE } from '../../math/curves.ts';
import type { Inputs } from '../inputs.ts';
import type { Cells } from './cells.ts';
import { LowPass } from './low-pass.ts';

/** The fields by which a config names one band of a GeoTIFF. */
export const bandFields = {
  path: text({}, "A GeoTIFF, relative to the config's folder."),
  band: integer({ default: 0, min: 0 }, 'Which band to read; the first is 0.'),
  scale: optional(number({}), "Multiplies the stored values, in place of the file's own scale."),
  offset: optional(number({ unit: 'm' }), "Is added after scaling, in place of the file's own offset."),
};

export interface RasterContext {
  readonly body: Body;
  readonly inputs: Inputs;
  warn(message: string): void;
}

export interface Raster {
  readonly grid: Grid;
  readonly crs: Crs | undefined;
  readonly cells: Cells;
}

/** Opens one band, scaled, after checking that its coordinates are the body's. */
export async function openRaster(
  config: { path: string; band: number; scale: number | null; offset: number | null },
  { body, inputs, warn }: RasterContext,
): Promise<Raster> {
  const tiff = await within('path', () => inputs.raster(config.path));
  const { grid, crs, name, bandCount } = tiff;
  const { band } = config;
  if (band >= bandCount)
    refuse('band', `${name} has ${bandCount} band${bandCount > 1 ? 's' : ''}, counted from 0, so no band ${band}`);
  checkCoordinates(tiff, body);
  if (!tiff.georeferenced)
    warn(`${name} has no georeferencing; its cells are taken as 1 unit wide, with (0, 0) at the top left`);

  const scale = config.scale ?? tiff.scaleOf(band);
  const offset = config.offset ?? tiff.offsetOf(band);
  const turn = body.period / Math.abs(grid.transform[1]);
  const ringsBody = !isRotated(grid) && Math.abs(turn - Math.round(turn)) < 0.1 && grid.width >= Math.round(turn);
  const cells: Cells = {
    width: grid.width,
    height: grid.height,
    period: ringsBody ? Math.round(turn) : undefined,
    read(tile) {
      const values = tiff.read(band, tile);
      for (let i = 0; i < values.length; i++)
        values[i] = Number.isFinite(values[i]) ? values[i] * scale + offset : Number.NaN;
      return values;
    },
  };
  return { grid, crs, cells };
}

function checkCoordinates({ name, crs, grid }: GeoTiff, body: Body): void {
  if (!body.whole) {
    if (crs?.kind === 'geographic') {
      refuse(
        'path',
        `${name} is in degrees, but a plane is in metres; set a sphere as the body, or project the file with gdalwarp`,
      );
    }
    if (Math.abs((crs?.metresPerUnit ?? 1) - 1) > 1e-9) {
      refuse(
        'path',
        `${name} is in units of ${formatNumber(crs?.metresPerUnit ?? 1)} m; project it to metres with gdalwarp`,
      );
    }
    return;
  }
  const { minY, maxY } = windowOf(grid);
  const limit = 90 + cellSides(grid)[1];
  if (crs?.kind === 'projected' || minY < -limit || maxY > limit) {
    refuse(
      'path',
      `${name} is not in degrees of longitude and latitude, as a whole body needs; use a plane as the body, or convert the file with gdalwarp`,
    );
  }
}

/** The raster's cells under a Gaussian whose standard deviation is in metres on the ground. */
export function lowPassed({ cells, grid }: Raster, sigmaM: number, body: Body): Cells {
  if (sigmaM === 0) return cells;
  const [sigmaColumns, sigmaRows] = cellSides(grid).map((side) => sigmaM / body.metresPerUnit / side);
  const narrowing = (row: number) => (body.whole ? Math.abs(Math.cos(yAt(grid, 0, row) * RADIANS_PER_DEGREE)) : 1);
  return new LowPass(cells, sigmaRows, (row) => sigmaColumns / narrowing(row), sigmaColumns);
}
