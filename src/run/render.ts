import { availableParallelism } from 'node:os';
import { Destinations } from './destinations.ts';
import { openProject } from './open.ts';
import { type PictureOptions, planPicture } from './picture.ts';
import { Pool } from './pool.ts';
import type { RunOptions } from './progress.ts';
import { staging } from './staging.ts';

export interface RenderReport {
  path: string;
  view: 'map' | 'globe';
  width: number;
  height: number;
  spacing_m: number;
  threads: number;
  seconds: number;
}

/** A smaller picture is drawn before workers would have started. */
const WORTH_THREADS_NS = 1.5e8;

/** Writes a lit picture of a config as a grey PNG. */
export async function render(
  config: string,
  path: string,
  options: PictureOptions & RunOptions,
): Promise<RenderReport> {
  const startMs = performance.now();
  const { signal, onProgress } = options;
  const open = await openProject(config, options);
  const plan = await open.project.document.locating(() => planPicture(open, options));
  new Destinations(open.inputs).claim(path);
  const { view, width, height, spacingM, costNs } = plan;
  const threads = options.threads || (costNs < WORTH_THREADS_NS ? 1 : availableParallelism());
  let done = 0;
  const advance = (doneNs: number) => {
    done = Math.min(costNs, done + doneNs);
    onProgress?.({ label: path, done, total: costNs });
  };
  await staging(async (create) => {
    const file = create(path);
    const greys = await Pool.with({ threads, signal }, (pool) => plan.draw(pool, advance));
    const { default: sharp } = await import('sharp');
    const image = sharp(greys, { raw: { width, height, channels: 1 }, limitInputPixels: false });
    file.append(await image.toColourspace('b-w').png({ adaptiveFiltering: true }).toBuffer());
    signal?.throwIfAborted();
  });
  return { path, view, width, height, spacing_m: spacingM, threads, seconds: (performance.now() - startMs) / 1000 };
}
