import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Hono } from 'hono';
import { bakeWorld } from '../../../commands/painted/bake.ts';
import { bakesIn, readBake } from '../../../commands/painted/bakes.ts';
import { InputError, refuse } from '../../../core/input/errors.ts';
import { boolean, group, integer, list, type Parsed } from '../../../core/input/fields.ts';
import type { Planet } from '../../../painting/bake/planet.ts';
import type { Plan } from '../../../painting/plan/planner.ts';
import type { BakeDetail, BakeResult, BakeSummary } from '../../shared/world-messages.ts';
import { bodyOf, deny, sendBytes } from '../faults.ts';
import type { Jobs, Running } from '../jobs.ts';
import type { Workbench } from './workbench.ts';

const request = group('bake', {
  regions: list(integer({ min: 0 }), { default: [] }, ''),
  draft: boolean(false, ''),
});

/** The land, while the bake's files are still being written. */
async function showPreview(bench: Workbench, plan: Plan, planet: Planet, running: Running): Promise<void> {
  const map = await (await bench.pool).run('livePreview', { plan, planet });
  running.tell({ preview: bench.show('bake', 'preview', map) } satisfies BakeDetail);
}

async function bake(bench: Workbench, asked: Parsed<typeof request>, running: Running): Promise<BakeResult> {
  const plan = await bench.plan();
  running.signal.throwIfAborted();
  const count = plan.shape.regions.length;
  const unknown = asked.regions.find((id) => id >= count);
  if (unknown !== undefined) refuse('regions', `there is no region ${unknown}; they run from 0 to ${count - 1}`);
  let landed = 0;
  const { folder, meta } = await bakeWorld(plan, {
    ...running,
    folder: bench.world.folder,
    only: asked.regions.length > 0 ? asked.regions : undefined,
    draft: asked.draft,
    onRegion(_region, planet) {
      // All regions land together. Only closing the studio stops the drawing, and the bake does not depend on it.
      if (landed++ === 0) showPreview(bench, plan, planet, running).catch(() => {});
    },
  });
  return { name: basename(folder), status: meta.status, landed };
}

/** A bake's pictures: plain files only, so that no link leads out of it. */
const picturesIn = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(preview|map_\w+)\.png$/.test(entry.name))
    .map(({ name }) => name)
    .sort((a, b) => Number(b === 'preview.png') - Number(a === 'preview.png'));

/** Nothing for a bake that this release cannot read. */
function summaryOf(folder: string): BakeSummary[] {
  try {
    const { meta } = readBake(folder);
    const { status, draft, seed, steps, grid, ground } = meta;
    const name = basename(folder);
    const maps = picturesIn(folder).map((file) => ({
      name: basename(file, '.png').replace('map_', ''),
      url: `/api/world/bakes/${name}/${file}`,
      key: meta.maps?.find((map) => map.file === file)?.key ?? [],
    }));
    const figures = { cellM: grid.cell_m, highestM: ground.highest_m, medianSlopeDeg: ground.median_slope_deg };
    return [{ name, status, draft, seed, steps, ...figures, maps }];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

export const bakeRoutes = (bench: Workbench, jobs: Jobs): Hono =>
  new Hono()
    .post('/bakes', async (context) => {
      const asked = await bodyOf(context, request);
      return context.json(jobs.start('bake', (running) => bake(bench, asked, running)));
    })
    .get('/bakes', (context) => context.json(bakesIn(bench.world.folder).flatMap(summaryOf)))
    .get('/partials', (context) => context.json(bakesIn(bench.world.folder, 'Partial').map((each) => basename(each))))
    .get('/bakes/:name/:file', async (context) => {
      const { name, file } = context.req.param();
      const folder = bakesIn(bench.world.folder).find((each) => basename(each) === name);
      if (!folder || !picturesIn(folder).includes(file)) deny(404, 'there is no such map');
      return sendBytes(context, await readFile(join(folder, file)), 'image/png');
    });
