/** A bake's own cells as a base, with what it knows of each place besides its height. */

import type { Tile } from '../../core/geometry/grid.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { Base } from '../../terrain/base.ts';
import { climateFields } from './climate.ts';
import { drainedAreas } from './drainage.ts';
import { Levels } from './levels.ts';
import { classesNow } from './settings.ts';
import { fieldOf } from './sheet.ts';
import type { BakeSource } from './source.ts';
import type { Waters } from './water.ts';

export function bakeBase(bake: BakeSource, { lines, still }: Waters, world: WorldSettings | undefined): Base {
  const { meta, sheet, ground, sediment } = bake;
  const { manifest, legend } = world ?? meta;
  const { width, height, cellM } = sheet.grid;
  // Relief is measured on land alone.
  const read = (tile: Tile) => bake.heights(tile).map((heightM) => (heightM > 0 ? heightM : Number.NaN));
  const cells = { width, height, period: sheet.wraps ? width : undefined, read };
  // Left out of the manifest, the bake settled this by the world's shape and heights.
  const heightScale = manifest.pipeline.climate.height_scale ?? meta.manifest.pipeline.climate.height_scale;
  const climate = { ...manifest.pipeline.climate, height_scale: heightScale };
  return {
    grid: sheet.gridOf(sheet.grid),
    cellM,
    periodM: sheet.shape === 'cylinder' ? sheet.circumferenceM : undefined,
    rasters: [{ cells, ownCellM: cellM, cellM, grid: sheet.fitted(sheet.grid) }],
    classes: classesNow(meta, legend),
    fields: {
      class: fieldOf(new Levels(sheet, bake.classes, 'nearest', 'middle')),
      drained_area: fieldOf(new Levels(sheet, drainedAreas(bake), 'nearest', 'most')),
      river_distance: (samples, out) => lines.distances(samples, out),
      water_level: (samples, out) => samples.scratch.scoped(() => out.set(still(samples))),
      sediment: sediment && fieldOf(new Levels(sheet, sediment, 'bilinear', 'mean')),
      ...climateFields(bake, { ...meta.manifest, pipeline: { ...manifest.pipeline, climate } }),
    },
    sample: (samples, heights) => ground.sample(samples, heights),
  };
}
