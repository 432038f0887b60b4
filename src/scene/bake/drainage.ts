/** The area that drains through each cell of a bake, found again from its heights and its listed rivers. */
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { FlowGrid } from '../../processes/drainage/flow-grid.ts';
import { PIT } from '../../processes/drainage/links.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import { copyShared } from './maps.ts';
import { type BakeSource, grown, readCylinder } from './patch.ts';
import { forEachRiverStep } from './rivers.ts';

const BLOCK_CELLS = 256;
/** By Hack's law, nearly every basin that is too small to be listed as a river is shorter than this. */
const APRON_CELLS = 96;
/** As the solver's, whose receivers these then mostly are. */
const ROUTING_JITTER = 0.2;

function areasOver(bake: BakeSource, block: Tile): Float32Array {
  const tile = grown(block, APRON_CELLS);
  const { width: worldColumns, height: worldRows, cellM } = bake.grid;
  const heightsM = readCylinder(bake.heights, tile);
  const frame = { ...tile, originColumn: tile.column, originRow: tile.row, worldColumns, cellM };
  // A flow grid counts on unused memory.
  new Uint8Array(scratch.buffer, scratch.top, FlowGrid.bytesFor(frame)).fill(0);
  const flow = new FlowGrid({ ...frame, wrapsX: false, coarsening: 1 }, bake.seed, scratch);
  for (let y = 0, from = 0; y < tile.height; y++) {
    const isOnWorld = tile.row + y >= 0 && tile.row + y < worldRows;
    for (let x = 0, cell = flow.cellAt(0, y); x < tile.width; x++, cell++, from++) {
      flow.heightsM[cell] = heightsM[from];
      if (isOnWorld && heightsM[from] > 0) flow.links[cell] = PIT;
    }
  }
  flow.findReceivers(ROUTING_JITTER);
  flow.gather();
  const areasM2 = new Float32Array(heightsM.length).map((_, at) =>
    heightsM[at] > 0 ? flow.drained[flow.cellAt(at % tile.width, Math.floor(at / tile.width))] * cellM ** 2 : 0,
  );
  forEachRiverStep(bake, tile, (x, y, _east, _south, _widthM, areaM2) => {
    areasM2[y * tile.width + x] = areaM2;
  });
  const out = new Float32Array(block.width * block.height);
  copyShared(areasM2, tile, out, block);
  return out;
}

/** Reads any tile, in square metres. A listed reach has the area of its lower end all along it. */
export function drainedAreas(bake: BakeSource): (tile: Tile) => Float64Array {
  const side = BLOCK_CELLS;
  const blocks = new CellCache(
    (block: Float32Array) => block.byteLength,
    (_face, i, j) =>
      scratch.scoped(() => areasOver(bake, { column: i * side, row: j * side, width: side, height: side })),
  );
  return (tile) =>
    new Float64Array(tile.width * tile.height).map((_, at) => {
      const column = wrap(tile.column + (at % tile.width), bake.grid.width);
      const row = tile.row + Math.floor(at / tile.width);
      return blocks.get(0, Math.floor(column / side), Math.floor(row / side))[wrap(row, side) * side + (column % side)];
    });
}
