/** From the values in a DEM's files to heights in metres. These rules are not for other rasters. */

import type { Tile } from '../../core/geometry/grid.ts';
import { refuse, within } from '../../core/input/errors.ts';
import { group, integer, list, number, oneOf, optional, type Values } from '../../core/input/fields.ts';
import { webMercatorCrs } from '../../formats/geotiff/crs.ts';
import { blankNoData, storedNoData } from '../../formats/geotiff/no-data.ts';
import { SAMPLE_FORMATS } from '../../formats/geotiff/tags.ts';
import type { Pair } from '../../formats/projection.ts';
import type { RasterFile } from '../../formats/raster/file.ts';
import type { Body } from '../bodies/body.ts';
import type { Inputs, NamedRaster } from '../inputs.ts';
import { type HeightUnit, METRES_IN, statedUnit } from './height-units.ts';
import type { Band } from './mosaic.ts';
import { bandFields, checkBand, scaled } from './open.ts';
import { type Encoding, encodingOf, holdsColours, unpacked, webTileGrid } from './packed.ts';
import { projectionOfFile } from './placement.ts';
import { aboveDatum } from './radii.ts';
import { surveyOf } from './survey.ts';
import { withoutMarks } from './voids.ts';

const rawSchema = group('Raw layout', {
  width: optional(integer({ min: 1 }), 'Cells in a row. Left out, the file is square.'),
  cell_type: optional(
    oneOf(
      { uint8: 'Bytes.', uint16: 'Unsigned 16-bit.', int16: 'Signed 16-bit.', float32: '32-bit floats.' },
      undefined,
      '',
    ),
    'Left out, it is uint8 for .r8, float32 for .r32, and otherwise uint16.',
  ),
  byte_order: oneOf(
    { little: 'Low byte first, or "Windows".', big: 'High byte first, or "Mac".' },
    'little',
    'Of the cells.',
  ),
  first_row: oneOf({ north: 'As in a picture.', south: 'As Unity has it.' }, 'north', 'Which edge the file starts at.'),
});

/** The fields by which a config names a DEM. */
export const heightFields = {
  ...bandFields,
  scale: optional(number({}), "Multiplies the stored values, in place of the file's own scale and unit."),
  height_unit: optional(
    oneOf<HeightUnit>(
      {
        metre: 'Heights as they are.',
        foot: '0.3048 m.',
        us_survey_foot: '1200/3937 m.',
        kilometre: '1000 m.',
        decimetre: '0.1 m.',
        centimetre: '0.01 m.',
        millimetre: '0.001 m.',
      },
      undefined,
      '',
    ),
    "The unit of the scaled values, in place of the file's own.",
  ),
  height_range: optional(
    list(number({ unit: 'm' }), { minItems: 2, maxItems: 2 }, ''),
    "The heights of a heightmap's black and white, which in floats are 0 and 1.",
  ),
  cell_size: optional(
    number({ above: 0, unit: 'm' }),
    'Places a heightmap that has no placement: with cells of this side, centred on (0, 0).',
  ),
  no_data: optional(number({}), 'A stored value that marks voids. Left out, the usual marks are recognised.'),
  encoding: optional(
    oneOf<Encoding>(
      { plain: 'One band holds the heights.', terrain_rgb: "Mapbox's Terrain-RGB.", terrarium: "Mapzen's Terrarium." },
      undefined,
      '',
    ),
    'How a colour picture holds heights. Left out, its colours tell.',
  ),
  raw: optional(rawSchema, 'The layout of a file with no header.'),
};

export type HeightsConfig = Values<typeof heightFields>;

/** The files of a DEM, each in its place, and how they hold heights. */
export async function heightFiles(
  config: HeightsConfig,
  inputs: Inputs,
): Promise<{ files: RasterFile[]; encoding: Encoding }> {
  const found = await within('path', () => inputs.rasters(config.path, config.raw));
  const encoding = config.encoding ?? (config.band === 0 ? encodingOf(found[0]) : 'plain');
  if (config.cell_size !== null && found.length > 1)
    refuse('cell_size', 'would put every tile in one place; give each a world file');
  const files = found.map((file) => placed(file, config.cell_size, encoding));
  const unplaced = files.length > 1 && files.find(({ georeferenced }) => !georeferenced);
  if (unplaced) refuse('path', `${unplaced.name} has no georeferencing, so its place among the tiles is unknown`);
  return { files, encoding };
}

function placed(file: NamedRaster, cellM: number | null, encoding: Encoding): RasterFile {
  const { width, height } = file.grid;
  if (cellM !== null) {
    if (file.georeferenced) refuse('cell_size', `${file.name} has cells of its own size; pixel_size resamples them`);
    const transform = [(-width * cellM) / 2, cellM, 0, (height * cellM) / 2, 0, -cellM] as const;
    return { ...file, grid: { width, height, transform }, crs: undefined, georeferenced: true };
  }
  if (file.georeferenced) return file;
  const grid = encoding === 'plain' ? undefined : webTileGrid(file.path, file.grid);
  if (grid) return { ...file, grid, crs: webMercatorCrs(), georeferenced: true };
  if (file.isPicture)
    refuse('cell_size', `${file.name} has no georeferencing; give the side of its cells in metres, or a world file`);
  return file;
}

