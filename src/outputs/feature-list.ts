/** What all lists of features share. */
import { refuse } from '../input/errors.ts';
import { implied, number, oneOf, optional, type Values } from '../input/fields.ts';
import { extensionOf } from '../input/files.ts';
import type { FeatureValue } from '../terrain/features/source.ts';
import { regionSchema } from '../terrain/region.ts';
import { listingOf } from './listing.ts';
import { type Coverage, gridCoverage, type OutputPlan, pathField, type Scene } from './output.ts';

const FEATURE_NS = 2500;

export const spacingField = optional(
  number({ above: 0, unit: 'm' }),
  "Lists what a heightmap of this pixel size would show, if not the grid's own. Needed for a whole body.",
);

export const listFields = {
  path: pathField('The file to write'),
  format: implied(
    oneOf(
      { csv: 'A header row, then a row for each.', json: 'An object that holds one array of objects.' },
      undefined,
      '',
    ),
    'csv',
    'Left out, a path that ends in .json is written as json.',
  ),
  region: optional(regionSchema, "The area to list, if not the base's grid or, with no base, the whole body."),
  spacing: optional(
    number({ above: 0, unit: 'm' }),
    "Lists only what a heightmap of this pixel size would show. Needed for a whole body; elsewhere it is the grid's own, but no manual feature is left out.",
  ),
};

type ListConfig = Values<typeof listFields>;

/** The area and spacing that features are listed over. */
export async function listCoverage(
  { region, spacing }: Pick<ListConfig, 'region' | 'spacing'>,
  scene: Scene,
): Promise<Coverage> {
  const { whole } = scene.body;
  if (region || scene.baseGrid || !whole) {
    const coverage = await gridCoverage(region, scene);
    return { ...coverage, spacingM: spacing ?? coverage.spacingM };
  }
  if (spacing === null) refuse('spacing', 'missing; a list over a whole body needs a sample spacing in metres');
  return { window: whole, spacingM: spacing, ground: await scene.groundOver(whole) };
}

/** Numbers get the digits that it takes to read them back exactly. One call of JSON is the quickest way to those. */
function csvRows(records: Iterable<Record<string, FeatureValue>>, columns: string[]): string {
  const cellOf = (value: FeatureValue) => (typeof value === 'boolean' ? Number(value) : value);
  const rows = Array.from(records, (record) => columns.map((column) => cellOf(record[column])));
  return JSON.stringify(rows).slice(2, -2).replaceAll('],[', '\n').replaceAll('null', '');
}

export async function planList(
  kind: string,
  columns: string[],
  config: ListConfig,
  scene: Scene,
): Promise<OutputPlan<string>> {
  const { path } = config;
  const isJson = (config.format ?? extensionOf(path).slice(1)) === 'json';
  const coverage = await listCoverage(config, scene);
  const sources = coverage.ground.features.filter((source) => source.kind === kind);
  if (sources.length === 0) scene.warn(`${path} will be empty: no layer places ${kind}`);
  const { listing, leftOut } = listingOf(kind, sources, scene.body, coverage, config.spacing !== null);
  const separator = isJson ? ',\n' : '\n';
  return {
    paths: [path],
    coverage,
    partCount: listing.pieceCount,
    costNs: listing.expectedCount * FEATURE_NS,
    bytesPerPart: 8e6,
    leftOut,
    part: (index) =>
      isJson
        ? Array.from(listing.piece(index, coverage.spacingM), (record) => JSON.stringify(record)).join(separator)
        : csvRows(listing.piece(index, coverage.spacingM), columns),
    async write(parts, create) {
      const file = create(path);
      file.append(isJson ? `{"${kind}": [` : columns.join(','));
      let before = '\n';
      for await (const part of parts) {
        if (part === '') continue;
        file.append(before + part);
        before = separator;
      }
      file.append(isJson ? '\n]}\n' : '\n');
    },
  };
}
