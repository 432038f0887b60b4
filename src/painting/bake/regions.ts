/** Which tiles hold land, and what a bake says of each region. */
import type { Tile } from '../../core/geometry/grid.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { TILE_CELLS, tilesOf } from '../../processes/process.ts';
import { forEachCell } from '../../processes/stamps.ts';
import { regionAt } from '../../processes/statistics/index.ts';
import type { LandStatistics } from '../../processes/statistics/sums.ts';
import { projectRows } from '../shape/projection.ts';
import type { WorldShape } from '../shape/shape.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import type { Planet } from './planet.ts';

export interface SolvedRegion {
  readonly id: number;
  /** For each class that the region holds. */
  readonly statistics: ReadonlyMap<number, LandStatistics>;
  /** The share of its land where faults were held to the angle of repose. */
  readonly heldShare: number;
  readonly rivers: string[];
}

export const ownersOf = ({ blocks: { width, height }, owners }: WorldShape) => ({ width, height, values: owners });

/** Fills in the classes of one row of tiles, and returns those that hold land, each with its regions. */
export function projectTiles({ shape, planet }: { shape: WorldShape; planet: Planet }, firstRow: number) {
  const { grid, classes } = planet;
  projectRows({ shape, grid, fromRow: firstRow, toRow: Math.min(grid.height, firstRow + TILE_CELLS), out: classes });
  const [view, owners] = [viewOf(classes), ownersOf(shape)];
  return tilesOf(grid)
    .filter(({ row }) => row === firstRow)
    .flatMap((tile) => {
      const regions = new Set<number>();
      for (let row = tile.row; row < tile.row + tile.height; row++) {
        const start = row * grid.width;
        for (let cell = start + tile.column, end = cell + tile.width; cell < end; cell = runEnd(view, cell, end)) {
          if (shape.land[classes[cell]]) regions.add(regionAt(owners, grid, cell - start, row));
        }
      }
      return regions.size > 0 ? { tile, regions } : [];
    });
}

/** Takes out the land of regions that were solved only because they share a tile, or a class's height, with others. */
export function eraseOthers(shape: WorldShape, planet: Planet, tiles: readonly Tile[], only: readonly number[]): void {
  const { grid } = planet;
  const owners = ownersOf(shape);
  for (const tile of tiles) {
    forEachCell(grid, tile, (at, cell) => {
      if (
        planet.heightsM[cell] <= 0 ||
        only.includes(regionAt(owners, grid, tile.column + (at % tile.width), Math.floor(cell / grid.width)))
      )
        return;
      for (const field of ['heightsM', 'flow', 'links', 'sedimentCm', 'lakeLevelsM'] as const) planet[field][cell] = 0;
    });
  }
}

export function solvedRegions(
  { shape, sketch }: SketchedPlan,
  ids: readonly number[],
  groups: ReadonlyMap<number, LandStatistics>,
  rivers: ReadonlyMap<number, string[]>,
): SolvedRegion[] {
  const { grid } = sketch.outline;
  const owners = ownersOf(shape);
  const [nodes, held] = [0, 1].map(() => new Float64Array(shape.regions.length));
  for (let node = 0; node < sketch.painted.length; node++) {
    if (!shape.land[sketch.painted[node]]) continue;
    const id = regionAt(owners, grid, node % grid.width, Math.floor(node / grid.width));
    nodes[id]++;
    held[id] += sketch.held[node];
  }
  const statistics = shape.regions.map(() => new Map<number, LandStatistics>());
  // Beaches and deltas lie on classes of sea, and are left out.
  for (const [group, sums] of groups) if (shape.land[group & 255]) statistics[group >> 8]?.set(group & 255, sums);
  return ids.map((id) => ({
    id,
    statistics: statistics[id],
    heldShare: held[id] / nodes[id] || 0,
    rivers: rivers.get(id) ?? [],
  }));
}
