import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import type { Mouth } from '../drainage/rivers.ts';
import type { Progress } from '../erosion/problem.ts';
import { type Band, measureShore } from './band.ts';
import {
  BERM_M,
  beachM,
  bedM,
  closeBudget,
  LEAST_DEPTH_M,
  layBars,
  MAX_ADVANCE_SHARE,
  MEAN_PROFILE,
} from './beaches.ts';
import { drainBeaches } from './creeks.ts';
import { type Cylinder, worldScale } from './cylinder.ts';
import { driftSand } from './drift.ts';
import { FieldGrid } from './field-grid.ts';
import { CLOSURE_DEPTH_M, type SeaPaint, seaFloor } from './sea-floor.ts';
import { Shoreline, traceShores } from './shoreline.ts';
import { cutCliffs, MAX_FACE_M } from './surf.ts';
import { type Waves, wavesAt } from './waves.ts';

/** How long the sea has stood at its level, and the share of a river's load that is coarse enough to stay inshore. */
const STILLSTAND_YR = 6000;
const SAND_SHARE = 0.05;
/** The most that a shore retreats in that time. */
const MAX_RETREAT_M = 110;
const SHOREFACE_M = 300;
/** The least basin whose river keeps its mouth open through a beach. */
const RIVER_AREA_M2 = 500_000;
const EXPOSURE_MAP_REACH_M = 1000;

/** Units of `Coast.moved` in a metre. */
export const MOVED_STEPS_A_METRE = 4;

export interface CoastProblem extends Cylinder, SeaPaint {
  /** As `riverMouths` gives them, with `cell` in this grid. */
  mouths: Mouth[];
  /** Told the share done, often. It may throw to cancel. */
  onProgress?: Progress;
}

export interface CoastReport {
  shorelineKm: number;
  /** Of the whole world, before the pass. */
  seaShare: number;
  /** Of the sea: what is under 120 m deep. */
  shelfShare: number;
  planedKm2: number;
  cutM3: number;
  riverMouths: number;
  riverM3: number;
  /** cutM3 + riverM3 = laidM3 + unplacedM3. */
  laidM3: number;
  unplacedM3: number;
  unplacedShare: number;
  beachKm2: number;
}

export interface Coast {
  report: CoastReport;
  /** For each cell, what surf cut (negative) or sand laid, in MOVED_STEPS_A_METRE. The sea floor's drop is left out. */
  moved: Int8Array;
  /** For each cell within a kilometre of the waterline, 1 in full shelter to 255 on open shore. Elsewhere 0. */
  exposure: Uint8Array;
}

/** What the steps of the pass share. */
interface Shore {
  world: CoastProblem;
  grid: FieldGrid;
  shoreline: Shoreline;
  waves: Waves[];
  inland: Band;
  seaward: Band;
  offshoreM: Float32Array;
  /** The sand that has reached each station. */
  sandM3: Float64Array;
  moved: Int8Array;
  onProgress: Progress;
}

const maxRetreatM = (world: Cylinder) => MAX_RETREAT_M * Math.min(worldScale(world), 1);
const movedSteps = (changeM: number) => clamp(Math.round(changeM * MOVED_STEPS_A_METRE), -127, 127);
const total = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0);

function survey(world: CoastProblem): Shore {
  const { onProgress = () => {} } = world;
  const grid = new FieldGrid(world);
  const { stations, isShore } = traceShores(world, grid.spacingM);
  const reach = {
    inlandM: maxRetreatM(world) + MAX_FACE_M / 2 + 2 * world.cellM,
    seawardM: Math.max(SHOREFACE_M * worldScale(world), 3 * world.cellM),
  };
  const bands = measureShore(world, grid, isShore, reach, (y) => onProgress((0.35 * y) / world.height));
  return {
    world,
    grid,
    shoreline: new Shoreline(stations, grid),
    waves: stations.map((station) => wavesAt(world, grid, bands.offshoreM, station)),
    ...bands,
    sandM3: new Float64Array(stations.length),
    moved: new Int8Array(world.heightsM.length),
    onProgress,
  };
}

