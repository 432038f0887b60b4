/**
 * GDAL, compiled to WebAssembly by gdal3.js. Its wrapper is passed over, because that finds its own files only below the
 * working folder, lets GDAL see just one folder and write in it, and misses some errors.
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { InputError } from '../../core/input/errors.ts';
import { type FileSystem, mountDisk } from './mount.ts';

interface Module {
  FS: FileSystem;
  ENV: Record<string, string>;
  ccall(name: string, returns: 'number' | null, types: string[], values: unknown[]): number;
  UTF8ToString(address: number): string;
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, address: number, limit: number): void;
  setValue(address: number, value: number, type: '*'): void;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

const SETTINGS = {
  PROJ_LIB: '/.gdal/share/proj',
  GDAL_DATA: '/.gdal/share/gdal',
  GDAL_CACHEMAX: '64',
  GDAL_NUM_THREADS: '0',
  // A folder may hold thousands of tiles.
  GDAL_DISABLE_READDIR_ON_OPEN: 'TRUE',
  GDAL_MAX_DATASET_POOL_SIZE: '32',
  GTIFF_REPORT_COMPD_CS: 'YES',
};
const OPEN_RASTER_OR_SAY_WHY = 0x42;

export type Gdal = Awaited<ReturnType<typeof loadGdal>>;

export async function loadGdal() {
  const require = createRequire(import.meta.url);
  const locateFile = (name: string) => require.resolve(`gdal3.js/dist/package/${name}`);
  let faults: string[] = [];
  const module: Module = await require('gdal3.js/build/package/gdal3WebAssembly.js')({
    locateFile,
    getPreloadedPackage: (path: string) => readFileSync(path).buffer,
    preRun: [({ ENV }: Module) => Object.assign(ENV, SETTINGS)],
    print() {},
    printErr: (line: string) => line.startsWith('ERROR') && faults.push(line.replace(/^ERROR \d+: /, '')),
  });
  const { FS } = module;
  // Out of the way of the disk's own /usr.
  FS.rename('/usr', '/.gdal');
  const disk = mountDisk(FS, (message) => faults.push(message));

  const call = (name: string, ...values: (string | number)[]) =>
    module.ccall(
      name,
      'number',
      values.map((value) => typeof value),
      values,
    );
  call('GDALAllRegister');

  /** The result of a call that gives 0 or logs an error if it fails. */
  function checked(work: () => number, mayLog = false): number {
    faults = [];
    const result = work();
    if (result !== 0 && (mayLog || faults.length === 0)) return result;
    throw new InputError(
      disk
        .inWords(faults[0] ?? 'GDAL gives no reason')
        .slice(0, 400)
        .replace(/\.$/, ''),
    );
  }

  /** Runs one of GDAL's programs, with its arguments made into its options. */
  function withOptions(program: string, words: (string | number)[], work: (options: number) => number): number {
    const list = module._malloc(4 * words.length + 4);
    const texts = words.map(String).map((word) => {
      const bytes = module.lengthBytesUTF8(word) + 1;
      const address = module._malloc(bytes);
      module.stringToUTF8(word, address, bytes);
      return address;
    });
    for (const [index, address] of [...texts, 0].entries()) module.setValue(list + 4 * index, address, '*');
    const options = call(`${program}OptionsNew`, list, 0);
    try {
      return options && work(options);
    } finally {
      call(`${program}OptionsFree`, options);
      for (const address of [list, ...texts]) module._free(address);
    }
  }

  return {
    FS,
    disk,
    open: (path: string) => checked(() => call('GDALOpenEx', path, OPEN_RASTER_OR_SAY_WHY, 0, 0, 0), true),
    close: (dataset: number) => void call('GDALClose', dataset),
    configure: (name: string, value: string) => void call('CPLSetConfigOption', name, value),
    /** What `gdalinfo -json` prints. */
    info(dataset: number, ...words: string[]): unknown {
      const text = checked(
        () => withOptions('GDALInfo', ['-json', ...words], (options) => call('GDALInfo', dataset, options)),
        true,
      );
      const info = module.UTF8ToString(text);
      module._free(text);
      return JSON.parse(info);
    },
    translate(dataset: number, path: string, words: (string | number)[]): void {
      checked(() =>
        withOptions('GDALTranslate', words, (options) => {
          const made = call('GDALTranslate', path, dataset, options, 0);
          if (made) call('GDALClose', made);
          return made;
        }),
      );
    },
  };
}
