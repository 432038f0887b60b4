import { basename, dirname } from 'node:path';
import { bakesIn } from '../../commands/painted/bakes.ts';
import { bakeConfig } from '../../commands/source.ts';
import { group, text } from '../../core/input/fields.ts';
import { bodyOf, deny } from './faults.ts';
import type { Mounted, Opened } from './mounted.ts';
import { ViewScenes } from './view-scenes.ts';

const chosen = group('bake', { bake: text({}) });

/** The 3D view of a world's bakes. */
export function mountBakeViews({ path, jobs }: Opened): Mounted {
  const scenes = new ViewScenes(jobs.threads);
  const routes = scenes.routes.post('/api/view/bake', async (context) => {
    const { bake } = await bodyOf(context, chosen);
    const bakeFolder = bakesIn(dirname(path)).find((folder) => basename(folder) === bake);
    const { document, folder } = bakeConfig(bakeFolder ?? deny(404, 'this world has no such bake'), path);
    return context.json(await scenes.open({ name: document.name, text: document.text, folder }));
  });
  return { routes, close: scenes.close };
}
