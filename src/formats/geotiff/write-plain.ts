/** A TIFF of floats in strips, which lies nowhere: for a camera's depths and ids. Strips are packed apart from it. */
import type { OutputFile } from '../../core/input/files.ts';
import { CLASSIC_TIFF, COMPRESSIONS, SAMPLE_FORMATS } from './tags.ts';
import { alignedToWord, encodeDirectory, encodeHeader, HEADER_BYTES } from './write-directory.ts';

const [MIN_IS_BLACK, RGB] = [1, 2];

export interface PlainLayout {
  readonly width: number;
  readonly height: number;
  /** The bands of a pixel lie together. */
  readonly bands: 1 | 3;
  /** Float64 is for ids, which repeat and so are deflated. Float32 is left as it is. */
  readonly bits: 32 | 64;
  readonly rowsPerStrip: number;
}

export function plainStrip(values: Float32Array | Float64Array): Uint8Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  if (values instanceof Float32Array) return bytes;
  return new Uint8Array(process.getBuiltinModule('node:zlib').deflateSync(bytes, { level: 1 }));
}

/** Takes an image's strips from the top. */
export class PlainTiffWriter {
  private readonly offsets: number[] = [];
  private readonly lengths: number[] = [];

  constructor(
    private readonly file: OutputFile,
    private readonly layout: PlainLayout,
  ) {
    file.append(new Uint8Array(HEADER_BYTES));
  }

  add(strip: Uint8Array): void {
    this.offsets.push(this.file.size);
    this.lengths.push(strip.length);
    this.file.append(strip);
  }

  finish(): void {
    const { file } = this;
    const { width, height, bands, bits, rowsPerStrip } = this.layout;
    const offset = alignedToWord(file.size);
    file.append(new Uint8Array(offset - file.size));
    file.append(
      encodeDirectory(CLASSIC_TIFF, offset, [
        ['ImageWidth', 'long', [width]],
        ['ImageLength', 'long', [height]],
        ['BitsPerSample', 'short', new Array(bands).fill(bits)],
        ['SampleFormat', 'short', new Array(bands).fill(SAMPLE_FORMATS.float)],
        ['SamplesPerPixel', 'short', [bands]],
        ['PlanarConfiguration', 'short', [1]],
        ['PhotometricInterpretation', 'short', [bands === 3 ? RGB : MIN_IS_BLACK]],
        ['Compression', 'short', [bits === 64 ? COMPRESSIONS.deflate : COMPRESSIONS.none]],
        ['RowsPerStrip', 'long', [rowsPerStrip]],
        ['StripOffsets', 'long', this.offsets],
        ['StripByteCounts', 'long', this.lengths],
      ]),
    );
    file.patch(0, encodeHeader(CLASSIC_TIFF, offset));
  }
}
