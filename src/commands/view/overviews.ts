/** Far views of a bake read its small pictures, where the GeoTIFF would have to be read whole for every level. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Tile } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { frameOf, PLANE } from '../../scene/bake/sampled.ts';
import type { Base } from '../../terrain/base.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';

const OVERVIEWS = [
  { factor: 10, file: 'planet_height_tenth.png' },
  { factor: 4, file: 'planet_height_quarter.png' },
];

async function overview(path: string, cellM: number, [lowM, highM]: readonly number[]) {
  const { data, info } = await sharp(path, { limitInputPixels: false, ignoreIcc: true })
    .toColourspace('grey16')
    .raw({ depth: 'ushort' })
    .toBuffer({ resolveWithObject: true })
    .catch(({ message }) => Promise.reject(new InputError(message, { file: path })));
  const levels = new Uint16Array(data.buffer, data.byteOffset, info.width * info.height);
  const read = ({ column, row, width, height }: Tile) =>
    new Float64Array(width * height).map((_, at) => {
      const level = levels[(row + Math.floor(at / width)) * info.width + column + (at % width)];
      return lowM + ((highM - lowM) * level) / 65_535;
    });
  const sampler = new RasterSampler({ ...info, period: undefined, read }, frameOf({ ...info, cellM }), PLANE, 'cubic');
  return { cellM, sampler };
}

export async function withOverviews(base: Base, folder: string, { status, grid, manifest }: BakeMeta): Promise<Base> {
  // A bake that does not fit its elevation range has no 16-bit pictures over that range.
  const pictures = OVERVIEWS.filter(({ file }) => status !== 'clipped' && existsSync(join(folder, file)));
  const overviews = await Promise.all(
    pictures.map(({ file, factor }) =>
      overview(join(folder, file), factor * grid.cell_m, manifest.planet.elevation_range_m),
    ),
  );
  return {
    ...base,
    sample: (samples, heights) =>
      (overviews.find(({ cellM }) => samples.spacingM >= 0.75 * cellM)?.sampler ?? base).sample(samples, heights),
  };
}
