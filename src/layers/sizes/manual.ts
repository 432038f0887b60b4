import type { Body } from '../../bodies/body.ts';
import { within } from '../../input/errors.ts';
import { group, integer, number, type Parsed } from '../../input/fields.ts';
import { idFrom, mixReal } from '../../math/hash.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import { checkPlace } from '../../terrain/region.ts';

export const manualSchema = group('Placed feature', {
  x: number({ default: 0 }, "The centre's x, or longitude."),
  y: number({ default: 0 }, "The centre's y, or latitude."),
  diameter: number({ above: 0, unit: 'm' }, 'For a crater, from rim to rim.'),
  age_gyr: number({ default: 0, min: 0, unit: 'Gyr' }, 'Sets how worn a crater is, and which craters it cuts into.'),
  id: integer({ default: 0, min: 0 }, 'Names it in lists. With 0, one is made from its place and size.'),
});

export type ManualConfig = Parsed<typeof manualSchema>;

/** The features of a layer's `manual` field. `complete` fills each row's own columns. */
export function manualTable(
  entries: readonly ManualConfig[],
  stride: number,
  { body, warn }: { body: Body; warn(message: string): void },
  complete: (table: FeatureTable, at: number, entry: ManualConfig) => void,
): FeatureTable {
  const table = new FeatureTable(stride, entries.length);
  const { values } = table;
  entries.forEach((entry, index) => {
    within(['manual', index], () => {
      const at = table.add();
      checkPlace(body, entry.x, entry.y);
      body.place(entry.x, entry.y, values, at);
      values[at + DIAMETER] = entry.diameter;
      const hashFrom = (start: number) =>
        mixReal(mixReal(mixReal(start, values[at + X]), values[at + Y]), entry.diameter);
      values[at + ID] = entry.id > 0 && Number.isSafeInteger(entry.id) ? entry.id : idFrom(hashFrom(1), hashFrom(2));
      complete(table, at, entry);
    });
  });
  if (entries.some(({ id }) => !Number.isSafeInteger(id)))
    warn('manual ids of 2^53 and above cannot be held exactly, and are replaced');
  return table;
}
