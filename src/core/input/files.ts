import { InputError } from './errors.ts';

/** A file to read. Reads are synchronous, because a height query must not wait on an event loop. */
export interface InputFile {
  /** What messages call it. */
  readonly name: string;
  readonly size: number;
  /** The bytes from `offset`: fewer than `length` only where the file ends. Do not change them. */
  read(offset: number, length: number): Uint8Array;
}

/** Where the files that a config names come from. */
export interface Files {
  /** Opens a path as the config spells it, or throws an `InputError`. */
  open(path: string): InputFile;
  /** The names in a folder, which is empty or ends in a slash. Those of folders end in one too. None if it is absent. */
  list(folder: string): readonly string[];
  /** @internal Absent in a browser. */
  readonly gdal?: GdalReader;
  /** @internal Decodes a PNG or JPEG. Absent in a browser. */
  readonly decode?: (file: InputFile) => Promise<{ name: string; width: number; height: number; rgba: Uint8Array }>;
}

/** @internal Reads what the engine has no reader of its own for. */
export interface GdalReader {
  open(path: string): Promise<GdalRaster>;
  /** A GeoTIFF of one cell, in the CRS that a file's text describes. */
  cellWithCrs(text: string, file: string): Promise<Uint8Array>;
}

/** @internal */
export interface GdalRaster {
  /** As a GeoTIFF, which then tells the whole raster's bands, placement and CRS. */
  readonly firstCell: Uint8Array;
  readonly width: number;
  readonly height: number;
  readonly isPicture: boolean;
  readonly declaresVoids: boolean;
  /** Of each band; empty if it has none. */
  readonly units: readonly string[];
  /** Whether its label numbers cells from 1, so that GDAL places it a cell too far up and left. */
  readonly countsFromOne: boolean;
  /** Stored values, with NaN for no data. */
  read(band: number, tile: Record<'column' | 'row' | 'width' | 'height', number>): Float32Array | Float64Array;
}

/** A file being written. It takes its name only once the whole run has succeeded. */
export interface OutputFile {
  /** The bytes written so far. */
  readonly size: number;
  append(data: Uint8Array | string): void;
  /** Replaces bytes already written, such as an index in a header. */
  patch(offset: number, bytes: Uint8Array): void;
}

/** One whose bytes can be rearranged before it is done. Patching past its end lengthens it. */
export interface RevisableFile extends OutputFile {
  read(offset: number, length: number): Uint8Array;
  /** Another file on the same disk, which is thrown away at the end. */
  spool(): RevisableFile;
  /** Says that it is whole. A job may then write more files than can be open at once. */
  close(): void;
}

/** Bytes that a part has left on the disk, since they are too many to pass between threads. */
export interface Spooled {
  readonly spooled: string;
  readonly length: number;
  readonly checksum: number;
}

export interface Spool {
  put(pieces: readonly Uint8Array[]): Spooled;
  open(spooled: Spooled): InputFile;
}

export function memoryFile(name: string, bytes: Uint8Array): InputFile {
  return { name, size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** A fixed set of files, by the paths that a config gives them. */
export function knownFiles(paths: readonly string[], open: (path: string) => InputFile): Files {
  const known = new Map(paths.map((path) => [withSlashes(path), path]));
  const listed = new Map<string, string[]>();
  const namesIn = (folder: string) =>
    [...known.keys()]
      .filter((path) => path.startsWith(folder))
      .map((path) => path.slice(folder.length).replace(/\/.*/s, '/'));
  return {
    open(path) {
      const spelt = known.get(withSlashes(path));
      if (spelt === undefined) throw new InputError('no such file', { file: path }, 'file_not_found');
      return open(spelt);
    },
    list(folder) {
      const names = listed.get(folder) ?? [...new Set(namesIn(folder))];
      listed.set(folder, names);
      return names;
    },
  };
}

/** The same files, for a document in another folder. `folder` is empty or ends in a slash. */
export function filesUnder(files: Files, folder: string): Files {
  const under = (path: string) => (/^([\\/]|\w:)/.test(path) ? path : folder + path);
  const { gdal } = files;
  return {
    open: (path) => files.open(under(path)),
    list: (path) => files.list(under(path)),
    decode: files.decode,
    gdal: gdal && { open: (path) => gdal.open(under(path)), cellWithCrs: (text, file) => gdal.cellWithCrs(text, file) },
  };
}

/** Files held in memory. */
export const memoryFiles = (contents: Record<string, Uint8Array>): Files =>
  knownFiles(Object.keys(contents), (path) => memoryFile(path, contents[path]));

/** A path may have been typed on Windows. */
export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** Each listing by its names in lower case, so that a thousand tiles do not search it a thousand times. */
const spellings = new WeakMap<readonly string[], Map<string, string>>();

/**
 * The path of a file that goes with another: the first that exists with one of these endings in place of its
 * extension. Old archives mix upper and lower case, so any will do.
 */
export function pathBeside(files: Files, path: string, ...endings: string[]): string | undefined {
  const spelt = withSlashes(path);
  const folder = spelt.slice(0, spelt.lastIndexOf('/') + 1);
  const stem = spelt.slice(folder.length, spelt.length - extensionOf(spelt).length);
  const names = files.list(folder);
  const byLowerCase = spellings.get(names) ?? new Map(names.map((name) => [name.toLowerCase(), name]));
  spellings.set(names, byLowerCase);
  for (const ending of endings) {
    const name = byLowerCase.get((stem + ending).toLowerCase());
    if (name !== undefined) return folder + (names.includes(stem + ending) ? stem + ending : name);
  }
  return undefined;
}

/** A whole text file, which must be UTF-8 and no larger than the limit. */
export function readText(file: InputFile, limitMegabytes: number): string {
  if (file.size > limitMegabytes * 2 ** 20) {
    throw new InputError(`larger than the limit of ${limitMegabytes} MB for this kind of file`, { file: file.name });
  }
  const text = new TextDecoder().decode(file.read(0, file.size));
  if (text.includes('\0')) throw new InputError('not UTF-8 text; save it with the UTF-8 encoding', { file: file.name });
  return text;
}

/** The lower-case extension of a path, with its dot; empty if it has none. */
export const extensionOf = (path: string): string => /\.[^./\\]*$/.exec(path)?.[0].toLowerCase() ?? '';
