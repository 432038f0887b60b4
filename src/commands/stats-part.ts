import { type Grid, windowOf } from '../core/geometry/grid.ts';
import { refuse, within } from '../core/input/errors.ts';
import { openHazards } from '../outputs/hazard/index.ts';
import type { HazardConfig } from '../outputs/hazard/schema.ts';
import type { Project } from '../outputs/project.ts';
import { type StatisticsPart, StatisticsPlan } from '../outputs/stats/report.ts';
import { spacingOf } from '../terrain/region.ts';
import { type ProjectHandle, projectOf } from './open.ts';

/** With no output to take a spacing from, a whole body is measured on this many rows. */
const WHOLE_BODY_ROWS = 1024;

const plans = new WeakMap<Project, Promise<StatisticsPlan>>();

async function wholeBodyGrid(project: Project): Promise<Grid> {
  const { body, config } = project;
  if (!body.whole) refuse('outputs', 'there is no area to measure; give the config a base, or an output with a region');
  const spacingM = config.outputs.length > 0 ? (await project.plan(0)).coverage.spacingM : undefined;
  const height = spacingM ? Math.max(2, Math.round((180 * body.metresPerUnit) / spacingM)) : WHOLE_BODY_ROWS;
  return { width: 2 * height, height, transform: [-180, 180 / height, 0, 90, 0, -180 / height] };
}

export function planOf(project: Project): Promise<StatisticsPlan> {
  const make = async () => {
    const grid = project.mainGrid() ?? (await wholeBodyGrid(project));
    const window = windowOf(grid);
    const coverage = {
      grid,
      window,
      spacingM: spacingOf(grid, project.body),
      ground: await project.groundOver(window),
    };
    const hazards = project.config.outputs.flatMap((output, index) =>
      output.type === 'hazard'
        ? within(['outputs', index], () => openHazards(output as unknown as HazardConfig, project))
        : [],
    );
    return new StatisticsPlan(coverage, await Promise.all(hazards));
  };
  const plan = plans.get(project) ?? project.document.locating(make);
  plans.set(project, plan);
  return plan;
}

export async function statsPart({ handle, index }: { handle: ProjectHandle; index: number }): Promise<StatisticsPart> {
  return (await planOf(await projectOf(handle))).parts[index]();
}
