/** JSON files being edited. The server holds the edits and keeps a copy, so they outlast both the page and this run. */
import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Hono } from 'hono';
import { JsonDocument } from '../../core/input/document.ts';
import { InputError } from '../../core/input/errors.ts';
import { boolean, group, optional, text } from '../../core/input/fields.ts';
import { diskFile } from '../../runtime/disk.ts';
import { staging } from '../../runtime/staging.ts';
import type { DocumentState } from '../shared/messages.ts';
import { bodyOf, deny } from './faults.ts';
import type { Keepsake, Keepsakes } from './keepsakes.ts';

export class OpenDocument {
  text: string;
  savedText: string;
  readonly keepsake: Keepsake;

  constructor(
    readonly path: string,
    keepsakes: Keepsakes,
  ) {
    this.keepsake = keepsakes.of(path);
    this.text = this.savedText = JsonDocument.read(diskFile(path)).text;
    // What it was edited from comes back too, so that a change on disk since then is noticed.
    const [text, savedText] = String(this.keepsake.read()).split('\0');
    if (savedText && text !== this.savedText) Object.assign(this, { text, savedText });
    else this.keepsake.forget();
  }

  edit(text: string): void {
    this.text = text;
    if (this.isUnsaved) this.keepsake.replace(`${text}\0${this.savedText}`);
    else this.keepsake.forget();
  }

  get isUnsaved(): boolean {
    return this.text !== this.savedText;
  }

  /** The text as edited, under the file's name. */
  get parsed(): JsonDocument {
    return new JsonDocument(this.path, this.text);
  }

  get state(): DocumentState {
    return { name: basename(this.path), text: this.text, savedText: this.savedText };
  }

  get isChangedOnDisk(): boolean {
    return existsSync(this.path) && new TextDecoder().decode(readFileSync(this.path)) !== this.savedText;
  }

  /** Drops the edits, and takes the file as it now is. */
  revert(): void {
    this.savedText = JsonDocument.read(diskFile(this.path)).text;
    this.edit(this.savedText);
  }
}

/** Replaces all the files or none. It refuses if someone else has changed one since it was read. */
export async function writeDocuments(texts: [OpenDocument, string][], overwrite = false): Promise<void> {
  for (const [{ path, isChangedOnDisk }] of texts) {
    if (!overwrite && isChangedOnDisk) deny(409, `${basename(path)} has changed on disk since it was opened.`);
    if (existsSync(path) && !isUtf8(readFileSync(path))) {
      throw new InputError('is not UTF-8, so saving would damage its accents; convert it first', { file: path });
    }
  }
  const before = texts.map(([document]) => document.text);
  await staging(async (create) => {
    for (const [{ path }, text] of texts) create(path).append(text);
  });
  for (const [index, [document, text]] of texts.entries()) {
    document.savedText = text;
    // An edit may have come in meanwhile.
    document.edit(document.text === before[index] ? text : document.text);
  }
}

const edit = group('edit', { text: text({}), replaces: optional(text({})), savedText: optional(text({})) });
export const saving = group('save', { overwrite: boolean(false, '') });

/** All that a `Draft` needs if something else opens and saves it. */
export const editRoutes = (current: () => OpenDocument): Hono =>
  new Hono()
    .get('/', (context) => context.json(current().state))
    .put('/', async (context) => {
      const { text, replaces, savedText } = await bodyOf(context, edit);
      const document = current();
      // A restart that found nothing kept has forgotten the page's edits, which then replace nobody's.
      const isForgotten = !document.isUnsaved && savedText === document.savedText;
      if (replaces !== null && replaces !== document.text && text !== document.text && !isForgotten)
        deny(409, `${document.state.name} was changed in another tab, or while the studio was stopped.`);
      if (text !== document.text) document.edit(new JsonDocument(document.path, text).text);
      return context.json(document.savedText);
    });

/** The routes behind the page's `Draft`. `check` refuses a document that must not be saved. */
export function documentRoutes(document: OpenDocument, check: () => unknown): Hono {
  return new Hono()
    .get('/', (_context, next) => {
      if (!document.isUnsaved && document.isChangedOnDisk) document.revert();
      return next();
    })
    .route(
      '/',
      editRoutes(() => document),
    )
    .post('/save', async (context) => {
      const { overwrite } = await bodyOf(context, saving);
      await check();
      await writeDocuments([[document, document.text]], overwrite);
      return context.json(document.state);
    })
    .post('/revert', (context) => {
      document.revert();
      return context.json(document.state);
    });
}
