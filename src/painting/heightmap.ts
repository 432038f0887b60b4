/** A heightmap to erode: its heights, and the coast that it gives a painting. */

import { InputError, refuse } from '../core/input/errors.ts';
import { sharedArray } from '../core/shared-array.ts';
import { SAMPLE_FORMATS } from '../formats/geotiff/tags.ts';
import type { RasterFile } from '../formats/raster/file.ts';
import { type Raster, readSmooth } from '../processes/sampling.ts';
import type { ClassRaster } from './picture/class-raster.ts';
import type { Picture, Size } from './picture/picture.ts';
import { isLand, type Legend } from './settings/legend.ts';
import type { Manifest } from './settings/manifest.ts';

/** North is up. A void counts as sea. */
export interface Heightmap extends Raster<Float32Array> {
  /** The ground that it covers, if its file says. */
  readonly extentM: Size | null;
}

/** Only its coast and its large forms are used, so a larger file is averaged down to this. */
const MOST_SIDE = 4096;
const ROWS_A_READ = 256;
const METRES_PER_UNIT: Record<string, number> = { ft: 0.3048, foot: 0.3048, feet: 0.3048, km: 1000 };

/** From a stored value to metres. */
function scalingOf(file: RasterFile, rangeM: readonly number[] | null): [scale: number, offsetM: number] {
  const { bits, format } = file.cellType;
  if (rangeM) return [(rangeM[1] - rangeM[0]) / (format === SAMPLE_FORMATS.float ? 1 : 2 ** bits - 1), rangeM[0]];
  if (file.isPicture)
    refuse(
      ['planet', 'heightmap_range_m'],
      `missing; give the heights of black and white in ${file.name}, such as [-200, 1800]`,
    );
  const unitM = METRES_PER_UNIT[file.unitOf(0).toLowerCase()] ?? 1;
  return [unitM * file.scaleOf(0), unitM * file.offsetOf(0)];
}

export function readHeightmap(
  file: RasterFile,
  { heightmap_range_m: rangeM, circumference_km: widthKm }: Manifest['planet'],
): Heightmap {
  const { grid, crs } = file;
  const { transform } = grid;
  const [scale, offsetM] = scalingOf(file, rangeM);
  const isPlaced = file.georeferenced && crs?.kind !== 'geographic';
  if (widthKm === 0 && !isPlaced)
    refuse(['planet', 'width_km'], `missing; ${file.name} does not give its width in metres`);
  const factor = Math.ceil(Math.max(grid.width, grid.height) / MOST_SIDE);
  const [width, height] = [grid.width, grid.height].map((side) => Math.ceil(side / factor));
  const [values, counts] = [sharedArray(Float32Array, width * height), new Uint32Array(width * height)];
  for (let row = 0; row < grid.height; row += ROWS_A_READ) {
    const stored = file.read(0, {
      column: 0,
      row,
      width: grid.width,
      height: Math.min(ROWS_A_READ, grid.height - row),
    });
    for (let i = 0; i < stored.length; i++) {
      if (Number.isNaN(stored[i])) continue;
      const y = Math.floor((row + Math.floor(i / grid.width)) / factor);
      const node = (transform[5] > 0 ? height - 1 - y : y) * width + Math.floor((i % grid.width) / factor);
      values[node] += stored[i] * scale + offsetM;
      counts[node]++;
    }
  }
  for (let node = 0; node < values.length; node++) if (counts[node] > 1) values[node] /= counts[node];
  if (!values.some((heightM) => heightM > 0))
    throw new InputError('has no ground above 0 m, which is the sea', { file: file.name });
  const unitM = crs?.metresPerUnit ?? 1;
  const extentM = {
    width: Math.abs(transform[1]) * grid.width * unitM,
    height: Math.abs(transform[5]) * grid.height * unitM,
  };
  return { width, height, values, extentM: isPlaced ? extentM : null };
}

const heightsOver = (heightmap: Heightmap, size: Size) =>
  readSmooth(heightmap, { ...size, cellM: 1, shape: 'flat' }, { column: 0, row: 0, ...size });

/** The painting for a heightmap that has none: all in the first class of land, until `withCoastOf` puts in the sea. */
export function plainPainting(heightmap: Heightmap, { classes }: Legend, name: string): Picture {
  const { width, extentM } = heightmap;
  const height = extentM ? Math.max(1, Math.round((width * extentM.height) / extentM.width)) : heightmap.height;
  const rgba = new Uint8Array(4 * width * height);
  const colour = Uint8Array.of(...(classes.find((each) => isLand(each) && !each.derived)?.rgb ?? []), 255);
  new Int32Array(rgba.buffer).fill(new Int32Array(colour.buffer)[0]);
  return { name, width, height, rgba };
}

/** Where painting and heightmap disagree on land and sea, the heightmap is right, and the first class of its kind is used. */
export function withCoastOf<Painted extends ClassRaster>(
  heightmap: Heightmap,
  painting: Painted,
  legend: Legend,
): Painted {
  const heightsM = heightsOver(heightmap, { width: painting.width, height: painting.height });
  const [sea, land] = [legend.classes.findIndex((each) => each.sea), legend.classes.findIndex(isLand)];
  const classes = sharedArray(Uint8Array, heightsM.length);
  for (let at = 0; at < classes.length; at++) {
    const isSea = heightsM[at] <= 0;
    if (isSea && sea < 0) refuse('classes', 'the heightmap has ground at or below 0 m; give a class "sea": true');
    classes[at] = isSea === legend.classes[painting.classes[at]].sea ? painting.classes[at] : isSea ? sea : land;
  }
  return { ...painting, classes };
}
