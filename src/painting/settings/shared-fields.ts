import { formatNumber, refuse } from '../../core/input/errors.ts';
import { integer, list, type Schema } from '../../core/input/fields.ts';

/** Red, green and blue, each 0 to 255. */
export type Rgb = readonly number[];

export const colour = (description: string, value?: number[]): Schema<number[]> =>
  list(integer({ min: 0, max: 255 }), { default: value, minItems: 3, maxItems: 3 }, description);

export const pair = (item: Schema<number>, description: string, value?: number[]): Schema<number[]> =>
  list(item, { default: value, minItems: 2, maxItems: 2 }, description);

export function checkAscending(field: string, values: readonly number[] | null): void {
  if (!values || values[0] <= values[1]) return;
  refuse(field, `the lower value comes first: write [${formatNumber(values[1])}, ${formatNumber(values[0])}]`);
}

/** Refuses the second of two entries with one name, or with one colour. Entries with a null colour have none. */
export function checkDistinct(field: string, entries: { name: string; rgb: Rgb | null }[]): void {
  entries.forEach(({ name, rgb }, index) => {
    const earlier = entries.slice(0, index);
    if (earlier.some((other) => other.name === name)) refuse([field, index, 'name'], `"${name}" is used twice`);
    const twin = rgb && earlier.find((other) => other.rgb?.join() === rgb.join());
    if (twin) refuse([field, index, 'rgb'], `"${name}" has the same colour as "${twin.name}"; each needs its own`);
  });
}

/** Past any world's relief, and far short of where a float32 overflows. */
export const MOST_HEIGHT_M = 1e6;
