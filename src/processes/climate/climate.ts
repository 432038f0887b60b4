/** The climate at each pixel of a surveyed planet, taken to be the size of the Earth. */

import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { sharedIfAble } from '../../core/shared-array.ts';
import type { WorldForm } from '../land.ts';
import type { Raster } from '../sampling.ts';
import { koppenClass, MONTHS } from './koppen.ts';
import { type Continents, EARTH_CIRCUMFERENCE_KM, VAPOUR_HEIGHT_M } from './moisture.ts';
import { SEASONS, solveSeasons } from './seasons.ts';

export interface Climate {
  /** The year's mean. The others are worked out only where there is land. */
  readonly meanC: Float32Array;
  readonly warmestC: Float32Array;
  /** In a year. */
  readonly rainMm: Float32Array;
  /** A place in KOPPEN_CLASSES. */
  readonly koppen: Uint8Array;
}

interface Ground {
  readonly width: number;
  readonly height: number;
  readonly heightsM: Float32Array;
  /** From 0 to 255: how much of each pixel is under water. */
  readonly water: Uint8Array;
}

/** The part of a manifest that the weather reads. */
export interface ClimateSettings {
  readonly seed: number;
  readonly planet: { readonly circumference_km: number; readonly shape?: WorldForm };
  readonly pipeline: { readonly climate: { warming_c: number; rain_scale: number; height_scale: number | null } };
}

/** The weather has its own grid of square cells, which is the same for every map 720 pixels wide or more. */
const weatherRows = (mapWidth: number) => clamp(Math.round(mapWidth / 6), 18, 120);
const LAPSE_C_PER_M = 0.0065;
/** Relief grows more slowly than the land that carries it. */
const RELIEF_POWER = 0.4;

export const heightScaleOf = ({ planet, pipeline }: ClimateSettings): number =>
  pipeline.climate.height_scale ?? power(EARTH_CIRCUMFERENCE_KM / planet.circumference_km, RELIEF_POWER);

/** Each cell takes the mean of the pixels that it touches. */
function continentsOf({ width, height, heightsM, water }: Ground, settings: ClimateSettings, rows: number): Continents {
  const heightScale = heightScaleOf(settings);
  const isRegion = settings.planet.shape === 'flat';
  const columns = 2 * rows;
  const [landShares, meansM] = [0, 1].map(() => new Float32Array(columns * rows));
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      let [pixels, wet, sumM] = [0, 0, 0];
      for (let y = Math.floor((row * height) / rows); y * rows < (row + 1) * height; y++) {
        for (let x = Math.floor((column * width) / columns); x * columns < (column + 1) * width; x++, pixels++) {
          wet += water[y * width + x];
          if (heightsM[y * width + x] > 0) sumM += heightsM[y * width + x];
        }
      }
      landShares[cell] = 1 - wet / 255 / pixels;
      meansM[cell] = (sumM * heightScale) / pixels;
      // The wind brings a region its moisture from beyond its edge, and nothing comes round from the far side.
      if (isRegion && column === columns - 1) landShares[cell] = 0;
    }
  }
  return { width: columns, height: rows, landShares, heightsM: meansM, isRegion };
}

/** Each month's place along SEASONS. The year is warmest in July in the north, and in January in the south. */
const MONTH_PLACES = Float64Array.from(
  { length: MONTHS },
  (_, month) => ((1 + Math.cos((2 * Math.PI * month) / MONTHS)) / 2) * (SEASONS.length - 1),
);

/** A cell's record: twelve temperatures at sea level, twelve rains, its mean height, and the mean of the temperatures. */
const MEAN_C = 2 * MONTHS + 1;
const RECORD = MEAN_C + 1;

function monthlyRecords(continents: Continents, { seed, pipeline: { climate } }: ClimateSettings): Float32Array {
  const seasons = solveSeasons(continents, seed);
  const records = sharedIfAble(Float32Array, RECORD * continents.heightsM.length);
  MONTH_PLACES.forEach((place, month) => {
    const [from, to, share] = [seasons[Math.floor(place)], seasons[Math.ceil(place)], place % 1];
    for (let cell = 0, at = month; at < records.length; cell++, at += RECORD) {
      records[at] = lerp(from.seaLevelC[cell], to.seaLevelC[cell], share) + climate.warming_c;
      records[at - month + MEAN_C] += records[at] / MONTHS;
      records[at + MONTHS] = lerp(from.rainMm[cell], to.rainMm[cell], share) * climate.rain_scale;
    }
  });
  for (const [cell, heightM] of continents.heightsM.entries()) records[RECORD * cell + 2 * MONTHS] = heightM;
  return records;
}

