/** The bake's drainage, found again under a window, so that detail can keep out of its way. */

import { kernels, scratch } from '../../core/kernels/memory.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { FlowGrid } from '../../processes/drainage/flow-grid.ts';
import { PIT, SEA } from '../../processes/drainage/links.ts';
import type { Meander } from './meander.ts';
import type { Patch } from './patch.ts';
import { forEachRiverStep } from './rivers.ts';
import type { Textures } from './textures.ts';

/**
 * A stream is full-grown once it is this many cells long, or drains this many. So its size is known from the ground
 * within that length, and is the same in every window.
 */
const FULL_LENGTH_CELLS = 40;
const FULL_AREA_CELLS = 800;
/** How far from a full-grown stream detail is held back, in cells of the bake. */
const VALLEY_CELLS = 4;
const BURYING_AMPLITUDE_M = 10;
/** The margin that makes streams exact. */
export const STREAM_REACH_CELLS = FULL_LENGTH_CELLS + VALLEY_CELLS + 10;
/** As the solver's, whose receivers these then mostly are. */
const ROUTING_JITTER = 0.2;
/** How far a bed is drawn from its cell's centre towards the cells above and below, which rounds its corners. */
const ROUNDING = 0.22;
const FULL_DEPTH_M = 0.4;
const BANK_GRADIENT = 0.1;
/** In detail cells. Any narrower, and a bed's cells would not all touch. */
const LEAST_HALF_WIDTH = 0.75;

export class Streams {
  private readonly flow: FlowGrid;
  /** For each cell of the flow grid: its stream's size from 0 to 1, its listed width, and its largest donor. */
  private readonly sizes: Float32Array;
  private readonly widthsM: Float32Array;
  private readonly donors: Int32Array;

  constructor(
    private readonly patch: Patch,
    private readonly textures: Textures,
    private readonly meander: Meander,
  ) {
    const { tile, bake, heightsM } = patch;
    const place = { originColumn: tile.column, originRow: tile.row, worldColumns: bake.grid.width };
    const frame = { ...tile, ...place, cellM: bake.grid.cellM, wrapsX: false, coarsening: 1 };
    // A flow grid counts on unused memory.
    new Uint8Array(scratch.buffer, scratch.top, FlowGrid.bytesFor(frame)).fill(0);
    const flow = new FlowGrid(frame, bake.seed, scratch);

    this.flow = flow;
    for (let y = 0, from = 0; y < tile.height; y++) {
      const isOnWorld = tile.row + y >= 0 && tile.row + y < bake.grid.height;
      for (let x = 0, cell = flow.cellAt(0, y); x < tile.width; x++, cell++, from++) {
        flow.heightsM[cell] = heightsM[from];
        if (isOnWorld && heightsM[from] > 0) flow.links[cell] = PIT;
      }
    }
    flow.findReceivers(ROUTING_JITTER);
    this.widthsM = new Float32Array(flow.links.length);
    forEachRiverStep(bake, tile, (x, y, east, south, widthM) => {
      const cell = flow.cellAt(x, y);
      const below = flow.cellAt(x + east, y + south);
      // The coast pass may have moved a river's last cells.
      if (flow.links[cell] !== SEA && flow.heightsM[below] < flow.heightsM[cell]) flow.receivers[cell] = below;
      this.widthsM[cell] = widthM;
    });
    flow.gather();
    this.sizes = new Float32Array(flow.links.length);
    this.donors = new Int32Array(flow.links.length);
    this.measure();
  }

  private measure(): void {
    const { sizes, donors, widthsM } = this;
    const { order, receivers, drained, landCells } = this.flow;
    const lengths = new Int32Array(sizes.length);
    for (let i = 0; i < landCells; i++) {
      const cell = order[i];
      const below = receivers[cell];
      if (widthsM[cell] > 0) lengths[cell] = FULL_LENGTH_CELLS;
      sizes[cell] = Math.min(
        1,
        Math.max(Math.sqrt(drained[cell] / FULL_AREA_CELLS), lengths[cell] / FULL_LENGTH_CELLS),
      );
      if (below === cell) continue;
      lengths[below] = Math.max(lengths[below], lengths[cell] + 1);
      const rival = donors[below];
      const lead = widthsM[cell] - widthsM[rival] || sizes[cell] - sizes[rival] || cell - rival;
      if (lead > 0) donors[below] = cell;
    }
  }

