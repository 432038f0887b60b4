/** Sediment: flood plains, fans at range fronts, and deltas, each built from what its river brings. */
import type { Tile } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { nodesOfTile, type RiverGraph, readAtCell } from '../drainage/river-graph.ts';
import { moveGround } from '../edits.ts';
import type { Setting } from '../erosion/law.ts';
import { rowWidth } from '../land.ts';
import { defineProcess, tilesOf } from '../process.ts';
import { stampsByTile } from '../stamps.ts';
import { BUDGET_YR, findLoads, ration } from './budget.ts';
import { forEachOnFan, isDelta } from './fans.ts';
import { type Deposits, fillTile, reachOf } from './fill.ts';
import { DELTA_DEPTH_M, DELTA_YR, deltaRadiusM, type Fan, type Floors, gradeFloors, planFloors } from './floors.ts';

export interface SedimentSettings {
  readonly rivers: RiverGraph;
  readonly setting: Setting;
  /** Not 0 at each node that may build no delta. Null if none may. */
  readonly noDeltas?: Floors['noDeltas'];
}

export interface Sediment {
  /** The tiles that then hold land, since a delta may grow into a new one. */
  readonly tiles: Tile[];
  /** What the rivers' basins shed in BUDGET_YR, and what of that passes their mouths and deltas. */
  readonly erodedM3: number;
  readonly passedM3: number;
}

export function readUplift({ land: { grid }, rivers, setting: { geology }, upliftMPerYr }: Floors, tile: Tile): void {
  const raster = { ...geology, values: geology.upliftMPerYr };
  for (let [node, end] = nodesOfTile(rivers, grid, tile); node < end; node++)
    upliftMPerYr[node] = readAtCell(raster, grid, rivers.cells[node]);
}

interface Laying {
  readonly tile: Tile;
  readonly deposits: Deposits;
  readonly deltas: readonly Fan[];
}

/** Lays each deposit at the share that its node got, then the deltas. Returns the volume of those. */
export function layTile(
  { land, seed, shares }: Pick<Floors, 'land'> & { seed: number; shares: Float32Array },
  { tile, deposits, deltas }: Laying,
): number {
  const { grid, heightsM } = land;
  const { cells, nodes } = deposits;
  for (let i = 0; i < cells.length; i++)
    moveGround(land, cells[i], lerp(heightsM[cells[i]], deposits.heightsM[i], shares[nodes[i]]));
  let deltasM = 0;
  for (const delta of deltas) {
    forEachOnFan(grid, tile, delta, seed, (x, y, toM) => {
      const cell = (tile.row + y) * grid.width + tile.column + x;
      if (Math.fround(toM) <= Math.max(heightsM[cell], 0)) return;
      if (heightsM[cell] <= 0) heightsM[cell] = -DELTA_DEPTH_M;
      deltasM += (toM - heightsM[cell]) * rowWidth(grid, tile.row + y);
      moveGround(land, cell, toM);
    });
  }
  return deltasM * grid.cellM * grid.cellM;
}

export const sediment = defineProcess(
  { reads: ['heightsM', 'links'], writes: ['heightsM', 'sedimentCm'] },
  async (land, { rivers, setting, noDeltas = [] }: SedimentSettings, { tiles, crew }): Promise<Sediment> => {
    const { grid } = land;
    const { areasM2, receivers } = rivers;
    const [upliftMPerYr, floorsM, tilts, shares] = [0, 1, 2, 3].map(() => sharedArray(Float32Array, areasM2.length));
    const loads = sharedArray(Float64Array, areasM2.length);
    const job = { land, rivers, setting, noDeltas, loads, upliftMPerYr, floorsM, tilts };
    await crew.each(readUplift, job, tiles);
    findLoads(rivers, upliftMPerYr, loads);
    const fans = (await crew.each(planFloors, job, tiles)).flat();
    gradeFloors(job);

    const outlets: number[] = [];
    for (let node = 0; node < receivers.length; node++) if (receivers[node] === node) outlets.push(node);
    const widestReach = reachOf(
      outlets.reduce((most, node) => Math.max(most, areasM2[node]), 0),
      grid,
    );
    const known = new Set(tiles.map(({ column, row }) => row * grid.width + column));
    const items = stampsByTile(grid, tilesOf(grid), fans).filter(
      ({ tile, stamps }) => known.has(tile.row * grid.width + tile.column) || stamps.some(isDelta),
    );
    const parts = await crew.each(fillTile, { ...job, widestReach }, items);
    const askedM3 = new Float64Array(loads.length);
    for (const part of parts) for (let i = 0; i < part.askers.length; i++) askedM3[part.askers[i]] += part.askedM3[i];
    const heldM3 = ration(rivers, loads, askedM3, shares);

    const leftM3 = (node: number) => Math.max(0, BUDGET_YR * loads[node] - heldM3[node]);
    const afforded = (delta: Fan) => ({
      ...delta,
      radiusM: Math.min(delta.radiusM, deltaRadiusM((leftM3(delta.node) * DELTA_YR) / BUDGET_YR)),
    });
    const layings = items.map(({ tile, stamps }, index) => ({
      tile,
      deposits: parts[index].deposits,
      deltas: stamps
        .filter(isDelta)
        .map(afforded)
        .filter(({ radiusM }) => radiusM > grid.cellM),
    }));
    const deltasM3 = await crew.each(layTile, { land, seed: setting.seed, shares }, layings);
    const total = (volumesM3: number[]) => volumesM3.reduce((sum, volumeM3) => sum + volumeM3, 0);
    return {
      tiles: items.map(({ tile }) => tile),
      erodedM3: BUDGET_YR * total(outlets.map((node) => loads[node])),
      passedM3: total(outlets.map(leftM3)) - total(deltasM3),
    };
  },
);
