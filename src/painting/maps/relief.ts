/** Light on a surveyed planet, and the preview. */

import { clamp, lerp } from '../../core/math/curves.ts';
import { sunlightOn } from '../../surface/hillshade.ts';
import type { Palette } from '../settings/palette.ts';
import { brief, rampThrough, stepOf, type WorldMap } from './image.ts';
import type { Survey } from './survey.ts';

/** The sea floor is lit more faintly, and at its true slope. */
const LIGHT_UNDER_WATER = 0.3;
const UNSOLVED_COLOUR = [150, 150, 142];

/** What each pixel's colour is multiplied by: ambient light, and Lambert's law for the sun. */
export function lighting({ width, cellM, heightsM, water }: Survey, palette: Palette): Float32Array {
  const sun = { azimuthDegrees: palette.sun_azimuth_deg, elevationDegrees: palette.sun_altitude_deg };
  const raisedM = new Float32Array(heightsM.length);
  for (let pixel = 0; pixel < raisedM.length; pixel++)
    raisedM[pixel] = heightsM[pixel] * (heightsM[pixel] > 0 ? palette.exaggeration : 1);
  const light = sunlightOn(raisedM, width, cellM, sun);
  for (let pixel = 0; pixel < light.length; pixel++) {
    const lit = palette.ambient + palette.gain * Math.max(0, light[pixel]);
    light[pixel] = water[pixel] === 255 ? lerp(1, lit, LIGHT_UNDER_WATER) : lit;
  }
  return light;
}

/** Lights the land of a map, in place, half as strongly as a preview so that its colours can still be read. */
export function drape({ rgb }: WorldMap, { water }: Survey, light: Float32Array): void {
  for (let pixel = 0; pixel < light.length; pixel++) {
    if (water[pixel] === 255) continue;
    for (let at = 3 * pixel; at < 3 * pixel + 3; at++) rgb[at] = Math.min(255, rgb[at] * (0.5 + 0.5 * light[pixel]));
  }
}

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
  const [land, sea] = [palette.land_stops, [palette.sea_shallow, palette.sea_deep].map((rgb, t) => ({ t, rgb }))].map(
    rampThrough,
  );
  // The two ramps, then ice and unsolved land.
  const colours = new Uint8Array(3 * (land.length + sea.length + 2));
  for (const [at, colour] of [...land, ...sea, palette.ice, UNSOLVED_COLOUR].entries()) colours.set(colour, 3 * at);
  const rgb = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < heightsM.length; pixel++) {
    const heightM = heightsM[pixel];
    const under = 3 * (land.length + (heightM < 0 ? stepOf(Math.sqrt(heightM / deepestM)) : 0));
    if (water[pixel] === 255) {
      for (let channel = 0; channel < 3; channel++)
        rgb[3 * pixel + channel] = Math.min(255, colours[under + channel] * light[pixel]);
      continue;
    }
    const isUnsolved = flow[pixel] === 0 && heightM === 0;
    const ground = isUnsolved ? colours.length - 3 : snow[pixel] ? colours.length - 6 : 3 * stepOf(heightM / topM);
    const wet = water[pixel] / 255;
    const ink = snow[pixel] ? 0 : river[pixel] / 255;
    for (let channel = 0; channel < 3; channel++) {
      const lit = lerp(colours[ground + channel], colours[under + channel], wet) * light[pixel];
      rgb[3 * pixel + channel] = clamp(lerp(lit, palette.river[channel], ink * (1 - wet)), 0, 255);
    }
  }
  return { width, height, rgb, key: palette.land_stops.map(({ t, rgb }) => ({ label: `${brief(t * topM)} m`, rgb })) };
}
