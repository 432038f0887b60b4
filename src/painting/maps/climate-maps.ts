/** The maps of a planet's climate, for a bake and for the globe. */
import { climateOf } from '../../processes/climate/climate.ts';
import { KOPPEN_CLASSES } from '../../processes/climate/koppen.ts';
import type { Plan } from '../plan/planner.ts';
import { indexedMap, rampMap, WATER } from './image.ts';
import { satelliteMap } from './satellite.ts';
import type { Survey } from './survey.ts';

const TEMPERATURE_COLOURS = [
  [226, 214, 240],
  [132, 108, 196],
  [70, 128, 208],
  [160, 214, 226],
  [176, 214, 140],
  [246, 196, 88],
  [204, 60, 44],
];
const COLDEST_C = -30;
const HOTTEST_C = 30;
const RAIN_COLOURS = [
  [176, 116, 60],
  [232, 208, 140],
  [150, 200, 132],
  [44, 146, 164],
  [40, 56, 150],
];
const WETTEST_MM = 4000;

export interface ClimateJob {
  readonly plan: Plan;
  readonly survey: Survey;
  /** Flags the pixels that are painted as ice. */
  readonly snow: Uint8Array;
}

export function climateMaps({ plan, survey, snow }: ClimateJob) {
  const { water } = survey;
  const climate = climateOf(survey, plan.manifest);
  const { meanC, rainMm, koppen } = climate;
  const isPresent = new Uint8Array(KOPPEN_CLASSES.length);
  for (let pixel = 0; pixel < koppen.length; pixel++) if (water[pixel] < 255) isPresent[koppen[pixel]] = 1;
  const maps = {
    satellite: satelliteMap(plan, survey, climate, snow),
    temperature: rampMap(
      survey,
      TEMPERATURE_COLOURS,
      (pixel) => (water[pixel] === 255 ? Number.NaN : (meanC[pixel] - COLDEST_C) / (HOTTEST_C - COLDEST_C)),
      (t) => `${Math.round(COLDEST_C + t * (HOTTEST_C - COLDEST_C))} °C`,
    ),
    rain: rampMap(
      survey,
      RAIN_COLOURS,
      (pixel) => (water[pixel] === 255 ? Number.NaN : Math.sqrt(rainMm[pixel] / WETTEST_MM)),
      (t) => `${WETTEST_MM * t * t} mm/yr`,
    ),
    koppen: indexedMap(
      survey,
      [WATER, ...KOPPEN_CLASSES.map(({ rgb }) => rgb)],
      (pixel) => (water[pixel] === 255 ? 0 : 1 + koppen[pixel]),
      KOPPEN_CLASSES.flatMap(({ code, name, rgb }, at) => (isPresent[at] ? { label: `${code} ${name}`, rgb } : [])),
    ),
  };
  return { climate, maps };
}
