/** Erosion: from the outline of a world down to its own grid, about doubling the cells along a side at each level. */

import type { Tile } from '../../core/geometry/grid.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { drainage } from '../drainage/index.ts';
import { emptyLand, gridWith, type Land, type LandGrid } from '../land.ts';
import { defineProcess, type Fields, TILE_CELLS, tilesOf } from '../process.ts';
import { meansOfLand, type Raster, readSmooth } from '../sampling.ts';
import { forEachRow } from '../stamps.ts';
import type { Parent } from './inherit.ts';
import { LEAST_RATE_M_PER_YR, lifted, SEA, type Setting, unresolvedReliefM } from './law.ts';
import { blendOverlaps } from './overlaps.ts';
import { refineTile } from './refine.ts';

const LEAST_LAND_M = 0.01;

export interface ErosionSettings {
  readonly outline: Parent;
  /** Its classes are those of the land's own cells. */
  readonly setting: Setting;
  /** The classes that coarser levels read. */
  readonly painted: Setting['classes'];
  readonly sweeps: number;
}

/** The least that a level is finer than the last. */
const LEAST_STEP = 1.3;

/** The grids between an outline and a land. They halve the land's, so a bake at twice the cell is one of them. */
export function levelsBetween(outline: LandGrid, grid: LandGrid): LandGrid[] {
  const levels: LandGrid[] = [];
  for (let width = grid.width / 2; width >= LEAST_STEP * outline.width; width /= 2)
    levels.unshift(gridWith(outline, Math.round(width)));
  return levels;
}

/** The tiles of a level that lie under some of a finer grid's, or beside them. */
function tilesUnder(level: LandGrid, grid: LandGrid, tiles: readonly Tile[]): Tile[] {
  const across = Math.ceil(level.width / TILE_CELLS);
  const scale = level.width / grid.width / TILE_CELLS;
  const wanted = new Set<number>();
  for (const { column, row, width, height } of tiles) {
    for (const x of [column, column + width - 1]) {
      for (const y of [row, row + height - 1]) wanted.add(Math.floor(y * scale) * across + Math.floor(x * scale));
    }
  }
  return tilesOf(level).filter((_, index) => wanted.has(index));
}

export function unresolvedOver({ geology, law }: Setting, cellM: number): Raster<Float32Array> {
  const { width, height, ratesMPerYr, limits } = geology;
  const values = sharedArray(Float32Array, width * height);
  for (let node = 0; node < values.length; node++) {
    if (ratesMPerYr[node] > 2 * LEAST_RATE_M_PER_YR)
      values[node] = unresolvedReliefM(law, ratesMPerYr[node], limits[node], cellM);
  }
  return { width, height, values };
}

/** A land that is no finer than its outline takes the outline's means. */
function average(outline: Parent, { grid, heightsM }: Fields<'heightsM'>, setting: Setting): void {
  const liftsM = readSmooth(unresolvedOver(setting, outline.grid.cellM), outline.grid, {
    column: 0,
    row: 0,
    ...outline.grid,
  });
  const { values } = meansOfLand(
    { ...outline.grid, values: outline.heightsM.map((heightM, node) => lifted(heightM, liftsM[node])) },
    grid,
  );
  for (let cell = 0; cell < values.length; cell++) {
    if (setting.kinds[setting.classes.values[cell]] !== SEA) heightsM[cell] = Math.max(values[cell], LEAST_LAND_M);
  }
}

/** The last level is the largest. If it fits, it lies in the memory of the land's sediment, of which there is none yet. */
function levelWithin(grid: LandGrid, { buffer }: Uint16Array): Land {
  const cells = grid.width * grid.height;
  if (6 * cells > buffer.byteLength) return emptyLand(grid);
  const [links, flow] = [4, 5].map((first) => new Uint8Array(buffer, first * cells, cells));
  return { ...emptyLand(grid), heightsM: new Float32Array(buffer, 0, cells), links, flow };
}

export function clearTile({ grid, heightsM, links, flow }: Parent, tile: Tile): void {
  forEachRow(grid, tile, (start, end) => {
    for (const field of [heightsM, links, flow]) field.fill(0, start, end);
  });
}

export const erosion = defineProcess(
  { reads: [], writes: ['heightsM', 'sedimentCm'] },
  async (land, { outline, setting, painted, sweeps }: ErosionSettings, { tiles, crew }) => {
    if (land.grid.width <= outline.grid.width) return average(outline, land, setting);
    let parent = outline;
    const grids = levelsBetween(outline.grid, land.grid);
    for (const grid of grids) {
      const level = grid === grids.at(-1) ? levelWithin(grid, land.sedimentCm) : emptyLand(grid);
      const site = { tiles: tilesUnder(grid, land.grid, tiles), crew };
      const job = { parent, land: level, setting: { ...setting, classes: painted }, sweeps };
      blendOverlaps(level, site.tiles, await crew.each(refineTile, job, site.tiles));
      await drainage.run(level, { seed: setting.seed }, site);
      parent = level;
    }
    const unresolvedM = unresolvedOver(setting, land.grid.cellM);
    blendOverlaps(land, tiles, await crew.each(refineTile, { parent, land, setting, sweeps, unresolvedM }, tiles));
    if (parent !== outline) await crew.each(clearTile, parent, tilesUnder(parent.grid, land.grid, tiles));
  },
);