/** A year's rain, on a grid of so many rows. */
export function yearlyRain(ground: Ground, settings: ClimateSettings, rows: number): Raster<Float32Array> {
  const continents = continentsOf(ground, settings, rows);
  const records = monthlyRecords(continents, settings);
  const values = continents.heightsM.map((_, cell) =>
    records.subarray(RECORD * cell + MONTHS, RECORD * cell + 2 * MONTHS).reduce((sum, monthMm) => sum + monthMm),
  );
  return { width: continents.width, height: rows, values };
}

/** The weather over a whole planet, on its own grid. */
export function weatherOf(ground: Ground, manifest: ClimateSettings) {
  const continents = continentsOf(ground, manifest, weatherRows(ground.width));
  const { width: columns, height: rows, isRegion } = continents;
  return {
    columns,
    rows,
    isRegion,
    heightScale: heightScaleOf(manifest),
    records: monthlyRecords(continents, manifest),
  };
}

export type Weather = ReturnType<typeof weatherOf>;

export const climateOf = (ground: Ground, manifest: ClimateSettings): Climate =>
  climateAlong(ground, weatherOf(ground, manifest), 0, ground.height);

function blendRecords(records: Float32Array, above: number, below: number, share: number, line: Float32Array): void {
  for (let at = 0; at < line.length; at++) line[at] = lerp(records[above + at], records[below + at], share);
}

/** For some rows of the ground. */
export function climateAlong(ground: Ground, weather: Weather, fromRow: number, toRow: number): Climate {
  const { width, height } = ground;
  const { columns, rows, heightScale, records } = weather;
  const heightsM = ground.heightsM.subarray(fromRow * width, toRow * width);
  const water = ground.water.subarray(fromRow * width, toRow * width);
  const [meanC, warmestC, rainMm] = [0, 1, 2].map(() => new Float32Array(water.length));
  const koppen = new Uint8Array(water.length);
  const line = new Float32Array(RECORD * columns);
  const [monthsC, monthsMm] = [0, 1].map(() => new Float64Array(MONTHS));
  const [westmost, eastmost] = weather.isRegion ? [0, columns - 2] : [-1, columns];
  const alongs = new Float64Array(width).map((_, x) => clamp(((x + 0.5) * columns) / width - 0.5, westmost, eastmost));
  const shares = alongs.map((along) => along - Math.floor(along));
  const [wests, easts] = [0, 1].map((step) =>
    new Int32Array(width).map((_, x) => RECORD * wrap(Math.floor(alongs[x]) + step, columns)),
  );

  const fillPixel = (x: number, pixel: number) => {
    const west = wests[x];
    const east = easts[x];
    const share = shares[x];
    const heightM = heightsM[pixel] > 0 ? heightScale * heightsM[pixel] : 0;
    meanC[pixel] = lerp(line[west + MEAN_C], line[east + MEAN_C], share) - LAPSE_C_PER_M * heightM;
    if (water[pixel] === 255) return;
    // A ridge takes more of its cell's rain than a valley does.
    const overCellM = heightM - lerp(line[west + 2 * MONTHS], line[east + 2 * MONTHS], share);
    const exposure = 1 + clamp(overCellM / VAPOUR_HEIGHT_M, -0.5, 0.5);
    let mostC = -Infinity;
    let sumMm = 0;
    for (let month = 0; month < MONTHS; month++) {
      monthsC[month] = lerp(line[west + month], line[east + month], share) - LAPSE_C_PER_M * heightM;
      monthsMm[month] = exposure * lerp(line[west + MONTHS + month], line[east + MONTHS + month], share);
      if (monthsC[month] > mostC) mostC = monthsC[month];
      sumMm += monthsMm[month];
    }
    warmestC[pixel] = mostC;
    rainMm[pixel] = sumMm;
    koppen[pixel] = koppenClass(monthsC, monthsMm);
  };
  const fillRow = (first: number) => {
    for (let x = 0; x < width; x++) fillPixel(x, first + x);
  };
  for (let y = fromRow; y < toRow; y++) {
    const down = clamp(((y + 0.5) * rows) / height - 0.5, 0, rows - 1);
    blendRecords(records, Math.floor(down) * line.length, Math.ceil(down) * line.length, down % 1, line);
    fillRow((y - fromRow) * width);
  }
  return { meanC, warmestC, rainMm, koppen };
}
