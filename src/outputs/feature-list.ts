/** What all lists of features share. */

import { refuse } from '../core/input/errors.ts';
import { implied, number, oneOf, optional, type Values } from '../core/input/fields.ts';
import { extensionOf, type OutputFile } from '../core/input/files.ts';
import { csvRows } from '../formats/csv.ts';
import { COLLECTION_END, collectionStart, featureText } from '../formats/geojson.ts';
import { projectionOf } from '../formats/geotiff/projection.ts';
import type { Body } from '../terrain/bodies/body.ts';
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
      {
        csv: 'A header row, then a row for each.',
        json: 'An object that holds one array of objects.',
        geojson: "Points in the heightmap's coordinate system, for a GIS.",
      },
      undefined,
      '',
    ),
    'csv',
    'Left out, a path that ends in .json or .geojson is written as that.',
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

/** The start of a GeoJSON file in the system that the scene's GeoTIFFs carry. */
export const collectionStartOf = async ({ crs }: Scene): Promise<string> =>
  collectionStart((await projectionOf(crs))?.name);

/** On a whole body, the spelling of a longitude that is nearest another, since a raster may run from 0 to 360. */
export const nearestTurn = ({ whole, period }: Body, x: number, near: number): number =>
  whole ? x - period * Math.round((x - near) / period) : x;

export async function writeList(
  file: OutputFile,
  parts: AsyncIterable<string | Uint8Array>,
  start: string,
  separator: string,
  end: string,
): Promise<void> {
  file.append(start);
  let before = '\n';
  for await (const part of parts) {
    if (part.length === 0) continue;
    file.append(before);
    file.append(part);
    before = separator;
  }
  file.append(end);
}

/** `columns` are the names in a record, in their order. */
export async function planList(
  kind: string,
  columns: string[],
  config: ListConfig,
  scene: Scene,
): Promise<OutputPlan<string | Uint8Array>> {
  const { path } = config;
  const format = config.format ?? extensionOf(path).slice(1);
  const coverage = await listCoverage(config, scene);
  const sources = coverage.ground.features.filter((source) => source.kind === kind);
  if (sources.length === 0) scene.warn(`${path} will be empty: no layer places ${kind}`);
  const { listing, leftOut } = listingOf(kind, sources, scene.body, coverage, config.spacing !== null);
  const middle = (coverage.window.minX + coverage.window.maxX) / 2;
  const pointText = (record: Record<string, FeatureValue>) =>
    featureText('Point', [nearestTurn(scene.body, Number(record.x), middle), record.y], record);
  const objectText = format === 'geojson' ? pointText : (record: object) => JSON.stringify(record);
  const isCsv = format !== 'json' && format !== 'geojson';
  const start = isCsv ? columns.join(',') : format === 'json' ? `{"${kind}": [` : await collectionStartOf(scene);
  const [separator, end] = isCsv ? ['\n', '\n'] : [',\n', COLLECTION_END];
  return {
    paths: [path],
    coverage,
    partCount: listing.pieceCount,
    costNs: listing.expectedCount * FEATURE_NS,
    bytesPerPart: 8e6,
    leftOut,
    part(index) {
      const records = listing.piece(index, coverage.spacingM);
      return isCsv
        ? csvRows(scene.body.scratch, records, columns.length)
        : Array.from(records, objectText).join(separator);
    },
    write: (parts, create) => writeList(create(path), parts, start, separator, end),
  };
}
