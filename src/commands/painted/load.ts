/** A painted world's files, from disk. */

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { refuse, within } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { refuseUnread } from '../../core/input/unread.ts';
import { type Heightmap, plainPainting, readHeightmap } from '../../painting/heightmap.ts';
import type { Picture } from '../../painting/picture/picture.ts';
import { readPicture, type SizeCheck } from '../../painting/picture/read.ts';
import type { Sheets } from '../../painting/plan/planner.ts';
import { type Manifest, manifestSchema } from '../../painting/settings/manifest.ts';
import { readWorld } from '../../painting/settings/read-world.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import { DiskFiles, diskFile, pathFrom } from '../../runtime/disk.ts';

/** What the command line may put in place of the manifest's values. */
export interface Overrides {
  seed?: number;
  massifKm?: number;
  marginKm?: number;
}

export interface LoadedWorld {
  /** The manifest's, where results go. */
  readonly folder: string;
  readonly settings: WorldSettings;
  /** Every file read so far, which no output may replace. */
  readonly inputs: ReadonlySet<string>;
  /** The overlay's picture, unread, if there is one yet. It then counts among the inputs. */
  findOverlay(onWarning?: (message: string) => void): InputFile | null;
  readSheets(
    onWarning?: (message: string) => void,
    options?: { blankOverlay?: boolean; checkSize?: SizeCheck },
  ): Promise<Sheets>;
  /** Refuses a field of the manifest that its options never read. Opening a stored bake does not ask. */
  refuseUnread(): void;
  /** Runs work that may refuse a field of the manifest or of the legend, and adds that file's name and line. */
  locating<Result>(work: () => Result): Result;
}

/** Opens the file that a field of a document names. A fault in doing so is reported at that field. */
const fileNamed = (document: JsonDocument, field: string[], typed: string) =>
  document.locating(() => within(field, () => diskFile(pathFrom(dirname(document.name), typed))));

const overridden = (manifest: Manifest, { seed, massifKm, marginKm }: Overrides): Manifest => ({
  ...manifest,
  seed: seed ?? manifest.seed,
  planet: {
    ...manifest.planet,
    massif_wavelength_km: massifKm ?? manifest.planet.massif_wavelength_km,
    margin_km: marginKm ?? manifest.planet.margin_km,
  },
});

/** `read` may put a document that is being edited in place of its file. */
export function loadWorld(manifestPath: string, overrides: Overrides = {}, read = JsonDocument.read): LoadedWorld {
  const document = read(diskFile(manifestPath));
  const files = new DiskFiles(dirname(manifestPath));
  const { settings, documents, locating } = readWorld(document, files, read);
  const inputs = files.opened.add(manifestPath);
  const openNamed = (...place: Parameters<typeof fileNamed>) => {
    const file = fileNamed(...place);
    inputs.add(file.name);
    return file;
  };
  const manifest = overridden(settings.manifest, overrides);
  const { planet } = manifest;
  const { legend, overlayLegend } = settings;

  async function openHeightmap(path: string): Promise<Heightmap> {
    const { openRasterFiles } = await import('../../formats/raster/open.ts');
    openNamed(document, ['planet', 'heightmap'], path);
    const [file] = await openRasterFiles(path, files, null);
    return locating(() => readHeightmap(file, planet));
  }

  async function readPainting(heightmap: Heightmap | null, checkSize?: SizeCheck): Promise<Picture> {
    if (planet.template) return readPicture(openNamed(document, ['planet', 'template'], planet.template), checkSize);
    if (legend.image) return readPicture(openNamed(documents.legend, ['image'], legend.image), checkSize);
    if (heightmap) return plainPainting(heightmap, legend, planet.heightmap as string);
    return document.locating(() =>
      refuse(['planet', 'template'], 'missing; name the painting here, or as the legend\'s "image"'),
    );
  }

  function findOverlay(onWarning?: (message: string) => void): InputFile | null {
    if (planet.overlay) return openNamed(document, ['planet', 'overlay'], planet.overlay);
    if (!overlayLegend?.image || !documents.overlayLegend) return null;
    // An overlay legend may name the sheet that it will have before anything is painted on it.
    const path = pathFrom(dirname(documents.overlayLegend.name), overlayLegend.image);
    inputs.add(path);
    if (existsSync(path)) return diskFile(path);
    onWarning?.(`the overlay legend names ${path}, which does not exist yet, so the overlay is blank`);
    return null;
  }

  return {
    folder: dirname(manifestPath),
    inputs,
    settings: { ...settings, manifest },
    findOverlay,
    async readSheets(onWarning, options) {
      const heightmap = planet.heightmap ? await openHeightmap(planet.heightmap) : null;
      const sheet = options?.blankOverlay ? null : findOverlay(onWarning);
      const [painting, overlay] = await Promise.all([
        readPainting(heightmap, options?.checkSize),
        sheet && readPicture(sheet),
      ]);
      return { painting, overlay, heightmap };
    },
    refuseUnread: () => document.locating(() => refuseUnread(manifestSchema, document.value, manifest)),
    locating,
  };
}
