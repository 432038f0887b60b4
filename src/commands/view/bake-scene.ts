/** A bake as the 3D view shows it. */
import { join } from 'node:path';
import sharp from 'sharp';
import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { UP } from '../../core/math/rotation.ts';
import { openDetail } from '../../outputs/tiles/open.ts';
import { layoutOver } from '../../outputs/view/layout.ts';
import { RiverInk } from '../../outputs/view/river-ink.ts';
import type { ViewScene } from '../../outputs/view/scene.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { frameOf, PLANE } from '../../scene/bake/sampled.ts';
import { sampledWindow } from '../../scene/view-scene.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';
import { Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';
import { readBake, readRivers } from '../painted/bakes.ts';
import { classTints } from './class-tints.ts';

const FINEST_M = 0.5;
/** Far views read the bake's small pictures, where the GeoTIFF would have to be read whole for every level. */
const OVERVIEWS = [
  { factor: 10, file: 'planet_height_tenth.png' },
  { factor: 4, file: 'planet_height_quarter.png' },
];
/** Weathering is seen from this many detail cells between samples. Farther off it would cost much, and show little. */
const WEATHERED_CELLS = 1.6;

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
  return new RasterSampler({ ...info, period: undefined, read }, grid, PLANE, 'cubic');
}

export async function bakeScene(folder: string): Promise<ViewScene> {
  const baked = readBake(folder);
  const { meta } = baked;
  const { ground, grid } = await openDetail(folder);
  // A bake that does not fit its elevation range has no 16-bit pictures over that range.
  const pictures = meta.status === 'clipped' ? [] : OVERVIEWS;
  const overviews = await Promise.all(pictures.map(({ file, factor }) => overview(join(folder, file), factor, meta)));
  const rivers = new RiverInk(readRivers(folder));
  const tintsOn = await classTints(baked);
  const topM = Math.max(1, meta.field?.highest_m ?? 0);
  const heightsOf = (samples: Samples) => {
    const { spacingM, axes, count } = samples;
    const small = overviews[OVERVIEWS.findIndex(({ factor }) => spacingM >= 0.75 * factor * meta.grid.cell_m)];
    if (!small) {
      const isFar = axes && spacingM > WEATHERED_CELLS * grid.cellM && spacingM < meta.grid.cell_m;
      return ground.evaluate(isFar ? new Samples(PLANE, axes, meta.grid.cell_m) : samples);
    }
    const heightsM = scratch.array(Float64Array, count);
    small.sample(samples, heightsM);
    return heightsM;
  };
  return {
    body: PLANE,
    outline: {
      layout: layoutOver(PLANE, sampledWindow(frameOf(grid)), FINEST_M),
      sun: { azimuthDegrees: 300, elevationDegrees: 15 },
      northDegrees: 0,
      ambient: 0,
      air: 'clear',
      isInSea: true,
      hasRocks: false,
      needsOnlyHeights: false,
      facing: UP,
    },
    sample(samples) {
      const heightsM = heightsOf(samples);
      const water = noWater(samples.count);
      water.levelsM.fill(0);
      rivers.draw(samples, water.channels);
      return { heightsM, water, landscape: { shoreM: 0, topM, cover: tintsOn(samples) } };
    },
  };
}
