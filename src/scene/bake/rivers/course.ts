/** Where a reach runs, seen from above. It follows from the bake alone, so layers may keep clear of it. */

import { Cache } from '../../../core/cache.ts';
import { clamp, lerp, smoothstep } from '../../../core/math/curves.ts';
import { mix, stream } from '../../../core/math/hash.ts';
import { channelDepthM } from '../../../processes/drainage/drainage-graph.ts';
import type { RasterSampler } from '../../../terrain/raster/sampler.ts';
import type { BakeSource } from '../source.ts';
import { smoothed, wave } from './curves.ts';
import { type Channel, meander, WAVELENGTH_WIDTHS } from './meander.ts';
import { cellsOf, type Reach } from './network.ts';

export interface Course {
  /** The centres of the bake's cells along it. */
  readonly cells: { readonly columns: Float64Array; readonly rows: Float64Array };
  /** The middle of its flood plain, with a node for each of those cells, and the plain's half width. */
  readonly axis: { readonly columns: Float64Array; readonly rows: Float64Array; readonly plainsM: Float64Array };
  /** For each of those nodes, 1 where the bake has it under the sea. */
  readonly drowned: Float64Array;
  readonly channel: Channel;
}

/** The most that the axis strays from the listed cells, and that a mouth is carried on over a beach. */
export const [MOST_STRAY_CELLS, MOST_MOUTH_CELLS] = [5, 64];
/** The most that a flood plain reaches to either side, before bends widen it, in widths of its channel. */
const PLAIN_WIDTHS = 5;

const MOST_PASSES = 400;
const HEADING_CELLS = 12;
/** Every other cell, up to four away. */
const AROUND = Array.from({ length: 25 }, (_, i) => [2 * (i % 5) - 4, 2 * Math.floor(i / 5) - 4]);
/** A river meanders fully below the first gradient, and hardly above the second. */
const [FLAT_GRADIENT, STEEP_GRADIENT] = [0.003, 0.03];
/** A flood plain is cut into the valley's sides until they stand this high over it, plus three depths of the channel. */
const BLUFF_M = 0.6;

export class Courses {
  private readonly known = new Cache<number, Course>(
    ({ channel, axis }) => 4 * channel.rows.byteLength + 5 * axis.rows.byteLength,
  );

  private readonly ground: RasterSampler;

  constructor(private readonly bake: BakeSource) {
    this.ground = bake.ground.at(bake.sheet.grid.cellM).sampler;
  }

  of(reach: Reach): Course {
    return this.known.remember(reach.index, () => this.lay(reach));
  }

  keyOf({ turns }: Reach): number {
    return mix(mix(stream(this.bake.meta.seed, 'rivers'), turns[0]), turns[1]);
  }

  private heightAt(column: number, row: number): number {
    const { sheet } = this.bake;
    return this.ground.valueAt(sheet.xAt(column), sheet.yAt(clamp(row, 0, sheet.grid.height)));
  }

  private seaAround(column: number, row: number): number[][] {
    return AROUND.filter(([east, south]) => this.heightAt(column + east, row + south) <= 0);
  }

  /** The way to the sea, in columns and rows, if that lies near and to one side. */
  private seawardAt(column: number, row: number): number[] | undefined {
    const sea = this.seaAround(column, row);
    const way = [0, 1].map((axis) => sea.reduce((sum, offset) => sum + offset[axis], 0));
    return way.some(Boolean) ? way : undefined;
  }

  /** The reach's cells. The coast pass may have laid a beach past its mouth, which it then crosses by the creek. */
  cellsAlong(reach: Reach): Course['cells'] {
    const cells = cellsOf(reach).map((index) => index + 0.5);
    for (let added = 0; !reach.below && added < MOST_MOUTH_CELLS; added++) {
      const [backColumn, backRow, , , column, row] = [...cells.slice(0, 2), ...cells].slice(-6);
      if (this.seaAround(column, row).length > AROUND.length / 2) break;
      const ahead = [0, 1, 2, 3, 5, 6, 7, 8]
        .map((i) => [column - 1 + (i % 3), row - 1 + Math.floor(i / 3)])
        .filter(([x, y]) => (x - column) * (column - backColumn) + (y - row) * (row - backRow) > 0);
      const heightsM = ahead.map(([x, y]) => this.heightAt(x, y));
      const lowestM = Math.min(...heightsM);
      if (!(lowestM <= Math.max(0, this.heightAt(column, row)))) break;
      cells.push(...ahead[heightsM.indexOf(lowestM)]);
    }
    const [columns, rows] = [0, 1].map((axis) => new Float64Array(cells.length / 2).map((_, i) => cells[2 * i + axis]));
    return { columns, rows };
  }

