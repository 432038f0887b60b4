/** The maps of a bake. They are drawn in bands, on any threads. */
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { pngStrip } from '../../formats/png.ts';
import { climateAlong, weatherOf } from '../../processes/climate/climate.ts';
import { MOVED_STEPS_A_METRE } from '../../processes/coast/index.ts';
import { flowCells } from '../../processes/land.ts';
import { readSmooth } from '../../processes/sampling.ts';
import type { Solved } from '../bake/solve.ts';
import { type Fabric, fabricSettings, sampleFabric } from '../geology/fabric.ts';
import type { Plan } from '../plan/planner.ts';
import { classFlags } from '../settings/legend.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import { climateMaps, koppenKey } from './climate-maps.ts';
import { type Band, brief, rampMap, type WorldMap } from './image.ts';
import { paintedMaps, rateMaps, readFabric, translated } from './plan-maps.ts';
import { deepestOf, draped, lighting, preview, rampTopM } from './relief.ts';
import { satelliteMap } from './satellite.ts';
import { bandOf, type Survey } from './survey.ts';

const SLOPE_COLOURS = [
  [244, 246, 232],
  [190, 214, 130],
  [238, 190, 84],
  [206, 84, 54],
  [70, 20, 62],
];
const STEEPEST_DEG = 48;
const FLOW_COLOURS = [
  [246, 244, 236],
  [226, 232, 228],
  [120, 178, 214],
  [36, 96, 184],
  [10, 24, 96],
];
const COAST_COLOURS = [
  [30, 70, 190],
  [110, 180, 240],
  [232, 232, 228],
  [246, 180, 80],
  [190, 50, 30],
];
const EXPOSURE_REACH_M = 1000;
const MOST_MOVED_M = 30;
const EXPOSURE_COLOURS = [
  [40, 110, 120],
  [110, 186, 150],
  [240, 226, 130],
  [234, 130, 70],
  [186, 36, 56],
];

const PIXELS_A_BAND = 2 ** 17;
/** The fabric is smooth, so a wider map reads it at every other pixel. */
const WIDEST_FABRIC = 1600;

/** The same for any number of threads. */
export function bandsOf({ width, height }: PlanetGrid): Band[] {
  const rows = Math.ceil(PIXELS_A_BAND / width);
  return Array.from({ length: Math.ceil(height / rows) }, (_, band) => ({
    fromRow: band * rows,
    toRow: Math.min(height, (band + 1) * rows),
  }));
}

/** What every band must know of the whole. */
export function mapScales({ plan, survey }: { plan: Plan; survey: Survey }) {
  const { flow } = survey;
  let mostFlow = 2;
  for (let pixel = 0; pixel < flow.length; pixel++) if (flow[pixel] > mostFlow) mostFlow = flow[pixel];
  const weather = weatherOf(survey, plan.manifest);
  return { weather, mostFlow, topM: rampTopM(survey, plan.palette), deepestM: deepestOf(survey) };
}

export interface BandJob {
  readonly plan: SketchedPlan;
  readonly survey: Survey;
  readonly scales: ReturnType<typeof mapScales>;
  readonly coast: Solved['coast'];
  readonly band: Band;
}

function fabricUnder({ shape, manifest }: Plan, map: PlanetGrid, { fromRow, toRow }: Band): Fabric {
  const [width, height] = [map.width, map.height].map((side) => Math.ceil(side / (map.width > WIDEST_FABRIC ? 2 : 1)));
  const [row, last] = [fromRow, toRow - 1].map((each) => Math.floor(((each + 0.5) * height) / map.height));
  const lattice = { width, height, cellM: (shape.width * shape.pixelM) / width };
  return sampleFabric(shape, fabricSettings(manifest), lattice, { column: 0, row, width, height: last + 1 - row });
}

function groundMaps(survey: Survey, mostFlow: number) {
  const { gradients, flow, cellM, factor } = survey;
  const steepest = Math.tan(STEEPEST_DEG * RADIANS_PER_DEGREE);
  return {
    slope: rampMap(survey, gradients, {
      colours: SLOPE_COLOURS,
      most: steepest,
      isRoot: true,
      placeOf: (t) => Math.sqrt(Math.atan(steepest * t * t) / RADIANS_PER_DEGREE / STEEPEST_DEG),
      labelAt: (t) => `${brief(STEEPEST_DEG * t * t)}°`,
    }),
    flow: rampMap(survey, new Float32Array(flow), {
      colours: FLOW_COLOURS,
      most: mostFlow,
      labelAt: (t) => `${brief((flowCells(t * mostFlow) * (cellM / factor) ** 2) / 1e6)} km²`,
    }),
  };
}

