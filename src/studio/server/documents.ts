/** JSON files being edited. The server holds the edits, so they survive a reload of the page. */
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

export class OpenDocument {
  text = '';
  savedText = '';

  constructor(readonly path: string) {
    this.revert();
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
    this.text = this.savedText;
  }

  /** Replaces the file, unless someone else has changed it since it was read. */
  async write(next: string, overwrite = false): Promise<void> {
    if (!overwrite && this.isChangedOnDisk)
      deny(409, `${basename(this.path)} has changed on disk since it was opened.`);
    const isThere = existsSync(this.path);
    if (isThere && !isUtf8(readFileSync(this.path))) {
      throw new InputError('is not UTF-8, so saving would damage its accents; convert it first', { file: this.path });
    }
    await staging(async (create) => create(this.path).append(next));
    this.savedText = next;
  }
}

const edit = group('edit', { text: text({}), replaces: optional(text({})) });
export const saving = group('save', { overwrite: boolean(false, '') });

/** All that a `Draft` needs if something else opens and saves it. */
export const editRoutes = (current: () => OpenDocument): Hono =>
  new Hono()
    .get('/', (context) => context.json(current().state))
    .put('/', async (context) => {
      const { text, replaces } = await bodyOf(context, edit);
      const document = current();
      if (replaces !== null && replaces !== document.text)
        deny(409, `${document.state.name} was edited in another tab.`);
      document.text = new JsonDocument(document.path, text).text;
      return context.json(null);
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
      await document.write(document.text, overwrite);
      return context.json(document.state);
    })
    .post('/revert', (context) => {
      document.revert();
      return context.json(document.state);
    });
}
