/** Light on a surveyed planet, and the preview. */

import { clamp, lerp } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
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
  const raisedM = heightsM.map((heightM) => (heightM > 0 ? palette.exaggeration * heightM : heightM));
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
  const stride = Math.floor(heightsM.length / 1e6) | 1;
  const solvedM: number[] = [];
  for (let pixel = 0; pixel < flow.length; pixel += stride) if (flow[pixel] > 0) solvedM.push(heightsM[pixel]);
  const topM = Float32Array.from(solvedM).sort()[Math.ceil((solvedM.length * palette.land_top_percentile) / 100) - 1];
  return topM > 0 ? topM : 1;
}

/** Height as colour, with light, water, ice and rivers. `snow` flags the pixels under ice. */
export function preview(
  survey: Survey,
  palette: Palette,
  light: Float32Array,
  topM: number,
  snow: Uint8Array,
): WorldMap {
  const { width, height, heightsM, water, river, flow } = survey;
  const landColours = rampThrough(palette.land_stops);
  const seaColours = rampThrough([
    { t: 0, rgb: palette.sea_shallow },
    { t: 1, rgb: palette.sea_deep },
  ]);
  const deepestM = heightsM.reduce((lowest, heightM) => Math.min(lowest, heightM), -1);
  const rgb = sharedArray(Uint8Array, 3 * width * height);
  for (let pixel = 0; pixel < heightsM.length; pixel++) {
    const heightM = heightsM[pixel];
    const isUnsolved = flow[pixel] === 0 && heightM === 0;
    const ground = isUnsolved ? UNSOLVED_COLOUR : snow[pixel] ? palette.ice : landColours[stepOf(heightM / topM)];
    const sea = seaColours[heightM < 0 ? stepOf(Math.sqrt(heightM / deepestM)) : 0];
    const wet = water[pixel] / 255;
    const ink = snow[pixel] ? 0 : river[pixel] / 255;
    for (let channel = 0; channel < 3; channel++) {
      const lit = lerp(ground[channel], sea[channel], wet) * light[pixel];
      rgb[3 * pixel + channel] = clamp(lerp(lit, palette.river[channel], ink * (1 - wet)), 0, 255);
    }
  }
  return { width, height, rgb, key: palette.land_stops.map(({ t, rgb }) => ({ label: `${brief(t * topM)} m`, rgb })) };
}
