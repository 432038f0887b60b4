import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { setValue } from '../../../core/input/json-patch.ts';
import { STARTER_OVERLAY_LEGEND } from '../../../painting/start/world-files.ts';
import { lastNumber, numberedName } from '../../../runtime/folders.ts';
import { writeNewFile } from '../../../runtime/staging.ts';
import type { SheetName } from '../../shared/world-messages.ts';
import { type OpenDocument, writeDocuments } from '../documents.ts';
import { deny } from '../faults.ts';
import type { OpenWorld } from './open-world.ts';

const MANIFEST_KEYS: Record<SheetName, string> = { painting: 'template', overlay: 'overlay' };

/** The painting's path, less its extension and any number that a save gave it. */
function stemOf({ sheets, folder }: OpenWorld): string {
  const path = resolve(folder, sheets.painting.path as string);
  return join(dirname(path), basename(path, extname(path)).replace(/_\d{3}$/, ''));
}

const pointing = (world: OpenWorld, text: string, key: string, file: string): string =>
  setValue(text, ['planet', key], relative(world.folder, file).replaceAll(sep, '/'));

function refuseConflicts(parts: { path: string | null; isChangedOnDisk: boolean }[]): void {
  const names = parts.filter((part) => part.isChangedOnDisk).map(({ path }) => basename(path as string));
  if (names.length > 0) deny(409, `Another program has changed ${names.join(' and ')} since the studio last looked.`);
}

/** Saves all that has changed or none of it, and returns the files' names. A sheet goes to a new file, which the manifest then names. */
export async function saveWorld(world: OpenWorld, overwrite: boolean): Promise<string[]> {
  const sheets = (['painting', 'overlay'] as const).filter((name) => world.sheets[name].isUnsaved);
  const pngs = sheets.map((name) => world.sheets[name].png());
  world.load();
  const documents = world.documents.filter((each) => each.isUnsaved || (each === world.manifest && sheets.length > 0));
  if (!overwrite) refuseConflicts([...sheets.map((name) => world.sheets[name]), ...documents]);

  const paths: string[] = [];
  const textOf = (document: OpenDocument) =>
    (document === world.manifest ? sheets : []).reduce(
      (text, name, index) => pointing(world, text, MANIFEST_KEYS[name], paths[index]),
      world.textOf(document),
    );
  try {
    for (const [index, name] of sheets.entries()) {
      const stem = stemOf(world) + (name === 'overlay' ? '.overlay' : '');
      const path = `${numberedName(stem, lastNumber(dirname(stem), basename(stem), '.png') + 1)}.png`;
      writeNewFile(path, pngs[index]);
      paths.push(path);
    }
    await writeDocuments(
      documents.map((document) => [document, textOf(document)]),
      overwrite,
    );
  } catch (error) {
    // The manifest goes last, so it does not name these.
    for (const path of paths) rmSync(path, { force: true });
    throw error;
  }
  for (const [index, name] of sheets.entries()) world.sheets[name].markSaved(paths[index]);
  return [...paths, ...documents.map(({ path }) => path)].map((path) => basename(path));
}

/** Gives a world its first overlay legend. Other edits of the manifest stay unsaved. */
export async function startOverlay(world: OpenWorld): Promise<void> {
  const { manifest } = world;
  if (world.overlayLegend) deny(409, 'this world has an overlay legend already');
  refuseConflicts([manifest]);
  const path = `${stemOf(world)}.overlay.json`;
  if (existsSync(path)) deny(409, `${basename(path)} exists; name it as "overlay_legend" in the manifest`);
  writeNewFile(path, STARTER_OVERLAY_LEGEND);
  const edited = pointing(world, manifest.text, 'overlay_legend', path);
  await writeDocuments([[manifest, pointing(world, manifest.savedText, 'overlay_legend', path)]]);
  manifest.edit(edited);
}