function sinkSea({ world, grid, shoreline, offshoreM, onProgress }: Shore) {
  const { width, height, heightsM, land } = world;
  const { depthsM, shelfShare } = seaFloor(world, grid, shoreline, offshoreM);
  const depthsAlong = grid.rowsOf(depthsM);
  let seaCells = 0;
  for (let y = 0; y < height; y++) {
    onProgress(0.55 + (0.1 * y) / height);
    const rowM = depthsAlong(y);
    for (let x = 0, cell = y * width; x < width; x++, cell++) {
      if (land[cell]) continue;
      heightsM[cell] = -Math.max(rowM[x], LEAST_DEPTH_M);
      seaCells++;
    }
  }
  return { seaShare: seaCells / land.length, shelfShare };
}

/** Retreat follows wave energy, and the rock's own changes along the shore. An islet keeps its middle. */
function breakSurf({ world, grid, shoreline, waves, inland, sandM3, moved }: Shore) {
  const mostM = maxRetreatM(world);
  const weakness = grid.noise(stream(world.seed, 'cliffs'), grid.spacingM);
  const retreatsM = shoreline
    .spread(({ coastLengthM }, i) => Math.min(mostM * waves[i].exposure ** 2, coastLengthM / 16))
    .map((retreatM, node) => retreatM * smoothstep(0.6 + 0.16 * weakness[node]));
  const cellM2 = world.cellM ** 2;
  let planedCells = 0;
  cutCliffs(
    world,
    inland,
    (cell) => grid.atCell(retreatsM, cell),
    (cell, depthM, isPlaned) => {
      sandM3[shoreline.stationNear(cell)] += depthM * cellM2;
      moved[cell] = movedSteps(-depthM);
      if (isPlaned) planedCells++;
    },
  );
  return { planedKm2: (planedCells * cellM2) / 1e6, cutM3: total(sandM3) };
}

function deliverRivers({ world, shoreline, sandM3 }: Shore) {
  // A mouth may lie past a pole, where there is no shore to build.
  const mouths = world.mouths.filter(({ cell }) => sandM3.length > 0 && world.land[cell] === 0);
  let riverM3 = 0;
  for (const { cell, sedimentM3PerYr } of mouths) {
    const volumeM3 = sedimentM3PerYr * STILLSTAND_YR * SAND_SHARE;
    sandM3[shoreline.stationNear(cell)] += volumeM3;
    riverM3 += volumeM3;
  }
  return { riverMouths: mouths.length, riverM3 };
}

/** A beach's ridge sinks where a river crosses it. */
function bermHeights(grid: FieldGrid, riverCells: number[]): Float32Array {
  const nearness = new Float32Array(grid.nodeCount);
  // The least blur leaves a fifteenth of a lone node's value.
  for (const cell of riverCells) nearness[grid.nodeOfCell(cell)] = 15;
  grid.blur(nearness, 0);
  return grid.field((node) => BERM_M * (1 - smoothstep(nearness[node])));
}

