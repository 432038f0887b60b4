/** Every detail pass but the user's layers, in order, over one piece of the world. */
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { Layer } from '../../terrain/layer.ts';
import { DROPLET_REACH_CELLS, rainOn } from './droplets.ts';
import { copyDetail, copyShared, type Detail } from './maps.ts';
import { Meander } from './meander.ts';
import { type BakeSource, grown, Patch } from './patch.ts';
import { Relief } from './relief.ts';
import type { DetailSettings } from './settings.ts';
import { shoreFields } from './shore.ts';
import { STREAM_REACH_CELLS, Streams } from './streams.ts';
import { blendTextures } from './textures.ts';

export class Weathering {
  private readonly relief: Relief;
  private readonly mostDropletsPerCell: number;

  constructor(
    private readonly bake: BakeSource,
    private readonly grid: PlanetGrid,
    private readonly settings: DetailSettings,
    strata: Layer,
  ) {
    this.relief = new Relief(bake, grid, strata);
    const textures = [settings, ...settings.classes].map(({ texture }) => texture);
    this.mostDropletsPerCell = Math.max(...textures.map((texture) => texture?.dropletsPerCell ?? 0));
  }

  /** Works on the piece with a margin, and writes only the piece into `out`, which must hold it and start blank. */
  fill(tile: Tile, out: Detail): Detail {
    const { bake, grid, settings } = this;
    scratch.scoped(() => {
      const wide = grown(tile, DROPLET_REACH_CELLS);
      const window = { ...wide, width: 4 * Math.ceil(wide.width / 4) };
      const patch = new Patch(bake, grid, window, STREAM_REACH_CELLS);
      if (!settings.isDetailed || !patch.heightsM.some((heightM) => heightM >= 0)) {
        const inner = { ...tile, column: DROPLET_REACH_CELLS, row: DROPLET_REACH_CELLS };
        copyShared(patch.enlarge(patch.heightsM, inner, true), tile, out.heightsM, out.tile);
        return;
      }
      const textures = blendTextures(bake, settings, patch.tile);
      const shore = shoreFields(patch, settings);
      const meander = new Meander(patch, shore.landward);
      const streams = new Streams(patch, textures, meander);
      const surface = this.relief.surface(patch, { textures, shore, meander, clearances: streams.clearance() });
      const eroded = { ...surface, ...rainOn(patch, surface, this.mostDropletsPerCell, streams.beds(shore.heightsM)) };
      copyDetail({ ...eroded, tile: window }, out, tile);
    });
    return out;
  }
}
