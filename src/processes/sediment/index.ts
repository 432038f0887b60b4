/**
 * Sediment: flood plains, fans at range fronts, and deltas. From each river's floor F, ground that drains to it is
 * filled to F plus a slight rise with distance, so a floor branches into its side valleys and all of it drains.
 */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { unitNoise } from '../cylinder-noise.ts';
import { FIRST_DIAGONAL, HELD, LEAST_FALL } from '../drainage/directions.ts';
import { FlowBox } from '../drainage/flow-box.ts';
import { forEachNodeIn, type RiverGraph } from '../drainage/river-graph.ts';
import { EditList, type Edits, makeEdits } from '../edits.ts';
import type { Setting } from '../erosion/law.ts';
import type { LandGrid } from '../land.ts';
import { defineProcess, type Fields, tilesOf } from '../process.ts';
import { readNoise } from '../sampling.ts';
import { forEachUnder, stampsByTile } from '../stamps.ts';
import { type Fan, floorWidthM, planDeposits } from './floors.ts';

export interface SedimentSettings {
  readonly rivers: RiverGraph;
  readonly setting: Setting;
  readonly mayBuildDelta?: (node: number) => boolean;
}

interface Job {
  readonly land: Fields<'heightsM'>;
  readonly rivers: RiverGraph;
  readonly floorsM: Float32Array;
  readonly tilts: Float32Array;
  readonly widestReach: number;
  readonly seed: number;
}

const MOST_REACH_CELLS = 400;
/** The most steps from a river that its floor spreads. A tile's margin must hold them. */
const reachOf = (areaM2: number, { cellM }: LandGrid) =>
  Math.min(MOST_REACH_CELLS, 10 + Math.ceil(floorWidthM(areaM2) / cellM));
const SMOOTHING_PASSES = 4;

/** The ground over a box once its valleys are filled. */
function filled({ rivers, floorsM, tilts }: Job, box: FlowBox): Float32Array {
  const { grid, heightsM, links, receivers, order, stride } = box;
  const [levelsM, risesM, stepsLeft] = [0, 1, 2].map(() => box.floats().fill(0));
  forEachNodeIn(rivers, grid, box.box, (node, at) => {
    links[at] = HELD;
    levelsM[at] = floorsM[node];
    risesM[at] = tilts[node] * grid.cellM;
    stepsLeft[at] = reachOf(rivers.areasM2[node], grid);
  });
  box.findReceivers(0);
  box.gather();
  const buried: number[] = [];
  for (let i = box.freeCount - 1; i >= 0; i--) {
    const at = order[i];
    const below = receivers[at];
    if (levelsM[below] <= heightsM[below] || stepsLeft[below] === 0) continue;
    stepsLeft[at] = stepsLeft[below] - 1;
    risesM[at] = risesM[below];
    levelsM[at] = (levelsM[below] + risesM[at] * (links[at] < FIRST_DIAGONAL ? 1 : Math.SQRT2)) * (1 + LEAST_FALL);
    if (levelsM[at] > heightsM[at]) buried.push(at);
  }
  // Neighbours may drain to far parts of a river, which would leave steps between them.
  const nextM = new Float32Array(buried.length);
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    for (let i = 0; i < buried.length; i++) {
      const at = buried[i];
      const own = levelsM[at];
      const sides =
        (levelsM[at - 1] || own) +
        (levelsM[at + 1] || own) +
        (levelsM[at - stride] || own) +
        (levelsM[at + stride] || own);
      nextM[i] = (own + sides) / 5;
    }
    for (let i = 0; i < buried.length; i++) levelsM[buried[i]] = nextM[i];
  }
  return levelsM;
}

/** A fan's surface. It steepens towards its apex, and beyond its toe it dives under any ground. */
export function fanHeightM({ apexM, toeM, radiusM }: Fan, distanceM: number): number {
  const left = 1 - distanceM / radiusM;
  return toeM + (apexM - toeM) * (left > 0 ? left * (0.6 + 0.4 * left) : left * (0.6 - 6 * left));
}

function layFans(
  grid: LandGrid,
  tile: Tile,
  fans: readonly Fan[],
  seed: number,
  raise: (at: number, toM: number, isDelta: boolean) => void,
) {
  const noises = new Map<number, Float32Array>();
  for (const fan of fans) {
    // Lobes are in proportion to a fan, to the nearest power of two, so that a few noises serve all.
    const sizeM = 2 ** Math.round(Math.log2(fan.radiusM / 2));
    const step = Math.max(1, Math.floor(sizeM / grid.cellM / 12));
    const lobes = noises.get(sizeM) ?? readNoise(unitNoise(seed, 'lobes', sizeM, 3, 0.45), grid, tile, step);
    noises.set(sizeM, lobes);
    const isDelta = fan.toeM === 0;
    forEachUnder(grid, tile, fan, (at, eastM, southM) => {
      const distanceM = Math.sqrt(eastM * eastM + southM * southM) * (1 + (isDelta ? 0.17 : 0.03) * lobes[at]);
      raise(at, fanHeightM(fan, distanceM), isDelta);
    });
  }
}

export function fillTile(job: Job, { tile, stamps: fans }: { tile: Tile; stamps: readonly Fan[] }): Edits {
  const { grid, heightsM } = job.land;
  const list = new EditList();
  let largestM2 = 0;
  const around = grownBy(tile, job.widestReach);
  forEachNodeIn(job.rivers, grid, around, (node) => {
    if (job.rivers.areasM2[node] > largestM2) largestM2 = job.rivers.areasM2[node];
  });
  const margin = reachOf(largestM2, grid) + SMOOTHING_PASSES;
  const scratch = threadScratch();
  scratch.scoped(() => {
    const box = new FlowBox(grid, grownBy(tile, margin), job.seed, scratch).load(heightsM);
    const levelsM = filled(job, box);
    const first = box.at(tile.column, tile.row);
    layFans(grid, tile, fans, job.seed, (inTile, toM, isDelta) => {
      const at = first + inTile + ((inTile / tile.width) | 0) * (box.stride - tile.width);
      if (toM > levelsM[at] && (isDelta || box.heightsM[at] > 0)) levelsM[at] = toM;
    });
    for (let y = 0; y < tile.height; y++) {
      const start = (tile.row + y) * grid.width + tile.column;
      for (let x = 0, at = first + y * box.stride; x < tile.width; x++, at++) {
        if (levelsM[at] > Math.max(box.heightsM[at], 0)) list.add(start + x, levelsM[at]);
      }
    }
  });
  return list.edits;
}

/** Returns the tiles that then hold land, since a delta may grow into a new one. */
export const sediment = defineProcess(
  { reads: ['heightsM', 'links'], writes: ['heightsM', 'sedimentCm'] },
  async (land, { rivers, setting, mayBuildDelta = () => true }: SedimentSettings, { tiles, crew }): Promise<Tile[]> => {
    const { floorsM, tilts, fans } = planDeposits(land, rivers, setting, mayBuildDelta);
    const known = new Set(tiles.map(({ column, row }) => `${column} ${row}`));
    const items = stampsByTile(land.grid, tilesOf(land.grid), fans).filter(
      ({ tile, stamps }) => known.has(`${tile.column} ${tile.row}`) || stamps.some(({ toeM }) => toeM === 0),
    );
    const widestReach = reachOf(
      rivers.areasM2.reduce((most, areaM2) => Math.max(most, areaM2), 0),
      land.grid,
    );
    makeEdits(
      land,
      await crew.each(fillTile, { land, rivers, floorsM, tilts, widestReach, seed: setting.seed }, items),
    );
    return items.map(({ tile }) => tile);
  },
);
