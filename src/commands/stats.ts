import { basename } from 'node:path';
import { statisticsPage } from '../outputs/stats/page.ts';
import type { Statistics } from '../outputs/stats/report.ts';
import { Destinations } from '../runtime/destinations.ts';
import { defaultThreads } from '../runtime/pool.ts';
import type { RunOptions } from '../runtime/progress.ts';
import { type LoadOptions, openProject } from './open.ts';
import { planOf } from './stats-part.ts';
import { Pool } from './tasks.ts';

/** Fewer parts are done before workers would have started. */
const WORTH_THREADS_PARTS = 24;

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
  const threads = Math.min(total, options.threads || (total < WORTH_THREADS_PARTS ? 1 : defaultThreads()));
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
