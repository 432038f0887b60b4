import { basename, dirname, resolve } from 'node:path';
import { type Files, type InputFile, memoryFile } from '../../core/input/files.ts';
import type { Picture } from '../../painting/picture/picture.ts';
import { DiskFiles, pathFrom } from '../../runtime/disk.ts';

/** What is in memory alone, by the whole path that it stands at. */
export type Held = Record<string, Uint8Array | Picture>;

/** The disk, with some files in front of it. */
export class HeldFiles extends DiskFiles {
  declare readonly decode: Files['decode'];

  constructor(
    folder: string,
    private readonly held: Held,
  ) {
    super(folder);
    const { decode } = this;
    this.decode = async (file) => {
      const found = held[file.name];
      return found && 'rgba' in found ? found : (decode as NonNullable<Files['decode']>)(file);
    };
  }

  override list(typed: string): readonly string[] {
    const folder = resolve(pathFrom(this.folder, typed));
    const names = Object.keys(this.held).flatMap((path) => (dirname(path) === folder ? basename(path) : []));
    return [...names, ...super.list(typed)];
  }

  override open(typed: string): InputFile {
    const path = resolve(pathFrom(this.folder, typed));
    const found = this.held[path];
    return found ? memoryFile(path, 'rgba' in found ? found.rgba : found) : super.open(typed);
  }
}
