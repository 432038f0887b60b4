/** A number that may vary from place to place: a map, or one value everywhere. */
import { tileAt, tileCount, windowOf } from '../../bodies/grid.ts';
import { boolean, group, integer, number, optional, type Parsed, text } from '../../input/fields.ts';
import { clamp, wrap } from '../../math/curves.ts';
import type { Cells } from '../../terrain/raster/cells.ts';
import { resamplingField } from '../../terrain/raster/interpolation.ts';
import { openRaster, type RasterContext } from '../../terrain/raster/open.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';

export const scalarFieldSchema = group('Map or value', {
  path: text({ default: '' }, "A GeoTIFF in the body's coordinates, relative to the config's folder."),
  value: number({ default: 0 }, 'Holds everywhere if there is no path.'),
  band: integer({ default: 0, min: 0 }, 'Which band to read; the first is 0.'),
  method: resamplingField('bilinear', "How values are found between cell centres. They never leave the map's range."),
  scale: number({ default: 1, above: 0 }, "Multiplies the map's values, after the file's own scale and offset."),
  fallback: optional(number({}), 'Holds off the map and in its voids. Without it, the map has no say there.'),
  periodic_longitude: boolean(false, 'Lets a map that runs from 0 to 360 degrees serve negative longitudes.'),
});

export type ScalarFieldConfig = Parsed<typeof scalarFieldSchema>;

export interface ScalarField {
  /** At surface coordinates; NaN where there is no value. */
  valueAt(x: number, y: number): number;
  /** The least and greatest value anywhere; NaN if there is none. The first call reads the whole map. */
  range(): readonly [lowest: number, highest: number];
}

/** Stands for an infinite cell, which interpolation could not weigh. */
export const ENDLESS = 1e30;
const SCAN_SIDE = 1024;

export async function openScalarField(config: ScalarFieldConfig, context: RasterContext): Promise<ScalarField> {
  const { path, band, value, method, periodic_longitude: isPeriodic } = config;
  if (path === '') return { valueAt: () => value, range: () => [value, value] };

  const { grid, cells: finite } = await openRaster({ path, band, scale: null, offset: null }, context);
  const tiff = await context.inputs.raster(path);
  const [scale, offset] = [tiff.scaleOf(band) * config.scale, tiff.offsetOf(band) * config.scale];
  const cells: Cells = {
    ...finite,
    read: (tile) => tiff.read(band, tile).map((cell) => clamp(cell * scale + offset, -ENDLESS, ENDLESS)),
  };
  const sampler = new RasterSampler(cells, grid, context.body, method);
  const { minX, maxX } = windowOf(grid);
  const slack = Math.abs(grid.transform[1]);
  if (context.body.whole && !isPeriodic && (maxX > 180 + slack || minX < -180 - slack))
    context.warn(`${tiff.name} runs past 180 degrees of longitude; set periodic_longitude for that part to be read`);

  const fallback = config.fallback ?? Number.NaN;
  let known: [number, number] | undefined;
  const range = () => {
    known ??= rangeOf(cells, fallback);
    return known;
  };
  return {
    range,
    valueAt(x, y) {
      const east = isPeriodic ? minX + wrap(x - minX, 360) : x;
      const found = east >= minX - slack && east <= maxX + slack ? sampler.valueAt(east, y) : Number.NaN;
      if (Number.isNaN(found)) return fallback;
      return method === 'cubic' ? clamp(found, ...range()) : found;
    },
  };
}

function rangeOf(cells: Cells, fallback: number): [number, number] {
  let [lowest, highest] = Number.isNaN(fallback) ? [Infinity, -Infinity] : [fallback, fallback];
  for (let index = 0; index < tileCount(cells, SCAN_SIDE); index++) {
    const values = cells.read(tileAt(cells, SCAN_SIDE, index));
    for (let i = 0; i < values.length; i++) {
      if (values[i] < lowest) lowest = values[i];
      if (values[i] > highest) highest = values[i];
    }
  }
  return lowest <= highest ? [lowest, highest] : [Number.NaN, Number.NaN];
}
