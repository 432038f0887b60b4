/** A job as plain JSON, from which any machine that sees the same paths can open it. */

import { resolve } from 'node:path';
import type { TilesRequest } from '../outputs/tiles/job.ts';
import type { TilesReport } from '../outputs/tiles/run.ts';
import type { ServeOptions } from '../runtime/farm/serve.ts';
import type { RunOptions } from '../runtime/progress.ts';
import type { Work } from '../runtime/work.ts';
import type { WrittenFiles } from './job.ts';
import { type Backend, type JobOptions, prepareJob } from './job.ts';
import { outputWork } from './output-work.ts';
import { TASKS } from './tasks.ts';

interface GenerateRecipe {
  readonly command: 'generate';
  readonly config: string;
  readonly outputDir?: string;
  readonly backend?: Backend;
}

interface TilesRecipe extends TilesRequest {
  readonly command: 'tiles';
}

export type Recipe = GenerateRecipe | TilesRecipe;
export type ReportOf<Kind extends Recipe> = Kind extends TilesRecipe ? Omit<TilesReport, 'seconds'> : WrittenFiles;

export interface OpenWork<Report = unknown> extends Work<Report> {
  /** The same job for a process in another working folder, and at a later time. */
  readonly recipe: Recipe;
}

type Options = RunOptions & JobOptions;

export function openWork<Kind extends Recipe>(recipe: Kind, options: Options): Promise<OpenWork<ReportOf<Kind>>>;
export function openWork(recipe: Recipe, options: Options): Promise<OpenWork> {
  return recipe.command === 'tiles' ? openTiles(recipe, options) : openOutputs(recipe, options);
}

async function openOutputs(recipe: GenerateRecipe, options: Options): Promise<OpenWork> {
  const { command, config, ...choices } = recipe;
  const work = outputWork(await prepareJob(config, { ...options, ...choices }), options);
  const outputDir = recipe.outputDir && resolve(recipe.outputDir);
  return { ...work, recipe: { ...recipe, config: resolve(config), outputDir } };
}

async function openTiles(recipe: TilesRecipe, options: Options): Promise<OpenWork> {
  const [{ prepareTiles }, { tilesWork }] = await Promise.all([
    import('../outputs/tiles/job.ts'),
    import('../outputs/tiles/work.ts'),
  ]);
  const prepared = await prepareTiles(recipe, options.onWarning);
  // The bake is named, since a newer one may appear during the run.
  const { planet, bake, out } = prepared.job;
  const paths = { planet: resolve(planet), bake: resolve(bake), out: resolve(out) };
  return { ...tilesWork(prepared, options), recipe: { ...recipe, ...paths } };
}

/** Does the work that is sent to a queue. */
export async function work(url: string, options: Omit<ServeOptions, 'tasks' | 'open'>) {
  const { serve } = await import('../runtime/farm/serve.ts');
  return serve(url, {
    ...options,
    tasks: TASKS,
    open: (recipe: Recipe) => openWork(recipe, { threads: options.threads }),
  });
}
