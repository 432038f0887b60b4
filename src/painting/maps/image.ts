import { clamp, lerp } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import type { Rgb } from '../settings/shared-fields.ts';

/** A picture of the whole planet, three bytes a pixel, with what its colours mean. */
export interface WorldMap {
  readonly width: number;
  readonly height: number;
  readonly rgb: Uint8Array;
  readonly key: readonly KeyEntry[];
}

export interface KeyEntry {
  readonly label: string;
  readonly rgb: Rgb;
}

export const WATER: Rgb = [22, 32, 48];

/** A map whose pixels each take one of a list of colours. */
export function indexedMap(
  { width, height }: { width: number; height: number },
  colours: readonly Rgb[],
  indexAt: (pixel: number) => number,
  key: readonly KeyEntry[],
): WorldMap {
  const table = Uint8Array.from(colours.flat());
  const rgb = sharedArray(Uint8Array, 3 * width * height);
  for (let pixel = 0, at = 0; at < rgb.length; pixel++, at += 3) {
    const from = 3 * indexAt(pixel);
    rgb[at] = table[from];
    rgb[at + 1] = table[from + 1];
    rgb[at + 2] = table[from + 2];
  }
  return { width, height, rgb, key };
}

export const blend = (from: Rgb, to: Rgb, share: number): Rgb =>
  from.map((channel, index) => Math.round(lerp(channel, to[index], share)));

const RAMP_STEPS = 1024;

/** RAMP_STEPS colours from t = 0 to 1, through stops in rising order. */
export function rampThrough(stops: readonly { t: number; rgb: Rgb }[]): Rgb[] {
  return Array.from({ length: RAMP_STEPS }, (_, step) => {
    const t = step / (RAMP_STEPS - 1);
    const next = stops.findIndex((stop) => stop.t > t);
    if (next <= 0) return stops[next === 0 ? 0 : stops.length - 1].rgb;
    const [low, high] = [stops[next - 1], stops[next]];
    return blend(low.rgb, high.rgb, (t - low.t) / (high.t - low.t));
  });
}

export const stepOf = (t: number): number => Math.round(clamp(t, 0, 1) * (RAMP_STEPS - 1));

/** A map of a quantity. `placeAt` gives a pixel's place from 0 to 1 on a ramp of evenly spaced colours, or NaN for none. */
export function rampMap(
  size: { width: number; height: number },
  colours: readonly Rgb[],
  placeAt: (pixel: number) => number,
  labelAt: (t: number) => string,
): WorldMap {
  const stops = colours.map((rgb, index) => ({ t: index / (colours.length - 1), rgb }));
  const indexAt = (pixel: number) => {
    const t = placeAt(pixel);
    return Number.isNaN(t) ? RAMP_STEPS : stepOf(t);
  };
  return indexedMap(
    size,
    [...rampThrough(stops), WATER],
    indexAt,
    stops.map(({ t, rgb }) => ({ label: labelAt(t), rgb })),
  );
}

/** A number short enough for a key. */
export const brief = (value: number): number => Number(value.toPrecision(2));
