/** From a path to the source of an export. */
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { formatNumber, InputError } from '../../input/errors.ts';
import type { BakeMeta } from '../../world/bake/meta.ts';
import { detailGrid, detailSettings } from '../../world/detail/settings.ts';
import { onFile } from '../disk.ts';
import { openProject } from '../open.ts';
import { readBake } from '../painted/bakes.ts';
import { loadWorld } from '../painted/load.ts';
import type { Request } from './request.ts';
import { type Source, type SourceHandle, sourceOf } from './source.ts';

type Warn = (message: string) => void;

interface OpenSource {
  readonly handle: SourceHandle;
  readonly source: Source;
  /** With any default that the source decides. */
  readonly request: Request;
  readonly open?: Awaited<ReturnType<typeof openProject>>;
}

/** The likeliest slip is a y above 0, and the ground would run on past the poles without a word. */
function checkRegion({ grid }: BakeMeta, { centre, extentM }: Request): void {
  const [widthM, heightM] = [grid.width, grid.height].map((cells) => cells * grid.cell_m);
  const bounds = `x runs from 0 to ${formatNumber(widthM)} and y from 0 down to ${formatNumber(-heightM)}`;
  if (centre && (centre[0] < 0 || centre[0] > widthM || centre[1] > 0 || centre[1] < -heightM))
    throw new InputError(`--centre ${centre} is outside this world, where ${bounds}`);
  if (extentM && Math.max(...extentM) > widthM + grid.cell_m)
    throw new InputError(`--extent is larger than this world, where ${bounds}`);
}

async function openBake(folder: string, request: Request, warn: Warn): Promise<OpenSource> {
  const { meta } = readBake(folder);
  checkRegion(meta, request);
  if (meta.draft) warn(`${folder} is a draft, so it lacks the smaller valleys`);
  if (meta.partial) warn(`${folder} holds only some regions; all other land lies flat at 0 m`);
  const isDetailed = request.detail && (request.spacingM !== null || request.extentM !== null);
  if (request.planet !== null && !isDetailed)
    throw new InputError('--planet gives detail settings, so it needs --extent or --spacing, and not --no-detail');

  // As with tiles, changed detail settings need no new bake.
  const planet = request.planet ?? join(dirname(resolve(folder)), 'Planet.json');
  const world = isDetailed && (request.planet !== null || existsSync(planet)) ? loadWorld(planet) : undefined;
  const settings = isDetailed
    ? detailSettings(meta, world?.settings)
    : { ...detailSettings(meta), cellM: (meta.manifest.planet.circumference_km * 1000) / meta.grid.width, isDetailed };
  const handle = { id: randomUUID(), bake: { folder, settings, filesFolder: dirname(planet) } };
  const opening = async () => ({ source: await sourceOf(handle, warn), ...detailGrid(meta, settings.cellM) });
  const { source, cellM } = await (world ? world.locating(opening) : opening());
  return { handle, source, request: isDetailed ? { ...request, spacingM: request.spacingM ?? cellM } : request };
}

export async function openSource(path: string, request: Request, onWarning: Warn = () => {}): Promise<OpenSource> {
  if (onFile(path, () => statSync(path)).isDirectory()) return openBake(path, request, onWarning);
  if (!request.detail) throw new InputError('--no-detail is for a bake, and this is a config');
  if (request.planet !== null) throw new InputError('--planet is for a bake, and this is a config');
  const open = await openProject(path, { onWarning });
  const handle = { id: randomUUID(), project: open.handle };
  return { handle, source: await sourceOf(handle), request, open };
}
