/** A bake's climate, worked out from its heights when first asked for. */
import { copyShared, type Tile } from '../../core/geometry/grid.ts';
import type { Manifest } from '../../painting/settings/manifest.ts';
import { type Climate, climateOf } from '../../processes/climate/climate.ts';
import type { GroundFields } from '../../terrain/fields.ts';
import { fieldOf } from './sheet.ts';
import type { BakeSource } from './source.ts';

/** Several to a cell of the weather's own grid, so that ridges are colder and wetter than their valleys. */
const LEAST_COLUMNS = 400;
/** Rain is worked out only where there is some land. This leaves a little everywhere, so that no coast looks dry. */
const ALL_WATER = 254;

export function climateFields(bake: BakeSource, manifest: Manifest): GroundFields {
  const { sheet } = bake;
  const { grid: pixels, read: heights } = bake.ground.at(sheet.circumferenceM / LEAST_COLUMNS);
  const whole = { column: 0, row: 0, ...pixels };
  const solve = () => {
    const heightsM = new Float32Array(heights(whole));
    const water = new Uint8Array(heightsM.length).map((_, pixel) => (heightsM[pixel] < 0 ? ALL_WATER : 0));
    return climateOf({ ...pixels, heightsM, water }, manifest);
  };
  let climate: Climate | undefined;
  const field = (key: 'rainMm' | 'meanC') => {
    const read = (tile: Tile) => {
      climate ??= solve();
      const out = new Float64Array(tile.width * tile.height);
      copyShared(climate[key], whole, out, tile);
      return out;
    };
    return fieldOf(sheet.sampler('bilinear', sheet.endless(read, pixels), pixels));
  };
  return { rain: field('rainMm'), temperature: field('meanC') };
}
