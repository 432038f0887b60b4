/** A bake's own cells as a base, with what it knows of each place besides its height. */
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { Base } from '../../terrain/base.ts';
import type { Field } from '../../terrain/fields.ts';
import type { Resampling } from '../../terrain/raster/interpolation.ts';
import { bakeClimate } from './climate.ts';
import { drainedAreas } from './drainage.ts';
import { type BakeSource, readCylinder } from './patch.ts';
import { cylinderSampler, frameOf } from './sampled.ts';
import { classesNow } from './settings.ts';

export function bakeBase(bake: BakeSource, meta: BakeMeta, world: WorldSettings | undefined): Base {
  const { grid, circumferenceM } = bake;
  const fieldOf = (cells: PlanetGrid, method: Resampling, read: (tile: Tile) => Float64Array): Field => {
    const sampler = cylinderSampler(cells, circumferenceM, method, read);
    return (samples, out) =>
      scratch.scoped(() => {
        const values = scratch.array(Float64Array, samples.count);
        sampler.sample(samples, values);
        out.set(values);
      });
  };
  const sampler = cylinderSampler(grid, circumferenceM, 'cubic', (tile) => readCylinder(bake.heights, tile));
  const climate = bakeClimate(bake, { ...meta.manifest, pipeline: (world ?? meta).manifest.pipeline });
  return {
    grid: frameOf(grid),
    cellM: grid.cellM,
    periodM: circumferenceM,
    sampler,
    classes: classesNow(meta, (world ?? meta).legend),
    fields: {
      class: fieldOf(grid, 'nearest', (tile) => readCylinder(bake.classes, tile)),
      drained_area: fieldOf(grid, 'nearest', drainedAreas(bake)),
      rain: fieldOf(climate.grid, 'bilinear', climate.reader('rainMm')),
      temperature: fieldOf(climate.grid, 'bilinear', climate.reader('meanC')),
    },
    sample: (samples, heights) => sampler.sample(samples, heights),
  };
}
