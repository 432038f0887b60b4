/** The coast: a sea floor, cliffs where the shore is open and steep, and beaches where sand gathers. */

import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp, smoothstep } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { moveGround } from '../edits.ts';
import { columnsEast, DRAINED, type LandGrid } from '../land.ts';
import { defineProcess, type Fields, tilesOf } from '../process.ts';
import { readCells, readSmooth, readSpline, writeCells } from '../sampling.ts';
import { forEachCell } from '../stamps.ts';
import { barRoomM, bedM, bermM, DEEPEST_BAR_M, LEAST_DEPTH_M } from './beaches.ts';
import { shoreDistances } from './shore-distance.ts';
import type { CoastSurvey } from './survey.ts';

export interface CoastSettings {
  readonly survey: CoastSurvey;
  /** Each cell's class, and 1 for each class that is land. Land that was not solved lies at 0, and is still land. */
  readonly classes: Uint8Array;
  readonly landClasses: Uint8Array;
  /** The cells along the side of a pixel of `Coast.moved`. */
  readonly mapFactor: number;
}

interface Job extends CoastSettings {
  readonly land: Fields<'heightsM' | 'sedimentCm' | 'hollows'>;
  readonly isLand: Uint8Array;
  readonly landTiles: readonly Tile[];
}

/** Units of `Coast.moved` in a metre. */
export const MOVED_STEPS_A_METRE = 4;
const MOST_REACH_CELLS = 160;
const BEYOND_WORLD = 2;
/** The ground behind a cliff has come down to its solved height this many retreats inland. */
const CLIFF_REACH = 3;
const CLIFF_GRADIENT = 3;
/** Narrow water counts as this many times further from the shore as it is narrow, so that no beach closes a strait. */
const HEMMING = 3;

export function markLand({ land, classes, landClasses, isLand }: Job, tile: Tile): void {
  const { grid, heightsM } = land;
  forEachCell(grid, tile, (_, cell) => {
    if (heightsM[cell] > 0 || (heightsM[cell] === 0 && landClasses[classes[cell]])) isLand[cell] = 1;
  });
}

/**
 * The painted line is the shore after its retreat, so the ground there stands as high as it would that much further
 * inland. Valleys, being gentle, gain little, and so notch the cliff.
 */
export function cliffM(heightM: number, inlandM: number, retreatM: number, cellM: number): number {
  const fullM = retreatM * Math.min(1, heightM / Math.max(inlandM, cellM));
  const faceM = cellM + fullM / CLIFF_GRADIENT;
  return fullM * smoothstep(inlandM / faceM) * (1 - smoothstep(inlandM / (CLIFF_REACH * retreatM)));
}

const isNearAny = (grid: LandGrid, box: Tile, tiles: readonly Tile[]): boolean =>
  tiles.some(
    ({ column, row, width, height }) =>
      row < box.row + box.height &&
      box.row < row + height &&
      Math.abs(columnsEast(grid, column + width / 2, box.column + box.width / 2)) < (width + box.width) / 2,
  );

export function shapeTile({ land, survey, isLand, landTiles, mapFactor }: Job, tile: Tile) {
  const { grid, heightsM, hollows } = land;
  const { cellM } = grid;
  const field = (values: Float32Array) => ({ ...survey.grid, values });
  const result = { tile, hasShore: false, laidM3: 0, beachCells: 0, roomM3: 0, moved: new Map<number, number>() };
  const reach = clamp(survey.shorefaceM / cellM, 3, MOST_REACH_CELLS);
  const box = grownBy(tile, Math.ceil(reach) + 4);
  const mask = new Uint8Array(box.width * box.height);
  if (isNearAny(grid, box, landTiles)) readCells(isLand, grid, box, mask, BEYOND_WORLD);
  if (!mask.includes(0)) return result;
  const depthsM = readSpline(field(survey.depthsM), grid, tile);
  const shore = mask.includes(1) && shoreDistances(mask, box, reach);
  if (!shore) {
    for (let at = 0; at < depthsM.length; at++) {
      if (depthsM[at] < DEEPEST_BAR_M) result.roomM3 += barRoomM(depthsM[at]) * cellM * cellM;
      depthsM[at] = -Math.max(depthsM[at], LEAST_DEPTH_M);
    }
    writeCells(depthsM, tile, tile, grid, heightsM);
    return result;
  }
  const [retreatsM, advancesM] = [survey.retreatsM, survey.advancesM].map((values) =>
    readSmooth(field(values), grid, tile),
  );
  const reachM = reach * cellM;
  let around: Float32Array | undefined;
  const mapWidth = Math.ceil(grid.width / mapFactor);
  const note = (x: number, y: number, changeM: number) => {
    const steps = clamp(Math.round(changeM * MOVED_STEPS_A_METRE), -127, 127);
    const pixel = Math.floor((tile.row + y) / mapFactor) * mapWidth + Math.floor((tile.column + x) / mapFactor);
    if (steps !== 0 && Math.abs(steps) > Math.abs(result.moved.get(pixel) ?? 0)) result.moved.set(pixel, steps);
  };
  for (let y = 0, inTile = 0; y < tile.height; y++) {
    const first = (tile.row + y - box.row) * box.width + tile.column - box.column;
    for (let x = 0, cell = (tile.row + y) * grid.width + tile.column; x < tile.width; x++, cell++, inTile++) {
      const outM = shore[first + x] * cellM;
      const beforeM = heightsM[cell];
      // A beach narrower than a cell would only be a fringe.
      const advanceM = Math.min(advancesM[inTile], 0.6 * reachM) * smoothstep(advancesM[inTile] / cellM / 2);
      if (outM < 0) {
        if (outM < -reachM || beforeM === 0 || hollows[cell] !== DRAINED) continue;
        const raisedM = cliffM(beforeM, -outM, Math.min(retreatsM[inTile], reachM / CLIFF_REACH), cellM);
        heightsM[cell] += raisedM + bermM(advanceM) * (1 - smoothstep(-outM / reachM));
        if (-outM < 3 * cellM) note(x, y, -raisedM);
        continue;
      }
      const floorM = -Math.max(depthsM[inTile], LEAST_DEPTH_M);
      const bareM = bedM(outM, 0, reachM, floorM);
      // A fjord keeps the floor that ice gave it.
      heightsM[cell] = Math.min(bareM, beforeM);
      if (outM >= reachM || beforeM < 0) continue;
      if (outM < advanceM) around ??= blur(shore.slice(), box, Math.ceil(reach / 5));
      const beachM = outM + (around && outM < advanceM ? HEMMING * Math.max(0, outM - around[first + x] * cellM) : 0);
      const toM =
        beachM < advanceM
          ? bermM(advanceM) * (1.01 - beachM / advanceM)
          : bedM(Math.max(outM, advanceM), advanceM, reachM, floorM);
      moveGround(land, cell, toM);
      result.laidM3 += (toM - bareM) * cellM * cellM;
      if (toM > 0) result.beachCells++;
      note(x, y, toM - bareM);
    }
  }
  forEachCell(grid, tile, (_, cell) => {
    if (heightsM[cell] < 0) result.roomM3 += barRoomM(-heightsM[cell]) * cellM * cellM;
  });
  return { ...result, hasShore: true };
}

