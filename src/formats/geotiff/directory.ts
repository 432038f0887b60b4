/** The tags of a TIFF's images. Nothing is allocated for a value until it is known to lie inside the file. */
import { InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { damaged, truncated } from './faults.ts';
import { BIG_TIFF, CLASSIC_TIFF, FIELD_TYPES, type Flavour, TAGS, type Tag } from './tags.ts';

const MAX_ENTRIES = 4096;
const MAX_VALUES = 2 ** 24;

type Getter = (view: DataView, at: number, littleEndian: boolean) => number;

/** Exact up to 2^53, and beyond the end of any file after that. */
const getUint64: Getter = (view, at, little) =>
  view.getUint32(little ? at : at + 4, little) + 2 ** 32 * view.getUint32(little ? at + 4 : at, little);

const UNSIGNED: Record<number, Getter> = {
  1: (view, at) => view.getUint8(at),
  2: (view, at, little) => view.getUint16(at, little),
  4: (view, at, little) => view.getUint32(at, little),
  8: getUint64,
};

const TYPES: Record<number, { bytes: number; get: Getter } | undefined> = {
  [FIELD_TYPES.byte]: { bytes: 1, get: UNSIGNED[1] },
  [FIELD_TYPES.ascii]: { bytes: 1, get: UNSIGNED[1] },
  [FIELD_TYPES.short]: { bytes: 2, get: UNSIGNED[2] },
  [FIELD_TYPES.long]: { bytes: 4, get: UNSIGNED[4] },
  [FIELD_TYPES.long8]: { bytes: 8, get: UNSIGNED[8] },
  [FIELD_TYPES.float]: { bytes: 4, get: (view, at, little) => view.getFloat32(at, little) },
  [FIELD_TYPES.double]: { bytes: 8, get: (view, at, little) => view.getFloat64(at, little) },
};

function viewOf(file: InputFile, offset: number, length: number, part: string): DataView {
  if (offset + length > file.size) throw truncated(file, part);
  const bytes = file.read(offset, length);
  return new DataView(bytes.buffer, bytes.byteOffset, length);
}

const SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];
const signatureOf = (file: InputFile): string => String.fromCharCode(...file.read(0, 4));
export const isTiff = (file: InputFile): boolean => SIGNATURES.includes(signatureOf(file));

export class Directory {
  /** Where each tag's entry begins in `table`. */
  private readonly entries = new Map<number, number>();
  private readonly table: DataView;

  static first(file: InputFile): Directory {
    const signature = signatureOf(file);
    if (!SIGNATURES.includes(signature)) {
      throw new InputError('not a TIFF file; convert it with: gdal_translate -of GTiff in out.tif', {
        file: file.name,
      });
    }
    const littleEndian = signature.startsWith('II');
    const flavour = signature.includes('+') ? BIG_TIFF : CLASSIC_TIFF;
    const { wordBytes } = flavour;
    const offset = UNSIGNED[wordBytes](viewOf(file, wordBytes, wordBytes, 'its header'), 0, littleEndian);
    if (offset === 0) throw damaged(file, 'it was never finished');
    return new Directory(file, littleEndian, flavour, offset);
  }

  private constructor(
    readonly file: InputFile,
    readonly littleEndian: boolean,
    private readonly flavour: Flavour,
    offset: number,
  ) {
    const { countBytes, entryBytes, wordBytes } = flavour;
    const count = UNSIGNED[countBytes](viewOf(file, offset, countBytes, 'its directory'), 0, littleEndian);
    if (count > MAX_ENTRIES) throw damaged(file, 'its directory is not a list of tags');
    this.table = viewOf(file, offset + countBytes, count * entryBytes + wordBytes, 'its directory');
    for (let at = 0; at < count * entryBytes; at += entryBytes) {
      const tag = this.table.getUint16(at, littleEndian);
      if (!this.entries.has(tag)) this.entries.set(tag, at);
    }
  }

  /** The file's next image, such as an overview or a mask. */
  next(): Directory | undefined {
    const offset = this.wordAt(this.table.byteLength - this.flavour.wordBytes);
    return offset === 0 ? undefined : new Directory(this.file, this.littleEndian, this.flavour, offset);
  }

  has(tag: Tag): boolean {
    return this.entries.has(TAGS[tag]);
  }

  /** A tag's values; none if it is absent. */
  numbers(tag: Tag): Float64Array {
    const at = this.entries.get(TAGS[tag]);
    if (at === undefined) return new Float64Array(0);
    const { file, table, littleEndian } = this;
    const type = TYPES[table.getUint16(at + 2, littleEndian)];
    const count = this.wordAt(at + 4);
    if (!type || count > MAX_VALUES) throw damaged(file, `its ${tag} tag has an impossible type or length`);
    const valueAt = at + 4 + this.flavour.wordBytes;
    const length = count * type.bytes;
    const view =
      length <= this.flavour.wordBytes
        ? new DataView(table.buffer, table.byteOffset + valueAt, length)
        : viewOf(file, this.wordAt(valueAt), length, `its ${tag} tag`);
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) values[i] = type.get(view, i * type.bytes, littleEndian);
    return values;
  }

  /** The values of a tag that counts or measures. */
  integers(tag: Tag): Float64Array {
    const values = this.numbers(tag);
    if (values.every((value) => Number.isInteger(value) && value >= 0)) return values;
    throw damaged(this.file, `its ${tag} tag is not whole numbers`);
  }

  /** A tag that must be above zero, and must be present unless it has a default. */
  positive(tag: Tag, fallback?: number): number {
    const value = this.integers(tag).at(0) ?? fallback;
    if (!value) throw damaged(this.file, `its ${tag} tag is missing or zero`);
    return value;
  }

  text(tag: Tag): string {
    return new TextDecoder().decode(new Uint8Array(this.numbers(tag))).split('\0', 1)[0];
  }

  private wordAt(at: number): number {
    return UNSIGNED[this.flavour.wordBytes](this.table, at, this.littleEndian);
  }
}
