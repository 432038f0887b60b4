import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, resolve } from 'node:path';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { copyPreset, presetNames } from '../../commands/presets.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { group, text } from '../../core/input/fields.ts';
import { unknownWord } from '../../core/input/validate.ts';
import type { Session } from '../shared/messages.ts';
import { answerFault, bodyOf, deny } from './faults.ts';
import { capSize, checkCaller, LOOPBACK } from './guards.ts';
import { Jobs } from './jobs.ts';
import type { Mounted } from './mounted.ts';
import { pageRoutes, presets } from './page-files.ts';
import { kindOf, MOUNTS, projectFile } from './project.ts';

export interface StudioOptions {
  /** A manifest, a config, or a folder: one with a Planet.json, or one to write a preset in. */
  path: string;
  /** 0 takes any free one. */
  port: number;
  allowedOrigins?: readonly string[];
  threads?: number;
}

export interface Studio {
  readonly url: string;
  unsaved(): string[];
  close(): Promise<void>;
}

const notFound = () => deny(404, 'the studio has no such route');
const choice = group('preset', { preset: text({}), folder: text({}) });

/** Writes a preset in a folder directly inside `parent`, and returns the file to open. */
async function writePreset(preset: string, parent: string, name: string): Promise<string> {
  const known = ['world', ...presetNames()];
  if (!known.includes(preset)) refuse('preset', unknownWord('preset', preset, known));
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,63}$/u.test(name)) {
    refuse('folder', 'use up to 64 letters, digits, spaces, dashes and underscores');
  }
  if (preset !== 'world') return copyPreset(preset, join(parent, name));
  const { initWorld } = await import('../../commands/painted/init.ts');
  return (await initWorld(join(parent, name))).path;
}

export async function startStudio({ path, port, allowedOrigins = [], threads = 0 }: StudioOptions): Promise<Studio> {
  const jobs = new Jobs(threads);
  const file = projectFile(resolve(path));
  const session: Session = { project: null, folder: file ? dirname(file) : resolve(path) };
  const mounted: Mounted[] = [];
  let projectRoutes: Hono | undefined;

  async function open(path: string): Promise<void> {
    const kind = kindOf(path);
    const routes = new Hono().onError(answerFault).notFound(notFound);
    for (const mount of MOUNTS[kind]) mounted.push(await mount({ path, jobs }));
    for (const each of mounted) routes.route('/', each.routes);
    projectRoutes = routes;
    session.project = { kind, name: basename(kind === 'world' ? dirname(path) : path), path };
  }

  let isStarting = false;
  const app = new Hono<{ Bindings: HttpBindings }>()
    .onError(answerFault)
    .use(checkCaller(allowedOrigins), capSize)
    .route('/', pageRoutes())
    .get('/api/session', (context) => context.json(session))
    .get('/api/presets', (context) => context.json(presets()))
    .post('/api/presets', async (context) => {
      const { preset, folder } = await bodyOf(context, choice);
      if (session.project || isStarting) deny(409, 'a project is already open');
      isStarting = true;
      try {
        await open(await writePreset(preset, session.folder, folder.trim()));
      } finally {
        isStarting = false;
      }
      return context.json(session);
    })
    .get('/api/job', (context) => context.json(jobs.state))
    .delete('/api/job', (context) => {
      void jobs.cancel();
      return context.json(jobs.state);
    })
    .all('*', (context) => projectRoutes?.fetch(context.req.raw) ?? notFound());

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const close = async () => {
    server.close().closeAllConnections();
    await jobs.cancel();
    await Promise.all(mounted.map((each) => each.close?.()));
  };
  try {
    if (file) await open(file);
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    await close();
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen') throw error;
    throw new InputError(
      `port ${port} is ${code === 'EADDRINUSE' ? 'in use' : 'not allowed'}; choose another with --port`,
    );
  }
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.address}:${bound.port}`,
    unsaved: () => mounted.flatMap((each) => each.unsaved?.() ?? []),
    close,
  };
}