  /** Calls `visit` with each stream cell, its place in the patch, and how many times the least kept size it is. */
  private forEachStream(visit: (cell: number, x: number, y: number, growth: number) => void): void {
    const { flow, sizes } = this;
    const { width, height } = this.patch.tile;
    const { flatAmplitudeM } = this.textures;
    for (let y = VALLEY_CELLS; y < height - VALLEY_CELLS; y++) {
      for (let x = VALLEY_CELLS, cell = flow.cellAt(x, y); x < width - VALLEY_CELLS; x++, cell++) {
        if (sizes[cell] < 0.1) continue;
        // High relief buries the small streams, which would otherwise slice it up.
        const leastSize = 0.2 + 0.8 * smoothstep(flatAmplitudeM[y * width + x] / BURYING_AMPLITUDE_M - 0.1);
        if (sizes[cell] > leastSize / 2) visit(cell, x, y, sizes[cell] / leastSize);
      }
    }
  }

  /** For each cell of the patch, from 0 in a stream to 1 well away from all. */
  clearance(): Float32Array {
    const { width, height } = this.patch.tile;
    const clearances = new Float32Array(width * height).fill(1);
    this.forEachStream((cell, x, y, growth) => {
      const weight = smoothstep(2 * growth - 1);
      const radius = VALLEY_CELLS * (0.6 + 0.4 * this.sizes[cell]);
      const reach = Math.ceil(radius) - 1;
      for (let south = -reach; south <= reach; south++) {
        for (let east = -reach, at = (y + south) * width + x - reach; east <= reach; east++, at++) {
          const clearance = 1 - weight * (1 - smoothstep(Math.sqrt(east * east + south * south) / radius));
          if (clearance < clearances[at]) clearances[at] = clearance;
        }
      }
    });
    return this.meander.carried(clearances);
  }

  /** Returns a function that holds the window's heights to beds which only ever fall. They end at `shoreM` under the sea. */
  beds(shoreM: Float64Array): (heightsM: Float32Array) => void {
    const { patch, flow, sizes, widthsM, donors } = this;
    const { stride, receivers, links } = flow;
    const { width, height } = patch.window;
    const { cellM } = patch.detail;
    const ceilings = scratch.array(Float32Array, width * height).fill(Infinity).byteOffset;
    const floors = scratch.array(Float32Array, width * height).fill(-Infinity).byteOffset;
    const bakeCell = patch.bake.grid.cellM / cellM;
    const nodeAt = (cell: number) => {
      const [x, y] = [(cell % stride) - 1, Math.floor(cell / stride) - 1];
      const isInner = donors[cell] > 0 && links[cell] !== SEA;
      const [above, below] = isInner ? [donors[cell], receivers[cell]] : [cell, cell];
      const south = Math.floor(above / stride) + Math.floor(below / stride) - 2 * (y + 1);
      const east = above + below - 2 * cell - south * stride;
      const groundM = flow.heightsM[cell];
      const depthM = FULL_DEPTH_M * sizes[cell];
      // Never by more than half the height, or a river on a plain would be an arm of the sea.
      const bedM =
        groundM > 0 ? groundM - (depthM * groundM) / (groundM + 2 * depthM) : shoreM[y * patch.tile.width + x];
      const place = this.meander.placeOf(y * patch.tile.width + x, ROUNDING * east, ROUNDING * south);
      return { x: patch.windowColumn(x, place.east), y: patch.windowRow(y, place.south), bedM };
    };
    this.forEachStream((cell, _x, _y, growth) => {
      if (growth < 1) return;
      const [from, to] = [nodeAt(cell), nodeAt(receivers[cell])];
      const halfWidth = Math.max(LEAST_HALF_WIDTH, widthsM[cell] > 0 ? 0.3 * bakeCell : 0, widthsM[cell] / cellM / 2);
      // biome-ignore format: pairs
      kernels.limitByBed({ ceilings, floors, stride: width, rows: height, fromX: from.x, fromY: from.y, toX: to.x, toY: to.y, fromM: from.bedM, toM: to.bedM, halfWidth, reach: bakeCell, bankM: BANK_GRADIENT * cellM });
    });
    return (heightsM) => kernels.holdToLimits({ heights: heightsM, ceilings, floors, cells: heightsM.length });
  }
}
