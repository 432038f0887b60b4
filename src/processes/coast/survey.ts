/** What the sea does to each stretch of shore. It needs only a world's outline, so it can run beside the solve. */
import { clamp, smoothstep } from '../../core/math/curves.ts';
import { siteDistances } from '../../core/math/distance.ts';
import { sharedCopy } from '../../core/shared-array.ts';
import { receiversOf } from '../drainage/neighbours.ts';
import { accumulate, upstreamOrder } from '../drainage/network.ts';
import { hillsideSlope, SEA, type Setting } from '../erosion/law.ts';
import { flowCells, gridWith, type Land, type LandGrid, rowWidth, wrapsX } from '../land.ts';
import { readNearest, readSmooth } from '../sampling.ts';
import { MAX_ADVANCE_SHARE, SECTION_M } from './beaches.ts';
import { type Chart, noiseOver, worldScale } from './chart.ts';
import { driftSand } from './drift.ts';
import { seaFloor } from './sea-floor.ts';
import { Shoreline, traceShores } from './shoreline.ts';
import { wavesAt } from './waves.ts';

const SPACING_M = 80;
const MOST_NODES = 700_000;
/** How long the sea has stood at its level, times the share of a river's load that is sand enough to stay inshore. */
const SAND_YR = 6000 * 0.008;
/** The most that a shore of ordinary rock retreats in that time. */
const MAX_RETREAT_M = 110;
const SHOREFACE_M = 300;
/** Sand does not stay under a cliff of this height. */
const BARE_CLIFF_M = 6;
/** Nor off ground this steep, however sheltered. */
const BARE_GRADIENT = 0.45;
/** Beaches take at most this share of the sand. The rest lies offshore. */
const BEACH_SHARE = 0.7;

export interface CoastSurveyJob {
  readonly outline: Pick<Land, 'grid' | 'links' | 'flow'>;
  readonly setting: Setting;
  /** Each sea class's depth below sea level. */
  readonly seaDepthsM: readonly number[];
  /** No beach then moves it. */
  readonly keepsShore: boolean;
}

/** Fields over the chart's grid, and totals. */
export interface CoastSurvey {
  readonly grid: LandGrid;
  /** How far from the shore the bed follows a beach's profile. */
  readonly shorefaceM: number;
  readonly depthsM: Float32Array;
  /** From the shore; negative inland. */
  readonly offshoreM: Float32Array;
  readonly retreatsM: Float32Array;
  readonly advancesM: Float32Array;
  /** From 0 in full shelter to 1 on an open shore that faces the prevailing wind. */
  readonly exposure: Float32Array;
  readonly totals: Record<
    'shorelineKm' | 'seaShare' | 'shelfShare' | 'planedKm2' | 'cutM3' | 'riverMouths' | 'riverM3',
    number
  >;
}

function chartOf({ outline, setting: { classes, kinds, geology, law, seed } }: CoastSurveyJob) {
  const world = outline.grid;
  const columns = Math.min(
    (world.width * world.cellM) / (SPACING_M * worldScale(world)),
    Math.sqrt((MOST_NODES * world.width) / world.height),
  );
  const grid = gridWith(world, Math.max(8, Math.round(columns)));
  const whole = { column: 0, row: 0, ...grid };
  const painted = readNearest(classes, grid, whole);
  const land = painted.map((index) => Number(kinds[index] !== SEA));
  const [rates, limits, uplift] = [geology.ratesMPerYr, geology.limits, geology.upliftMPerYr].map((values) =>
    readSmooth({ ...geology, values }, grid, whole),
  );
  const gradients = rates.map((rate, node) => land[node] && hillsideSlope(law, rate, limits[node], 50));
  const chart: Chart = { ...grid, wrapsX: wrapsX(grid), seed, land, gradients };
  return { chart, painted, softness: uplift.map((rate, node) => rate / rates[node]) };
}

