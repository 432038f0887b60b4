import { basename, dirname } from 'node:path';
import { bakesIn } from '../../commands/painted/bakes.ts';
import { bakeConfig } from '../../commands/source.ts';
import { boolean, group, text } from '../../core/input/fields.ts';
import { requestSchema } from '../../outputs/export/request.ts';
import { exportFolder } from './config-files.ts';
import { bodyOf, deny } from './faults.ts';
import { TIDY } from './jobs.ts';
import type { Mounted, Opened } from './mounted.ts';
import { ViewScenes } from './view-scenes.ts';

const chosen = group('bake', { bake: text({}), isAside: boolean(false, '') });

/** A world's bakes, with the detail of its manifest as saved: in 3D, and exported. */
export function mountBakeViews({ path, jobs }: Opened): Mounted {
  const scenes = new ViewScenes(jobs.threads);
  const folderOf = (name: string) =>
    bakesIn(dirname(path)).find((folder) => basename(folder) === name) ?? deny(404, 'this world has no such bake');
  const routes = scenes.routes
    .post('/api/view/bake', async (context) => {
      const { bake, isAside } = await bodyOf(context, chosen);
      const { document, folder } = bakeConfig(folderOf(bake), path);
      return context.json(await scenes.open({ name: document.name, text: document.text, folder }, isAside));
    })
    .post('/api/export/:bake', async (context) => {
      const request = await bodyOf(context, requestSchema);
      const [bake, out] = [folderOf(context.req.param('bake')), exportFolder(dirname(path), request.out)];
      const { exportTerrain } = await import('../../commands/export.ts');
      return context.json(
        jobs.start('export', ({ tell: _, ...running }) =>
          exportTerrain(bake, { ...request, ...running, ...TIDY, out, planet: path }),
        ),
      );
    });
  return { routes, close: scenes.close };
}
