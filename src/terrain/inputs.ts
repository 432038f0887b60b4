import type { GeoTiff } from '../formats/geotiff/read.ts';
import type { Files } from '../input/files.ts';

/** A config's input files. Each raster is opened once, so that all who read it share its decoded blocks. */
export class Inputs {
  private readonly rasters = new Map<string, Promise<GeoTiff>>();

  constructor(readonly files: Files) {}

  /** @internal */
  raster(path: string): Promise<GeoTiff> {
    const open = async () => (await import('../formats/geotiff/read.ts')).openGeoTiff(this.files.open(path));
    const raster = this.rasters.get(path) ?? open();
    this.rasters.set(path, raster);
    return raster;
  }
}
