/** A painted world's detail tiles. A run makes only those that its folder lacks. */

import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { formatNumber, InputError } from '../core/input/errors.ts';
import { placeAt, tileName, tilesOf } from '../outputs/tiles/layout.ts';
import { NO_MARKS } from '../outputs/tiles/overlay.ts';
import { type MadeTile, planTiles } from '../outputs/tiles/tile.ts';
import { INDEX_FILE, type TileIndex, tileIndex } from '../outputs/tiles/tile-index.ts';
import { overlayJson } from '../painting/overlay/record.ts';
import { usableBytes } from '../runtime/address-space.ts';
import { digestOf, identityOf } from '../runtime/farm/identity.ts';
import { runHere } from '../runtime/farm/resume.ts';
import { defaultThreads } from '../runtime/pool.ts';
import type { RunOptions } from '../runtime/progress.ts';
import type { Work } from '../runtime/work.ts';
import { openProject } from './open.ts';
import { planWork } from './output-work.ts';
import type { Pool } from './tasks.ts';
import { TileFolder } from './tile-folder.ts';

export interface TilesRequest {
  /** The manifest's path. */
  readonly planet: string;
  /** A bake's folder; left out, the newest whole one beside the manifest. */
  readonly bake?: string;
  readonly out?: string;
  readonly seed?: number;
  /** The first and last tile of a rectangle: x, y, x, y. */
  readonly only?: readonly number[];
  /** False gives the bake, enlarged, and nothing else. */
  readonly detail?: boolean;
}

export interface WrittenTiles extends TileIndex {
  readonly folder: string;
  readonly bake: string;
  /** Of the tiles asked for: those made now, and those that were there already. */
  readonly made: number;
  readonly kept: number;
}

export type TilesReport = WrittenTiles & { readonly seconds: number };

const fingerprintOf = async (settings: unknown, inputs = new Map()) =>
  digestOf(await identityOf({ backend: 'cpu', settings, inputs }));

async function openTiles({ planet, bake: named, seed, only, detail, out }: TilesRequest, options: RunOptions) {
  const { overwrite, onWarning } = options;
  const open = await openProject(planet, { bake: named, seed, detail, onWarning });
  const { project, world, bakeFolder } = open;
  const { bake } = project;
  if (!bake || !world || !bakeFolder) throw new InputError("is not a painted world's manifest", { file: planet });
  const ground = await project.groundToDraw();
  const { layout, chosen } = world.locating(() => tilesOf(bake, world.settings, ground, only));
  world.findOverlay(onWarning);
  const overlay = await bake.overlay?.();
  const raster = overlay ? (overlay.marks ?? NO_MARKS) : null;
  // The manifest counts only through the settings, so that a change to the overlay leaves the ground as made,
  // unless roads are built from it.
  const own = new Set(Array.from(world.inputs, (path) => resolve(path)));
  const files = [...open.named.values()].filter(({ name }) => !own.has(resolve(name)));
  const marks = raster && createHash('sha1').update(raster.marks).digest('hex');
  const fingerprints = {
    ground: await fingerprintOf(
      [bake.settings, layout, ...(ground.field('road') ? [marks, world.settings.overlayLegend] : [])],
      new Map(files.map((file, index) => [`${index}`, file])),
    ),
    overlay: marks && (await fingerprintOf([layout.grid, layout.tileCells, marks])),
  };
  const rules = { inputs: [...open.inputs, ...world.inputs], overwrite, onWarning };
  const folder = new TileFolder(out ?? join(bakeFolder, 'Tiles'), fingerprints, rules);
  const set = { ...layout, chosen, marks: raster };
  return {
    open,
    world,
    bake,
    bakeFolder,
    set,
    folder,
    fingerprints,
    overlayText: overlay && overlayJson(overlay.record),
  };
}

export async function tilesWork(request: TilesRequest, options: RunOptions) {
  const { signal, onProgress, onWarning, overwrite } = options;
  const { open, world, bake, bakeFolder, set, folder, fingerprints, overlayText } = await openTiles(request, options);
  const plan = planTiles(open.project, set);
  const fitting = Math.floor(usableBytes() / plan.bytesPerPart);
  const threads = Math.max(1, Math.min(options.threads || defaultThreads(), plan.partCount, fitting));
  const { spreading, ...common } = planWork(open, { tiles: set }, plan, { threads, signal });
  const lacking: number[] = [];
  // A tile that lacks only its overlay is too little work to send away.
  const unmarked: Omit<MadeTile, 'files'>[] = [];

  async function survey(): Promise<number[]> {
    if (folder.index?.detail && !bake.settings.isDetailed && folder.places.length > 0 && !overwrite) {
      const reason = 'holds detailed tiles; give --out another folder, or replace them with --overwrite';
      throw new InputError(reason, { file: folder.path });
    }
    for (let index = 0; index < plan.partCount; index++) {
      const place = placeAt(set, index);
      const made = (await folder.isTouched(place)) ? undefined : folder.made(place);
      if (!made) lacking.push(index);
      else if (!made.isWhole) unmarked.push(made);
      await setImmediate(undefined, { signal });
    }
    return lacking;
  }

  async function writeIndex(): Promise<TileIndex> {
    const whole = folder.places.flatMap((place) => folder.made(place) ?? []).filter(({ isWhole }) => isWhole);
    const index = tileIndex(set, bake, whole);
    await folder.writeIndex(index, overlayText);
    return index;
  }

  async function write(parts: AsyncGenerator<unknown>, pool?: Pool): Promise<WrittenTiles> {
    const total = lacking.length + unmarked.length;
    let done = 0;
    async function writeAll(tiles: AsyncIterable<unknown>) {
      for await (const tile of tiles as AsyncIterable<MadeTile>) {
        await folder.write(tile);
        onProgress?.({ label: tileName(tile), done: ++done, total });
      }
    }
    // First too, so that not even a killed run leaves an index that misdescribes the tiles.
    if (total > 0) await writeIndex();
    try {
      if (total > 0) onProgress?.({ label: 'tiles', done, total });
      await world.locating(() => writeAll(parts));
      if (unmarked.length > 0) await spreading(pool, (spread) => writeAll(spread(unmarked)));
    } catch (error) {
      // On a full disk this fails too. The index above is then short of some tiles, but true.
      await writeIndex().catch(() => {});
      throw error;
    }
    const index = await writeIndex();
    const others = formatNumber(folder.places.length - index.tiles.length);
    if (others !== '0') {
      onWarning?.(
        `${others} other tiles in ${folder.path} are of other settings or another build of Terrane, and ${INDEX_FILE} ` +
          'leaves them out; a run without --only makes them again',
      );
    }
    return { folder: folder.path, bake: bakeFolder, made: total, kept: plan.partCount - total, ...index };
  }

  let surveyed: Promise<number[]> | undefined;
  const work: Work<WrittenTiles> = {
    ...common,
    sources: { backend: 'cpu', settings: [fingerprints, set.chosen], inputs: new Map() },
    storePath: join(folder.path, 'tiles'),
    lacking: () => (surveyed ??= survey()),
    write,
  };
  return { work, bakeFolder, out: folder.path };
}

export async function makeTiles(request: TilesRequest, options: RunOptions = {}): Promise<TilesReport> {
  const startMs = performance.now();
  const { resumed_share: _, ...report } = await runHere((await tilesWork(request, options)).work, options);
  return { ...report, seconds: (performance.now() - startMs) / 1000 };
}