/** Lays sand that no beach could take on the shelf. */
export function layBars({ land, share }: { land: Job['land']; share: number }, tile: Tile): void {
  const { grid, heightsM } = land;
  forEachCell(grid, tile, (_, cell) => {
    const roomM = heightsM[cell] < 0 ? barRoomM(-heightsM[cell]) : 0;
    if (roomM > 0) moveGround(land, cell, heightsM[cell] + share * roomM);
  });
}

export type CoastReport = CoastSurvey['totals'] & {
  /** cutM3 + riverM3 = laidM3 + unplacedM3. */
  readonly laidM3: number;
  readonly unplacedM3: number;
  readonly unplacedShare: number;
  readonly beachKm2: number;
};

export interface Coast {
  readonly report: CoastReport;
  /** For each pixel of a map, the highest cliff (negative) or the most sand laid, in MOVED_STEPS_A_METRE. */
  readonly moved: Int8Array;
  /** The tiles that hold a shore, and so may have gained land. */
  readonly shoreTiles: readonly Tile[];
}

const pixelsOver = ({ width, height }: LandGrid, factor: number) =>
  Math.ceil(width / factor) * Math.ceil(height / factor);

/** Afterwards every cell of sea is below 0, and new beach is above. The land must then be drained again. */
export const coast = defineProcess(
  { reads: ['heightsM', 'hollows'], writes: ['heightsM', 'sedimentCm'] },
  async (land, settings: CoastSettings, { tiles, crew }): Promise<Coast> => {
    const job = { land, ...settings, landTiles: tiles, isLand: sharedArray(Uint8Array, land.heightsM.length) };
    await crew.each(markLand, job, tiles);
    const shores = (await crew.each(shapeTile, job, tilesOf(land.grid))).filter(
      ({ hasShore, roomM3 }) => hasShore || roomM3 > 0,
    );
    const sum = (key: 'laidM3' | 'roomM3' | 'beachCells') => shores.reduce((total, each) => total + each[key], 0);
    const { totals } = settings.survey;
    const supplyM3 = totals.cutM3 + totals.riverM3;
    const barsM3 = clamp(supplyM3 - sum('laidM3'), 0, sum('roomM3'));
    const shoreTiles = shores.filter(({ hasShore }) => hasShore).map(({ tile }) => tile);
    if (barsM3 > 0)
      await crew.each(
        layBars,
        { land, share: barsM3 / sum('roomM3') },
        shores.map(({ tile }) => tile),
      );
    const moved = sharedArray(Int8Array, pixelsOver(land.grid, settings.mapFactor));
    for (const shore of shores) {
      for (const [pixel, steps] of shore.moved) if (Math.abs(steps) > Math.abs(moved[pixel])) moved[pixel] = steps;
    }
    const laidM3 = sum('laidM3') + barsM3;
    const unplacedM3 = supplyM3 - laidM3;
    const beachKm2 = (sum('beachCells') * land.grid.cellM ** 2) / 1e6;
    const report = { ...totals, laidM3, unplacedM3, unplacedShare: supplyM3 > 0 ? unplacedM3 / supplyM3 : 0, beachKm2 };
    return { report, moved, shoreTiles };
  },
);
