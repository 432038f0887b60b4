/** Shows GDAL the whole disk, read-only, through Emscripten's file system. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { type InputFile, withSlashes } from '../../core/input/files.ts';
import { diskFile } from '../disk.ts';

interface Node {
  mode: number;
  path: string;
  node_ops: object;
  stream_ops: object;
}

interface Stream {
  node: Node;
  position: number;
  shared: { file: InputFile };
}

export interface FileSystem {
  root: Node;
  filesystems: { NODEFS: object };
  ErrnoError: new (code: number) => Error;
  createNode(parent: Node, name: string, mode: number): Node;
  mount(type: object, options: { root: string }, path: string): void;
  mkdir(path: string): Node;
  rmdir(path: string): void;
  rename(from: string, to: string): void;
  readdir(path: string): string[];
  unlink(path: string): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array | string): void;
}

const [NO_SUCH_FILE, FAILED_READ, READ_ONLY] = [44, 29, 69];
const [FOLDER, FILE] = [0o40555, 0o100444];
/** Holds each drive or share, by its encoded name. */
const DRIVES = '/.drives';
const DRIVE_IN_TEXT = /\/\.drives\/([^/]+)\//g;

const TEXT_FILE = /\.(asc|txt|xyz|grd|hdr|prj|lbl|vrt)$/i;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Notepad may start a text file with a mark, which hides its first word from GDAL. */
function withoutMark(file: InputFile): InputFile {
  const { length } = BYTE_ORDER_MARK;
  if (!TEXT_FILE.test(file.name) || file.read(0, length).join() !== BYTE_ORDER_MARK.join()) return file;
  return { ...file, size: file.size - length, read: (offset, count) => file.read(offset + length, count) };
}

export function mountDisk(FS: FileSystem, onFault: (message: string) => void) {
  const fail = (code: number): never => {
    throw new FS.ErrnoError(code);
  };
  const statsOf = (path: string) => (existsSync(path) ? statSync(path) : fail(NO_SUCH_FILE));
  const reading = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      onFault((error as Error).message);
      return fail(FAILED_READ);
    }
  };
  const nodeAt = (parent: Node, name: string, path: string): Node =>
    Object.assign(FS.createNode(parent, name, statsOf(path).isDirectory() ? FOLDER : FILE), {
      path,
      node_ops: nodeOperations,
      stream_ops: streamOperations,
    });
  const nodeOperations = {
    // A VRT from Windows has backslashes.
    lookup: (parent: Node, name: string) => nodeAt(parent, name, join(parent.path, withSlashes(name))),
    getattr: ({ path, mode }: Node) => Object.assign(statsOf(path), { mode }),
    readdir: ({ path }: Node) => reading(() => readdirSync(path)),
    mknod: () => fail(READ_ONLY),
  };
  const streamOperations = {
    open({ node, shared }: Stream) {
      if (node.mode === FILE) shared.file = reading(() => withoutMark(diskFile(node.path)));
    },
    read({ shared }: Stream, memory: Int8Array, at: number, length: number, position: number) {
      const bytes = reading(() => shared.file.read(position, length));
      memory.set(bytes, at);
      return bytes.length;
    },
    llseek: ({ shared, position }: Stream, offset: number, from: number) =>
      offset + [0, position, shared.file?.size][from],
  };

  const findIn = (folder: Node, pathOf: (name: string) => string) => {
    folder.node_ops = {
      ...folder.node_ops,
      lookup: (parent: Node, name: string) => nodeAt(parent, name, pathOf(name)),
    };
  };
  findIn(FS.mkdir(DRIVES), decodeURIComponent);
  // A VRT may name its sources by absolute paths.
  for (const own of ['/home/web_user', '/home', '/tmp']) FS.rmdir(own);
  const [scratch, spill] = ['/.scratch', '/.spill'];
  for (const path of [scratch, spill]) FS.mkdir(path);
  findIn(FS.root, (name) => (/^[a-z]:$/i.test(name) ? `${name}/` : `/${name}`));

  return {
    /** A folder in memory, and an empty one to mount a real folder on. */
    scratch,
    spill,
    /** What GDAL calls a file. */
    inside(path: string): string {
      const whole = resolve(path);
      const { root } = parse(whole);
      return `${DRIVES}/${encodeURIComponent(root)}/${withSlashes(whole.slice(root.length))}`;
    },
    /** A text from GDAL, with paths as the system spells them. */
    inWords: (text: string): string => text.replace(DRIVE_IN_TEXT, (_, root) => decodeURIComponent(root)),
  };
}
