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
}

/** A file being written. It takes its name only once the whole run has succeeded. */
export interface OutputFile {
  /** Bytes so far. */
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
}

export function memoryFile(name: string, bytes: Uint8Array): InputFile {
  return { name, size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** Files held in memory, by the paths that a config gives them. */
export function memoryFiles(contents: Record<string, Uint8Array>): Files {
  return {
    open(path) {
      if (!Object.hasOwn(contents, path)) throw new InputError('no such file', { file: path });
      return memoryFile(path, contents[path]);
    },
  };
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
