import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Hono } from 'hono';
import { bakeWorld } from '../../../commands/painted/bake.ts';
import { bakesIn, readBake } from '../../../commands/painted/bakes.ts';
import { InputError, refuse } from '../../../core/input/errors.ts';
import { boolean, group, integer, list, type Parsed } from '../../../core/input/fields.ts';
import type { Planet } from '../../../painting/bake/planet.ts';
import { emptySurvey, type Survey, shrunkTo } from '../../../painting/maps/survey.ts';
import type { Plan } from '../../../painting/plan/planner.ts';
import { boxOf } from '../../../painting/shape/grid.ts';
import { MAX_THREADS } from '../../../runtime/pool.ts';
import type { BakeDetail, BakeResult, BakeSummary } from '../../shared/world-messages.ts';
import { bodyOf, deny, sendBytes } from '../faults.ts';
import type { Jobs, Running } from '../jobs.ts';
import type { Workbench } from './workbench.ts';

const request = group('bake', {
  regions: list(integer({ min: 0 }), { default: [] }, ''),
  steps: integer({ default: 0, min: 0, max: 1e6 }),
  jobs: integer({ default: 0, min: 0, max: MAX_THREADS }),
  draft: boolean(false, ''),
});

const PREVIEW_WIDTH_PX = 1600;

/** Redraws a bake's preview as regions land. Those that land during one drawing wait together for the next. */
class GrowingPreview {
  private survey: Survey | undefined;
  private stale: { fromRow: number; toRow: number } | undefined;
  private drawing = Promise.resolve();
  isWanted = true;

  constructor(
    private readonly bench: Workbench,
    private readonly plan: Plan,
    private readonly detail: BakeDetail,
  ) {}

  add(id: number, planet: Planet): void {
    const { plan } = this;
    if (!this.survey) this.stale = { fromRow: 0, toRow: Infinity };
    this.survey ??= emptySurvey(shrunkTo(planet.grid, PREVIEW_WIDTH_PX));
    const { survey, stale } = this;
    const { row, height } = boxOf(plan.shape.regions[id], planet.grid, plan.shape);
    this.stale = {
      fromRow: Math.max(0, Math.min(stale?.fromRow ?? Infinity, Math.floor(row / survey.factor))),
      toRow: Math.min(survey.height, Math.max(stale?.toRow ?? 0, Math.ceil((row + height) / survey.factor))),
    };
    const draw = async () => {
      const rows = this.stale;
      if (!rows || !this.isWanted) return;
      this.stale = undefined;
      const map = await (await this.bench.pool).run('livePreview', { plan, planet, survey, ...rows });
      this.detail.preview = this.bench.show('bake', 'preview', map);
    };
    // Only closing the studio stops a drawing, and the bake does not depend on it.
    this.drawing = this.drawing.then(draw).catch(() => {});
  }
}

async function bake(bench: Workbench, asked: Parsed<typeof request>, running: Running): Promise<BakeResult> {
  const plan = await bench.plan();
  running.signal.throwIfAborted();
  const count = plan.shape.regions.length;
  const unknown = asked.regions.find((id) => id >= count);
  if (unknown !== undefined) refuse('regions', `there is no region ${unknown}; they run from 0 to ${count - 1}`);
  const detail: BakeDetail = { regions: new Set(asked.regions).size || count, landed: 0, preview: null };
  const preview = new GrowingPreview(bench, plan, detail);
  running.tell(detail);
  try {
    const { folder, meta } = await bakeWorld(plan, {
      ...running,
      folder: bench.world.folder,
      only: asked.regions.length > 0 ? asked.regions : undefined,
      steps: asked.steps || undefined,
      jobs: asked.jobs,
      draft: asked.draft,
      onRegion({ id }, planet) {
        detail.landed++;
        preview.add(id, planet);
      },
    });
    return { name: basename(folder), status: meta.status, landed: detail.landed };
  } finally {
    preview.isWanted = false;
  }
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
    .get('/bakes', (context) => {
      const { folder } = bench.world;
      return context.json([...bakesIn(folder), ...bakesIn(folder, 'Partial')].flatMap(summaryOf));
    })
    .get('/bakes/:name/:file', async (context) => {
      const { name, file } = context.req.param();
      const folder = bakesIn(bench.world.folder).find((each) => basename(each) === name);
      if (!folder || !picturesIn(folder).includes(file)) deny(404, 'there is no such map');
      return sendBytes(context, await readFile(join(folder, file)), 'image/png');
    });