/** Drifts the sand, and moves the shore out as far as holds it. What was laid is measured from the heights. */
function layBeaches({ world, grid, shoreline, waves, inland, seaward, offshoreM, sandM3, moved, onProgress }: Shore) {
  const { heightsM, cellM } = world;
  const { cells, distancesM, reachM } = seaward;
  const { stations } = shoreline;
  const sectionM = MEAN_PROFILE * CLOSURE_DEPTH_M;
  // Sand does not close a strait or fill a lake.
  const limitsM = waves.map(({ clearanceM }) => Math.min(MAX_ADVANCE_SHARE * reachM, 0.2 * clearanceM));
  const roomM3 = stations.map(({ lengthM }, i) => limitsM[i] * lengthM * sectionM);
  const driftedM3 = driftSand(stations, waves, sandM3, roomM3);
  const wantedField = shoreline.spread(({ lengthM }, i) => driftedM3[i] / (lengthM * sectionM));
  const limitField = shoreline.spread((_, i) => limitsM[i]);

  const rivers = world.mouths.filter(({ areaM2 }) => areaM2 >= RIVER_AREA_M2).map(({ cell }) => cell);
  const bermsM = bermHeights(grid, rivers);

  // Out from the shore, a smoothed distance takes over from the exact one and its creases.
  const smoothedM = grid.blur(offshoreM.slice(), 0);
  const perCell = (valueAt: (cell: number, i: number) => number) => {
    const values = new Float32Array(cells.length);
    for (let i = 0; i < cells.length; i++) values[i] = valueAt(cells[i], i);
    return values;
  };
  const outM = perCell((cell, i) => {
    const share = smoothstep(distancesM[i] / reachM);
    const blendedM = lerp(distancesM[i], grid.atCell(smoothedM, cell), 4 * share * (1 - share));
    return Math.max(blendedM, distancesM[i] / 2);
  });
  const floorsM = perCell((cell) => heightsM[cell]);
  const bareM = perCell((_, i) => bedM(outM[i], 0, reachM, floorsM[i]));
  const wantedM = perCell((cell) => Math.max(grid.atCell(wantedField, cell), 0));
  const limitM = perCell((cell) => grid.atCell(limitField, cell));

  const laidM3 = () => {
    let sumM = 0;
    for (let i = 0; i < cells.length; i++) sumM += heightsM[cells[i]] - bareM[i];
    return sumM * cellM ** 2;
  };
  const lay = (factor: number) => {
    onProgress(0.8);
    for (let i = 0; i < cells.length; i++) {
      const advanceM = Math.min(factor * wantedM[i], limitM[i]);
      heightsM[cells[i]] =
        outM[i] < advanceM
          ? beachM(outM[i], advanceM, grid.atCell(bermsM, cells[i]))
          : bedM(outM[i], advanceM, reachM, floorsM[i]);
    }
    return laidM3();
  };
  lay(closeBudget(lay, total(sandM3)));
  drainBeaches(world, inland, seaward, rivers);
  layBars(world, seaward, total(sandM3) - laidM3());

  let beachCells = 0;
  for (let i = 0; i < cells.length; i++) {
    moved[cells[i]] = movedSteps(heightsM[cells[i]] - bareM[i]);
    if (heightsM[cells[i]] > 0) beachCells++;
  }
  return { laidM3: laidM3(), beachKm2: (beachCells * cellM ** 2) / 1e6 };
}

function mapExposure({ world, grid, shoreline, waves, offshoreM }: Shore): Uint8Array {
  const { width, height, cellM } = world;
  const map = new Uint8Array(width * height);
  const exposure = shoreline.spread((_, i) => waves[i].exposure);
  const reachM = Math.max(EXPOSURE_MAP_REACH_M, 2 * cellM);
  const nodeColumns = Int32Array.from({ length: width }, (_, x) => grid.nodeAt(x + 0.5, 0));
  for (let y = 0; y < height && waves.length > 0; y++) {
    const firstNode = grid.nodeAt(0, y + 0.5);
    for (let x = 0; x < width; x++) {
      if (Math.abs(offshoreM[firstNode + nodeColumns[x]]) > reachM) continue;
      map[y * width + x] = 1.5 + 254 * clamp(grid.at(exposure, x, y), 0, 1);
    }
  }
  return map;
}

/**
 * Sinks the sea floor, cuts cliffs and lays beaches, in `heightsM`. `land` is left as it is: afterwards every sea cell
 * is below 0, except new beach, which is above. Land that drained to the sea still does.
 */
export function shapeCoast(world: CoastProblem): Coast {
  const shore = survey(world);
  const { onProgress } = shore;
  onProgress(0.4);
  const sea = sinkSea(shore);
  onProgress(0.65);
  const surf = breakSurf(shore);
  const rivers = deliverRivers(shore);
  onProgress(0.7);
  const beaches = layBeaches(shore);
  onProgress(0.9);
  const supplyM3 = surf.cutM3 + rivers.riverM3;
  const unplacedM3 = Math.max(supplyM3 - beaches.laidM3, 0);
  const report = {
    shorelineKm: shore.shoreline.stations.reduce((sum, { lengthM }) => sum + lengthM, 0) / 1000,
    ...sea,
    ...surf,
    ...rivers,
    ...beaches,
    unplacedM3,
    unplacedShare: supplyM3 > 0 ? unplacedM3 / supplyM3 : 0,
  };
  return { report, moved: shore.moved, exposure: mapExposure(shore) };
}