  private lay(reach: Reach): Course {
    const { sheet } = this.bake;
    const { cellM } = sheet.grid;
    const cells = this.cellsAlong(reach);
    const [columns, rows] = [smoothed(cells.columns, 5), smoothed(cells.rows, 5)];
    const last = rows.length - 1;
    const squeeze = sheet.squeezeAt(rows[last >> 1]);
    const heightsM = rows.map((_, i) => Math.max(0, this.heightAt(cells.columns[i], cells.rows[i])));
    const bluffM = BLUFF_M + 3 * channelDepthM(reach.areaM2);
    const flatness = new Float64Array(rows.length);
    const roomsM = rows.map((row, i) => {
      const [up, down] = [Math.max(0, i - 2), Math.min(last, i + 2)];
      const [east, south] = [(columns[down] - columns[up]) * squeeze, rows[down] - rows[up]];
      const length = Math.hypot(east, south) || 1;
      const gradient = Math.max(1e-6, (heightsM[up] - heightsM[down]) / (length * cellM));
      flatness[i] = smoothstep(Math.log(STEEP_GRADIENT / gradient) / Math.log(STEEP_GRADIENT / FLAT_GRADIENT));
      const sideM = (cellsOut: number) =>
        this.heightAt(columns[i] - (cellsOut * south) / length / squeeze, row + (cellsOut * east) / length) -
        heightsM[i];
      const out = Math.max(2.5, (2 * reach.widthM) / cellM);
      return Math.min((out * cellM * bluffM) / Math.max(1e-3, (sideM(out) + sideM(-out)) / 2), 10 * out * cellM);
    });
    const drowned = smoothed(
      heightsM.map((heightM) => +(heightM === 0)),
      12,
    ).map((share) => smoothstep(2 * share));
    const waveCells = (WAVELENGTH_WIDTHS * reach.widthM) / cellM;
    const seaward = reach.below ? undefined : this.seawardAt(cells.columns[last], cells.rows[last]);
    // A bend at the mouth would break through the shore, and hook back into it.
    const freedoms = drowned.map((share, i) => (1 - share) * (seaward ? smoothstep((last - i) / waveCells - 0.3) : 1));
    const room = smoothed(roomsM, 12).map((roomM, i) => roomM * freedoms[i] ** 2);
    const flat = smoothed(flatness, 24).map((share, i) => share * freedoms[i]);

    // The bake's valleys follow rows, columns and diagonals. Where a valley has a floor, the river leaves those.
    const key = this.keyOf(reach);
    const passes = Math.min(MOST_PASSES, Math.ceil(waveCells ** 2 / 4));
    const [evenColumns, evenRows] = [smoothed(columns, passes), smoothed(rows, passes)];
    const wanderCells = Math.max(11, 1.7 * waveCells);
    for (let i = 0; i <= last; i++) {
      const floorCells = clamp(room[i] / cellM, 0.4, (MOST_STRAY_CELLS + (2 * reach.widthM) / cellM) / 2);
      const [east, south] = [evenColumns[i] - columns[i], evenRows[i] - rows[i]];
      const share =
        ((1 - drowned[i]) * floorCells) /
        Math.sqrt(Math.sqrt((floorCells ** 2) ** 2 + (east * east + south * south) ** 2));
      const wander = 0.75 * wave(mix(key, 1), i / wanderCells) + 0.25 * wave(mix(key, 2), (2.6 * i) / wanderCells);
      const out = smoothstep((1.4 * Math.min(i, last - i)) / wanderCells) * floorCells * wander;
      const [up, down] = [Math.max(0, i - 2), Math.min(last, i + 2)];
      const [toEast, toSouth] = [(evenColumns[down] - evenColumns[up]) * squeeze, evenRows[down] - evenRows[up]];
      const length = Math.hypot(toEast, toSouth) || 1;
      columns[i] += share * east - (out * toSouth) / length / squeeze;
      rows[i] += share * south + (out * toEast) / length;
    }
    const plainsM = room.map((roomM, i) =>
      Math.min(reach.widthM / 2 + roomM, reach.widthM * lerp(0.7, PLAIN_WIDTHS, flat[i])),
    );
    const axis = { columns, rows, plainsM };
    const { below } = reach;
    const headings = [headingAt(reach), below && mainAbove(below) === reach ? headingAt(below) : seaward];
    const { channel, beltsM } = meander({
      ...axis,
      flat,
      floorsM: room,
      widthM: reach.widthM,
      key,
      cellM,
      squeeze,
      headings,
    });
    return {
      cells,
      axis: { columns, rows, plainsM: plainsM.map((plainM, i) => Math.max(plainM, beltsM[i])) },
      drowned,
      channel,
    };
  }
}

const mainAbove = ({ above }: Reach): Reach | undefined =>
  above.reduce<Reach | undefined>((main, each) => (main && main.areaM2 >= each.areaM2 ? main : each), undefined);

/** The way that the main river runs through the confluence where a reach starts, in columns and rows. */
function headingAt(reach: Reach): number[] | undefined {
  const main = mainAbove(reach);
  if (!main) return undefined;
  const [before, after] = [cellsOf(main).slice(-2 * HEADING_CELLS), cellsOf(reach).slice(0, 2 * HEADING_CELLS)];
  return [0, 1].map(
    (axis) => before[before.length - 2 + axis] - before[axis] + after[after.length - 2 + axis] - after[axis],
  );
}
