/** Light on a surveyed planet, and the preview. */

import { lerp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { sunlightOn } from '../../surface/hillshade.ts';
import type { Palette } from '../settings/palette.ts';
import { brief, drawPixels, rampThrough, tableOf, type WorldMap } from './image.ts';
import type { Survey } from './survey.ts';

/** The sea floor is lit more faintly, and at its true slope. */
const LIGHT_UNDER_WATER = 0.3;
/** Slopes fall as about this power of the length that they are taken over. That is made good, or a planet would look flat. */
const [LONGEST_TRUE_PIXEL_M, FLATTENING] = [100, 0.65];
const UNSOLVED_COLOUR = [150, 150, 142];

function raised(heightsM: Float32Array, exaggeration: number): Float32Array {
  const raisedM = new Float32Array(heightsM.length);
  for (let pixel = 0; pixel < raisedM.length; pixel++)
    raisedM[pixel] = heightsM[pixel] * (heightsM[pixel] > 0 ? exaggeration : 1);
  return raisedM;
}

function lit(cosines: Float32Array, water: Uint8Array, ambient: number, gain: number): Float32Array {
  for (let pixel = 0; pixel < cosines.length; pixel++) {
    const light = cosines[pixel] > 0 ? ambient + gain * cosines[pixel] : ambient;
    cosines[pixel] = water[pixel] === 255 ? lerp(1, light, LIGHT_UNDER_WATER) : light;
  }
  return cosines;
}

/** What each pixel's colour is multiplied by: ambient light, and Lambert's law for the sun. */
export function lighting({ width, cellM, heightsM, water }: Survey, palette: Palette): Float32Array {
  const sun = { azimuthDegrees: palette.sun_azimuth_deg, elevationDegrees: palette.sun_altitude_deg };
  const exaggeration = palette.exaggeration * power(Math.max(1, cellM / LONGEST_TRUE_PIXEL_M), FLATTENING);
  return lit(sunlightOn(raised(heightsM, exaggeration), width, cellM, sun), water, palette.ambient, palette.gain);
}

/** A map with its land lit half as strongly as a preview's, so that its colours can still be read. */
export const draped = (map: WorldMap, { water }: Survey, light: Float32Array): WorldMap => ({
  ...map,
  rgb: drawPixels(water.length, { unlit: map.rgb, water, light }, (run, { kernels }) => kernels.paintDraped(run)),
});

/** The height at which the ramp of land colours ends. */
export function rampTopM({ heightsM, flow }: Survey, palette: Palette): number {
  if (palette.land_top_m > 0) return palette.land_top_m;
  // An odd stride samples all columns alike.
  const stride = Math.floor(heightsM.length / 2e5) | 1;
  const solvedM = new Float32Array(Math.ceil(flow.length / stride));
  let count = 0;
  for (let pixel = 0; pixel < flow.length; pixel += stride) if (flow[pixel] > 0) solvedM[count++] = heightsM[pixel];
  const topM = solvedM.subarray(0, count).sort()[Math.ceil((count * palette.land_top_percentile) / 100) - 1];
  return topM > 0 ? topM : 1;
}

export function deepestOf({ heightsM }: Survey): number {
  let deepestM = -1;
  for (let pixel = 0; pixel < heightsM.length; pixel++) if (heightsM[pixel] < deepestM) deepestM = heightsM[pixel];
  return deepestM;
}

/** Height as colour, with light, water, ice and rivers. `snow` flags the pixels under ice. */
export function preview(
  survey: Survey,
  palette: Palette,
  light: Float32Array,
  topM: number,
  snow: Uint8Array,
  deepestM = deepestOf(survey),
): WorldMap {
  const { width, height, heightsM, water, river, flow } = survey;
  const seaStops = [palette.sea_shallow, palette.sea_deep].map((rgb, t) => ({ t, rgb }));
  const tables = [
    rampThrough(palette.land_stops),
    rampThrough(seaStops),
    tableOf([palette.ice, UNSOLVED_COLOUR, palette.river]),
  ];
  const rgb = drawPixels(water.length, { heightsM, water, river, flow, snow, light }, (run, scratch) => {
    const [landRamp, seaRamp, colours] = tables.map((table) => scratch.resident(table));
    scratch.kernels.paintPreview({ ...run, landRamp, seaRamp, colours, topM, deepestM });
  });
  return { width, height, rgb, key: palette.land_stops.map(({ t, rgb }) => ({ label: `${brief(t * topM)} m`, rgb })) };
}
