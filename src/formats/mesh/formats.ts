import { InputError } from '../../core/input/errors.ts';
import { extensionOf } from '../../core/input/files.ts';

export type MeshFormat = 'glb' | 'gltf' | 'obj' | 'stl' | 'ply' | 'icq' | 'tab' | 'plt' | 'txt';
export type UpAxis = 'y' | 'z';

/** Terrane's own frames are z-up. In a y-up file the point (x, y, z) is stored as (x, z, -y). */
export const UP_AXIS: Record<MeshFormat, UpAxis> = {
  glb: 'y',
  gltf: 'y',
  obj: 'y',
  stl: 'z',
  ply: 'z',
  icq: 'z',
  tab: 'z',
  plt: 'z',
  txt: 'z',
};

/** The format that a path's extension names, which must be one of those given. */
export function meshFormatOf<Format extends MeshFormat>(path: string, formats: readonly Format[]): Format {
  const format = formats.find((name) => `.${name}` === extensionOf(path));
  if (format) return format;
  const endings = formats.map((name) => `.${name}`);
  throw new InputError(`${JSON.stringify(path)} must end in ${endings.slice(0, -1).join(', ')} or ${endings.at(-1)}`);
}
