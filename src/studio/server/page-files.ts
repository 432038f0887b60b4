import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { presetNames } from '../../commands/presets.ts';
import type { Preset } from '../shared/messages.ts';

const PACKAGE = dirname(createRequire(import.meta.url).resolve('#package'));
const PAGE = join(PACKAGE, 'dist', 'studio');

/** A route for each file of the built page, so that no request's path ever reaches the disk. */
export function pageRoutes(): Hono {
  const routes = new Hono();
  for (const name of readdirSync(PAGE)) {
    const headers = { 'Content-Type': getMimeType(name) ?? 'application/octet-stream' };
    routes.get(name === 'index.html' ? '/' : `/${name}`, async (context) =>
      context.body(await readFile(join(PAGE, name)), 200, headers),
    );
  }
  return routes;
}

/** Each example is described by the first sentence of its opening comment. */
export function presets(): Preset[] {
  const pictures = readdirSync(PAGE);
  return presetNames().map((name) => {
    const text = readFileSync(join(PACKAGE, 'examples', `${name}.json`), 'utf8');
    const comment = text.slice(0, text.indexOf('{')).replace(/\s*\/\/\s*/g, ' ');
    return { name, about: comment.split(/(?<=\.)\s/)[0].trim(), hasPicture: pictures.includes(`${name}.webp`) };
  });
}
