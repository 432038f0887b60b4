/** A region's box, filled with what erosion needs to know of each cell. */

import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import type { ErosionProblem } from '../../processes/erosion/erosion.ts';
import { fabricSettings, sampleFabric } from '../geology/fabric.ts';
import { ratesOf } from '../geology/rates.ts';
import type { Method } from '../plan/estimate.ts';
import type { Plan } from '../plan/planner.ts';
import { blockAt } from '../shape/blocks.ts';
import { type Box, boxOf, gridAcross, samplePlace } from '../shape/grid.ts';
import type { Planet } from './planet.ts';

/** Rates vary over hundreds of metres, so they are worked out at every few cells, unless the world is tiny. */
const CELLS_A_NODE = 4;
const LEAST_NODES_ACROSS = 512;
/** Land that did not rise at all would lie exactly at sea level, and could not drain. */
const LEAST_UPLIFT_MM_YR = 1e-4;

/** Visits each cell of a region's land, with its index in the box and on the planet, and its place in the box. */
export function forEachLandCell(
  { shape }: Plan,
  { grid, classes }: Planet,
  id: number,
  visit: (inBox: number, onPlanet: number, x: number, y: number) => void,
): void {
  const box = boxOf(shape.regions[id], grid, shape);
  const blockColumns = Int32Array.from({ length: box.width }, (_, x) =>
    blockAt(shape.blocks, samplePlace(grid, 'width', (box.column + x) % grid.width) * shape.width, 0),
  );
  const { land, owners } = shape;
  for (let row = Math.max(0, box.row); row < Math.min(grid.height, box.row + box.height); row++) {
    const blockRow = blockAt(shape.blocks, 0, samplePlace(grid, 'height', row) * shape.height);
    const y = row - box.row;
    for (let x = 0, column = box.column; x < box.width; x++, column++) {
      if (column === grid.width) column = 0;
      const onPlanet = row * grid.width + column;
      if (land[classes[onPlanet]] && owners[blockRow + blockColumns[x]] === id)
        visit(y * box.width + x, onPlanet, x, y);
    }
  }
}

export interface RegionProblem {
  readonly box: Box;
  readonly problem: ErosionProblem;
  /** The class of each land cell of the box. */
  readonly classes: Uint8Array;
  /** Land cells where faults were held to the angle of repose. */
  readonly heldCells: number;
}

export function regionProblem(plan: Plan, planet: Planet, id: number, { solver, steps }: Method): RegionProblem {
  const { shape, legend, manifest, faults } = plan;
  const { grid } = planet;
  const box = boxOf(shape.regions[id], grid, shape);

  // The lattice belongs to the planet and not to the box, so a cell's rates do not depend on how the world was cut.
  const cellsANode = Math.max(CELLS_A_NODE, grid.coarsening / 2);
  const across = Math.max(Math.ceil(grid.full.width / cellsANode), Math.min(grid.full.width, LEAST_NODES_ACROSS));
  const lattice = gridAcross(across, shape.width * shape.pixelM, shape);
  const us = Float64Array.from({ length: box.width }, (_, x) => {
    const column = box.column + x;
    return (
      samplePlace(grid, 'width', wrap(column, grid.width)) * across - 0.5 + Math.floor(column / grid.width) * across
    );
  });
  const vs = Float64Array.from(
    { length: box.height },
    (_, y) => samplePlace(grid, 'height', clamp(box.row + y, 0, grid.height - 1)) * lattice.height - 0.5,
  );
  const [column, row] = [Math.floor(us[0]), Math.floor(vs[0])];
  const window = {
    column,
    row,
    width: Math.floor(us[box.width - 1]) - column + 2,
    height: Math.floor(vs[box.height - 1]) - row + 2,
  };
  const rates = ratesOf(sampleFabric(shape, fabricSettings(manifest), lattice, window), legend, manifest, faults);

  const cells = box.width * box.height;
  const [land, classes] = [new Uint8Array(cells), new Uint8Array(cells)];
  const [upliftMPerYr, erodibility] = [new Float32Array(cells), new Float32Array(cells)];
  const between = (values: Float32Array, node: number, east: number, south: number) =>
    lerp(
      lerp(values[node], values[node + 1], east),
      lerp(values[node + window.width], values[node + window.width + 1], east),
      south,
    );
  let heldCells = 0;
  forEachLandCell(plan, planet, id, (cell, onPlanet, x, y) => {
    const left = Math.floor(us[x]);
    const top = Math.floor(vs[y]);
    const node = (top - row) * window.width + left - column;
    land[cell] = 1;
    classes[cell] = planet.classes[onPlanet];
    upliftMPerYr[cell] =
      Math.max(between(rates.upliftMmYr, node, us[x] - left, vs[y] - top), LEAST_UPLIFT_MM_YR) / 1000;
    erodibility[cell] = between(rates.kMult, node, us[x] - left, vs[y] - top);
    heldCells += rates.held[node];
  });

  const { fluvial } = manifest.pipeline;
  const problem: ErosionProblem = {
    width: box.width,
    height: box.height,
    wrapsX: box.wrapsX,
    cellM: grid.cellM,
    originColumn: box.column,
    originRow: box.row,
    worldColumns: grid.width,
    coarsening: grid.coarsening,
    seed: manifest.seed,
    land,
    upliftMPerYr,
    erodibility,
    k: fluvial.k,
    m: fluvial.m,
    n: fluvial.n,
    diffusivityM2PerYr: fluvial.diffusivity_m2_yr,
    reposeDeg: fluvial.repose_deg,
    criticalAreaM2: fluvial.critical_area_m2,
    dtYr: fluvial.dt_yr,
    solver,
    steps,
  };
  return { box, problem, classes, heldCells };
}
