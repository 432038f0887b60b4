/** A world in 3D: the land that follows the brush, and its bakes, which are exported from here too. */
import { basename } from 'node:path';
import { Hono } from 'hono';
import { bakesIn } from '../../../commands/painted/bakes.ts';
import { bakeConfig } from '../../../commands/source.ts';
import { boolean, group, text } from '../../../core/input/fields.ts';
import { requestSchema } from '../../../outputs/export/request.ts';
import type { OpenLand } from '../../shared/view-messages.ts';
import { exportFolder } from '../config-files.ts';
import { bodyOf, deny } from '../faults.ts';
import { type Jobs, TIDY } from '../jobs.ts';
import type { ViewScenes } from '../view-scenes.ts';
import { LiveLand } from './live-land.ts';
import type { Workbench } from './workbench.ts';

const chosen = group('bake', { bake: text({}), isAside: boolean(false, '') });
const staged = group('land', { mayBeRough: boolean(false, '') });

export function viewRoutes(bench: Workbench, jobs: Jobs, scenes: ViewScenes): Hono {
  const { folder, manifest } = bench.world;
  const land = new LiveLand(bench);
  const folderOf = (name: string) =>
    bakesIn(folder).find((each) => basename(each) === name) ?? deny(404, 'this world has no such bake');
  return new Hono()
    .route('/', scenes.routes)
    .post('/api/view/land', async (context) => {
      const { mayBeRough } = await bodyOf(context, staged);
      const { draft, isSettled } = await land.draft(mayBeRough);
      if (context.req.raw.signal.aborted) deny(409, 'the view has been closed');
      return context.json({ ...(await scenes.open(draft)), isSettled } satisfies OpenLand);
    })
    .post('/api/view/bake', async (context) => {
      const { bake, isAside } = await bodyOf(context, chosen);
      const { name, text } = bakeConfig(folderOf(bake), manifest.path).document;
      return context.json(await scenes.open({ name, text, folder }, isAside));
    })
    .post('/api/export/:bake', async (context) => {
      const request = await bodyOf(context, requestSchema);
      const [bake, out] = [folderOf(context.req.param('bake')), exportFolder(folder, request.out)];
      const { exportTerrain } = await import('../../../commands/export.ts');
      return context.json(
        jobs.start('export', ({ tell: _, ...running }) =>
          exportTerrain(bake, { ...request, ...running, ...TIDY, out, planet: manifest.path }),
        ),
      );
    });
}
