import { cellSides, type Grid, isRotated } from '../bodies/grid.ts';
import type { Crs } from '../formats/geotiff/crs.ts';
import { refuse, within } from '../input/errors.ts';
import { alternative, choice, later, list, number, optional, type Parsed, type Schema } from '../input/fields.ts';
import { scratch } from '../kernels/memory.ts';
import { resamplingField } from './raster/interpolation.ts';
import { bandFields, lowPassed, openRaster, type RasterContext } from './raster/open.ts';
import { RasterSampler } from './raster/sampler.ts';
import { spacingOf } from './region.ts';
import type { Samples } from './samples.ts';

/** The heights that layers start from. */
export interface Base {
  /** What outputs cover unless they give a region. */
  readonly grid: Grid;
  readonly crs: Crs | undefined;
  /** @internal The side, in metres, of the cells of the data, if those are not the grid's. A blur widens them. */
  readonly cellM?: number;
  /** @internal The raster that gives the heights wherever it has data. */
  readonly sampler?: RasterSampler;
  /** Writes the heights in metres, NaN where there are none. */
  sample(samples: Samples, heights: Float64Array): void;
}

const rasterSchema = alternative(
  'raster',
  'A DEM from a GeoTIFF, in its own coordinates. It is read by window, so may be of any size.',
  {
    path: bandFields.path,
    band: bandFields.band,
    pixel_size: optional(
      number({ above: 0, unit: 'm' }),
      "Gives the base's grid cells of this size over the same extent.",
    ),
    resampling: resamplingField('cubic', 'How heights are found between cell centres.'),
    scale: bandFields.scale,
    offset: bandFields.offset,
    low_pass: number(
      { default: 0, min: 0, unit: 'm' },
      'Blurs the DEM by a Gaussian of this standard deviation, leaving room for synthetic detail. 0 is no blur.',
    ),
  },
);

type RasterConfig = Parsed<typeof rasterSchema>;
export type BaseConfig = RasterConfig | { type: 'chain'; sources: BaseConfig[] };

export const baseSchema: Schema<BaseConfig> = choice('Base', [
  rasterSchema,
  alternative(
    'chain',
    'Several bases, where each shows through the gaps of those before it. The first gives the grid.',
    {
      sources: list(
        later(() => baseSchema),
        { minItems: 1 },
        'The bases, best first. They must share one coordinate system.',
      ),
    },
  ),
]);

export async function createBase(config: BaseConfig, context: RasterContext): Promise<Base> {
  if (config.type === 'raster') return rasterBase(config, context);
  const sources: Base[] = [];
  for (const [index, source] of config.sources.entries()) {
    sources.push(await within(['sources', index], () => createBase(source, context)));
  }
  return chain(sources);
}

async function rasterBase(config: RasterConfig, context: RasterContext): Promise<Base> {
  const { body } = context;
  const raster = await openRaster(config, context);
  const sampler = new RasterSampler(lowPassed(raster, config.low_pass, body), raster.grid, body, config.resampling);
  const grid =
    config.pixel_size === null ? raster.grid : resampled(raster.grid, config.pixel_size / body.metresPerUnit);
  // A DEM's own blur is about four cells wide at half height, which is 1.7 cells as a standard deviation.
  const cellM = Math.max(spacingOf(raster.grid, body), config.low_pass / 1.7);
  return { grid, cellM, crs: raster.crs, sampler, sample: (samples, heights) => sampler.sample(samples, heights) };
}

/** Keeps the origin, so the far edges may move by up to half a new cell. */
function resampled(grid: Grid, cell: number): Grid {
  if (isRotated(grid))
    refuse('pixel_size', 'a rotated raster cannot be resampled; leave this out and give the output a region');
  const [across, down] = cellSides(grid);
  const [left, stepX, , top, , stepY] = grid.transform;
  const [width, height] = [Math.round((grid.width * across) / cell), Math.round((grid.height * down) / cell)];
  if (width < 1 || height < 1) refuse('pixel_size', 'is larger than the whole raster');
  return { width, height, transform: [left, Math.sign(stepX) * cell, 0, top, 0, Math.sign(stepY) * cell] };
}

function chain([first, ...others]: Base[]): Base {
  const sample = (samples: Samples, heights: Float64Array) => {
    first.sample(samples, heights);
    const filler = scratch.array(Float64Array, samples.count);
    for (const source of others) {
      if (!heights.includes(Number.NaN)) return;
      source.sample(samples, filler);
      for (let i = 0; i < heights.length; i++) if (Number.isNaN(heights[i])) heights[i] = filler[i];
    }
  };
  return { ...first, sample };
}