/** Adds each river's sand to the station at its mouth, and returns how many there are. */
function deliverRivers(
  { outline, setting }: CoastSurveyJob,
  chart: Chart,
  shoreline: Shoreline,
  sandM3: Float64Array,
): number {
  const { grid, flow } = outline;
  const receivers = receiversOf(outline);
  const loads = accumulate(
    Float64Array.from(
      flow,
      (code, cell) =>
        code && setting.geology.upliftMPerYr[cell] * grid.cellM ** 2 * rowWidth(grid, cell / grid.width - 0.5),
    ),
    receivers,
    upstreamOrder(receivers),
  );
  let mouths = 0;
  for (let cell = 0; cell < flow.length; cell++) {
    if (flowCells(flow[cell]) < 16 || flow[receivers[cell]] > 0) continue;
    const column = Math.floor((((cell % grid.width) + 0.5) * chart.width) / grid.width);
    const row = Math.floor(((Math.floor(cell / grid.width) + 0.5) * chart.height) / grid.height);
    sandM3[shoreline.stationNear(row * chart.width + column)] += SAND_YR * loads[cell];
    mouths++;
  }
  return mouths;
}

function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export function surveyCoast(job: CoastSurveyJob): CoastSurvey {
  const { chart, painted, softness } = chartOf(job);
  const { width, height, cellM, shape, land } = chart;
  const scale = worldScale(chart);
  const { stations, isShore } = traceShores(chart);
  const offshoreM = siteDistances(isShore, chart).map(
    (cells, node) => ((land[node] ? -1 : 1) * Math.min(cells, width + height) - 0.5) * cellM,
  );
  const shoreline = new Shoreline(stations, chart);
  const waves = stations.map((station) => wavesAt(chart, offshoreM, station));
  const { depthsM, shelfShare } = seaFloor(chart, (node) => job.seaDepthsM[painted[node]], shoreline, offshoreM);

  // Retreat follows wave energy and the rock. It leaves a cliff where the land was steep, and an islet keeps its middle.
  const weakness = noiseOver(chart, 'cliffs', 3 * cellM, 2);
  const retreatsM = stations.map(({ coastLengthM, node }, i) => {
    const rock = clamp(Math.sqrt(softness[node] || 1), 0.5, 1.6) * smoothstep(0.6 + 0.25 * weakness[node]);
    return Math.min(MAX_RETREAT_M * Math.min(scale, 1) * waves[i].exposure ** 2 * rock, coastLengthM / 16);
  });
  const cliffsM = stations.map(({ gradient }, i) => gradient * retreatsM[i]);
  const sandM3 = Float64Array.from(stations, ({ lengthM }, i) => (lengthM * retreatsM[i] * cliffsM[i]) / 2);
  const cutM3 = total(sandM3);
  const riverMouths = stations.length > 0 ? deliverRivers(job, chart, shoreline, sandM3) : 0;

  // Sand does not close a strait, and does not stay under cliffs or off steep ground.
  const shorefaceM = SHOREFACE_M * scale;
  const limitsM = waves.map(({ clearanceM }, i) => {
    const { gradient } = stations[i];
    const bare = Math.max(cliffsM[i] / BARE_CLIFF_M, 2 * (gradient / BARE_GRADIENT) - 1);
    const kept = (1 - smoothstep(bare)) / (1 + (gradient / 0.25) ** 2);
    return job.keepsShore ? 0 : kept * Math.min(MAX_ADVANCE_SHARE * shorefaceM, 0.2 * clearanceM);
  });
  const driftedM3 = driftSand(
    stations,
    waves,
    sandM3,
    stations.map(({ lengthM }, i) => limitsM[i] * lengthM * SECTION_M),
  );
  const advancesM = stations.map(({ lengthM }, i) =>
    Math.min(limitsM[i], (BEACH_SHARE * driftedM3[i]) / (lengthM * SECTION_M)),
  );
  return {
    grid: { width, height, cellM, shape },
    shorefaceM,
    depthsM: sharedCopy(Float32Array, depthsM),
    offshoreM: sharedCopy(Float32Array, offshoreM),
    retreatsM: sharedCopy(
      Float32Array,
      shoreline.spread((_, i) => retreatsM[i]),
    ),
    advancesM: sharedCopy(
      Float32Array,
      shoreline.spread((_, i) => advancesM[i]),
    ),
    exposure: sharedCopy(
      Float32Array,
      shoreline.spread((_, i) => waves[i].exposure),
    ),
    totals: {
      shorelineKm: total(stations.map(({ lengthM }) => lengthM)) / 1000,
      seaShare: 1 - total(land) / land.length,
      shelfShare,
      planedKm2: total(stations.map(({ lengthM }, i) => lengthM * retreatsM[i])) / 1e6,
      cutM3,
      riverMouths,
      riverM3: total(sandM3) - cutM3,
    },
  };
}
