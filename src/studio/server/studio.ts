import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, resolve } from 'node:path';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { copyPreset, presetNames } from '../../commands/presets.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { group, text } from '../../core/input/fields.ts';
import { unknownWord } from '../../core/input/validate.ts';
import { PROJECT_HEADER, type Session } from '../shared/messages.ts';
import { droppedRoutes } from './dropped/routes.ts';
import { answerFault, bodyOf, deny } from './faults.ts';
import { capSize, checkCaller, checkToken, LOOPBACK } from './guards.ts';
import { Jobs } from './jobs.ts';
import { Keepsakes, usualStateFolder } from './keepsakes.ts';
import type { Mounted, Unsaved } from './mounted.ts';
import { pageRoutes, presets } from './page-files.ts';
import { MOUNTS, newFolder, projectAt, projectFile, projectsIn } from './project.ts';

export interface StudioOptions {
  /** A manifest, a config, or a folder: one with a Planet.json, or one to write a preset in. */
  path: string;
  /** 0 takes any free one. */
  port: number;
  allowedOrigins?: readonly string[];
  threads?: number;
  /** Where unsaved work and the token are kept. */
  stateFolder?: string;
}

export interface Studio {
  /** The address to open, with the token. */
  readonly url: string;
  readonly origin: string;
  readonly token: string;
  unsaved(): Unsaved[];
  close(): Promise<void>;
}

const notFound = () => deny(404, 'the studio has no such route');
const choice = group('preset', { preset: text({}), folder: text({}) });
const listed = group('project', { path: text({}) });

/** Writes a preset, and returns the file to open. */
async function writePreset(preset: string, folder: string): Promise<string> {
  const [{ initWorld }, { STARTERS }] = await Promise.all([
    import('../../commands/painted/init.ts'),
    import('../../painting/start/starter.ts'),
  ]);
  const known = [...Object.keys(STARTERS), ...presetNames()];
  if (!known.includes(preset)) refuse('preset', unknownWord('preset', preset, known));
  if (presetNames().includes(preset)) return copyPreset(preset, folder);
  return (await initWorld(folder, { preset: preset as keyof typeof STARTERS })).path;
}

export async function startStudio(options: StudioOptions): Promise<Studio> {
  const { path, port, allowedOrigins = [], threads = 0 } = options;
  const keepsakes = new Keepsakes(options.stateFolder ?? usualStateFolder());
  const token = keepsakes.token();
  const jobs = new Jobs(threads);
  const file = projectFile(resolve(path));
  const session: Session = { project: null, folder: file ? dirname(file) : resolve(path) };
  let mounted: Mounted | undefined;
  let projectRoutes: Hono | undefined;

  async function open(path: string): Promise<void> {
    const project = projectAt(path);
    mounted = await MOUNTS[project.kind]({ path, jobs, keepsakes });
    projectRoutes = new Hono().onError(answerFault).notFound(notFound).route('/', mounted.routes);
    session.project = project;
  }

  let starting: Promise<void> | undefined;
  /** A run opens one project. */
  async function openFirst(find: () => Promise<string>): Promise<Session> {
    if (session.project || starting) deny(409, 'a project is already open');
    starting = find()
      .then(open)
      .finally(() => {
        starting = undefined;
      });
    await starting;
    return session;
  }

  const openListed = (wanted: string) =>
    openFirst(async () => {
      const isListed = projectsIn(session.folder).some(({ path }) => path === wanted);
      return isListed ? wanted : deny(412, `The studio was started in another folder. Start it on ${wanted}`);
    });

  /** A page that has outlived a run gets its project back, and never acts on another. */
  async function checkProject(shown: string | undefined): Promise<void> {
    if (shown === undefined) return;
    const wanted = decodeURIComponent(shown);
    if (!session.project) await (starting ?? openListed(wanted));
    if (session.project?.path !== wanted)
      deny(412, `The studio now has ${session.project?.name} open. Start it on ${wanted}`);
  }

  const dropped = droppedRoutes(session, openFirst);
  const app = new Hono<{ Bindings: HttpBindings }>()
    .onError(answerFault)
    .use(checkCaller(allowedOrigins), capSize)
    .route('/', pageRoutes())
    .use(checkToken(token, allowedOrigins.length > 0))
    .use(({ req }, next) => checkProject(req.header(PROJECT_HEADER)).then(next))
    .get('/api/projects', (context) => context.json(projectsIn(session.folder)))
    .post('/api/projects', async (context) => context.json(await openListed((await bodyOf(context, listed)).path)))
    .get('/api/session', (context) => context.json(session))
    .get('/api/presets', (context) => context.json(presets()))
    .post('/api/presets', async (context) => {
      const { preset, folder } = await bodyOf(context, choice);
      return context.json(await openFirst(() => writePreset(preset, newFolder(session.folder, folder))));
    })
    .route('/api/dropped', dropped.routes)
    .get('/api/job', (context) => context.json(jobs.state))
    .delete('/api/job', (context) => {
      void jobs.cancel();
      return context.json(jobs.state);
    })
    .all('*', (context) => projectRoutes?.fetch(context.req.raw) ?? notFound());

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const close = async () => {
    server.close().closeAllConnections();
    dropped.close();
    await jobs.cancel();
    await mounted?.close();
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
  const origin = `http://${bound.address}:${bound.port}`;
  return {
    url: `${origin}/?token=${token}`,
    origin,
    token,
    unsaved: () => mounted?.unsaved() ?? [],
    close,
  };
}
