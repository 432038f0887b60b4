/** The header and directories of a little-endian TIFF. */
import { BIG_TIFF, FIELD_TYPES, type Flavour, TAGS, type Tag } from './tags.ts';

const ENCODINGS = {
  ascii: (values: ArrayLike<number>) => new Uint8Array(values),
  short: (values: ArrayLike<number>) => new Uint16Array(values),
  long: (values: ArrayLike<number>) => new Uint32Array(values),
  long8: (values: ArrayLike<number>) => BigUint64Array.from(values, BigInt),
  double: (values: ArrayLike<number>) => new Float64Array(values),
};

export type Field = readonly [tag: Tag, type: keyof typeof ENCODINGS, values: ArrayLike<number>];

/** Room for either flavour's header. */
export const HEADER_BYTES = 16;

export const alignedToWord = (offset: number): number => 8 * Math.ceil(offset / 8);

function setWord(view: DataView, at: number, value: number, { wordBytes }: Flavour): void {
  if (wordBytes === 8) view.setBigUint64(at, BigInt(value), true);
  else view.setUint32(at, value, true);
}

export function encodeHeader(flavour: Flavour, directoryOffset: number): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  bytes.set(new TextEncoder().encode('II'));
  bytes[2] = flavour.version;
  if (flavour === BIG_TIFF) bytes[4] = flavour.wordBytes;
  setWord(new DataView(bytes.buffer), flavour.wordBytes, directoryOffset, flavour);
  return bytes;
}

/**
 * A directory that will lie at `offset`, followed by the values too long for their entries and, with `hasNext`, by
 * another directory. Empty fields are left out.
 */
export function encodeDirectory(
  flavour: Flavour,
  offset: number,
  fields: readonly Field[],
  hasNext = false,
): Uint8Array {
  const { countBytes, entryBytes, wordBytes } = flavour;
  const entries = fields
    .filter(([, , values]) => values.length > 0)
    .sort(([a], [b]) => TAGS[a] - TAGS[b])
    .map(([tag, type, values]) => ({ tag, type, values, data: new Uint8Array(ENCODINGS[type](values).buffer) }));
  const spillOf = ({ length }: Uint8Array) => (length > wordBytes ? alignedToWord(length) : 0);
  let spillAt = alignedToWord(countBytes + entries.length * entryBytes + wordBytes);
  const bytes = new Uint8Array(entries.reduce((size, { data }) => size + spillOf(data), spillAt));
  const view = new DataView(bytes.buffer);

  view.setUint16(0, entries.length, true);
  if (hasNext) setWord(view, countBytes + entries.length * entryBytes, offset + bytes.length, flavour);
  for (const [index, { tag, type, values, data }] of entries.entries()) {
    const at = countBytes + index * entryBytes;
    const valueAt = at + 4 + wordBytes;
    view.setUint16(at, TAGS[tag], true);
    view.setUint16(at + 2, FIELD_TYPES[type], true);
    setWord(view, at + 4, values.length, flavour);
    if (spillOf(data) > 0) setWord(view, valueAt, offset + spillAt, flavour);
    bytes.set(data, spillOf(data) > 0 ? spillAt : valueAt);
    spillAt += spillOf(data);
  }
  return bytes;
}
