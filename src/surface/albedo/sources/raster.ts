import { isRotated } from '../../../core/geometry/grid.ts';
import { InputError, refuse, rewriteRefusal, within } from '../../../core/input/errors.ts';
import { integer, list, nested, number, optional } from '../../../core/input/fields.ts';
import { resamplingField } from '../../../terrain/raster/interpolation.ts';
import { bandFields, openRaster, type Raster } from '../../../terrain/raster/open.ts';
import { RasterSampler } from '../../../terrain/raster/sampler.ts';
import { albedoSourceType } from '../layer.ts';
import { Detail, detailSchema } from './detail.ts';

export const raster = albedoSourceType({
  type: 'raster',
  description: "A measured map in the terrain's coordinates. Outside it and in its voids there is no albedo.",
  fields: {
    path: bandFields.path,
    bands: list(integer({ min: 0 }), { default: [0] }, 'One band, or three for red, green and blue. The first is 0.'),
    scale: bandFields.scale,
    offset: optional(number({}), "Is added after scaling, in place of the file's own offset."),
    resampling: resamplingField('cubic', 'How the albedo is found between cell centres.'),
    detail: nested(detailSchema, {}, 'Mottling finer than the map, as strong as its own contrast predicts.'),
  },
  async create(config, context) {
    const { body } = context;
    const bandCount = config.bands.length;
    if (bandCount !== 1 && bandCount !== 3) refuse('bands', `must name one band or three, not ${bandCount}`);
    const rasters: Raster[] = [];
    for (const [index, band] of config.bands.entries()) {
      const renamed = (error: InputError) =>
        error.place.path?.[0] === 'band' ? new InputError(error.reason, { path: ['bands', index] }) : error;
      rasters.push(await rewriteRefusal(() => openRaster({ ...config, band }, context), renamed));
    }
    if (isRotated(rasters[0].grid)) refuse('path', `${config.path} is rotated; turn it north up with gdalwarp`);
    const samplers = rasters.map(
      ({ cells, grid, placement }) => new RasterSampler(cells, grid, placement, config.resampling),
    );
    const detail = within('detail', () => new Detail(config.detail, rasters, body));
    return {
      bandCount,
      hasVoids: true,
      costNs: (spacingM) => 8 * bandCount + detail.costNs(spacingM),
      apply(samples, bands) {
        for (const [index, band] of bands.entries()) {
          samplers[index].sample(samples, band);
          // A cubic overshoots beside a sharp edge.
          for (let i = 0; i < band.length; i++) band[i] = Math.max(0, band[i]);
        }
        detail.apply(samples, bands);
      },
    };
  },
});
