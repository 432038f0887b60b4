import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { type Grid, windowOf } from '../core/geometry/grid.ts';
import { refuse } from '../core/input/errors.ts';
import { statisticsPage } from '../outputs/stats/page.ts';
import { type Statistics, type StatisticsPart, StatisticsPlan } from '../outputs/stats/report.ts';
import { Destinations } from '../runtime/destinations.ts';
import type { RunOptions } from '../runtime/progress.ts';
import type { Project } from '../scene/project.ts';
import { spacingOf } from '../terrain/region.ts';
import { type LoadOptions, openProject, type ProjectHandle, projectOf } from './open.ts';
import { Pool } from './tasks.ts';

/** With no output to take a spacing from, a whole body is measured on this many rows. */
const WHOLE_BODY_ROWS = 1024;
/** Fewer parts are done before workers would have started. */
const WORTH_THREADS_PARTS = 24;

const plans = new WeakMap<Project, Promise<StatisticsPlan>>();

async function wholeBodyGrid(project: Project): Promise<Grid> {
  const { body, config } = project;
  if (!body.whole) refuse('outputs', 'there is no area to measure; give the config a base, or an output with a region');
  const spacingM = config.outputs.length > 0 ? (await project.plan(0)).coverage.spacingM : undefined;
  const height = spacingM ? Math.max(2, Math.round((180 * body.metresPerUnit) / spacingM)) : WHOLE_BODY_ROWS;
  return { width: 2 * height, height, transform: [-180, 180 / height, 0, 90, 0, -180 / height] };
}

function planOf(project: Project): Promise<StatisticsPlan> {
  const make = async () => {
    const grid = project.mainGrid() ?? (await wholeBodyGrid(project));
    const window = windowOf(grid);
    const coverage = {
      grid,
      window,
      spacingM: spacingOf(grid, project.body),
      ground: await project.groundOver(window),
    };
    return new StatisticsPlan(coverage);
  };
  const plan = plans.get(project) ?? project.document.locating(make);
  plans.set(project, plan);
  return plan;
}

export async function statsPart({ handle, index }: { handle: ProjectHandle; index: number }): Promise<StatisticsPart> {
  return (await planOf(await projectOf(handle))).parts[index]();
}

/** Measures a config's first region, or its base or whole body, and writes the page. */
export async function stats(
  config: string,
  page: string,
  options: RunOptions & LoadOptions,
): Promise<{ page: string } & Statistics> {
  const { signal, onProgress } = options;
  const { project, handle, inputs } = await openProject(config, options);
  const plan = await planOf(project);
  const total = plan.parts.length;
  const destinations = new Destinations({ ...options, inputs, isBrief: total < WORTH_THREADS_PARTS });
  await destinations.claim(page).check();
  const threads = Math.min(total, options.threads || (total < WORTH_THREADS_PARTS ? 1 : availableParallelism()));
  async function* parts(pool: Pool) {
    let done = 0;
    for await (const part of pool.inOrder('statsPart', total, (index) => ({ handle, index }))) {
      onProgress?.({ label: page, done: ++done, total });
      yield part;
    }
  }
  return destinations.write(async (create) => {
    const file = create(page);
    const statistics = await Pool.with({ threads, signal }, (pool) => plan.report(parts(pool)));
    file.append(statisticsPage(basename(config), statistics));
    signal?.throwIfAborted();
    return { page, ...statistics };
  });
}
