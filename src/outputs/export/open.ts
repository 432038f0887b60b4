/** From a path to the source of an export. */

import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { openProject } from '../../commands/open.ts';
import { readBake } from '../../commands/painted/bakes.ts';
import { type LoadedWorld, loadWorld } from '../../commands/painted/load.ts';
import { pictureHash } from '../../commands/painted/picture-hash.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { onFile } from '../../runtime/disk.ts';
import { namesIn } from '../../runtime/paths.ts';
import { detailGrid, detailSettings } from '../../scene/bake/settings.ts';
import { readOverlay } from '../tiles/overlay.ts';
import type { WorldOverlay } from './overlay.ts';
import type { Request } from './request.ts';
import { type Source, type SourceHandle, sourceOf } from './source.ts';

type Warn = (message: string) => void;

interface OpenSource {
  readonly handle: SourceHandle;
  readonly source: Source;
  /** With any default that the source decides. */
  readonly request: Request;
  /** The files that no output may replace. */
  readonly inputs: Iterable<string>;
  readonly overlay?: WorldOverlay;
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

async function overlayOf(world: LoadedWorld, meta: BakeMeta, warn: Warn): Promise<WorldOverlay | undefined> {
  const { overlayLegend, manifest } = world.settings;
  if (!overlayLegend || !(manifest.planet.overlay || overlayLegend.image)) return undefined;
  const sheets = await world.readSheets(warn);
  const isSameSize = manifest.planet.circumference_km === meta.manifest.planet.circumference_km;
  if (!isSameSize || pictureHash(sheets.painting) !== meta.painting.sha256) {
    warn('the overlay is left out, since this bake is of another painting or circumference than the manifest now has');
    return undefined;
  }
  const overlay = sheets.overlay && world.locating(() => readOverlay(world.settings, sheets));
  return overlay ? { marks: overlay.marks, record: overlay.record() } : undefined;
}

async function openBake(folder: string, request: Request, warn: Warn): Promise<OpenSource> {
  const { meta } = readBake(folder);
  checkRegion(meta, request);
  if (meta.draft) warn(`${folder} is a draft, so it lacks the smaller valleys`);
  if (meta.partial) warn(`${folder} holds only some regions; all other land lies flat at 0 m`);
  const isDetailed = request.detail && (request.spacingM !== null || request.extentM !== null);

  // As with tiles, changed detail settings need no new bake.
  const planet = request.planet ?? join(dirname(resolve(folder)), 'Planet.json');
  const world = request.planet !== null || existsSync(planet) ? loadWorld(planet) : undefined;
  const settings = isDetailed
    ? detailSettings(meta, world?.settings)
    : { ...detailSettings(meta), cellM: (meta.manifest.planet.circumference_km * 1000) / meta.grid.width, isDetailed };
  const handle = { id: randomUUID(), bake: { folder, settings, filesFolder: dirname(planet) } };
  const opening = async () => ({ source: await sourceOf(handle, warn), ...detailGrid(meta, settings.cellM) });
  const { source, cellM } = await (world ? world.locating(opening) : opening());
  const overlay = world && (await overlayOf(world, meta, warn));
  return {
    handle,
    source,
    overlay,
    inputs: [...namesIn(folder).map((name) => join(folder, name)), ...(world?.inputs ?? [])],
    request: isDetailed ? { ...request, spacingM: request.spacingM ?? cellM } : request,
  };
}

export async function openSource(path: string, request: Request, onWarning: Warn = () => {}): Promise<OpenSource> {
  if (onFile(path, () => statSync(path)).isDirectory()) return openBake(path, request, onWarning);
  if (!request.detail) throw new InputError('--no-detail is for a bake, and this is a config');
  if (request.planet !== null) throw new InputError('--planet is for a bake, and this is a config');
  const open = await openProject(path, { onWarning });
  // Every other target writes boulder models beside its heights.
  const handle = { id: randomUUID(), project: open.handle, drawsModels: request.target === 'terrarium' };
  return { handle, source: await sourceOf(handle), request, open, inputs: open.inputs };
}
