/** The maps of a planet's climate, for a bake and for the globe. */
import type { Climate } from '../../processes/climate/climate.ts';
import { KOPPEN_CLASSES } from '../../processes/climate/koppen.ts';
import { indexedMap, type KeyEntry, rampMap, WATER } from './image.ts';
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

const koppenEntries = KOPPEN_CLASSES.map(({ code, name, rgb }) => ({ label: `${code} ${name}`, rgb }));

/** The key of the classes that any of some keys has. */
export const koppenKey = (keys: readonly (readonly KeyEntry[])[]): KeyEntry[] =>
  koppenEntries.filter(({ label }) => keys.some((key) => key.some((entry) => entry.label === label)));

/** Each pixel's class counted from 1, or 0 over water. Flags those that there are. */
function koppenIndices(koppen: Uint8Array, water: Uint8Array, isPresent: Uint8Array): Int32Array {
  const indices = new Int32Array(water.length);
  for (let pixel = 0; pixel < koppen.length; pixel++) {
    indices[pixel] = water[pixel] < 255 ? 1 + koppen[pixel] : 0;
    isPresent[indices[pixel]] = 1;
  }
  return indices;
}

export function climateMaps(survey: Survey, { meanC, rainMm, koppen }: Climate) {
  const isPresent = new Uint8Array(1 + KOPPEN_CLASSES.length);
  const indices = koppenIndices(koppen, survey.water, isPresent);
  return {
    temperature: rampMap(survey, meanC, {
      colours: TEMPERATURE_COLOURS,
      least: COLDEST_C,
      most: HOTTEST_C,
      labelAt: (t) => `${Math.round(COLDEST_C + t * (HOTTEST_C - COLDEST_C))} °C`,
    }),
    rain: rampMap(survey, rainMm, {
      colours: RAIN_COLOURS,
      most: WETTEST_MM,
      isRoot: true,
      labelAt: (t) => `${WETTEST_MM * t * t} mm/yr`,
    }),
    koppen: indexedMap(
      survey.width,
      [WATER, ...KOPPEN_CLASSES.map(({ rgb }) => rgb)],
      indices,
      koppenEntries.filter((_, at) => isPresent[1 + at]),
    ),
  };
}
