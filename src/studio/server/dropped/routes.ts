/** A file that is dropped on the page: it comes in pieces, is looked at, and starts a project. */
import { appendFileSync, constants, copyFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Hono } from 'hono';
import { refuse } from '../../../core/input/errors.ts';
import { group, list, number, oneOf, optional, type Parsed, text } from '../../../core/input/fields.ts';
import { onFile } from '../../../runtime/disk.ts';
import { makeFolder, removeIfEmpty } from '../../../runtime/paths.ts';
import type { Session } from '../../shared/messages.ts';
import { bodyOf, deny } from '../faults.ts';
import { newFolder } from '../project.ts';

const starting = group('start', {
  as: oneOf({ map: '', heightmap: '', site: '' }, undefined, ''),
  folder: text({}),
  widthKm: optional(number({ above: 0, max: 1e6 })),
  shape: oneOf({ cylinder: '', flat: '', sphere: '' }, 'flat', ''),
  rangeM: optional(list(number({}), { minItems: 2, maxItems: 2 }, '')),
  body: oneOf({ moon: '', mars: '', earth: '' }, 'earth', ''),
  latitude: optional(number({ min: -90, max: 90 })),
  longitude: optional(number({ min: -180, max: 360 })),
});

type Start = Parsed<typeof starting>;

/** The DEM is copied in, so that the site's folder is whole. */
async function startSite(folder: string, from: string, { body, latitude, longitude }: Start): Promise<string> {
  if (latitude === null || longitude === null)
    refuse(latitude === null ? 'latitude' : 'longitude', 'missing; click the site');
  const { initSite } = await import('../../../commands/site/init.ts');
  const [isNew, dem] = [makeFolder(folder), join(folder, basename(from))];
  onFile(dem, () => copyFileSync(from, dem, constants.COPYFILE_EXCL));
  try {
    return (await initSite(folder, { body, latitude, longitude, dem })).path;
  } catch (error) {
    rmSync(dem);
    if (isNew) removeIfEmpty(folder);
    throw error;
  }
}

async function startFrom(from: string, folder: string, asked: Start): Promise<string> {
  const { widthKm, shape, rangeM } = asked;
  if (asked.as === 'site') return startSite(folder, from, asked);
  if (widthKm === null) refuse('widthKm', 'missing; give the ground that its width covers');
  if (asked.as === 'map')
    return (await (await import('../../../commands/painted/init.ts')).initWorld(folder, { from, widthKm, shape })).path;
  const { initFromHeightmap } = await import('../../../commands/painted/init-heightmap.ts');
  return initFromHeightmap(folder, from, widthKm, rangeM ?? undefined);
}

export function droppedRoutes(session: Session, openFirst: (find: () => Promise<string>) => Promise<Session>) {
  let held: { folder: string; path: string } | undefined;
  const close = () => {
    if (held) rmSync(held.folder, { recursive: true, force: true });
    held = undefined;
  };
  const path = () => held?.path ?? deny(404, 'drop the file again');
  const routes = new Hono()
    .put('/', async (context) => {
      const [name, offset] = [basename(context.req.query('name') ?? ''), Number(context.req.query('offset'))];
      const bytes = new Uint8Array(await context.req.arrayBuffer());
      if (offset === 0) {
        close();
        const folder = mkdtempSync(join(tmpdir(), 'terrane-dropped-'));
        // Some letters would make the name a pattern, or a path.
        held = { folder, path: join(folder, name.replace(/^\.*$|^\.|[^\p{L}\p{M}\p{N} ._()-]/gu, '_')) };
      } else if (statSync(path()).size !== offset) deny(409, 'another file was dropped meanwhile');
      onFile(name, () => appendFileSync(path(), bytes));
      return context.json(null);
    })
    .get('/', async (context) => context.json(await (await import('./look.ts')).lookAt(path())))
    .post('/', async (context) => {
      const asked = await bodyOf(context, starting);
      await openFirst(() => startFrom(path(), newFolder(session.folder, asked.folder), asked));
      close();
      return context.json(null);
    });
  return { routes, close };
}
