import type { Files } from '../core/input/files.ts';
import type { RasterFile } from '../formats/raster/file.ts';
import type { RawLayout } from '../formats/raster/raw.ts';

/** A raster file, and its path as the config spells it or as its pattern found it. */
export type NamedRaster = RasterFile & { readonly path: string };

/** A config's input files. Each raster is opened once, so that all who read it share its decoded blocks. */
export class Inputs {
  private readonly opened = new Map<string, Promise<NamedRaster[]>>();

  constructor(readonly files: Files) {}

  /** @internal One raster, or all that a pattern names. */
  rasters(path: string, raw: RawLayout | null = null): Promise<NamedRaster[]> {
    const open = async () => (await import('../formats/raster/open.ts')).openRasterFiles(path, this.files, raw);
    const key = JSON.stringify([path, raw]);
    const rasters = this.opened.get(key) ?? open();
    this.opened.set(key, rasters);
    return rasters;
  }
}
