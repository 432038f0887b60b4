import type { Grid } from '../bodies/grid.ts';
import { within } from '../input/errors.ts';
import { alternative, choice, later, list, number, optional, type Parsed, type Schema } from '../input/fields.ts';
import { scratch } from '../kernels/memory.ts';
import type { Inputs } from './inputs.ts';
import { resamplingField } from './raster/interpolation.ts';
import { bandFields, openRaster, type RasterContext } from './raster/open.ts';
import { type Georeference, lowPassed } from './raster/placement.ts';
import { RasterSampler } from './raster/sampler.ts';
import type { Samples } from './samples.ts';

/** The heights that layers start from. */
export interface Base {
  /** What outputs cover unless they give a region. */
  readonly grid: Grid;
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
        'The bases, best first, in any coordinate systems.',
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

/** The place of the raster that gives the base its grid, which the body is fitted to before any base is made. */
export function georeferenceOf(config: BaseConfig, inputs: Inputs): Promise<Georeference> {
  if (config.type === 'raster') return within('path', () => inputs.raster(config.path));
  return within(['sources', 0], () => georeferenceOf(config.sources[0], inputs));
}

async function rasterBase(config: RasterConfig, context: RasterContext): Promise<Base> {
  const raster = await openRaster(config, context);
  const { placement } = raster;
  const sampler = new RasterSampler(lowPassed(raster, config.low_pass), raster.grid, placement, config.resampling);
  const grid = placement.outputGrid(config.pixel_size);
  // A DEM's own blur is about four cells wide at half height, which is 1.7 cells as a standard deviation.
  const cellM = Math.max(placement.spacingM, config.low_pass / 1.7);
  return { grid, cellM, sampler, sample: (samples, heights) => sampler.sample(samples, heights) };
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
