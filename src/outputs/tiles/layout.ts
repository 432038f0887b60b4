/** How a painted world is cut into tiles, checked before any tile is made. */
import { type Grid, type Tile, tileAt, windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, InputError, refuse, within } from '../../core/input/errors.ts';
import type { MarkRaster } from '../../painting/overlay/pieces.ts';
import { clippingOf, USUAL_RANGE_M, widened } from '../../painting/settings/elevation-range.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { Bake } from '../../scene/bake/open.ts';
import type { Sun } from '../../surface/lighting.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import type { Ground } from '../../terrain/ground.ts';

/** With the ground, all that decides a tile's files but its overlay. */
export interface TileLayout {
  readonly grid: PlanetGrid;
  readonly tileCells: number;
  readonly rangeM: readonly number[];
  /** The bake's lowest and highest ground. */
  readonly bakedM: readonly number[];
  readonly sun: Sun;
}

export interface TilePlace {
  readonly x: number;
  readonly y: number;
}

/** The tiles that were asked for. */
export interface TileSet extends TileLayout {
  /** A rectangle, counted in tiles. */
  readonly chosen: Tile;
  /** In shared memory. */
  readonly marks: MarkRaster | null;
}

/** A tile is held whole while it is encoded. */
const MOST_TILE_CELLS = 8200;
const MOST_TILES = 1_000_000;

export const tileCounts = ({ grid, tileCells }: Pick<TileLayout, 'grid' | 'tileCells'>) => ({
  across: Math.ceil(grid.width / tileCells),
  down: Math.ceil(grid.height / tileCells),
});

export const cellsOf = (layout: TileLayout, { x, y }: TilePlace): Tile =>
  tileAt(layout.grid, layout.tileCells, y * tileCounts(layout).across + x);

export const tileName = ({ x, y }: TilePlace): string =>
  `Planet_x${String(x).padStart(2, '0')}_y${String(y).padStart(2, '0')}`;

/** Row by row. */
export const placeAt = ({ chosen }: TileSet, index: number): TilePlace => ({
  x: chosen.column + (index % chosen.width),
  y: chosen.row + Math.floor(index / chosen.width),
});

const planetGridOf = ({ width, height, transform }: Grid): PlanetGrid => ({ width, height, cellM: transform[1] });

/** `only` is the first and last tile of a rectangle: x, y, x, y. */
export function tilesOf(
  { meta, detailGrid }: Bake,
  { manifest, palette }: WorldSettings,
  ground: Ground,
  only?: readonly number[],
) {
  const grid = planetGridOf(detailGrid);
  const tileCells = tileSide(manifest.pipeline.detail.tile_km, grid);
  const chosen = chosenTiles(tileCounts({ grid, tileCells }), only);
  const window = windowOf({ ...detailGrid, ...tileAt(grid, tileCells, 0) });
  for (const { features = [], origin } of ground.layers) {
    for (const source of features.filter(({ kind }) => kind !== 'plants'))
      within(origin?.path ?? [], () => checkFeatureCount(source.kind, source.expectedCount(window, grid.cellM)));
  }
  const sun = { azimuthDegrees: palette.sun_azimuth_deg, elevationDegrees: palette.sun_altitude_deg };
  const bakedM = [meta.field?.lowest_m ?? 0, meta.field?.highest_m ?? 0];
  // Wide cells are means, and peaks stand well above them.
  const spareM = Math.max(DETAIL_RELIEF_M, Math.min(meta.grid.cell_m, PEAK_SHARE * bakedM[1]));
  const rangeM = manifest.planet.elevation_range_m ?? widened(USUAL_RANGE_M, bakedM[0], bakedM[1], spareM);
  if (!only && (bakedM[0] < rangeM[0] || bakedM[1] > rangeM[1])) refuseClipping(rangeM, bakedM[0], bakedM[1]);
  return { layout: { grid, tileCells, rangeM, bakedM, sun } satisfies TileLayout, chosen };
}

/** What a suggested range allows for the detail of tiles that are not made yet. */
const DETAIL_RELIEF_M = 32;
const PEAK_SHARE = 0.4;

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

function chosenTiles({ across, down }: ReturnType<typeof tileCounts>, only?: readonly number[]): Tile {
  const [west, north, east, south] = only ?? [0, 0, across - 1, down - 1];
  if (Math.max(west, east) >= across || Math.max(north, south) >= down) {
    throw new InputError(`--only ${only} is outside the world, whose tiles run from 0,0 to ${across - 1},${down - 1}`);
  }
  return { column: west, row: north, width: east - west + 1, height: south - north + 1 };
}
