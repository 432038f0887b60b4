/**
 * Painted lakes. Erosion leaves each as a flat, with its rivers graded to it. Here it gets one level, a rim that holds
 * it, one outlet and a bed. Drainage then fills it as it does any hollow.
 */
import { smoothstep } from '../../core/math/curves.ts';
import { siteDistances } from '../../core/math/distance.ts';
import { linkLengthM, neighbour } from '../drainage/neighbours.ts';
import { Pits } from '../drainage/pits.ts';
import { moveGround } from '../edits.ts';
import { CLOSED_BASIN, columnsEast, LAKE_BED, type LandGrid } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { driesOut, type WaterBalance } from './balance.ts';

export interface LakeClass {
  readonly classIndex: number;
  /** Null for the level of its outlet. */
  readonly levelM: number | null;
  readonly depthM: number;
  /** A salt flat, with no water and no outlet. */
  readonly isDry: boolean;
  /** If given, each patch is dry where this cannot keep it full. */
  readonly balance?: WaterBalance;
}

type Basin = Fields<'heightsM' | 'links' | 'flow' | 'hollows' | 'sedimentCm'>;

/** How far a rim stands above its lake, and how steeply a rim that had to be raised falls away outside. */
const FREEBOARD_M = 0.3;
const BANK = 0.08;
/** The gradient of a bed off the shore. */
const BED = 0.15;

/** The connected cells of a class, a list for each patch. */
export function patchesOf(grid: LandGrid, classes: Uint8Array, classIndex: number): number[][] {
  const patches: number[][] = [];
  const isSeen = new Uint8Array(classes.length);
  for (let first = classes.indexOf(classIndex); first >= 0; first = classes.indexOf(classIndex, first + 1)) {
    if (isSeen[first]) continue;
    const cells = [first];
    isSeen[first] = 1;
    for (const cell of cells) {
      for (let link = 1; link <= 8; link++) {
        const next = neighbour(grid, cell, link);
        if (next < 0 || isSeen[next] || classes[next] !== classIndex) continue;
        isSeen[next] = 1;
        cells.push(next);
      }
    }
    patches.push(cells);
  }
  return patches;
}

/** Each cell's distance from the shore, in cells. */
function offshore(grid: LandGrid, cells: readonly number[]): number[] {
  const xs = cells.map((cell) => columnsEast(grid, cells[0] % grid.width, cell % grid.width));
  const ys = cells.map((cell) => Math.floor(cell / grid.width));
  const [left, top] = [xs, ys].map((values) => values.reduce((a, b) => Math.min(a, b)) - 1);
  const [right, bottom] = [xs, ys].map((values) => values.reduce((a, b) => Math.max(a, b)) + 2);
  const box = { width: right - left, height: bottom - top };
  const places = xs.map((x, i) => (ys[i] - top) * box.width + x - left);
  const isShore = new Uint8Array(box.width * box.height).fill(1);
  for (const place of places) isShore[place] = 0;
  const distances = siteDistances(isShore, box);
  return places.map((place) => distances[place]);
}

function shapeLake(land: Basin, classes: Uint8Array, lake: LakeClass, cells: number[]): void {
  const { grid, heightsM, flow, hollows } = land;
  const levelM = lake.levelM ?? cells.reduce((lowest, cell) => Math.min(lowest, heightsM[cell]), Infinity);
  const rim = new Set<number>();
  for (const cell of cells) {
    for (let link = 1; link <= 8; link++) {
      const next = neighbour(grid, cell, link);
      if (next >= 0 && classes[next] !== lake.classIndex && heightsM[next] > 0) rim.add(next);
    }
  }
  // The river that leaves is larger than any that enters.
  const [outlet = cells[0]] = [...rim].sort((a, b) => flow[b] - flow[a] || heightsM[a] - heightsM[b]);
  for (const cell of cells) moveGround(land, cell, levelM + (lake.isDry ? 0 : FREEBOARD_M / 2));
  const raised = [...rim].filter((cell) => heightsM[cell] < levelM + FREEBOARD_M);
  for (const cell of raised) heightsM[cell] = levelM + FREEBOARD_M;
  for (const cell of raised) {
    for (let link = 1; link <= 8; link++) {
      const next = neighbour(grid, cell, link);
      const bankM = Math.fround(heightsM[cell] - BANK * linkLengthM(grid, Math.floor(cell / grid.width), link));
      if (next < 0 || classes[next] === lake.classIndex || heightsM[next] <= 0 || heightsM[next] >= bankM) continue;
      heightsM[next] = bankM;
      raised.push(next);
    }
  }
  for (const cell of [...cells, ...rim]) hollows[cell] = lake.isDry ? CLOSED_BASIN : LAKE_BED;
  if (lake.isDry) return;
  // While the outlet is cut the lake is a hill, so that the cut leads away from it.
  for (const cell of cells) heightsM[cell] = 1e6;
  heightsM[outlet] = levelM;
  const pits = new Pits(land);
  pits.cutOpen(outlet);
  pits.finish();
  const deepestM = Math.min(lake.depthM, 0.9 * levelM);
  for (const [i, distance] of offshore(grid, cells).entries()) {
    heightsM[cells[i]] = levelM - deepestM * smoothstep(0.1 + (BED * distance * grid.cellM) / (1.5 * deepestM));
  }
}

export const paintedLakes = defineProcess(
  { reads: ['heightsM', 'flow'], writes: ['heightsM', 'links', 'hollows', 'sedimentCm'] },
  async (land, { lakes, classes }: { lakes: readonly LakeClass[]; classes: Uint8Array }) => {
    for (const lake of lakes) {
      for (const cells of patchesOf(land.grid, classes, lake.classIndex)) {
        const isDry = lake.balance ? driesOut(lake.balance, land.grid, cells) : lake.isDry;
        if (land.heightsM[cells[0]] > 0) shapeLake(land, classes, { ...lake, isDry }, cells);
      }
    }
  },
);
