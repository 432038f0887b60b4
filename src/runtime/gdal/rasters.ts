/** What GDAL's thread does: it describes rasters, and converts the windows that are asked for. */
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { byteLengthOf, Cache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { InputError, rewriteRefusal } from '../../core/input/errors.ts';
import { withSlashes } from '../../core/input/files.ts';
import { onFile } from '../disk.ts';
import type { Gdal } from './emscripten.ts';
import type { Description, GdalTasks } from './messages.ts';
import { checkSampleType, countsFromOne, labelledUnit, type PdsLabel } from './pds-label.ts';
import { blankGaps, changesValues, placesOfSources } from './vrt.ts';

/** What is used of `gdalinfo -json`. */
interface Info {
  driverShortName: string;
  files?: string[];
  size: [number, number];
  bands: { type: string; unit?: string; noDataValue?: unknown; mask?: object; colorTable?: object }[];
  metadata?: { 'json:PDS'?: PdsLabel };
}

interface Source {
  readonly description: Description;
  readonly stamp: string;
  readonly info: Info;
  /** For a mosaic, the cells that it has sources for. */
  readonly covered: Tile[] | undefined;
  /** What GDAL opens, and how its bands are then to be taken. */
  path: string;
  expansion: string[];
  needsSpilling: boolean;
}

const PICTURES = ['PNG', 'JPEG', 'WEBP', 'BMP', 'GIF', 'BIGGIF', 'PNM'];
/** These can be read only from their start, so one that outgrows GDAL's cache is copied to a tiled file first. */
const SEQUENTIAL = [...PICTURES, 'XYZ'];
const MAX_UNSPILLED_BYTES = 24 * 2 ** 20;
const HGT_RULE = 'an SRTM tile is named for its south-west corner, as N46E007.hgt is, and holds 1201² or 3601² cells';
const GZIP = '/vsigzip/';
const MAX_OPEN = 8;
const FLOAT32_HOLDS = ['Byte', 'Int8', 'Int16', 'UInt16', 'Float32'];
const ONE_CELL = '<VRTDataset rasterXSize="1" rasterYSize="1"><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>';

const bytesOf = ({ size: [width, height], bands }: Info): number =>
  bands.reduce((sum, { type }) => sum + (width * height * Number(/\d+/.exec(type)?.[0] ?? 8)) / 8, 0);

const hasVoids = ({ noDataValue, mask, colorTable }: Info['bands'][number]): boolean =>
  (noDataValue ?? mask) !== undefined && !colorTable;

function stampOf(files: readonly string[]): string {
  const stats = files.map((path) => onFile(path, () => statSync(path)));
  return stats.map(({ size, mtimeMs }) => `${size} ${mtimeMs}`).join();
}

export class Rasters implements GdalTasks {
  private readonly sources: Source[] = [];
  private readonly byKey = new Map<string, Source>();
  /** Datasets by their sources, the longest unused first. */
  private readonly open = new Map<Source, number>();
  private readonly windows = new Cache<string, Float32Array | Float64Array>(byteLengthOf);
  private readonly cellsByCrs = new Map<string, Uint8Array>();
  private hasSpilled = false;

  constructor(
    private readonly gdal: Gdal,
    private readonly spillFolder: string,
  ) {}

  /** `siblings` are the names beside it that may be its side files. */
  describe({ path, siblings }: { path: string; siblings: string[] }): Description {
    const key = JSON.stringify([path, siblings]);
    const known = this.byKey.get(key);
    if (known && known.stamp === stampOf(known.description.files)) return known.description;
    const source = rewriteRefusal(
      () => this.using(this.inside(path), (dataset) => this.sourceOf(path, dataset)),
      (error) => (/\.hgt\b/i.test(path) && /not recognized/.test(error.reason) ? new InputError(HGT_RULE) : error),
    );
    this.byKey.set(key, source);
    this.sources.push(source);
    return source.description;
  }

  read({ id, band, tile }: { id: number; band: number; tile: Tile }): Float32Array | Float64Array {
    const key = JSON.stringify([id, band, tile]);
    return this.windows.get(key) ?? this.windows.set(key, this.convert(this.sources[id], band, tile));
  }

  cellWithCrs({ text }: { text: string }): Uint8Array {
    const path = `${this.gdal.disk.scratch}/crs.prj`;
    const make = (dataset: number) => {
      this.gdal.FS.writeFile(path, text);
      // The prefix admits the old Esri lines of keywords, as well as their names in WKT.
      const crs = /^(Projection\s|\w+CS\[)/.test(text) && !text.includes('AUTHORITY[') ? `ESRI::${path}` : path;
      return this.translated(dataset, ['-of', 'GTiff', '-a_srs', crs]);
    };
    const cell = this.cellsByCrs.get(text) ?? this.using(ONE_CELL, make);
    this.cellsByCrs.set(text, cell);
    return cell;
  }

  private inside = (path: string) => (/\.gz$/i.test(path) ? GZIP : '') + this.gdal.disk.inside(path);

  private using<Result>(path: string, work: (dataset: number) => Result): Result {
    const dataset = this.gdal.open(path);
    try {
      return work(dataset);
    } finally {
      this.gdal.close(dataset);
    }
  }

  private infoOf = (dataset: number) => this.gdal.info(dataset, '-mdd', 'json:PDS', '-norat', '-nogcp') as Info;

  /** With those of a VRT's sources, which may have headers or sources of their own. */
  private filesOf({ driverShortName, files = [] }: Info, found = new Set<string>()): Set<string> {
    for (const [index, path] of files.entries()) {
      if (found.has(path)) continue;
      found.add(path);
      if (driverShortName === 'VRT' && index > 0 && !/\.(tiff?|xml|ovr|msk)$/i.test(path))
        this.filesOf(this.using(path, this.infoOf), found);
    }
    return found;
  }

  /** GDAL's copy of a cell has no unit, nor has a mosaic that of its sources. */
  private unitsOf({ driverShortName, bands, files = [], metadata }: Info): string[] {
    const [own, first] = files.filter((path) => !/\.(xml|ovr|msk)$/i.test(path));
    const inherits = driverShortName === 'VRT' && first && !changesValues(readFileSync(this.onDisk(own), 'latin1'));
    const unit = inherits ? this.unitsOf(this.using(first, this.infoOf))[0] : labelledUnit(metadata?.['json:PDS']);
    return bands.map((band) => band.unit || unit);
  }

  private onDisk = (path: string) => this.gdal.disk.inWords(withSlashes(path).replace(GZIP, ''));

  private sourceOf(path: string, dataset: number): Source {
    const info = this.infoOf(dataset);
    const {
      driverShortName: driver,
      size: [width, height],
      bands,
    } = info;
    if (bands.length === 0) throw new InputError('it holds no raster, or several; take one out with gdal_translate');
    const isPicture = PICTURES.includes(driver);
    // A palette is only a way to make a picture smaller.
    const expansion = isPicture && bands[0].colorTable ? ['-expand', 'rgba'] : [];
    const files = [...new Set([path, ...Array.from(this.filesOf(info), this.onDisk)])];
    this.checkWhole(dataset, info, path);
    checkSampleType(info.metadata?.['json:PDS'], bands[0].type);
    const description: Description = {
      id: this.sources.length,
      files,
      width,
      height,
      isPicture,
      declaresVoids: bands.some(hasVoids),
      units: this.unitsOf(info),
      countsFromOne: countsFromOne(info.metadata?.['json:PDS']),
      firstCell: this.translated(dataset, ['-of', 'GTiff', '-srcwin', 0, 0, 1, 1, '-mask', 'none', ...expansion]),
    };
    const needsSpilling = expansion.length > 0 || (SEQUENTIAL.includes(driver) && bytesOf(info) > MAX_UNSPILLED_BYTES);
    const covered = driver === 'VRT' ? placesOfSources(readFileSync(path, 'latin1')) : undefined;
    return { description, stamp: stampOf(files), info, covered, path: this.inside(path), expansion, needsSpilling };
  }

  /** GDAL reads zeros past the end of a raw file, unless it goes by whole rows; for ENVI it does so even then. */
  private checkWhole(dataset: number, info: Info, path: string): void {
    const {
      driverShortName: driver,
      size: [width, height],
      bands,
    } = info;
    const cutShort = () => new InputError('it ends before its last row does; download or copy it again');
    if (driver === 'ENVI' && statSync(path).size < bytesOf(info)) throw cutShort();
    if ([...SEQUENTIAL, 'VRT', 'AAIGrid'].includes(driver)) return;
    this.gdal.configure('GDAL_ONE_BIG_READ', 'NO');
    try {
      const last = ['-of', 'MEM', '-b', bands.length, '-srcwin', width - 1, height - 1, 1, 1];
      rewriteRefusal(() => this.gdal.translate(dataset, '', last), cutShort);
    } finally {
      this.gdal.configure('GDAL_ONE_BIG_READ', 'AUTO');
    }
  }

  private translated(dataset: number, words: (string | number)[]): Uint8Array<ArrayBuffer> {
    const { FS, disk } = this.gdal;
    try {
      this.gdal.translate(dataset, `${disk.scratch}/out`, words);
      return FS.readFile(`${disk.scratch}/out`);
    } finally {
      for (const name of FS.readdir(disk.scratch)) if (!name.startsWith('.')) FS.unlink(`${disk.scratch}/${name}`);
    }
  }

  private spill(source: Source): void {
    const { FS, disk } = this.gdal;
    if (!this.hasSpilled) {
      onFile(this.spillFolder, () => mkdirSync(this.spillFolder, { mode: 0o700 }));
      FS.mount(FS.filesystems.NODEFS, { root: this.spillFolder }, disk.spill);
      this.hasSpilled = true;
    }
    const path = `${disk.spill}/${source.description.id}.tif`;
    const words = ['-of', 'GTiff', '-co', 'TILED=YES', ...source.expansion];
    this.using(source.path, (dataset) => this.gdal.translate(dataset, path, words));
    Object.assign(source, { path, needsSpilling: false });
  }

  private datasetOf(source: Source): number {
    if (source.needsSpilling) this.spill(source);
    const dataset = this.open.get(source) ?? this.gdal.open(source.path);
    this.open.delete(source);
    this.open.set(source, dataset);
    for (const [oldest, handle] of this.open) {
      if (this.open.size <= MAX_OPEN) break;
      this.gdal.close(handle);
      this.open.delete(oldest);
    }
    return dataset;
  }

  private convert(source: Source, band: number, tile: Tile): Float32Array | Float64Array {
    const { column, row, width, height } = tile;
    if (source.stamp !== stampOf(source.description.files)) throw new InputError('it changed while it was in use');
    const isExpanded = source.expansion.length > 0;
    const stored = source.info.bands[isExpanded ? 0 : band];
    const isSingle = FLOAT32_HOLDS.includes(stored.type);
    const { buffer } = this.translated(this.datasetOf(source), [
      ...['-of', 'ENVI', '-co', 'INTERLEAVE=BSQ', '-ot', isSingle ? 'Float32' : 'Float64'],
      // The values need no place, and ENVI cannot hold every one.
      ...['-a_ullr', 0, 1, 1, 0, '-a_srs', 'LOCAL_CS["none"]', '-a_nodata', 'none'],
      ...['-srcwin', column, row, width, height],
      ...['-b', band + 1, ...(isExpanded || hasVoids(stored) ? ['-b', `mask,${band + 1}`] : []), '-mask', 'none'],
    ]);
    const both = isSingle ? new Float32Array(buffer) : new Float64Array(buffer);
    const values = both.slice(0, width * height);
    for (let i = values.length; i < both.length; i++) if (both[i] === 0) values[i - values.length] = Number.NaN;
    if (source.covered) blankGaps(values, tile, source.covered);
    return values;
  }
}
