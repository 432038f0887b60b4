/** The area that drains through each cell of a bake, found again from its heights and its listed rivers. */
import { byteLengthOf } from '../../core/cache.ts';
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { wrap } from '../../core/math/curves.ts';
import { accumulate, upstreamOrder } from '../../processes/drainage/network.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import { cellsOf } from './rivers/network.ts';
import type { TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';

const BLOCK_CELLS = 256;
/** By Hack's law, nearly every basin that is too small to be listed as a river is shorter than this. */
const APRON_CELLS = 96;
const SIDE = BLOCK_CELLS + 2 * APRON_CELLS;
const STEPS = [1, -1, SIDE, -SIDE, SIDE + 1, SIDE - 1, 1 - SIDE, -1 - SIDE];

/** Each land cell drains to its steepest neighbour. */
function areasOver({ sheet, heights, rivers }: BakeSource, block: Tile): Float32Array {
  const tile = grownBy(block, APRON_CELLS);
  const heightsM = heights(tile);
  const receivers = new Int32Array(heightsM.length).map((_, cell) => cell);
  const areasM2 = new Float32Array(heightsM.length);
  for (let y = 1; y < SIDE - 1; y++) {
    const squeeze = sheet.squeezeAt(tile.row + y + 0.5);
    const lengths = STEPS.map((_, i) => (i < 2 ? squeeze : i < 4 ? 1 : Math.hypot(squeeze, 1)));
    for (let cell = y * SIDE + 1; cell < (y + 1) * SIDE - 1; cell++) {
      if (!(heightsM[cell] > 0)) continue;
      areasM2[cell] = squeeze * sheet.grid.cellM ** 2;
      for (let i = 0, steepest = 0; i < STEPS.length; i++) {
        const gradient = (heightsM[cell] - heightsM[cell + STEPS[i]]) / lengths[i];
        if (gradient <= steepest) continue;
        steepest = gradient;
        receivers[cell] = cell + STEPS[i];
      }
    }
  }
  accumulate(areasM2, receivers, upstreamOrder(receivers));
  const inner = (x: number, y: number) => (y + APRON_CELLS) * SIDE + x + APRON_CELLS;
  rivers.forEachNear(
    block,
    () => 0,
    (reach, shift) => {
      const cells = cellsOf(reach);
      const startM2 = reach.above.reduce((sum, { areaM2 }) => sum + areaM2, 0) || reach.areaM2;
      for (let at = 0; at + 2 < cells.length; at += 2) {
        const [x, y] = [cells[at] + shift - block.column, cells[at + 1] - block.row];
        if (Math.min(x, y) < 0 || Math.max(x, y) >= BLOCK_CELLS) continue;
        const listedM2 = startM2 + ((reach.areaM2 - startM2) * (at + 2)) / (cells.length - 2);
        // A first reach grows by its own cells, up to what is listed.
        areasM2[inner(x, y)] = reach.above.length > 0 ? listedM2 : Math.min(listedM2, areasM2[inner(x, y)]);
      }
    },
  );
  return new Float32Array(BLOCK_CELLS ** 2).map(
    (_, at) => areasM2[inner(at % BLOCK_CELLS, Math.floor(at / BLOCK_CELLS))],
  );
}

/** In square metres. */
export function drainedAreas(bake: BakeSource): TileReader {
  const side = BLOCK_CELLS;
  const blocks = new CellCache<Float32Array>(byteLengthOf, (_face, i, j) =>
    areasOver(bake, { column: i * side, row: j * side, width: side, height: side }),
  );
  return bake.sheet.endless((tile) =>
    new Float64Array(tile.width * tile.height).map((_, at) => {
      const [column, row] = [tile.column + (at % tile.width), tile.row + Math.floor(at / tile.width)];
      return blocks.get(0, Math.floor(column / side), Math.floor(row / side))[wrap(row, side) * side + (column % side)];
    }),
  );
}
