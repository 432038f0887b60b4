/** What a run of `tiles` will make, checked before any tile is. */
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { chooseBake } from '../../commands/painted/bakes.ts';
import { loadWorld } from '../../commands/painted/load.ts';
import { type Tile, tileAt } from '../../core/geometry/grid.ts';
import { formatNumber, InputError, refuse } from '../../core/input/errors.ts';
import { clippingOf, USUAL_RANGE_M, widened } from '../../painting/settings/elevation-range.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { DiskFiles, diskFile } from '../../runtime/disk.ts';
import { type DetailSettings, detailSettings } from '../../scene/bake/settings.ts';
import type { Sun } from '../../surface/lighting.ts';
import { openDetail, SOURCE_FILES } from './open.ts';
import { type MarkRaster, readOverlay } from './overlay.ts';

export interface TilesRequest {
  /** The manifest's path. */
  readonly planet: string;
  /** A bake's folder; left out, the newest beside the manifest. */
  readonly bake?: string;
  readonly out?: string;
  readonly seed?: number;
  /** The first and last tile of a rectangle: x, y, x, y. */
  readonly only?: readonly number[];
  /** False gives the bake, enlarged, and nothing else. */
  readonly detail?: boolean;
}

/** All that a tile is made from. It is plain JSON, so that it can go to any thread or machine that sees the files. */
export interface TilesJob {
  readonly planet: string;
  readonly bake: string;
  readonly out: string;
  readonly seed: number;
  readonly settings: DetailSettings;
  readonly grid: PlanetGrid;
  readonly tileCells: number;
  readonly rangeM: readonly number[];
  /** The bake's lowest and highest ground. */
  readonly bakedM: readonly number[];
  readonly sun: Sun;
  /** Hashes of all that decides a tile's ground, and its overlay. They hold no path. Without an overlay, that is null. */
  readonly fingerprints: { readonly ground: string; readonly overlay: string | null };
}

export interface TilePlace {
  readonly x: number;
  readonly y: number;
}

export interface PreparedTiles {
  readonly job: TilesJob;
  /** Those that were asked for, row by row. */
  readonly tiles: TilePlace[];
  /** Every file of the bake, and of layers, that a tile reads. */
  readonly inputs: string[];
  /** The manifest, legends and paintings. */
  readonly worldFiles: string[];
  /** In shared memory. A task that is not handed these reads them again. */
  readonly marks: MarkRaster | null;
  /** The text of overlay.json. */
  readonly overlayJson: string | null;
}

/** A tile is held whole while it is encoded. */
const MOST_TILE_CELLS = 8200;
const MOST_TILES = 1_000_000;

export const tileCounts = ({ grid, tileCells }: Pick<TilesJob, 'grid' | 'tileCells'>) => ({
  across: Math.ceil(grid.width / tileCells),
  down: Math.ceil(grid.height / tileCells),
});

export const cellsOf = (job: TilesJob, { x, y }: TilePlace): Tile =>
  tileAt(job.grid, job.tileCells, y * tileCounts(job).across + x);

export const tileName = ({ x, y }: TilePlace): string =>
  `Planet_x${String(x).padStart(2, '0')}_y${String(y).padStart(2, '0')}`;

