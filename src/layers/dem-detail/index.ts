import { number } from '../../core/input/fields.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Cells } from '../../terrain/raster/cells.ts';
import { heightBands, heightFields } from '../../terrain/raster/heights.ts';
import { resamplingField } from '../../terrain/raster/interpolation.ts';
import { rasterOf } from '../../terrain/raster/open.ts';
import { lowPassed } from '../../terrain/raster/placement.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';

export const demDetail = layerType({
  type: 'dem_detail',
  description: 'Adds what a low pass takes out of a DEM, to put measured relief back over a blurred base.',
  fields: {
    ...heightFields,
    resampling: resamplingField('cubic', 'How the detail is found between cell centres.'),
    low_pass: number(
      { default: 50, above: 0, unit: 'm' },
      "Standard deviation of the blur. The base's own value restores the DEM exactly.",
    ),
    weight: number({ default: 1 }, 'Multiplies the detail.'),
  },
  async create(config, context) {
    const raster = await rasterOf(await heightBands(config, context), context);
    const blurred = lowPassed(raster, config.low_pass);
    const detail: Cells = {
      ...raster.cells,
      read(tile) {
        const smooth = blurred.read(tile);
        return raster.cells.read(tile).map((value, i) => value - smooth[i]);
      },
    };
    const sampler = new RasterSampler(detail, raster.grid, raster.placement, config.resampling);
    return {
      costNs: () => 10,
      apply(samples, heights) {
        const values = samples.scratch.array(Float64Array, samples.count);
        sampler.sample(samples, values);
        // Where the DEM has no data there is nothing to add.
        for (let i = 0; i < heights.length; i++) heights[i] += config.weight * (values[i] || 0);
      },
    };
  },
});
