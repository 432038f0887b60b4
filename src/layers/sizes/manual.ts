import { within } from '../../core/input/errors.ts';
import { group, integer, number, optional, type Parsed, text } from '../../core/input/fields.ts';
import { idFrom, mixReal } from '../../core/math/hash.ts';
import { sharedIfAble } from '../../core/shared-array.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { Catalogue, indexed } from '../../terrain/features/catalogue.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { checkPlace } from '../../terrain/region.ts';
import type { Kind } from './catalogue/columns.ts';
import type { ManualEntry } from './entry.ts';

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
  "A catalogue of more of them, relative to the config's folder: CSV, JSON, GeoJSON, a shapefile or a craterstats count.",
);

/**
 * The features of a layer's `manual` and `manual_file` fields, in that order. `complete` fills each row's own columns,
 * and what it refuses is reported at the entry or line that the row came from.
 */
export async function readManual(
  kind: Kind,
  config: { manual: readonly ManualConfig[]; manual_file: string | null },
  stride: number,
  context: LayerContext,
  complete: (table: FeatureTable, at: number, entry: ManualEntry) => void,
): Promise<Catalogue> {
  const read = async () => indexed(await readTable(kind, config, stride, context, complete));
  return new Catalogue(await context.readOnce(read), stride);
}

async function readTable(
  ...[kind, config, stride, context, complete]: Parameters<typeof readManual>
): Promise<FeatureTable> {
  const { manual, manual_file: path } = config;
  const table = new FeatureTable(stride, manual.length);
  const add = (entry: ManualEntry) => complete(table, place(entry, context.body, table), entry);

  // Made once and where threads can share it, since growing and copying would treble its memory.
  const expect = (rows: number) => {
    const values = sharedIfAble<Float64Array>(Float64Array, table.end + rows * stride);
    values.set(table.values.subarray(0, table.end));
    table.values = values;
  };

  for (const [index, entry] of manual.entries()) within(['manual', index], () => add(entry));
  if (manual.some(({ id }) => !Number.isSafeInteger(id)))
    context.warn('manual ids of 2^53 and above cannot be held exactly, and are replaced');
  if (path !== null)
    await within('manual_file', async () =>
      (await import('./catalogue/index.ts')).readCatalogue(path, kind, context, add, expect),
    );
  return table;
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
