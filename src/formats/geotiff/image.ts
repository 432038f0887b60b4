/** One image of a TIFF, read by window through a bounded cache. */
import { byteLengthOf, Cache, reserveCache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { loadDecompressor } from './decompress.ts';
import type { Directory } from './directory.ts';
import { damaged } from './faults.ts';
import { copyInto, type Decompress, withRoom } from './room.ts';
import { type StoredValues, swapByteOrder, undoIntegerPredictor } from './samples.ts';
import { rowsOf, type Structure } from './structure.ts';
import { COMPRESSIONS, PREDICTORS } from './tags.ts';

const PIECE_BYTES = 2 ** 16;

/**
 * The unit of reading and caching is a piece. A compressed block is one piece. An uncompressed block, which may be the
 * whole file, is cut into runs of rows or parts of a row, each one read of the file.
 */
export class Image {
  private readonly pieceWidth: number;
  private readonly pieceHeight: number;
  private readonly piecesAcross: number;
  private readonly piecesPerBlock: number;
  private readonly pieces = new Cache<number, StoredValues>(byteLengthOf);

  static async open(tags: Directory, structure: Structure): Promise<Image> {
    return new Image(tags, structure, await loadDecompressor(tags, structure));
  }

  private constructor(
    private readonly tags: Directory,
    private readonly structure: Structure,
    private readonly decompress: Decompress,
  ) {
    const { blockWidth, blockHeight, blockRowBytes, compression } = structure;
    const rowsThatFit = compression === COMPRESSIONS.none ? PIECE_BYTES / blockRowBytes : blockHeight;
    // A multiple of eight pixels ends on a byte, even in a mask.
    this.pieceWidth = Math.min(blockWidth, 8 * Math.ceil((blockWidth * rowsThatFit) / 8));
    this.pieceHeight = Math.min(blockHeight, Math.ceil(rowsThatFit));
    this.piecesAcross = Math.ceil(blockWidth / this.pieceWidth);
    this.piecesPerBlock = this.piecesAcross * Math.ceil(blockHeight / this.pieceHeight);
  }

  /** A window of one band as stored, with `absent` where a sparse file has no block. */
  read(band: number, tile: Tile, absent: number): Float64Array {
    const { blockWidth, blockHeight, blocksAcross, blocksDown, interleave, byteCounts } = this.structure;
    const { pieceWidth, pieceHeight } = this;
    const plane = Math.floor(band / interleave);
    const out = new Float64Array(tile.width * tile.height);
    this.makeRoomFor(tile);

    for (let y = 0, height = 0; y < tile.height; y += height) {
      const row = (tile.row + y) % blockHeight;
      const blockRow = plane * blocksDown + Math.floor((tile.row + y) / blockHeight);
      height = Math.min(tile.height - y, blockHeight - row, pieceHeight - (row % pieceHeight));
      for (let x = 0, width = 0; x < tile.width; x += width) {
        const column = (tile.column + x) % blockWidth;
        const block = blockRow * blocksAcross + Math.floor((tile.column + x) / blockWidth);
        width = Math.min(tile.width - x, blockWidth - column, pieceWidth - (column % pieceWidth));

        const samples = byteCounts[block] === 0 ? undefined : this.pieceAt(block, column, row);
        const stride = this.rowSamples();
        let from = (row % pieceHeight) * stride + (column % pieceWidth) * interleave + (band % interleave);
        for (let i = 0, to = y * tile.width + x; i < height; i++, from += stride, to += tile.width) {
          if (!samples) out.fill(absent, to, to + width);
          else if (interleave === 1) out.set(samples.subarray(from, from + width), to);
          else for (let j = 0; j < width; j++) out[to + j] = samples[from + j * interleave];
        }
      }
    }
    return out;
  }

  /** Samples from one row of a block to the next, counting the bits that pad a mask's rows. */
  private rowSamples(): number {
    return (this.structure.blockRowBytes * 8) / this.structure.sample.bits;
  }

  /**
   * Windows side by side share the same wide strips, so the cache grows to hold a window's height of pieces, which
   * would otherwise be decoded again for the next.
   */
  private makeRoomFor(tile: Tile): void {
    const { interleave, sample, height, width } = this.structure;
    const rows = Math.min(height, tile.height + 2 * this.pieceHeight);
    const columns = Math.min(width, 2 * this.pieceWidth);
    reserveCache(rows * columns * interleave * Math.ceil(sample.bits / 8));
  }

  /** The piece that holds a pixel of a block. */
  private pieceAt(block: number, column: number, row: number): StoredValues {
    const across = Math.floor(column / this.pieceWidth);
    const down = Math.floor(row / this.pieceHeight);
    const key = block * this.piecesPerBlock + down * this.piecesAcross + across;
    return this.pieces.remember(key, () => this.load(block, across, down));
  }

  private load(block: number, across: number, down: number): StoredValues {
    const { structure, pieceWidth, pieceHeight } = this;
    const { offsets, byteCounts, blockRowBytes, interleave, sample } = structure;
    const { file } = this.tags;
    const rows = Math.min(pieceHeight, rowsOf(structure, block) - down * pieceHeight);
    if (structure.compression !== COMPRESSIONS.none) {
      // No scheme doubles its data, so a wild byte count need not be believed.
      const stored = file.read(
        offsets[block],
        Math.min(byteCounts[block], 2 * structure.blockLimitBytes + PIECE_BYTES),
      );
      return this.toSamples(this.expand(stored, rows), rows);
    }
    const pieceRowBytes = Math.ceil((pieceWidth * interleave * sample.bits) / 8);
    const offset = offsets[block] + down * pieceHeight * blockRowBytes + across * pieceRowBytes;
    const length = rows * Math.min(pieceRowBytes, blockRowBytes - across * pieceRowBytes);
    return this.toSamples(new Uint8Array(file.read(offset, length)), rows);
  }

  /** The first rows of a compressed block, in a buffer of their own. */
  private expand(stored: Uint8Array, rows: number): Uint8Array<ArrayBuffer> {
    const { blockRowBytes, blockLimitBytes } = this.structure;
    const length = rows * blockRowBytes;
    let bytes: Uint8Array | undefined;
    try {
      bytes = this.decompress(stored, blockLimitBytes);
    } catch {
      // Each library has its own way to fail, and all are reported alike below.
    }
    if (!bytes || bytes.length < length) throw damaged(this.tags.file, 'a strip or tile does not decompress');
    const isExact = bytes.buffer.byteLength === length;
    return isExact ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes.subarray(0, length));
  }

  private toSamples(bytes: Uint8Array<ArrayBuffer>, rows: number): StoredValues {
    const { predictor, sample, blockWidth, blockRowBytes, interleave } = this.structure;
    const sampleBytes = sample.bits / 8;
    if (predictor === PREDICTORS.float) {
      // Its byte planes are in the same order in files of either endianness.
      withRoom(bytes.length + blockRowBytes, (memory) => {
        const copy = copyInto(memory, bytes);
        const planes = memory.reserve(blockRowBytes);
        memory.kernels.undoFloatPredictor({
          rows: copy,
          width: blockWidth,
          height: rows,
          samplesPerPixel: interleave,
          sampleBytes,
          planes,
        });
        bytes.set(copy);
      });
    } else if (!this.tags.littleEndian && sampleBytes > 1) {
      swapByteOrder(bytes, sampleBytes);
    }
    if (predictor === PREDICTORS.integer)
      undoIntegerPredictor(bytes.buffer, sample.bits, this.rowSamples(), interleave);
    return sample.from(bytes.buffer);
  }
}
