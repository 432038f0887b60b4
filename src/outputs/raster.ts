/** What all GeoTIFF outputs share. */
import { type Grid, type Tile, tileAt, tileCount } from '../bodies/grid.ts';
import { GeoTiffWriter, type TiffLayout, tileEncoder } from '../formats/geotiff/write.ts';
import { refuse } from '../input/errors.ts';
import { integer, oneOf, type Values } from '../input/fields.ts';
import { scratch } from '../kernels/memory.ts';
import { type Coverage, type OutputPlan, pathField, regionField, type Scene } from './output.ts';

/** A tile's heights must fit in kernel memory. */
const MAX_TILE_SIZE = 4096;
/** A part holds about this many samples: enough to outweigh the trip between threads. */
const SAMPLES_PER_PART = 2 ** 18;
const ENCODING_NS = { none: 3, lzw: 25, deflate: 60 };

export const rasterFields = {
  path: pathField('The GeoTIFF to write'),
  region: regionField,
  compression: oneOf(
    {
      none: 'The fastest, and the largest.',
      lzw: 'Lossless, quick, and read by nearly everything.',
      deflate: 'Lossless, slower, and smaller.',
      packbits: 'Cannot be written.',
    },
    'lzw',
    'How tiles are packed.',
  ),
  tile_size: integer(
    { default: 256, min: 16, unit: 'px' },
    `Side of the file's tiles: a multiple of 16, up to ${MAX_TILE_SIZE}.`,
  ),
};

export interface RasterContent {
  coverage: Coverage & { grid: Grid };
  bands: number;
  bandNames?: string[];
  costNs: number;
  /** One tile's values, an array for each band. They may lie in kernel memory, which is freed afterwards. */
  valuesOf(tile: Tile): Float64Array[];
}

export async function planRaster(
  config: Values<typeof rasterFields>,
  scene: Scene,
  content: RasterContent,
): Promise<OutputPlan<Uint8Array[][]>> {
  const { path, compression, tile_size: tileSize } = config;
  if (compression === 'packbits')
    refuse('compression', 'packbits can be read but not written; use lzw, deflate or none');
  if (tileSize % 16 !== 0 || tileSize > MAX_TILE_SIZE)
    refuse('tile_size', `must be a multiple of 16 up to ${MAX_TILE_SIZE}, not ${tileSize}`);
  const { coverage, bands, bandNames } = content;
  const { grid } = coverage;
  const noData = scene.baseGrid ? Number.NaN : undefined;
  const layout: TiffLayout = { grid, bands, bandNames, tileSize, compression, crs: scene.crs, noData };
  const encode = await tileEncoder(layout);
  const tiles = tileCount(grid, tileSize);
  const perPart = Math.ceil(SAMPLES_PER_PART / tileSize ** 2);
  return {
    paths: [path],
    coverage,
    partCount: Math.ceil(tiles / perPart),
    costNs: grid.width * grid.height * (content.costNs + bands * ENCODING_NS[compression]),
    bytesPerPart: perPart * tileSize ** 2 * bands * 24,
    part: (index) =>
      Array.from({ length: Math.min(perPart, tiles - index * perPart) }, (_, step) => {
        const tile = tileAt(grid, tileSize, index * perPart + step);
        return scratch.scoped(() => content.valuesOf(tile).map((values) => encode(values, tile)));
      }),
    async write(parts, create) {
      const writer = new GeoTiffWriter(create(path), layout);
      let tile = 0;
      for await (const part of parts) {
        for (const encoded of part) {
          for (const [band, bytes] of encoded.entries()) writer.add(tile, band, bytes);
          tile++;
        }
      }
      writer.finish();
    },
  };
}
