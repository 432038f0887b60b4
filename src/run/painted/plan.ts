import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../input/errors.ts';
import { type Fabric, fabricSettings } from '../../world/geology/fabric.ts';
import { emptyFabric } from '../../world/geology/fabric-rows.ts';
import { rateMaps } from '../../world/maps/plan-maps.ts';
import { OVERLAY_FILE } from '../../world/overlay/record.ts';
import { type Plan, Planner } from '../../world/plan/planner.ts';
import { planReport, planWarnings } from '../../world/plan/report.ts';
import { geologyGrid, gridAcross, type PlanetGrid } from '../../world/shape/grid.ts';
import type { Pool } from '../pool.ts';
import { staging } from '../staging.ts';
import { inBands } from './bake-files.ts';
import type { LoadedWorld } from './load.ts';
import { mapPng } from './png.ts';

export async function planWorld(
  world: LoadedWorld,
  onWarning: (message: string) => void,
  planner = new Planner(),
): Promise<Plan> {
  const sheets = await world.readSheets(onWarning, {
    checkSize: (size) => world.locating(() => geologyGrid(world.settings.manifest.planet, size)),
  });
  const plan = world.locating(() => planner.plan(world.settings, sheets));
  for (const warning of planWarnings(plan)) onWarning(warning);
  return plan;
}

/** The fabric under each pixel of a map of the whole planet, made in bands. */
async function planetFabric(pool: Pool, { shape, manifest }: Plan, lattice: PlanetGrid): Promise<Fabric> {
  const [fabric, settings] = [emptyFabric(lattice), fabricSettings(manifest)];
  await inBands(pool, lattice.height, (fromRow, toRow) =>
    pool.run('fabricRows', { shape, settings, fabric, fromRow, toRow }),
  );
  return fabric;
}

const PLAN_FILE = 'plan.json';
const OVERLAY_FILES = ['map_overlay.png', OVERLAY_FILE];

/** Writes a plan's maps, plan.json and overlay.json. It replaces an earlier plan's, and no other files. */
export async function writePlan(pool: Pool, plan: Plan, folder: string, mapWidthPx: number) {
  const { shape, grid } = plan;
  const lattice = gridAcross(Math.min(mapWidthPx, grid.width), shape.width * shape.pixelM, shape);
  const [[fabric, rates], painted, overlay] = await Promise.all([
    planetFabric(pool, plan, lattice).then((fabric) => [fabric, rateMaps(plan, fabric)] as const),
    pool.run('paintedMaps', { plan, map: lattice }),
    pool.run('overlayText', plan),
  ]);
  const maps = Object.entries({ ...painted, ...rates }).map(([name, map]) => ({ file: `map_${name}.png`, map }));
  const report = { ...planReport(plan, fabric), maps: maps.map(({ file, map }) => ({ file, key: map.key })) };
  const files = new Map<string, Uint8Array | string>(
    await Promise.all(maps.map(async ({ file, map }) => [file, await mapPng(map)] as const)),
  );
  if (overlay) files.set(OVERLAY_FILE, overlay);
  const wasPlan = existsSync(join(folder, PLAN_FILE));
  const taken = [...files.keys()].find((file) => existsSync(join(folder, file)));
  if (taken && !wasPlan) {
    throw new InputError(`already holds a ${taken} that is not a plan's; choose another folder`, { file: folder });
  }
  const hadOverlay = wasPlan && existsSync(join(folder, OVERLAY_FILES[0]));
  await staging(async (create) => {
    create(join(folder, PLAN_FILE)).append(`${JSON.stringify(report, null, 2)}\n`);
    for (const [file, data] of files) create(join(folder, file)).append(data);
  });
  if (hadOverlay && !overlay) for (const file of OVERLAY_FILES) rmSync(join(folder, file), { force: true });
  return report;
}
