import { InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';

export const damaged = (file: InputFile, fault: string): InputError =>
  new InputError(`this TIFF is damaged: ${fault}; download or export it again`, { file: file.name });

export const truncated = (file: InputFile, part: string): InputError =>
  new InputError(`this TIFF is truncated: it ends before ${part} does; download or copy it again`, { file: file.name });

/** For a sound file that GDAL can turn into one that is read here. */
export const unsupported = (file: InputFile, feature: string, command = 'gdal_translate -co TILED=YES'): InputError =>
  new InputError(`${feature} cannot be read; convert the file with: ${command} in.tif out.tif`, { file: file.name });
