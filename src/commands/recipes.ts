/** A job as plain JSON, from which any machine that sees the same paths can open it. */

import { resolve } from 'node:path';
import type { Overrides } from '../core/input/overrides.ts';
import type { ServeOptions } from '../runtime/farm/serve.ts';
import type { RunOptions } from '../runtime/progress.ts';
import type { Work } from '../runtime/work.ts';
import type { ExportRequest, WrittenExport } from './export.ts';
import type { WrittenFiles } from './job.ts';
import { type Backend, type JobOptions, prepareJob } from './job.ts';
import { outputWork } from './output-work.ts';
import type { SeedRange } from './seeds/range.ts';
import { TASKS_AND_SEEDS } from './seeds/tasks.ts';
import type { SeedsReport } from './seeds/work.ts';
import type { TilesRequest, WrittenTiles } from './tiles.ts';

interface GenerateRecipe {
  readonly command: 'generate';
  readonly config: string;
  readonly outputDir?: string;
  readonly backend?: Backend;
  readonly seed?: number;
  readonly set?: Overrides;
}

interface SeedsRecipe extends Omit<GenerateRecipe, 'command'> {
  readonly command: 'seeds';
  readonly seeds: SeedRange;
  /** Each seed writes its own files, on whichever machine makes it. */
  readonly overwrite?: boolean;
}

interface TilesRecipe extends TilesRequest {
  readonly command: 'tiles';
}

interface ExportRecipe extends ExportRequest {
  readonly command: 'export';
  readonly source: string;
}

export type Recipe = GenerateRecipe | SeedsRecipe | TilesRecipe | ExportRecipe;
export type ReportOf<Kind extends Recipe> = {
  generate: WrittenFiles;
  seeds: SeedsReport;
  tiles: WrittenTiles;
  export: WrittenExport;
}[Kind['command']];

export interface OpenWork<Report = unknown> extends Work<Report> {
  /** The same job for a process in another working folder, and at a later time. */
  readonly recipe: Recipe;
}

type Options = RunOptions & JobOptions;

export function openWork<Kind extends Recipe>(recipe: Kind, options: Options): Promise<OpenWork<ReportOf<Kind>>>;
export function openWork(recipe: Recipe, options: Options): Promise<OpenWork> {
  if (recipe.command === 'export') return openExport(recipe, options);
  return recipe.command === 'tiles' ? openTiles(recipe, options) : openOutputs(recipe, options);
}

async function openOutputs(recipe: GenerateRecipe | SeedsRecipe, options: Options): Promise<OpenWork> {
  const { command, config, ...choices } = recipe;
  const asked = { ...options, ...choices };
  const work =
    recipe.command === 'seeds'
      ? await (await import('./seeds/work.ts')).seedsWork(config, recipe.seeds, asked)
      : outputWork(await prepareJob(config, asked), options);
  const outputDir = recipe.outputDir && resolve(recipe.outputDir);
  return { ...work, recipe: { ...recipe, config: resolve(config), outputDir } };
}

async function openTiles(recipe: TilesRecipe, options: Options): Promise<OpenWork> {
  const { work, bakeFolder, out } = await (await import('./tiles.ts')).tilesWork(recipe, options);
  // The bake is named, since a newer one may appear during the run.
  return {
    ...work,
    recipe: { ...recipe, planet: resolve(recipe.planet), bake: resolve(bakeFolder), out: resolve(out) },
  };
}

async function openExport(recipe: ExportRecipe, options: Options): Promise<OpenWork> {
  const { command, source, ...request } = recipe;
  const { work } = await (await import('./export.ts')).exportWork(source, request, options);
  const planet = recipe.planet && resolve(recipe.planet);
  return { ...work, recipe: { ...recipe, source: resolve(source), planet, out: resolve(recipe.out) } };
}

/** Does the work that is sent to a queue. */
export async function work(url: string, options: Omit<ServeOptions, 'tasks' | 'open'>) {
  const { serve } = await import('../runtime/farm/serve.ts');
  return serve(url, {
    ...options,
    tasks: TASKS_AND_SEEDS,
    open: (recipe: Recipe) => openWork(recipe, { threads: options.threads }),
  });
}
