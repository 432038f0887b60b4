import { dirname, relative, resolve } from 'node:path';
import { extensionOf, type Files, type GdalReader, pathBeside, withSlashes } from '../../core/input/files.ts';
import { askGdal, gdalReadyFor } from './thread.ts';

/** People name the large file, but GDAL opens a planetary archive's image only by its label. */
const LABELLED = ['.img', '.dat', '.raw'];

export function gdalReader(files: Files): GdalReader {
  return {
    async open(typed) {
      const isLabelled = LABELLED.includes(extensionOf(typed)) && !pathBeside(files, typed, '.hdr');
      const spelt = withSlashes((isLabelled && pathBeside(files, typed, '.lbl')) || typed);
      const { name } = files.open(spelt);
      const folder = spelt.slice(0, spelt.lastIndexOf('/') + 1);
      const [stem] = spelt.slice(folder.length).split('.');
      const siblings = files.list(folder).filter((each) => each.startsWith(`${stem}.`));
      await gdalReadyFor(name);
      const { id, files: parts, ...facts } = askGdal('describe', { path: resolve(name), siblings }, name);
      // Named from the config's own path, so that another machine knows them for the same inputs.
      for (const part of parts) {
        const way = withSlashes(relative(dirname(resolve(name)), part));
        files.open(/^[a-z]:|^\//i.test(way) ? way : folder + way);
      }
      return { ...facts, read: (band, tile) => askGdal('read', { id, band, tile }, name) };
    },
    async cellWithCrs(text, file) {
      await gdalReadyFor(file);
      return askGdal('cellWithCrs', { text }, file);
    },
  };
}
