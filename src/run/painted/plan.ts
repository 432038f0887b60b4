import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../input/errors.ts';
import { planMaps } from '../../world/maps/plan-maps.ts';
import { type Plan, Planner } from '../../world/plan/planner.ts';
import { planReport, planWarnings } from '../../world/plan/report.ts';
import { staging } from '../staging.ts';
import type { LoadedWorld } from './load.ts';
import { mapPng } from './png.ts';

export async function planWorld(
  world: LoadedWorld,
  onWarning: (message: string) => void,
  planner = new Planner(),
): Promise<Plan> {
  const sheets = await world.readSheets(onWarning);
  const plan = world.locating(() => planner.plan(world.settings, sheets));
  for (const warning of planWarnings(plan)) onWarning(warning);
  return plan;
}

/** Writes a plan's maps and plan.json. It replaces an earlier plan's, and no other files. */
export async function writePlan(plan: Plan, planner: Planner, folder: string, mapWidthPx: number) {
  const fabric = planner.mapFabric(plan, Math.min(mapWidthPx, plan.grid.width));
  const maps = Object.entries(planMaps(plan, fabric)).map(([name, map]) => ({ file: `map_${name}.png`, map }));
  const taken = maps.find(({ file }) => existsSync(join(folder, file)));
  if (taken && !existsSync(join(folder, 'plan.json'))) {
    throw new InputError(`already holds a ${taken.file} that is not a plan's; choose another folder`, { file: folder });
  }
  const report = { ...planReport(plan, fabric), maps: maps.map(({ file, map }) => ({ file, key: map.key })) };
  const pngs = await Promise.all(maps.map(({ map }) => mapPng(map)));
  await staging(async (create) => {
    create(join(folder, 'plan.json')).append(`${JSON.stringify(report, null, 2)}\n`);
    for (const [index, { file }] of maps.entries()) create(join(folder, file)).append(pngs[index]);
  });
  return report;
}
