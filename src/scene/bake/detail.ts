/** The relief below a bake's cell, as a layer. */
import type { Tile } from '../../core/geometry/grid.ts';
import { validate } from '../../core/input/validate.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { layerSchema } from '../../layers/index.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import { ROCK, SAND } from '../../terrain/cover.ts';
import type { Field } from '../../terrain/fields.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import { APRON } from '../../terrain/raster/blocks.ts';
import type { Samples } from '../../terrain/samples.ts';
import { blankDetail, copyShared, type DETAIL_MAPS, type Detail } from './maps.ts';
import { type BakeSource, grown } from './patch.ts';
import { STRATA } from './relief.ts';
import { ALIGNMENT_CELLS, cylinderSampler } from './sampled.ts';
import type { DetailSettings } from './settings.ts';
import { Weathering } from './weathering.ts';

const WEATHERING_NS = 900;

export async function detailLayer(
  bake: BakeSource,
  grid: PlanetGrid,
  settings: DetailSettings,
  context: LayerContext,
): Promise<Layer> {
  const strata = await context.createLayer(validate(layerSchema(), { ...STRATA, seed: bake.seed }));
  const weathering = new Weathering(bake, grid, settings, strata);
  const side = ALIGNMENT_CELLS;
  const blocks = new CellCache(
    (block: Detail) => 9 * block.heightsM.length,
    (_face, i, j) => {
      const block = grown({ column: i * side, row: j * side, width: side, height: side }, APRON);
      return weathering.fill(block, blankDetail(block));
    },
  );
  const samplerOf = (key: 'heightsM' | (typeof DETAIL_MAPS)[number]) =>
    cylinderSampler(grid, bake.circumferenceM, key === 'heightsM' ? 'cubic' : 'bilinear', (tile: Tile) => {
      const block = blocks.get(0, Math.floor((tile.column + APRON) / side), Math.floor((tile.row + APRON) / side));
      const out = new Float64Array(tile.width * tile.height);
      copyShared(block[key], block.tile, out, tile);
      return out;
    });
  const shows = (spacingM: number) => spacingM < bake.grid.cellM || spacingM <= grid.cellM;
  const fieldOf = (key: (typeof DETAIL_MAPS)[number], fromShare: (share: number) => number): Field => {
    const sampler = samplerOf(key);
    return (samples: Samples, out: Float32Array) =>
      scratch.scoped(() => {
        const levels = scratch.array(Float64Array, samples.count).fill(0);
        if (shows(samples.spacingM)) sampler.sample(samples, levels);
        for (let i = 0; i < levels.length; i++) out[i] = fromShare(levels[i] / 255);
      });
  };
  const depthM = (share: number) => grid.cellM * share * share;
  const [sand, rock] = [fieldOf('sand', Number), fieldOf('rock', Number)];
  const fine = samplerOf('heightsM');
  return {
    laysMaterial: true,
    costNs: (spacingM) => (shows(spacingM) ? 6 + WEATHERING_NS * (spacingM / grid.cellM) ** 2 : 0),
    fields: { flow: fieldOf('flow', Number), wear: fieldOf('wear', depthM), sediment: fieldOf('deposit', depthM) },
    apply(samples, heights, cover) {
      if (!shows(samples.spacingM)) return;
      fine.sample(samples, heights);
      if (!cover) return;
      const [sands, rocks] = [0, 1].map(() => scratch.array(Float32Array, samples.count));
      sand(samples, sands);
      rock(samples, rocks);
      for (let i = 0; i < sands.length; i++) {
        cover.lay(ROCK, i, Math.min(1, rocks[i] / (1 - sands[i])));
        cover.lay(SAND, i, sands[i]);
      }
    },
  };
}
