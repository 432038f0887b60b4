/** A bake as the 3D view shows it. */
import { join } from 'node:path';
import sharp from 'sharp';
import type { Grid, Tile } from '../../bodies/grid.ts';
import { Plane } from '../../bodies/plane.ts';
import { sampledWindow } from '../../config/view-scene.ts';
import { InputError } from '../../input/errors.ts';
import { readText } from '../../input/files.ts';
import { scratch } from '../../kernels/memory.ts';
import { UP } from '../../math/rotation.ts';
import { layoutOver } from '../../outputs/view/layout.ts';
import { RiverInk } from '../../outputs/view/river-ink.ts';
import type { ViewScene } from '../../outputs/view/scene.ts';
import { baseSchema, createBase } from '../../terrain/base.ts';
import { Inputs } from '../../terrain/inputs.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';
import { noWater } from '../../terrain/water.ts';
import type { BakeMeta } from '../../world/bake/meta.ts';
import { DiskFiles } from '../disk.ts';
import { readBake } from '../painted/bakes.ts';

const FINEST_M = 0.5;
const MOST_RIVER_MEGABYTES = 500;
/** Far views read the bake's small pictures, where the GeoTIFF would have to be read whole for every level. */
const OVERVIEWS = [
  { factor: 10, file: 'planet_height_tenth.png' },
  { factor: 4, file: 'planet_height_quarter.png' },
];
const body = new Plane();

async function overview(path: string, factor: number, { grid: { cell_m }, manifest }: BakeMeta) {
  const { data, info } = await sharp(path, { limitInputPixels: false, ignoreIcc: true })
    .toColourspace('grey16')
    .raw({ depth: 'ushort' })
    .toBuffer({ resolveWithObject: true })
    .catch(({ message }) => Promise.reject(new InputError(message, { file: path })));
  const levels = new Uint16Array(data.buffer, data.byteOffset, info.width * info.height);
  const [lowM, highM] = manifest.planet.elevation_range_m;
  const grid: Grid = { ...info, transform: [0, factor * cell_m, 0, 0, 0, -factor * cell_m] };
  const read = ({ column, row, width, height }: Tile) =>
    new Float64Array(width * height).map((_, at) => {
      const level = levels[(row + Math.floor(at / width)) * info.width + column + (at % width)];
      return lowM + ((highM - lowM) * level) / 65_535;
    });
  return new RasterSampler({ ...info, period: undefined, read }, grid, body, 'cubic');
}

export async function bakeScene(folder: string): Promise<ViewScene> {
  const { meta } = readBake(folder);
  const files = new DiskFiles(folder);
  const whole = await createBase(baseSchema.parse({ type: 'raster', path: 'planet_height.tif' }), {
    body,
    inputs: new Inputs(files),
    warn() {},
  });
  const overviews = await Promise.all(OVERVIEWS.map(({ file, factor }) => overview(join(folder, file), factor, meta)));
  const rivers = new RiverInk(JSON.parse(readText(files.open('rivers.geojson'), MOST_RIVER_MEGABYTES)));
  const landscape = { shoreM: 0, topM: Math.max(1, meta.field?.highest_m ?? 0) };
  return {
    body,
    outline: {
      layout: layoutOver(body, sampledWindow(whole.grid), FINEST_M),
      sun: { azimuthDegrees: 300, elevationDegrees: 24 },
      ambient: 0,
      air: 'clear',
      isInSea: true,
      hasRocks: false,
      facing: UP,
    },
    sample(samples) {
      const heightsM = scratch.array(Float64Array, samples.count);
      const cells = samples.spacingM / meta.grid.cell_m;
      (overviews[OVERVIEWS.findIndex(({ factor }) => cells >= 0.75 * factor)] ?? whole).sample(samples, heightsM);
      const water = noWater(samples.count);
      water.levelsM.fill(0);
      rivers.draw(samples, water.channels);
      return { heightsM, water, landscape };
    },
  };
}