export function prepareTiles(request: TilesRequest, onWarning: (message: string) => void = () => {}) {
  const world = loadWorld(request.planet, { seed: request.seed });
  world.refuseUnread();
  const { manifest, palette } = world.settings;
  return world.locating(async (): Promise<PreparedTiles> => {
    const sheets = await world.readSheets(onWarning);
    const { folder: bake, meta } = chooseBake(world, sheets.painting, request.bake, onWarning);
    const settings = { ...detailSettings(meta, world.settings), isDetailed: request.detail !== false };
    const files = new DiskFiles(world.folder);
    const detailed = await openDetail(bake, settings, { files, onWarning });
    const { grid } = detailed;
    const tileCells = tileSide(manifest.pipeline.detail.tile_km, grid);
    const tiles = chosenTiles(tileCounts({ grid, tileCells }), request.only);
    detailed.checkFeatures(tileAt(grid, tileCells, 0));

    const inputs = [...SOURCE_FILES.map((name) => join(bake, name)), ...files.opened];
    const overlay = readOverlay(world.settings, sheets);
    const sun = { azimuthDegrees: palette.sun_azimuth_deg, elevationDegrees: palette.sun_altitude_deg };
    const bakedM = [meta.field?.lowest_m ?? 0, meta.field?.highest_m ?? 0];
    const rangeM = manifest.planet.elevation_range_m ?? widened(USUAL_RANGE_M, bakedM[0], bakedM[1], DETAIL_RELIEF_M);
    if (!request.only && (bakedM[0] < rangeM[0] || bakedM[1] > rangeM[1])) refuseClipping(rangeM, bakedM[0], bakedM[1]);
    const fingerprints = {
      ground: fingerprint([settings, grid, tileCells, rangeM, sun], inputs),
      overlay: overlay && overlayFingerprint({ grid, tileCells }, overlay.marks),
    };
    const out = request.out ?? join(bake, 'Tiles');
    const job = {
      planet: request.planet,
      bake,
      out,
      seed: meta.seed,
      settings,
      grid,
      tileCells,
      rangeM,
      bakedM,
      sun,
      fingerprints,
    };
    return {
      job,
      tiles,
      inputs,
      worldFiles: [...world.inputs],
      marks: overlay?.marks ?? null,
      overlayJson: overlay?.json() ?? null,
    };
  });
}

/** What a suggested range allows for the detail of tiles that are not made yet. */
const DETAIL_RELIEF_M = 32;

export function refuseClipping(rangeM: readonly number[], lowestM: number, highestM: number): never {
  const clipping = clippingOf(rangeM, lowestM, highestM, DETAIL_RELIEF_M);
  return refuse(['planet', 'elevation_range_m'], `${clipping}, and needs no new bake`);
}

function tileSide(tileKm: number, grid: PlanetGrid): number {
  const field = ['pipeline', 'detail', 'tile_km'];
  const tileCells = Math.round((tileKm * 1000) / grid.cellM);
  if (tileCells < 1) refuse(field, 'is less than one cell; raise it');
  const side = Math.min(tileCells, Math.max(grid.width, grid.height));
  if (side > MOST_TILE_CELLS) {
    refuse(
      field,
      `makes tiles ${formatNumber(side)} cells wide, and ${MOST_TILE_CELLS} is the most; lower it, or raise cell_m`,
    );
  }
  const { across, down } = tileCounts({ grid, tileCells });
  if (across * down > MOST_TILES) {
    refuse(field, `makes ${formatNumber(across * down)} tiles, and ${formatNumber(MOST_TILES)} is the most; raise it`);
  }
  return tileCells;
}

function chosenTiles({ across, down }: ReturnType<typeof tileCounts>, only?: readonly number[]): TilePlace[] {
  const [west, north, east, south] = only ?? [0, 0, across - 1, down - 1];
  if (Math.max(west, east) >= across || Math.max(north, south) >= down) {
    throw new InputError(`--only ${only} is outside the world, whose tiles run from 0,0 to ${across - 1},${down - 1}`);
  }
  const width = east - west + 1;
  return Array.from({ length: width * (south - north + 1) }, (_, index) => ({
    x: west + (index % width),
    y: north + Math.floor(index / width),
  }));
}

const READ_BYTES = 2 ** 22;
const { version } = createRequire(import.meta.url)('#package') as { version: string };

export const overlayFingerprint = ({ grid, tileCells }: Pick<TilesJob, 'grid' | 'tileCells'>, { marks }: MarkRaster) =>
  fingerprint([grid, tileCells, createHash('sha1').update(marks).digest('hex')], []);

function fingerprint(values: unknown, paths: readonly string[]): string {
  const hash = createHash('sha1').update(JSON.stringify([version, values]));
  for (const file of paths.map(diskFile)) {
    for (let offset = 0; offset < file.size; offset += READ_BYTES) hash.update(file.read(offset, READ_BYTES));
  }
  return hash.digest('hex');
}
