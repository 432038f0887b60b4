/** Cloud-optimised GeoTIFF: all directories, then the overviews from the smallest up, then the raster itself. */
import { tileCount } from '../../core/geometry/grid.ts';
import type { RevisableFile } from '../../core/input/files.ts';
import { BIG_TIFF, CLASSIC_TIFF, type Flavour } from './tags.ts';
import { georeferenceFields, imageFields, type TiffLayout, type TileEncoder, TileIndex } from './write.ts';
import { encodeDirectory, encodeHeader, type Field } from './write-directory.ts';
import { levelSizes, Overviews } from './write-overviews.ts';

const REDUCED_IMAGE = 1;
const COPY_BYTES = 2 ** 23;

/** GDAL's note of the layout, straight after the header. GDAL needs the last space, to turn NO into YES in place. */
const PROMISES = `LAYOUT=IFDS_BEFORE_DATA
BLOCK_ORDER=ROW_MAJOR
BLOCK_LEADER=SIZE_AS_UINT4
BLOCK_TRAILER=LAST_4_BYTES_REPEATED
KNOWN_INCOMPATIBLE_EDITION=NO
 `;
const LAYOUT_NOTE = new TextEncoder().encode(
  `GDAL_STRUCTURAL_METADATA_SIZE=${String(PROMISES.length).padStart(6, '0')} bytes\n${PROMISES}`,
);

interface Level {
  readonly size: { width: number; height: number };
  /** Its tiles, from the start of the file, until `finish` gives them their place. */
  readonly file: RevisableFile;
  readonly index: TileIndex;
}

/** Takes encoded tiles row by row, and writes them to an empty file as they are. Only overviews are encoded here. */
export class CogWriter {
  private readonly levels: Level[];
  private readonly overviews: Overviews[];

  constructor(
    private readonly file: RevisableFile,
    private readonly layout: TiffLayout,
    encode: TileEncoder,
    /** The size from which the file is a BigTIFF. */
    private readonly bigFromBytes = 2 ** 32,
  ) {
    const { grid, tileSize, bands } = layout;
    const sizes = levelSizes(grid, tileSize);
    this.levels = sizes.map((size, level) => ({
      size,
      file: level === 0 ? file : file.spool(),
      index: new TileIndex(tileCount(size, tileSize), bands),
    }));
    this.overviews = Array.from(
      { length: bands },
      (_, band) =>
        new Overviews(sizes, tileSize, (level, index, values, tile) =>
          this.store(level, index, band, encode(values, tile)),
        ),
    );
  }

  /** `half` is the tile's values, `halved`. */
  add(tileIndex: number, band: number, bytes: Uint8Array, half: Float32Array): void {
    this.store(0, tileIndex, band, bytes);
    this.overviews[band].add(0, tileIndex, half);
  }

  private store(level: number, tileIndex: number, band: number, bytes: Uint8Array): void {
    const { file, index } = this.levels[level];
    file.append(new Uint8Array(Uint32Array.of(bytes.length).buffer));
    index.add(tileIndex, band, file.size, bytes.length);
    // Not `append`, since a stopped run would look for these bytes here after `finish` had moved them.
    file.patch(file.size, bytes);
    file.append(bytes.subarray(-4));
  }

  finish(): void {
    const { file, levels } = this;
    const tileBytes = levels.map((level) => level.file.size);
    const bytesFrom = (level: number) => tileBytes.slice(level).reduce((sum, bytes) => sum + bytes, 0);
    // A head's length does not depend on where the tiles start.
    const headBytes = (flavour: Flavour) => this.head(flavour, tileBytes).reduce((sum, { length }) => sum + length, 0);
    const flavour = headBytes(CLASSIC_TIFF) + bytesFrom(0) >= this.bigFromBytes ? BIG_TIFF : CLASSIC_TIFF;
    const firstTileAt = headBytes(flavour);
    const starts = levels.map((_, level) => firstTileAt + bytesFrom(level + 1));
    // The raster's tiles move up within their own file, last first, so the disk never holds them twice.
    for (const [level, { file: from }] of levels.entries()) {
      for (let end = tileBytes[level]; end > 0; end -= COPY_BYTES) {
        const offset = Math.max(0, end - COPY_BYTES);
        file.patch(starts[level] + offset, from.read(offset, end - offset));
      }
    }
    let at = 0;
    for (const piece of this.head(flavour, starts)) {
      file.patch(at, piece);
      at += piece.length;
    }
  }

  /** All that comes before the tiles, given where those of each level start. */
  private head(flavour: Flavour, starts: number[]): Uint8Array[] {
    const headerBytes = 2 * flavour.wordBytes;
    const note = new Uint8Array(LAYOUT_NOTE.length + (LAYOUT_NOTE.length % 2));
    note.set(LAYOUT_NOTE);
    let offset = headerBytes + note.length;
    const pieces = [encodeHeader(flavour, offset).subarray(0, headerBytes), note];
    for (const [level, { size, index }] of this.levels.entries()) {
      const own: Field[] =
        level === 0 ? georeferenceFields(this.layout) : [['NewSubfileType', 'long', [REDUCED_IMAGE]]];
      const fields = [...own, ...imageFields(this.layout, size), ...index.fields(flavour, starts[level])];
      const directory = encodeDirectory(flavour, offset, fields, level < this.levels.length - 1);
      pieces.push(directory);
      offset += directory.length;
    }
    return pieces;
  }
}
