/** The ground over a grid, seen from above with north up. */

import {
  cellSides,
  clippedTo,
  type Grid,
  grownBy,
  isRotated,
  middleOf,
  type Tile,
  windowOf,
  xAt,
  yAt,
} from '../../core/geometry/grid.ts';
import { UP } from '../../core/math/rotation.ts';
import { forEachBatch } from '../../surface/batch.ts';
import { cosinesToward, slopesOn } from '../../surface/hillshade.ts';
import { towardSun } from '../../surface/lighting.ts';
import type { Surface } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { spacingOf, unitsAt } from '../../terrain/region.ts';
import { BATCH_SIDE } from '../../terrain/samples.ts';
import { batchToShade, type Canvas, type Light, NO_PIXEL, shade } from './canvas.ts';

const UNSEEN_SQUASH = 0.01;

/**
 * A north-up grid over the same ground: with the same cells if they fit in `size` a side, else coarser.
 * Where a map is stretched one way its pixels are made square on the ground, so that round things look it.
 */
export function mapGrid(grid: Grid, size: number, body: Body): Grid {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const cell = Math.min(...cellSides(grid));
  const cells = isRotated(grid) ? [(maxX - minX) / cell, (maxY - minY) / cell] : [grid.width, grid.height];
  const [perX, perY] = unitsAt(body, ...middleOf(grid));
  const squash = perX / perY;
  if (Math.abs(squash - 1) > UNSEEN_SQUASH) cells[0] = (cells[1] * squash * (maxX - minX)) / (maxY - minY);
  const scale = Math.min(1, size / Math.max(...cells));
  const [width, height] = cells.map((count) => Math.max(1, Math.round(count * scale)));
  return { width, height, transform: [minX, (maxX - minX) / width, 0, maxY, 0, (minY - maxY) / height] };
}

/** The ground length of a step of so many columns and rows across each cell. */
function stepLengths(body: Body, grid: Grid, columns: number, rows: number) {
  const [halfX, halfY] = [(columns * grid.transform[1]) / 2, (rows * grid.transform[5]) / 2];
  // A step east at a pole has no length.
  const leastM = 1e-3 * Math.hypot(halfX, halfY) * body.metresPerUnit;
  let [knownRow, lengthM] = [-1, 0];
  return (column: number, row: number): number => {
    // On a plane or a sphere it is the same all along a row.
    if (row === knownRow && body.stretch === 1) return lengthM;
    const x = xAt(grid, column + 0.5, 0);
    const y = yAt(grid, 0, row + 0.5);
    knownRow = row;
    lengthM = Math.max(leastM, body.distanceM(x - halfX, y - halfY, x + halfX, y + halfY));
    return lengthM;
  };
}

export const eastStepsOf = (body: Body, grid: Grid) => stepLengths(body, grid, 1, 0);
export const northStepsOf = (body: Body, grid: Grid) => stepLengths(body, grid, 0, 1);

/** All that threads share to make one map. */
export interface MapScene {
  /** A `mapGrid`. */
  readonly grid: Grid;
  readonly light: Light;
  readonly canvas: Canvas;
  readonly heightsM: Float32Array;
}

/** With a cell more on each side, for slopes, a tile is one batch. */
export const MAP_TILE_SIDE = BATCH_SIDE - 2;

/** Fills in a tile's heights and its light, as yet without shadows. */
export function drawMapTile(surface: Surface, { grid, light, canvas, heightsM }: MapScene, tile: Tile): void {
  const { ground } = surface;
  const { column, row, width, height } = clippedTo(grownBy(tile, 1), grid);
  const pixels = new Int32Array(width * height).fill(NO_PIXEL);
  for (let j = tile.row; j < tile.row + tile.height; j++) {
    for (let i = tile.column; i < tile.column + tile.width; i++)
      pixels[(j - row) * width + i - column] = j * grid.width + i;
  }
  const [eastSteps, northSteps] = [eastStepsOf(ground.body, grid), northStepsOf(ground.body, grid)];
  forEachBatch(ground, grid, { column, row, width, height }, spacingOf(grid, ground.body), (samples) => {
    const batch = batchToShade(surface, samples, width);
    const levelsM = light.hillshade ? undefined : batch.water?.levelsM;
    const heights = levelsM?.map((levelM, i) => (Number.isNaN(levelM) ? batch.heights[i] : levelM)) ?? batch.heights;
    for (let i = 0; i < pixels.length; i++) if (pixels[i] !== NO_PIXEL) heightsM[pixels[i]] = heights[i];
    const slopes = slopesOn(samples.scratch, heights, width, 1);
    for (let j = 0, sample = 0; j < height; j++) {
      for (let i = 0; i < width; i++, sample++) {
        slopes.east[sample] /= eastSteps(column + i, row + j);
        slopes.north[sample] /= northSteps(column + i, row + j);
      }
    }
    const sun = towardSun(light.sun);
    const facets = {
      cosIncidence: cosinesToward(slopes, sun),
      cosEmission: cosinesToward(slopes, UP),
      cosPhase: sun[2],
    };
    shade(batch, facets, light, canvas, pixels);
  });
}
