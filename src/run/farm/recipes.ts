/** A job as plain JSON, from which any machine that sees the same paths can open it. */
import { resolve } from 'node:path';
import { type Backend, type JobOptions, prepareJob } from '../job.ts';
import { outputWork, type WrittenFiles } from '../output-work.ts';
import type { RunOptions } from '../progress.ts';
import type { Work } from '../work.ts';

export interface Recipe {
  readonly command: 'generate';
  readonly config: string;
  readonly outputDir?: string;
  readonly backend?: Backend;
}

export async function openWork(
  recipe: Recipe,
  options: RunOptions & Pick<JobOptions, 'onInfo'>,
): Promise<Work<WrittenFiles>> {
  return outputWork(
    await prepareJob(recipe.config, { ...options, outputDir: recipe.outputDir, backend: recipe.backend }),
    options,
  );
}

/** The same job, for a process in another working folder. */
export const anywhere = (recipe: Recipe): Recipe => ({
  ...recipe,
  config: resolve(recipe.config),
  outputDir: recipe.outputDir && resolve(recipe.outputDir),
});
