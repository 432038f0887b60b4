import type { Body } from '../../bodies/body.ts';
import { refuse, rewriteRefusal, within } from '../../input/errors.ts';
import { group, integer, number, optional, type Parsed, text } from '../../input/fields.ts';
import { idFrom, mixReal } from '../../math/hash.ts';
import { Catalogue } from '../../terrain/features/catalogue.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { RasterContext } from '../../terrain/raster/open.ts';
import { checkPlace } from '../../terrain/region.ts';
import type { CatalogueRows } from './catalogue-rows.ts';

export const manualSchema = group('Placed feature', {
  x: number({ default: 0 }, "The centre's x, or longitude."),
  y: number({ default: 0 }, "The centre's y, or latitude."),
  diameter: number({ above: 0, unit: 'm' }, 'For a crater, from rim to rim.'),
  age_gyr: number({ default: 0, min: 0, unit: 'Gyr' }, 'Sets how worn a crater is, and which craters it cuts into.'),
  id: integer({ default: 0, min: 0 }, 'Names it in lists. With 0, one is made from its place and size.'),
});

export type ManualConfig = Parsed<typeof manualSchema>;

export const manualFileField = optional(
  text({}),
  "A CSV or JSON catalogue of more of them, relative to the config's folder. It needs x, y and diameter columns.",
);

/**
 * The features of a layer's `manual` and `manual_file` fields, in that order. `complete` fills each row's own columns,
 * and what it refuses is reported at the entry or line that the row came from.
 */
export async function readManual(
  kind: 'craters' | 'boulders',
  config: { manual: readonly ManualConfig[]; manual_file: string | null },
  stride: number,
  { body, inputs, warn }: RasterContext,
  complete: (table: FeatureTable, at: number, entry: ManualConfig) => void,
): Promise<Catalogue> {
  const { manual, manual_file: path } = config;
  const read = async (name: string) =>
    (await import('./catalogue-file.ts')).readCatalogue(inputs.files.open(name), kind, body.whole !== undefined);
  const rows = path === null ? undefined : await within('manual_file', () => read(path));
  const table = new FeatureTable(stride, manual.length + (rows?.table.count ?? 0));
  const add = (entry: ManualConfig) => complete(table, place(entry, body, table), entry);

  for (const [index, entry] of manual.entries()) within(['manual', index], () => add(entry));
  if (manual.some(({ id }) => !Number.isSafeInteger(id)))
    warn('manual ids of 2^53 and above cannot be held exactly, and are replaced');
  if (rows) within('manual_file', () => addRows(rows, add));
  if (rows?.table.count === 0) warn(`${path} lists no ${kind}`);
  return new Catalogue(table);
}

function addRows(rows: CatalogueRows, add: (entry: ManualConfig) => void): void {
  const { values, end, stride } = rows.table;
  let at = 0;
  const addAll = () => {
    for (; at < end; at += stride) {
      const [x, y, diameter, age_gyr] = [values[at], values[at + 1], values[at + 2], values[at + 3]];
      if (!(diameter > 0 && diameter < Infinity)) refuse('diameter', `must be above 0, not ${diameter}`);
      if (!(age_gyr >= 0 && age_gyr < Infinity)) refuse('age_gyr', `must be at least 0, not ${age_gyr}`);
      add({ x, y, diameter, age_gyr, id: values[at + 4] });
    }
  };
  rewriteRefusal(addAll, ({ message }) => rows.refuse(at, message));
}

function place({ x, y, diameter, id }: ManualConfig, body: Body, table: FeatureTable): number {
  const at = table.add();
  const { values } = table;
  checkPlace(body, x, y);
  body.place(x, y, values, at);
  values[at + DIAMETER] = diameter;
  const hashFrom = (start: number) => mixReal(mixReal(mixReal(start, values[at + X]), values[at + Y]), diameter);
  values[at + ID] = id > 0 && Number.isSafeInteger(id) ? id : idFrom(hashFrom(1), hashFrom(2));
  return at;
}
