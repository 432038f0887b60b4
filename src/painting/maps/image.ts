import { lerp } from '../../core/math/curves.ts';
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

/** Some rows of a map. */
export interface Band {
  readonly fromRow: number;
  readonly toRow: number;
}

export const allOf = ({ height }: { height: number }): Band => ({ fromRow: 0, toRow: height });

function painted(width: number, table: Uint8Array, indices: Int32Array, key: readonly KeyEntry[]): WorldMap {
  const rgb = new Uint8Array(3 * indices.length);
  for (let pixel = 0, at = 0; pixel < indices.length; pixel++, at += 3) {
    const from = 3 * indices[pixel];
    rgb[at] = table[from];
    rgb[at + 1] = table[from + 1];
    rgb[at + 2] = table[from + 2];
  }
  return { width, height: indices.length / width, rgb, key };
}

/** A map whose pixels each take one of a list of colours. */
export const indexedMap = (width: number, colours: readonly Rgb[], indices: Int32Array, key: readonly KeyEntry[]) =>
  painted(width, Uint8Array.from(colours.flat()), indices, key);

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

export const stepOf = (t: number): number => (t > 0 ? (t < 1 ? (t * (RAMP_STEPS - 1) + 0.5) | 0 : RAMP_STEPS - 1) : 0);

const tables = new WeakMap<readonly Rgb[], Uint8Array>();

/**
 * A map of a quantity, over the pixels whose `water` is not 255. `placeAt` gives a pixel's place from 0 to 1 on a ramp of
 * evenly spaced colours.
 */
export function rampMap(
  { width, water }: { width: number; water: Uint8Array },
  colours: readonly Rgb[],
  placeAt: (pixel: number) => number,
  labelAt: (t: number) => string,
): WorldMap {
  const stops = colours.map((rgb, index) => ({ t: index / (colours.length - 1), rgb }));
  const table = tables.get(colours) ?? Uint8Array.from([WATER, ...rampThrough(stops)].flat());
  tables.set(colours, table);
  const indices = new Int32Array(water.length);
  for (let pixel = 0; pixel < water.length; pixel++)
    if (water[pixel] < 255) indices[pixel] = 1 + stepOf(placeAt(pixel));
  return painted(
    width,
    table,
    indices,
    stops.map(({ t, rgb }) => ({ label: labelAt(t), rgb })),
  );
}

/** A number short enough for a key. */
export const brief = (value: number): number => Number(value.toPrecision(2));
