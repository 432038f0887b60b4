/** The coast: a sea floor, cliffs where the shore is open and steep, and beaches where sand gathers. */

import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp, smoothstep } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { changeSediment } from '../edits.ts';
import { columnsEast, DRAINED, type LandGrid } from '../land.ts';
import { defineProcess, type Fields, tilesOf } from '../process.ts';
import { readCells, readSmooth, readSpline, writeCells } from '../sampling.ts';
import { forEachRow } from '../stamps.ts';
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
  /** The share of the rivers' load that the land did not keep. */
  readonly deliveredShare?: number;
}

interface Job extends CoastSettings {
  readonly land: Fields<'heightsM' | 'sedimentCm' | 'hollows' | 'links'>;
  readonly landTiles: readonly Tile[];
  /** The sand that there is, as a share of what the survey counted on. */
  readonly sandShare: number;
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
const THIN_M = 0.02;

/** Tiles must know their neighbours' land as it was. The links are to be found again, so they hold it, as 1. */
export function markLand({ land, classes, landClasses }: Job, tile: Tile): void {
  const { grid, heightsM, links } = land;
  forEachRow(grid, tile, (start, end) => {
    for (let cell = start; cell < end; cell++) {
      links[cell] = heightsM[cell] === 0 ? landClasses[classes[cell]] : Number(heightsM[cell] > 0);
    }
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

/** The sand that a bed of these heights has room for, summed over its cells. */
function roomOver(heightsM: Float32Array): number {
  let roomM = 0;
  for (let at = 0; at < heightsM.length; at++) {
    if (heightsM[at] < 0 && heightsM[at] > -DEEPEST_BAR_M) roomM += barRoomM(-heightsM[at]);
  }
  return roomM;
}

/** The pixels of the map that a tile touches. */
function pixelsUnder({ column, row, width, height }: Tile, factor: number): Tile {
  const [left, top] = [Math.floor(column / factor), Math.floor(row / factor)];
  const [right, bottom] = [Math.ceil((column + width) / factor), Math.ceil((row + height) / factor)];
  return { column: left, row: top, width: right - left, height: bottom - top };
}

/** A tile with a shore. The distances cover its box, and the other arrays the tile. */
interface Shore {
  readonly box: Tile;
  readonly reach: number;
  readonly distances: Float32Array;
  readonly floorsM: Float32Array;
  readonly heightsM: Float32Array;
}

function shapeShore(
  { land, survey, mapFactor, sandShare }: Job,
  tile: Tile,
  { box, reach, distances, floorsM, heightsM }: Shore,
) {
  const { grid, hollows, sedimentCm } = land;
  const { cellM } = grid;
  const scratch = threadScratch();
  const [retreatsM, advancesM] = [survey.retreatsM, survey.advancesM].map((values) =>
    readSmooth({ ...survey.grid, values }, grid, tile, scratch.array(Float32Array, floorsM.length)),
  );
  const reachM = reach * cellM;
  const around = scratch.array(Float32Array, distances.length);
  around.set(distances);
  let isBlurred = false;
  const pixels = pixelsUnder(tile, mapFactor);
  const moved = new Int8Array(pixels.width * pixels.height);
  let [laidM, beachCells] = [0, 0];
  const { column, width } = tile;
  const shapeRow = (start: number, firstAt: number, first: number, firstPixel: number) => {
    let rowM = 0;
    for (let x = 0, cell = start, at = firstAt; x < width; x++, cell++, at++) {
      const outM = distances[first + x] * cellM;
      const beforeM = heightsM[at];
      // A fjord keeps the floor that ice gave it.
      if (outM >= reachM && floorsM[at] < beforeM) heightsM[at] = floorsM[at];
      if (outM >= reachM || outM < -reachM) continue;
      // A beach narrower than a cell would only be a fringe.
      const wantedM = sandShare * advancesM[at];
      const advanceM = Math.min(wantedM, 0.6 * reachM) * smoothstep(wantedM / cellM / 2);
      let changeM = 0;
      if (outM < 0) {
        if (beforeM === 0 || hollows[cell] !== DRAINED) continue;
        const raisedM = cliffM(beforeM, -outM, Math.min(retreatsM[at], reachM / CLIFF_REACH), cellM);
        heightsM[at] += raisedM + bermM(advanceM) * (1 - smoothstep(-outM / reachM));
        if (-outM < 3 * cellM) changeM = -raisedM;
      } else {
        const bareM = bedM(outM, 0, reachM, floorsM[at]);
        heightsM[at] = Math.min(bareM, beforeM);
        if (beforeM < 0 || advanceM === 0) continue;
        if (outM < advanceM && !isBlurred) blur(around, box, Math.ceil(reach / 5));
        isBlurred ||= outM < advanceM;
        const beachM = outM + (outM < advanceM ? HEMMING * Math.max(0, outM - around[first + x] * cellM) : 0);
        heightsM[at] =
          beachM < advanceM
            ? bermM(advanceM) * (1.01 - beachM / advanceM)
            : bedM(Math.max(outM, advanceM), advanceM, reachM, floorsM[at]);
        changeM = heightsM[at] - bareM;
        changeSediment(sedimentCm, cell, changeM);
        rowM += changeM;
        if (heightsM[at] > 0) beachCells++;
      }
      const pixel = firstPixel + (((column + x) / mapFactor) | 0);
      const steps = clamp(changeM * MOVED_STEPS_A_METRE, -127, 127);
      if (Math.abs(steps) > Math.abs(moved[pixel]) + 0.5) moved[pixel] = Math.round(steps);
    }
    return rowM;
  };
  for (let y = 0, row = tile.row; y < tile.height; y++, row++) {
    const firstPixel = (Math.floor(row / mapFactor) - pixels.row) * pixels.width - pixels.column;
    laidM += shapeRow(
      row * grid.width + column,
      y * width,
      (row - box.row) * box.width + column - box.column,
      firstPixel,
    );
  }
  return { laidM3: laidM * cellM * cellM, beachCells, moved };
}

/** `moved` covers the pixels under the tile, and is null if it has no shore. */
export function shapeTile(job: Job, tile: Tile) {
  const { land, survey, landTiles } = job;
  const { grid, links: isLand } = land;
  const reach = clamp(survey.shorefaceM / grid.cellM, 3, MOST_REACH_CELLS);
  const box = grownBy(tile, Math.ceil(reach) + 4);
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const shoreless = { tile, laidM3: 0, beachCells: 0, roomM3: 0, moved: null };
    const mask = isNearAny(grid, box, landTiles)
      ? readCells(isLand, grid, box, scratch.array(Uint8Array, box.width * box.height), BEYOND_WORLD)
      : null;
    const distances = mask && shoreDistances(scratch, mask, box, reach);
    // With no shore in its box, a tile is all land or all sea.
    if (!distances && isLand[tile.row * grid.width + tile.column]) return shoreless;
    const [floorsM, heightsM] = [0, 1].map(() => scratch.array(Float32Array, tile.width * tile.height));
    readSpline({ ...survey.grid, values: survey.depthsM }, grid, tile, floorsM);
    const isShallow = scratch.kernels.sinkFloor(floorsM, floorsM.length, LEAST_DEPTH_M) > -DEEPEST_BAR_M;
    if (distances) readCells(land.heightsM, grid, tile, heightsM, 0);
    const shaped = distances && shapeShore(job, tile, { box, reach, distances, floorsM, heightsM });
    const newM = shaped ? heightsM : floorsM;
    writeCells(newM, tile, tile, grid, land.heightsM);
    return { ...shoreless, ...shaped, roomM3: shaped || isShallow ? roomOver(newM) * grid.cellM ** 2 : 0 };
  });
}

/** The map of sediment counts centimetres, so a film much thinner is carried on in `owedCm` until it makes a whole one. */
function layBarsAlong(
  { heightsM, sedimentCm }: Job['land'],
  start: number,
  end: number,
  share: number,
  owedCm: Float64Array,
): void {
  for (let cell = start; cell < end; cell++) {
    if (heightsM[cell] >= 0 || heightsM[cell] <= -DEEPEST_BAR_M) continue;
    const laidM = share * barRoomM(-heightsM[cell]);
    heightsM[cell] += laidM;
    const filmCm = laidM < THIN_M ? Math.floor(owedCm[0] + 100 * laidM) : 0;
    if (laidM < THIN_M) owedCm[0] += 100 * laidM - filmCm;
    changeSediment(sedimentCm, cell, laidM < THIN_M ? filmCm / 100 : laidM);
  }
}

/** Lays sand that no beach could take on the shelf. */
export function layBars({ land, share }: { land: Job['land']; share: number }, tile: Tile): void {
  const { grid } = land;
  const owed = Float64Array.of(0);
  forEachRow(grid, tile, (start, end) => layBarsAlong(land, start, end, share, owed));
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

/** Where two tiles share a pixel, it shows the greater change. */
function movedMap(
  grid: LandGrid,
  factor: number,
  parts: readonly { tile: Tile; moved: Int8Array | null }[],
): Int8Array {
  const map = pixelsUnder({ column: 0, row: 0, ...grid }, factor);
  const whole = sharedArray(Int8Array, map.width * map.height);
  for (const { tile, moved } of parts) {
    const { column, row, width, height } = pixelsUnder(tile, factor);
    for (let y = 0, at = 0; moved && y < height; y++) {
      for (let pixel = (row + y) * map.width + column, end = pixel + width; pixel < end; pixel++, at++)
        if (moved[at] !== 0 && Math.abs(moved[at]) > Math.abs(whole[pixel])) whole[pixel] = moved[at];
    }
  }
  return whole;
}

/** Afterwards every cell of sea is below 0, and new beach is above. The land must then be drained again. */
export const coast = defineProcess(
  { reads: ['heightsM', 'hollows'], writes: ['heightsM', 'sedimentCm', 'links'] },
  async (land, settings: CoastSettings, { tiles, crew }): Promise<Coast> => {
    const { survey, deliveredShare = 1 } = settings;
    const totals = { ...survey.totals, riverM3: deliveredShare * survey.totals.riverM3 };
    const supplyM3 = totals.cutM3 + totals.riverM3;
    const sandShare = deliveredShare < 1 ? supplyM3 / (totals.cutM3 + survey.totals.riverM3 || 1) : 1;
    const job = {
      land,
      ...settings,
      sandShare,
      landTiles: tiles,
    };
    await crew.each(markLand, job, tiles);
    const shores = (await crew.each(shapeTile, job, tilesOf(land.grid))).filter(
      ({ moved, roomM3 }) => moved || roomM3 > 0,
    );
    const sum = (key: 'laidM3' | 'roomM3' | 'beachCells') => shores.reduce((total, each) => total + each[key], 0);
    const barsM3 = clamp(supplyM3 - sum('laidM3'), 0, sum('roomM3'));
    const shoreTiles = shores.filter(({ moved }) => moved).map(({ tile }) => tile);
    if (barsM3 > 0)
      await crew.each(
        layBars,
        { land, share: barsM3 / sum('roomM3') },
        shores.map(({ tile }) => tile),
      );
    const moved = movedMap(land.grid, settings.mapFactor, shores);
    const laidM3 = sum('laidM3') + barsM3;
    const unplacedM3 = supplyM3 - laidM3;
    const beachKm2 = (sum('beachCells') * land.grid.cellM ** 2) / 1e6;
    const report = { ...totals, laidM3, unplacedM3, unplacedShare: supplyM3 > 0 ? unplacedM3 / supplyM3 : 0, beachKm2 };
    return { report, moved, shoreTiles };
  },
);
