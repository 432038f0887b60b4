import { type Context, Hono } from 'hono';
import { JsonDocument } from '../../../core/input/document.ts';
import { group, oneOf, optional } from '../../../core/input/fields.ts';
import type { Patched, Planned, SheetName } from '../../shared/world-messages.ts';
import { editRoutes, type OpenDocument, saving } from '../documents.ts';
import { bodyOf, deny, sendBytes } from '../faults.ts';
import type { Mounted, Opened } from '../mounted.ts';
import { ViewScenes } from '../view-scenes.ts';
import { bakeRoutes } from './bake-routes.ts';
import { globeRoutes } from './globe-routes.ts';
import { OpenWorld } from './open-world.ts';
import { saveWorld, startOverlay } from './saving.ts';
import { sketchRoutes } from './sketch-routes.ts';
import { viewRoutes } from './view-routes.ts';
import { Workbench } from './workbench.ts';

const SHEET = ':sheet{painting|overlay}';
const sheetName = (context: Context) => context.req.param('sheet') as SheetName;
const planning = group('plan', {
  map: optional(oneOf({ class: '', uplift: '', regions: '', erodibility: '', overlay: '' }, undefined, '')),
});

const present = (document: OpenDocument | null) => document ?? deny(404, 'this world has no overlay legend');

/** What other origins may be allowed to read: the world as it is on screen. */
function sharedRoutes(bench: Workbench): Hono {
  const json = (pick: (world: OpenWorld) => OpenDocument | null) => (context: Context) =>
    context.json(new JsonDocument('', bench.world.textOf(present(pick(bench.world)))).value as object);
  const png = (name: SheetName) => async (context: Context) =>
    sendBytes(context, await bench.inTurn(({ sheets }) => sheets[name].png()), 'image/png');
  return new Hono()
    .get('/painting.png', png('painting'))
    .get('/overlay.png', png('overlay'))
    .get(
      '/planet.json',
      json(({ manifest }) => manifest),
    )
    .get(
      '/legend.json',
      json(({ legend }) => legend),
    )
    .get(
      '/overlay-legend.json',
      json(({ overlayLegend }) => overlayLegend),
    );
}

export async function mountWorld({ path, jobs, keepsakes }: Opened): Promise<Mounted> {
  const bench = new Workbench(await OpenWorld.open(path, keepsakes));
  const reopen = async (keeps?: Parameters<typeof OpenWorld.open>[3]) => {
    bench.world = await OpenWorld.open(path, keepsakes, bench.world, keeps);
  };
  const own = new Hono()
    .post('/open', async (context) => {
      await bench.inTurn(async ({ parts }) => {
        if (parts.some((part) => !part.isUnsaved && part.isChangedOnDisk)) await reopen();
      });
      return context.json(bench.world.state);
    })
    .post('/take-from-disk', async (context) => {
      await bench.inTurn(() => reopen((part) => !part.isChangedOnDisk));
      return context.json(null);
    })
    .post('/revert', async (context) => {
      await bench.inTurn(() => reopen(() => false));
      return context.json(null);
    })
    .post('/save', async (context) => {
      const { overwrite } = await bodyOf(context, saving);
      const files = await bench.inTurn((world) => saveWorld(world, overwrite));
      return context.json({ files, state: bench.world.state });
    })
    .post('/start-overlay', async (context) => {
      await bench.inTurn((world) => startOverlay(world).then(() => reopen()));
      return context.json(null);
    })
    .route(
      '/manifest',
      editRoutes(() => bench.world.manifest),
    )
    .route(
      '/legend',
      editRoutes(() => bench.world.legend),
    )
    .route(
      '/overlay-legend',
      editRoutes(() => present(bench.world.overlayLegend)),
    )
    .get(`/sheets/${SHEET}`, async (context) => {
      const { buffer } = await bench.inTurn(({ sheets }) => sheets[sheetName(context)].pixels.toRuns());
      return sendBytes(context, new Uint8Array(buffer), 'application/octet-stream');
    })
    .patch(`/sheets/${SHEET}`, async (context) => {
      const [name, from, runs] = [sheetName(context), context.req.query('from'), await context.req.arrayBuffer()];
      return bench.inTurn(({ sheets: { [name]: sheet } }) => {
        if (context.req.query('width') !== String(sheet.pixels.width))
          deny(400, `the ${name} has changed size; reload`);
        const isPainted = from === undefined || from === sheet.pixels.fingerprint;
        if (isPainted) sheet.paint(runs);
        return context.json({ ...sheet.state, isPainted } satisfies Patched);
      });
    })
    .post('/plan', async (context) => {
      const { map: name } = await bodyOf(context, planning);
      const { map, ...planned } = await bench.onScreen((pool, world) => pool.run('liveReport', { world, map: name }));
      return context.json({ ...planned, map: name && map ? bench.show('plan', name, map) : null } satisfies Planned);
    })
    .get('/maps/:id', (context) => sendBytes(context, bench.png(context.req.param('id')), 'image/png'))
    .route('/', bakeRoutes(bench, jobs))
    .route('/', globeRoutes(bench, jobs))
    .route('/', sketchRoutes(bench, jobs));
  const scenes = new ViewScenes(jobs.threads);
  return {
    routes: new Hono()
      .route('/api/world', own)
      .route('/world', sharedRoutes(bench))
      .route('/', viewRoutes(bench, jobs, scenes)),
    unsaved: () => bench.world.unsaved,
    close: () => Promise.all([bench.close(), scenes.close()]),
  };
}
