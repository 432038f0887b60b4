/** The maps of a bake. */
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { MOVED_STEPS_A_METRE } from '../../processes/coast/index.ts';
import { flowCells } from '../../processes/land.ts';
import { readSmooth } from '../../processes/sampling.ts';
import type { Solved } from '../bake/solve.ts';
import { fabricSettings, sampleFabric } from '../geology/fabric.ts';
import type { Plan } from '../plan/planner.ts';
import { classFlags } from '../settings/legend.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import { brief, rampMap, type WorldMap } from './image.ts';
import { planMaps } from './plan-maps.ts';
import { drape, lighting, preview, rampTopM } from './relief.ts';
import type { Survey } from './survey.ts';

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

/** The plan's maps at a bake's size, and which pixels are under ice. They can be made while the planet is solved. */
export function unlitMaps({ plan, map }: { plan: SketchedPlan; map: PlanetGrid }) {
  const { width, height } = map;
  const lattice = { width, height, cellM: (plan.shape.width * plan.shape.pixelM) / width };
  const fabric = sampleFabric(plan.shape, fabricSettings(plan.manifest), lattice, { column: 0, row: 0, width, height });
  const isSnow = classFlags(plan.legend.classes, ({ snow }) => snow);
  const snow = sharedArray(Uint8Array, width * height);
  for (let pixel = 0; pixel < snow.length; pixel++) snow[pixel] = isSnow[fabric.home[pixel]];
  return { maps: planMaps(plan, fabric), snow };
}

export interface PreviewJob {
  readonly plan: Plan;
  readonly survey: Survey;
  readonly unlit: ReturnType<typeof unlitMaps>;
}

/** Draws the preview, and lights the plan's maps in place. */
export function litMaps({ plan: { palette }, survey, unlit }: PreviewJob): { preview: WorldMap; topM: number } {
  const light = lighting(survey, palette);
  for (const map of Object.values(unlit.maps)) drape(map, survey, light);
  const topM = rampTopM(survey, palette);
  return { preview: preview(survey, palette, light, topM, unlit.snow), topM };
}

export function groundMaps({ survey, coast }: { survey: Survey; coast: Solved['coast'] }): Record<string, WorldMap> {
  const { gradients, flow, water, cellM, factor } = survey;
  const mostFlow = flow.reduce((most, code) => Math.max(most, code), 2);
  const maps = {
    slope: rampMap(
      survey,
      SLOPE_COLOURS,
      (pixel) =>
        water[pixel] === 255 ? Number.NaN : Math.sqrt(Math.atan(gradients[pixel]) / RADIANS_PER_DEGREE / STEEPEST_DEG),
      (t) => `${brief(STEEPEST_DEG * t * t)}°`,
    ),
    flow: rampMap(
      survey,
      FLOW_COLOURS,
      (pixel) => (water[pixel] === 255 ? Number.NaN : flow[pixel] / mostFlow),
      (t) => `${brief((flowCells(t * mostFlow) * (cellM / factor) ** 2) / 1e6)} km²`,
    ),
  };
  if (!coast) return maps;
  const { grid } = coast.survey;
  const [exposure, offshoreM] = [coast.survey.exposure, coast.survey.offshoreM].map((values) =>
    readSmooth({ ...grid, values }, { ...survey, shape: grid.shape }, { column: 0, row: 0, ...survey }),
  );
  const reachM = Math.max(EXPOSURE_REACH_M, 2 * cellM, grid.cellM);
  // By its square root, or the metre or two of a beach would not show beside a cliff.
  const placeOf = (movedM: number) => 0.5 + 0.5 * Math.sign(movedM) * Math.sqrt(Math.abs(movedM) / MOST_MOVED_M);
  return {
    ...maps,
    coast: rampMap(
      survey,
      COAST_COLOURS,
      (pixel) =>
        water[pixel] === 255 && coast.moved[pixel] === 0
          ? Number.NaN
          : placeOf(coast.moved[pixel] / MOVED_STEPS_A_METRE),
      (t) => `${MOST_MOVED_M * (2 * t - 1) * Math.abs(2 * t - 1)} m`,
    ),
    exposure: rampMap(
      survey,
      EXPOSURE_COLOURS,
      (pixel) => (Math.abs(offshoreM[pixel]) > reachM ? Number.NaN : exposure[pixel]),
      (t) => `${100 * t}% open`,
    ),
  };
}
