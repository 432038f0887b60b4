/** What all GeoTIFF outputs share. */
import { type Grid, type Tile, tileAt, tileCount } from '../core/geometry/grid.ts';
import { refuse } from '../core/input/errors.ts';
import { boolean, integer, oneOf, type Values } from '../core/input/fields.ts';
import { GeoTiffWriter, type TiffLayout, type TileEncoder, tileEncoder } from '../formats/geotiff/write.ts';
import { CogWriter } from '../formats/geotiff/write-cog.ts';
import { halved } from '../formats/geotiff/write-overviews.ts';
import { batchesOf, forEachBatch, GroundBatch, paste } from '../surface/batch.ts';
import type { Materials } from '../surface/materials.ts';
import type { HeightSource, Patch } from '../terrain/device/ground.ts';
import { BATCH_SIDE } from '../terrain/samples.ts';
import { type Coverage, type OutputPlan, pathField, regionField, type Scene } from './output.ts';

/** Every band of a tile is held at once. */
const MAX_TILE_SIZE = 4096;
/** A part holds about this many samples: enough to outweigh the trip between threads. */
const SAMPLES_PER_PART = 2 ** 18;
/** Or fewer, if they take longer than this, so that threads finish together. */
const PART_NS = 5e7;
/** Square parts have this side while there are enough of them to keep many threads busy. */
const [LARGE_SQUARE, LEAST_SQUARES] = [1024, 32];
const ENCODING_NS = { none: 3, lzw: 25, deflate: 60 };
/** Overviews hold a third as many cells again. */
const COG_FACTOR = 4 / 3;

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
  cog: boolean(false, 'Writes a cloud-optimised GeoTIFF, with averaged overviews. It is about a third larger.'),
};

export interface RasterContent {
  coverage: Coverage & { grid: Grid };
  bands: number;
  bandNames?: readonly string[];
  /** For ids, which float32 cannot hold. Tiles must then be of one batch, with no overviews. */
  isDouble?: boolean;
  /** Whether `valuesOf` reads the ground's heights or cover at all. */
  readsGround: boolean;
  /** Whether it reads the heights and nothing else. */
  isHeights?: boolean;
  /** Given if it reads the cover. */
  materials?: Materials;
  /** Whether it may hold NaN, which is then tagged as no data. The default is whether there is a base. */
  hasVoids?: boolean;
  /** For each sample, beyond the ground's own cost. */
  costNs: number;
  /** One batch's values, an array for each band. They may lie in kernel memory, which is freed afterwards. */
  valuesOf(batch: GroundBatch, tile: Tile): readonly BandValues[];
}

type BandValues = Float64Array | Float32Array;

interface RasterFile extends RasterContent {
  path: string;
  layout: TiffLayout;
  encode: TileEncoder;
  cog: boolean;
}

/** One band of a tile as it is stored and, for overviews, at half its size. */
type EncodedBand = { bytes: Uint8Array; half?: Float32Array };

/** A part holds each band of each file, for each of its tiles. */
export interface RasterPlan extends OutputPlan<EncodedBand[][][]> {
  readonly files: RasterFile[];
  /** Whether the ground is needed for its heights, and for no cover or water. */
  readonly readsOnlyHeights: boolean;
  /** As `part`, for several at once, with heights from another back end. */
  partsFrom(indices: number[], heightsOf: (patches: Patch[]) => Promise<HeightSource>[]): Promise<EncodedBand[][][][]>;
}

export async function planRaster(config: Values<typeof rasterFields>, scene: Scene, content: RasterContent) {
  const { path, compression, tile_size: tileSize, cog } = config;
  if (compression === 'packbits')
    refuse('compression', 'packbits can be read but not written; use lzw, deflate or none');
  if (tileSize % 16 !== 0 || tileSize > MAX_TILE_SIZE)
    refuse('tile_size', `must be a multiple of 16 up to ${MAX_TILE_SIZE}, not ${tileSize}`);
  const { coverage, bands, bandNames, isDouble, hasVoids = scene.baseGrid !== undefined } = content;
  const noData = hasVoids ? Number.NaN : undefined;
  const layout: TiffLayout = {
    grid: coverage.grid,
    bands,
    bandNames,
    isDouble,
    tileSize,
    compression,
    crs: scene.crs,
    noData,
  };
  return planFiles([{ ...content, path, layout, cog, encode: tileEncoder(layout) }]);
}

/** One plan for rasters with the same grid and tiles. Each file's bytes are those it would have had alone. */
export const joinRasters = (plans: RasterPlan[]): RasterPlan => planFiles(plans.flatMap((plan) => plan.files));

/** The side of each part in cells, if parts are squares of tiles and not runs of them. A COG's must come row by row. */
function squareSideOf({
  coverage: { grid, ground, spacingM },
  layout: { tileSize },
  cog,
}: RasterFile): number | undefined {
  if (cog || !ground.layers.some((layer) => layer.prefersSquares && layer.costNs?.(spacingM))) return undefined;
  const side = tileCount(grid, LARGE_SQUARE) >= LEAST_SQUARES ? LARGE_SQUARE : LARGE_SQUARE / 2;
  return tileSize * Math.ceil(side / tileSize);
}

