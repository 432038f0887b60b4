/** The area that drains through each cell of a bake, found again from its heights and its listed rivers. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { accumulate, upstreamOrder } from '../../processes/drainage/network.ts';
import type { TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';

const BLOCK_CELLS = 384;
/** By Hack's law, most of a basin that is too small to be listed as a river is nearer than this. */
const APRON_CELLS = 64;
const SIDE = BLOCK_CELLS + 2 * APRON_CELLS;
const STEPS = [1, -1, SIDE, -SIDE, SIDE + 1, SIDE - 1, 1 - SIDE, -1 - SIDE];

/** Each land cell drains to its steepest neighbour. */
function areasOver({ sheet, heights, rivers }: BakeSource, block: Tile): Float32Array {
  const tile = grownBy({ ...block, width: BLOCK_CELLS, height: BLOCK_CELLS }, APRON_CELLS);
  const heightsM = heights(tile);
  const receivers = new Int32Array(heightsM.length);
  for (let cell = 0; cell < receivers.length; cell++) receivers[cell] = cell;
  const areasM2 = new Float32Array(heightsM.length);
  for (let y = 1; y < SIDE - 1; y++) {
    const squeeze = sheet.squeezeAt(tile.row + y + 0.5);
    const perLength = Float64Array.from(STEPS, (_, i) => 1 / (i < 2 ? squeeze : i < 4 ? 1 : Math.hypot(squeeze, 1)));
    for (let cell = y * SIDE + 1; cell < (y + 1) * SIDE - 1; cell++) {
      if (!(heightsM[cell] > 0)) continue;
      areasM2[cell] = squeeze * sheet.grid.cellM ** 2;
      for (let i = 0, steepest = 0; i < STEPS.length; i++) {
        const gradient = (heightsM[cell] - heightsM[cell + STEPS[i]]) * perLength[i];
        if (gradient <= steepest) continue;
        steepest = gradient;
        receivers[cell] = cell + STEPS[i];
      }
    }
  }
  accumulate(areasM2, receivers, upstreamOrder(receivers));
  const inner = (x: number, y: number) => (y + APRON_CELLS) * SIDE + x + APRON_CELLS;
  const out = new Float32Array(block.width * block.height);
  for (let y = 0; y < block.height; y++) out.set(areasM2.subarray(inner(0, y), inner(block.width, y)), y * block.width);
  rivers.forEachCell(block, (x, y, { above, areaM2 }, share) => {
    const startM2 = above.reduce((sum, each) => sum + each.areaM2, 0) || rivers.leastAreaM2;
    out[y * block.width + x] = startM2 + (areaM2 - startM2) * share;
  });
  return out;
}

/** In square metres. */
export const drainedAreas = (bake: BakeSource): TileReader =>
  bake.sheet.kept(BLOCK_CELLS, (block) => areasOver(bake, block)).read;
