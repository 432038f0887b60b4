/** Rain as the rivers feel it: the weather of `climate.ts`, over the land as it rises. */

import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { LandGrid } from '../land.ts';
import { readSmooth } from '../sampling.ts';
import { type ClimateSettings, yearlyRain } from './climate.ts';

const WEATHER_ROWS = [16, 40] as const;
/** Runoff follows rain less than in proportion, since the floods that cut rock also come to deserts. */
const RUNOFF_POWER = 0.6;
const [LEAST_RUNOFF, MOST_RUNOFF] = [0.35, 2.2];

/** Each cell's runoff on `grid`, as a share of the land's mean. `ground` may be coarser; at or below 0 it is sea. */
export function runoffOver(
  grid: LandGrid,
  ground: { grid: LandGrid; heightsM: Float32Array },
  settings: ClimateSettings,
) {
  const { heightsM } = ground;
  const water = Uint8Array.from(heightsM, (heightM) => (heightM > 0 ? 0 : 255));
  const rain = yearlyRain({ ...ground.grid, heightsM, water }, settings, clamp(ground.grid.width / 4, ...WEATHER_ROWS));
  const onGround = readSmooth(rain, ground.grid, { column: 0, row: 0, ...ground.grid }).filter(
    (_, cell) => heightsM[cell] > 0,
  );
  const meanMm = onGround.reduce((sum, rainMm) => sum + rainMm, 0) / onGround.length;
  const values = rain.values.map((rainMm) =>
    meanMm > 0 ? clamp(power(rainMm / meanMm, RUNOFF_POWER), LEAST_RUNOFF, MOST_RUNOFF) : 1,
  );
  return readSmooth({ ...rain, values }, grid, { column: 0, row: 0, ...grid });
}