function planFiles(files: RasterFile[]): RasterPlan {
  const [{ coverage, layout }] = files;
  const { grid, ground, spacingM } = coverage;
  const { tileSize } = layout;
  const materials = files.find((file) => file.materials)?.materials;
  const tiles = tileCount(grid, tileSize);
  const sum = (each: (file: RasterFile) => number) => files.reduce((all, file) => all + each(file), 0);
  const groundNs = files.some((file) => file.readsGround) ? ground.costNs(spacingM) : 0;
  const ownNs = sum(
    (file) => file.costNs + file.bands * ENCODING_NS[file.layout.compression] * (file.cog ? COG_FACTOR : 1),
  );
  const sampleNs = groundNs + (materials?.costNs(spacingM) ?? 0) + ownNs;
  const perStrip = Math.ceil(Math.min(SAMPLES_PER_PART, PART_NS / sampleNs) / tileSize ** 2);
  const squareSide = squareSideOf(files[0]);
  const perPart = squareSide ? (squareSide / tileSize) ** 2 : perStrip;
  const squareOf = (part: number) => (squareSide ? tileAt(grid, squareSide, part) : undefined);
  const tilesOf = (part: number): Tile[] => {
    const square = squareOf(part);
    if (!square) {
      const length = Math.min(perPart, tiles - part * perPart);
      return Array.from({ length }, (_, step) => tileAt(grid, tileSize, part * perPart + step));
    }
    return Array.from({ length: tileCount(square, tileSize) }, (_, step) => {
      const tile = tileAt(square, tileSize, step);
      return { ...tile, column: square.column + tile.column, row: square.row + tile.row };
    });
  };
  return {
    files,
    readsOnlyHeights:
      files.some((file) => file.isHeights) && files.every((file) => file.isHeights || !file.readsGround),
    paths: files.map(({ path }) => path),
    coverage,
    shareKey: JSON.stringify([grid, tileSize, squareSide]),
    partCount: squareSide ? tileCount(grid, squareSide) : Math.ceil(tiles / perPart),
    costNs: grid.width * grid.height * sampleNs,
    bytesPerPart: perPart * tileSize ** 2 * (12 + 12 * sum((file) => file.bands)),
    part: (index) => tilesOf(index).map((tile) => encodeTile(files, materials, tile, undefined, squareOf(index))),
    async partsFrom(indices, heightsOf) {
      const wanted = indices.flatMap(tilesOf);
      const coming = heightsOf(wanted.flatMap((tile) => batchesOf(grid, tile)));
      const encoded: EncodedBand[][][] = [];
      for (const tile of wanted)
        encoded.push(
          encodeTile(files, materials, tile, await Promise.all(coming.splice(0, tileCount(tile, BATCH_SIDE)))),
        );
      return indices.map((index) => encoded.splice(0, tilesOf(index).length));
    },
    async write(parts, create) {
      const writers = files.map(({ path, layout, encode, cog }) =>
        cog ? new CogWriter(create(path), layout, encode) : new GeoTiffWriter(create(path), layout),
      );
      let index = 0;
      for await (const part of parts) {
        for (const [step, { column, row }] of tilesOf(index++).entries()) {
          const tile = (row / tileSize) * Math.ceil(grid.width / tileSize) + column / tileSize;
          for (const [file, bands] of part[step].entries()) {
            for (const [band, { bytes, half }] of bands.entries())
              writers[file].add(tile, band, bytes, half as Float32Array);
          }
        }
      }
      for (const writer of writers) writer.finish();
    },
  };
}

/** `heights`, if given, are those of the tile's batches. `sweep` is the part that it belongs to. */
function encodeTile(
  files: RasterFile[],
  materials: Materials | undefined,
  tile: Tile,
  heights?: HeightSource[],
  sweep?: Tile,
): EncodedBand[][] {
  const { grid, ground, spacingM } = files[0].coverage;
  const encode = (values: (readonly BandValues[])[]) =>
    values.map((bands, file) =>
      bands.map((band) => ({
        bytes: files[file].encode(band, tile),
        half: files[file].cog ? halved(band, tile) : undefined,
      })),
    );
  // A tile of one batch is encoded where it lies. A larger one is gathered outside kernel memory, which it could fill.
  const isOneBatch = tileCount(tile, BATCH_SIDE) === 1;
  const newBands = ({ bands }: RasterFile) =>
    Array.from({ length: bands }, () => new Float32Array(tile.width * tile.height));
  const whole = isOneBatch ? [] : files.map(newBands);
  let encoded: EncodedBand[][] | undefined;
  forEachBatch(
    ground,
    grid,
    tile,
    spacingM,
    (samples, part, index) => {
      const batch = new GroundBatch(samples, ground, materials, heights?.[index]);
      const placed = { ...part, column: tile.column + part.column, row: tile.row + part.row };
      const values = files.map((file) => file.valuesOf(batch, placed));
      if (isOneBatch) encoded = encode(values);
      for (const [file, bands] of whole.entries()) {
        for (const [index, band] of bands.entries()) paste(values[file][index], part, band, tile.width);
      }
    },
    sweep,
  );
  return encoded ?? encode(whole);
}
