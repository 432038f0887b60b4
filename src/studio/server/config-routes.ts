import { basename } from 'node:path';
import { Hono } from 'hono';
import { generate } from '../../commands/generate.ts';
import { boolean, group, text } from '../../core/input/fields.ts';
import { validate } from '../../core/input/validate.ts';
import { configSchema } from '../../outputs/config-schema.ts';
import { requestSchema } from '../../outputs/export/request.ts';
import { unfolded } from '../shared/switched-off.ts';
import { ConfigFiles, exportFolder } from './config-files.ts';
import { documentRoutes, OpenDocument, saving } from './documents.ts';
import { bodyOf, deny } from './faults.ts';
import { TIDY } from './jobs.ts';
import type { Mounted, Opened } from './mounted.ts';
import { ViewScenes } from './view-scenes.ts';

const checked = group('config', { text: text({}) });
const viewed = group('view', { text: text({}), hasSolidRocks: boolean(false, ''), isAside: boolean(false, '') });
export function mountConfig({ path, jobs, keepsakes }: Opened): Mounted {
  const name = basename(path);
  const document = new OpenDocument(path, keepsakes);
  const files = new ConfigFiles(document);
  const scenes = new ViewScenes(jobs.threads);

  const draftOf = (text: string) => {
    files.checkInputs(text);
    return { name, folder: files.folder, text };
  };
  const checkBeforeSaving = () => {
    validate(configSchema(), document.parsed.value);
    // What is switched off counts too, since once it is in the file it is trusted.
    files.checkInputs(unfolded(document.text));
  };
  /** Jobs read the file, so that it always says how their results were made. */
  const checkSaved = () => {
    if (document.isUnsaved) deny(409, `save ${name} first`);
    if (document.isChangedOnDisk) deny(409, `${name} has changed on disk; reload this page to see it`);
  };

  const routes = new Hono()
    .route('/', scenes.routes)
    .route('/api/config/text', documentRoutes(document, checkBeforeSaving))
    .post('/api/config/view', async (context) => {
      const { text, hasSolidRocks, isAside } = await bodyOf(context, viewed);
      return context.json(await scenes.open({ ...draftOf(text), hasSolidRocks }, isAside));
    })
    .post('/api/config/check', async (context) => {
      const { text } = await bodyOf(context, checked);
      const warnings = await scenes.run('checkDraft', draftOf(text));
      files.checkOutputs(text);
      return context.json(warnings);
    })
    .post('/api/config/generate', async (context) => {
      const { overwrite } = await bodyOf(context, saving);
      checkSaved();
      files.checkOutputs(document.text);
      return context.json(jobs.start('generate', (running) => generate(path, { ...running, ...TIDY, overwrite })));
    })
    .post('/api/config/export', async (context) => {
      const request = await bodyOf(context, requestSchema);
      const out = exportFolder(files.folder, request.out);
      checkSaved();
      const { exportTerrain } = await import('../../commands/export.ts');
      return context.json(
        jobs.start('export', ({ tell: _, ...running }) =>
          exportTerrain(path, { ...request, ...running, ...TIDY, out }),
        ),
      );
    });
  return {
    routes,
    unsaved: () => (document.isUnsaved ? [{ name, isKept: !document.keepsake.isBehind }] : []),
    close: scenes.close,
  };
}