/** What each of the coast's maps leaves blank, as 255. */
function blanksOf(water: Uint8Array, moved: Float32Array, offshoreM: Float32Array, reachM: number): Uint8Array[] {
  const blanks = [new Uint8Array(water.length), new Uint8Array(water.length)];
  const [unmoved, far] = blanks;
  for (let pixel = 0; pixel < water.length; pixel++) {
    unmoved[pixel] = moved[pixel] === 0 ? water[pixel] : 0;
    far[pixel] = Math.abs(offshoreM[pixel]) > reachM ? 255 : 0;
  }
  return blanks;
}

function coastMaps(whole: Survey, coast: NonNullable<Solved['coast']>, band: Band) {
  const { width, height, water, cellM } = bandOf(whole, band);
  const { grid } = coast.survey;
  const [exposure, offshoreM] = [coast.survey.exposure, coast.survey.offshoreM].map((values) =>
    readSmooth({ ...grid, values }, { ...whole, shape: grid.shape }, { column: 0, row: band.fromRow, width, height }),
  );
  const moved = new Float32Array(coast.moved.subarray(band.fromRow * width, band.toRow * width));
  const [unmoved, far] = blanksOf(water, moved, offshoreM, Math.max(EXPOSURE_REACH_M, 2 * cellM, grid.cellM));
  return {
    coast: rampMap({ width, water: unmoved }, moved, {
      colours: COAST_COLOURS,
      least: -MOST_MOVED_M * MOVED_STEPS_A_METRE,
      most: MOST_MOVED_M * MOVED_STEPS_A_METRE,
      // By its square root, or the metre or two of a beach would not show beside a cliff.
      placeOf: (t) => 0.5 + 0.5 * Math.sign(t - 0.5) * Math.sqrt(Math.abs(2 * t - 1)),
      labelAt: (t) => `${MOST_MOVED_M * (2 * t - 1) * Math.abs(2 * t - 1)} m`,
    }),
    exposure: rampMap({ width, water: far }, exposure, {
      colours: EXPOSURE_COLOURS,
      most: 1,
      labelAt: (t) => `${100 * t}% open`,
    }),
  };
}

/** A band of every map, and its climate. */
export function drawBand({ plan, survey: whole, scales, coast, band }: BandJob) {
  const { fromRow, toRow } = band;
  const { width, height } = whole;
  const survey = bandOf(whole, band);
  const lit = { fromRow: Math.max(0, fromRow - 1), toRow: Math.min(height, toRow + 1) };
  const light = lighting(bandOf(whole, lit), plan.palette).subarray(
    (fromRow - lit.fromRow) * width,
    (toRow - lit.fromRow) * width,
  );

  const map = { width, height, cellM: (plan.shape.width * plan.shape.pixelM) / width };
  const fabric = fabricUnder(plan, map, band);
  const unlit = { ...paintedMaps({ plan, map, band }), ...rateMaps(plan, fabric, map, band) };
  const planned = Object.fromEntries(
    Object.entries<WorldMap>(unlit).map(([name, each]) => [name, draped(each, survey, light)]),
  ) as typeof unlit;
  const homes = readFabric(fabric, fabric.home, map, band, new Int32Array(light.length));
  const snow = translated(
    homes,
    classFlags(plan.legend.classes, (each) => each.snow),
  );

  const climate = climateAlong(whole, scales.weather, fromRow, toRow);
  const { topM, deepestM, mostFlow } = scales;
  const maps = {
    ...planned,
    ...groundMaps(survey, mostFlow),
    ...(coast && coastMaps(whole, coast, band)),
    ...climateMaps(survey, climate),
    preview: preview(survey, plan.palette, light, topM, snow, deepestM),
    satellite: satelliteMap(plan, { survey, climate, light, snow, fromRow, pixels: width * height, deepestM }),
  };
  return { climate, maps };
}

/** The same, ready to be written. */
export const packBand = (job: BandJob) =>
  Object.entries<WorldMap>(drawBand(job).maps).map(([name, { height, rgb, key }]) => ({
    name,
    key,
    strip: pngStrip(rgb, height),
  }));

/** A map's key, from those of its bands. */
export const keyOf = (name: string, bands: readonly Pick<WorldMap, 'key'>[]): WorldMap['key'] =>
  name === 'koppen' ? koppenKey(bands.map(({ key }) => key)) : bands[0].key;
