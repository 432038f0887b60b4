import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { png } from '../../formats/png.ts';
import { type Fabric, fabricSettings } from '../../painting/geology/fabric.ts';
import { emptyFabric } from '../../painting/geology/fabric-rows.ts';
import { rateMaps } from '../../painting/maps/plan-maps.ts';
import { OVERLAY_FILE } from '../../painting/overlay/record.ts';
import { type Plan, Planner } from '../../painting/plan/planner.ts';
import { planReport, planWarnings } from '../../painting/plan/report.ts';
import { geologyGrid, gridAcross, type PlanetGrid } from '../../painting/shape/grid.ts';
import { type SketchedPlan, sketched } from '../../painting/sketch/sketch.ts';
import { alone, doWith } from '../../processes/process.ts';
import { Destinations, type WriteRules } from '../../runtime/destinations.ts';
import type { Pool } from '../tasks.ts';
import { inBands } from './bake-files.ts';
import type { LoadedWorld } from './load.ts';
import { pictureHash } from './picture-hash.ts';

export async function planWorld(
  world: LoadedWorld,
  onWarning: (message: string) => void,
  crew = alone,
): Promise<SketchedPlan> {
  const { planet } = world.settings.manifest;
  const sheets = await world.readSheets(onWarning, {
    checkSize: (size) => planet.circumference_km > 0 && world.locating(() => geologyGrid(planet, size)),
  });
  const planning = new Planner(pictureHash).planning(world.settings, sheets);
  const plan = await world.locating(async () => sketched(await doWith(crew, planning)));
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
const WRITTEN_TOGETHER_MS = 2000;

/** Without a receipt, a file is a plan's if plan.json lists it, and the two were last written together. */
function isOfPlan(planPath: string, path: string): boolean {
  if (!existsSync(planPath)) return false;
  const text = readFileSync(planPath, 'utf8');
  const listed = { [PLAN_FILE]: 'map_class.png', [OVERLAY_FILE]: 'map_overlay.png' }[basename(path)] ?? basename(path);
  const apartMs = Math.abs(statSync(path).mtimeMs - statSync(planPath).mtimeMs);
  return text.includes(`"file": "${listed}"`) && apartMs < WRITTEN_TOGETHER_MS;
}

/** Writes a plan's maps, plan.json and overlay.json. It replaces an earlier plan's, and no other files. */
export async function writePlan(
  pool: Pool,
  plan: SketchedPlan,
  folder: string,
  mapWidthPx: number,
  rules: WriteRules = {},
) {
  const { shape, grid } = plan;
  const lattice = gridAcross(Math.min(mapWidthPx, grid.width), shape.width * shape.pixelM, shape);
  const [[fabric, rates], painted, overlay] = await Promise.all([
    planetFabric(pool, plan, lattice).then((fabric) => [fabric, rateMaps(plan, fabric)] as const),
    pool.run('paintedMaps', { plan, map: lattice }),
    pool.run('overlayText', plan),
  ]);
  const maps = Object.entries({ ...painted, ...rates }).map(([name, map]) => ({ file: `map_${name}.png`, map }));
  const report = { ...planReport(plan, fabric), maps: maps.map(({ file, map }) => ({ file, key: map.key })) };
  const files = new Map<string, Uint8Array | string>(maps.map(({ file, map }) => [file, png(map, 'rgb', map.rgb)]));
  if (overlay) files.set(OVERLAY_FILE, overlay);
  const lead = join(folder, PLAN_FILE);
  const recognises = (path: string) => isOfPlan(lead, path);
  await new Destinations({ ...rules, lead, isBrief: true, recognises }).write(async (create) => {
    create(lead).append(`${JSON.stringify(report, null, 2)}\n`);
    for (const [file, data] of files) create(join(folder, file)).append(data);
  });
  return report;
}
