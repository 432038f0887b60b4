/** Generates an overlay for a world on disk, and saves it. */

import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { InputError } from '../../core/input/errors.ts';
import { setValue } from '../../core/input/json-patch.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { png as pngOf } from '../../formats/png.ts';
import { type Picture, pixelWords } from '../../painting/picture/picture.ts';
import { Planner, type Sheets } from '../../painting/plan/planner.ts';
import { planWarnings } from '../../painting/plan/report.ts';
import type { OverlayLegend } from '../../painting/settings/overlay-legend.ts';
import { diskFile, onFile } from '../../runtime/disk.ts';
import { numberedName } from '../../runtime/folders.ts';
import { makeFolder } from '../../runtime/paths.ts';
import { staging, writeNewFile } from '../../runtime/staging.ts';
import { Pool } from '../tasks.ts';
import { loadWorld } from './load.ts';
import { checkHasOverlay, draftOverlay, type OverlayOptions } from './overlay.ts';
import { pictureHash } from './picture-hash.ts';

export interface SheetOptions extends Omit<OverlayOptions, 'folder'> {
  /** Starts from a blank sheet. */
  replace?: boolean;
  /** False writes nothing. */
  save?: boolean;
  /** A folder for the sheet, in place of the painting's. The manifest is then left alone. */
  out?: string;
}

const ENDING = '.overlay.png';

/** The sheet with a draft painted onto it, in place. */
function withDraft({ painting, overlay }: Sheets, draft: Uint8Array, legend: OverlayLegend): Picture {
  const sheet = overlay ?? { ...painting, rgba: new Uint8Array(4 * draft.length) };
  const inks = new Int32Array(Uint8Array.from(legend.marks.flatMap(({ rgb }) => [...rgb, 255])).buffer);
  const [words, view] = [pixelWords(sheet), viewOf(draft)];
  for (let from = 0, to = 0; from < draft.length; from = to) {
    to = runEnd(view, from, draft.length);
    if (draft[from] > 0) words.fill(inks[draft[from] - 1], from, to);
  }
  return sheet;
}

/** Writes STEM_NNN.overlay.png, after the highest number there is. Creating the file is what claims its number. */
function writeNumbered(folder: string, stem: string, png: Uint8Array): string {
  makeFolder(folder);
  const numberOf = (name: string) =>
    Number(name.startsWith(stem) && /^_(\d{3,9})\.overlay\.png$/i.exec(name.slice(stem.length))?.[1]) || 0;
  const last = Math.max(0, ...onFile(folder, () => readdirSync(folder)).map(numberOf));
  const path = join(folder, numberedName(stem, last + 1) + ENDING);
  writeNewFile(path, png);
  return path;
}

/** The manifest is read afresh, so that edits made during the run are kept. */
function pointManifestAt(manifestPath: string, sheetPath: string): Promise<void> {
  const { text } = JsonDocument.read(diskFile(manifestPath));
  const typed = relative(dirname(manifestPath), sheetPath).replaceAll(sep, '/');
  return staging(async (create) => create(manifestPath).append(setValue(text, ['planet', 'overlay'], typed)));
}

export async function overlayWorld(manifestPath: string, options: SheetOptions) {
  const world = loadWorld(manifestPath);
  const { settings, folder } = world;
  world.locating(() => checkHasOverlay(settings));
  if (options.save !== false && options.out === undefined && !isUtf8(readFileSync(manifestPath))) {
    const reason = 'is not UTF-8, so naming the new sheet in it would damage its accents; convert it, or give --out';
    throw new InputError(reason, { file: manifestPath });
  }
  // The threads start while the painting is read.
  const { sheets, draft, report } = await Pool.with({ ...options, longTasks: true }, async (pool) => {
    const sheets = await world.readSheets(options.onWarning, { blankOverlay: options.replace });
    const plan = world.locating(() => new Planner(pictureHash).plan(settings, sheets));
    for (const warning of planWarnings(plan)) options.onWarning?.(warning);
    return { sheets, ...(await draftOverlay(pool, plan, { ...options, folder })) };
  });
  if (options.save === false || report.marks.length === 0) return { ...report, saved: null };

  const { width, height, rgba } = withDraft(sheets, draft, settings.overlayLegend as OverlayLegend);
  const png = pngOf({ width, height }, 'rgba', rgba);
  options.signal?.throwIfAborted();
  const template = sheets.painting.name;
  const stem = basename(template, extname(template)).replace(/_\d{3}$/, '');
  const saved = writeNumbered(options.out ?? dirname(template), stem, png);
  if (options.out === undefined) await pointManifestAt(manifestPath, saved);
  return { ...report, saved };
}