/** One for each of a DEM's files. */
export async function heightBands(
  config: HeightsConfig,
  { body, inputs }: { body: Body; inputs: Inputs },
): Promise<Band[]> {
  if (config.cell_size !== null && body.whole)
    refuse('cell_size', 'is for a plane; on a whole body, place the map with a world file in degrees');
  const { files, encoding } = await heightFiles(config, inputs);
  const bands: Band[] = [];
  for (const file of files) {
    checkBand(file, config.band);
    bands.push(encoding === 'plain' ? await plainHeights(file, config, body) : packedHeights(file, config, encoding));
  }
  return bands;
}

function blanking(read: (tile: Tile) => Float64Array, noData: number, { cellType }: Pick<RasterFile, 'cellType'>) {
  return (tile: Tile) => {
    const values = read(tile);
    blankNoData(values, storedNoData(noData, cellType), cellType);
    return values;
  };
}

function packedHeights(file: RasterFile, config: HeightsConfig, packing: Exclude<Encoding, 'plain'>): Band {
  if (!holdsColours(file)) refuse('encoding', `${file.name} does not have the three bands of bytes that RGB needs`);
  const needless = config.band
    ? 'band'
    : (['height_range', 'height_unit'] as const).find((field) => config[field] !== null);
  if (needless) refuse(needless, `does not apply to ${file.name}, whose colours are metres packed as ${packing}`);
  const metres = unpacked(file, packing);
  const read =
    config.no_data === null
      ? metres
      : blanking(metres, config.no_data, { cellType: { format: SAMPLE_FORMATS.float, bits: 64 } });
  return scaled({ ...file, read }, config.scale ?? 1, config.offset ?? 0);
}

/** The scale and offset that stretch a type's whole range over these heights. */
function stretch({ cellType: { format, bits } }: RasterFile, [lowM, highM]: number[]): Pair {
  const span = format === SAMPLE_FORMATS.float ? 1 : 2 ** bits - 1;
  const scale = (highM - lowM) / span;
  return [scale, format === SAMPLE_FORMATS.signed ? lowM + scale * 2 ** (bits - 1) : lowM];
}

/** A picture's integers are shades, and so are its floats if they keep from 0 to 1. */
function holdsShades(file: RasterFile, band: number): boolean {
  if (!file.isPicture || file.scaleOf(band) !== 1 || file.unitOf(band)) return false;
  if (file.cellType.format !== SAMPLE_FORMATS.float) return true;
  return !surveyOf(file.grid).some((tile) => file.read(band, tile).some((value) => value < -0.01 || value > 1.01));
}

async function scalingOf(file: RasterFile, config: HeightsConfig, datumM: Pair | undefined): Promise<Pair> {
  const { band, height_range: rangeM } = config;
  if (rangeM) {
    const rival = (['scale', 'offset', 'height_unit'] as const).find((field) => config[field] !== null);
    if (rival) refuse(rival, 'cannot go with height_range, which already says what the values mean');
    if (rangeM[0] === rangeM[1]) refuse('height_range', 'must give two different heights');
    return stretch(file, rangeM);
  }
  const [scale, offset] = [file.scaleOf(band), file.offsetOf(band)];
  const isTold = config.scale !== null || config.height_unit !== null;
  if (!isTold && holdsShades(file, band))
    refuse(
      'height_range',
      `${file.name} is a heightmap, whose values have no unit; give the heights of its black and white, or a scale`,
    );
  const isRadiusInKm = datumM && Math.abs((1000 * offset) / datumM[0] - 1) < 0.001 && offset > 200;
  const needsUnit = config.scale === null || (config.offset === null && offset !== 0);
  const unit = config.height_unit ?? (needsUnit ? await statedUnit(file, band) : undefined);
  const unitM = METRES_IN[unit ?? (isRadiusInKm ? 'kilometre' : 'metre')];
  const statedScale = config.scale === null ? null : config.scale * METRES_IN[config.height_unit ?? 'metre'];
  return [statedScale ?? scale * unitM, config.offset ?? offset * unitM];
}

/** The mean and least radius of the body or, where that is a plane, of the file's own datum. */
async function datumOf(file: RasterFile, body: Body): Promise<Pair | undefined> {
  if (body.whole) return [body.meanRadiusM, body.meanRadiusM / body.stretch];
  return (body.projection ?? (await projectionOfFile(file)))?.radiiM;
}

/** An offset this large can only be the radius that heights are measured from. */
const LEAST_DATUM_OFFSET_M = 200_000;

async function plainHeights(file: RasterFile, config: HeightsConfig, body: Body): Promise<Band> {
  const { band, no_data: noData } = config;
  const datumM = await datumOf(file, body);
  const [scale, offset] = await scalingOf(file, config, datumM);
  const isScaled =
    file.isPicture || config.height_range !== null || (config.scale ?? file.scaleOf(band)) !== 1 || offset !== 0;
  const read =
    noData === null ? withoutMarks(file, band, isScaled) : blanking((tile) => file.read(band, tile), noData, file);
  const heights = scaled({ ...file, read }, scale, offset);
  if (config.offset !== null || config.height_range || (!datumM && offset < LEAST_DATUM_OFFSET_M)) return heights;
  return aboveDatum(heights, datumM ?? [offset, offset]);
}
