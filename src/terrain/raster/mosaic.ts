/** Rasters whose cells line up, read as one, so that interpolation and blurs run across their joins. */
import { columnAndRowOf, type Grid, overlapOf, type Tile, xAt, yAt } from '../../core/geometry/grid.ts';
import { type Crs, keyValue } from '../../formats/geotiff/crs.ts';
import type { Georeference } from './placement.ts';

/** One band of values where its file puts them, with NaN for no data. */
export interface Band extends Georeference {
  read(tile: Tile): Float64Array;
}

/** In cells. Headers round their corners, but a shift this small cannot be seen. */
const SLACK = 0.01;
/** Tiles may repeat this many of their neighbours' cells; the USGS's repeat twelve. */
const MAX_OVERLAP = 16;

/** Writers differ in the names that they give one system, and in the keys that its code makes needless. */
function systemOf(crs: Crs | undefined): string {
  if (!crs || crs.kind === 'unknown') return '';
  const code = keyValue(crs, crs.kind === 'projected' ? 'projectedCrs' : 'geographicCrs') ?? 0;
  if (code > 0 && code < 32_767) return `${code} ${crs.metresPerUnit ?? 1}`;
  const ids = crs.directory.filter((id, at) => at > 0 && at % 4 === 0 && id >= 2048 && id < 4096);
  return ids.map((id) => [id, keyValue(crs, id)]).join();
}

/** Where a raster lies among the cells of another, if they are the same cells. */
export function tileOn(first: Georeference, { grid, crs }: Georeference): Tile | undefined {
  const { width, height } = grid;
  const at = (column: number, row: number) =>
    columnAndRowOf(first.grid, xAt(grid, column, row), yAt(grid, column, row));
  const [column, row] = at(0, 0).map(Math.round);
  const fits = (across: number, down: number) => {
    const [found, foundRow] = at(across, down);
    return Math.hypot(found - column - across, foundRow - row - down) <= SLACK;
  };
  const isAlike = fits(0, 0) && fits(width, 0) && fits(0, height) && systemOf(crs) === systemOf(first.crs);
  return isAlike ? { column, row, width, height } : undefined;
}

/** Whether two are tiles of one survey, and not two surveys of one place. */
export function areNeighbours(one: Tile, other: Tile): boolean {
  const both = overlapOf(one, other);
  const isThin = (side: 'width' | 'height') => both[side] <= Math.min(MAX_OVERLAP, one[side] / 2, other[side] / 2);
  return isThin('width') || isThin('height');
}

/** Sorts rasters into sets whose cells line up. */
export function byLattice<Part extends Georeference>(parts: readonly Part[], most: number): Part[][] | undefined {
  const sets: Part[][] = [];
  for (const part of parts) {
    const set = sets.find(([first]) => tileOn(first, part));
    if (set) set.push(part);
    else if (sets.push([part]) > most) return undefined;
  }
  return sets;
}

/** The least part of a grid's lattice that holds these tiles, which may lie off the grid. */
export function gridAround(grid: Grid, tiles: readonly Tile[]): Grid & Tile {
  const least = (of: (tile: Tile) => number) => tiles.reduce((low, tile) => Math.min(low, of(tile)), Infinity);
  const [column, row] = [least((tile) => tile.column), least((tile) => tile.row)];
  const width = -least((tile) => -tile.column - tile.width) - column;
  const height = -least((tile) => -tile.row - tile.height) - row;
  const t = grid.transform;
  return {
    column,
    row,
    width,
    height,
    transform: [xAt(grid, column, row), t[1], t[2], yAt(grid, column, row), t[4], t[5]],
  };
}

/** The place of all of one lattice's tiles together. */
export function extentOf(parts: readonly Georeference[]): Georeference {
  const [first] = parts;
  if (parts.length === 1) return first;
  const { width, height, transform } = gridAround(
    first.grid,
    parts.map((part) => tileOn(first, part) as Tile),
  );
  return { name: first.name, grid: { width, height, transform }, crs: first.crs, georeferenced: true };
}

/** Bands of one lattice as one. Where they overlap, the first that has data gives it. */
export function mosaicOf(bands: readonly Band[]): Band {
  const [first] = bands;
  if (bands.length === 1) return first;
  const places = bands.map((band) => tileOn(first, band) as Tile);
  const { column, row } = gridAround(first.grid, places);

  // Buckets about a tile in size list those that touch them.
  const [across, down] = (['width', 'height'] as const).map((side) =>
    Math.sqrt(places.reduce((sum, place) => sum + place[side] ** 2, 0) / places.length),
  );
  function* bucketsUnder(tile: Tile): Generator<string> {
    for (let j = Math.floor(tile.row / down); j <= (tile.row + tile.height) / down; j++)
      for (let i = Math.floor(tile.column / across); i <= (tile.column + tile.width) / across; i++) yield `${i} ${j}`;
  }
  const buckets = new Map<string, number[]>();
  for (const [index, place] of places.entries())
    for (const key of bucketsUnder(place)) buckets.set(key, [...(buckets.get(key) ?? []), index]);

  function read(asked: Tile): Float64Array {
    const tile = { ...asked, column: asked.column + column, row: asked.row + row };
    const out = new Float64Array(tile.width * tile.height).fill(Number.NaN);
    const near = new Set([...bucketsUnder(tile)].flatMap((key) => buckets.get(key) ?? []));
    for (const index of [...near].sort((one, other) => one - other)) {
      const part = overlapOf(tile, places[index]);
      if (part.width <= 0 || part.height <= 0) continue;
      const values = bands[index].read({
        ...part,
        column: part.column - places[index].column,
        row: part.row - places[index].row,
      });
      for (let line = 0, from = 0; line < part.height; line++) {
        const start = (part.row - tile.row + line) * tile.width + part.column - tile.column;
        for (let to = start; to < start + part.width; to++, from++) if (Number.isNaN(out[to])) out[to] = values[from];
      }
    }
    return out;
  }
  return { ...extentOf(bands), read };
}
