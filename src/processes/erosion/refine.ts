/** A finer level from a coarser one. The large rivers keep their heights, so each tile can be solved by itself. */

import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Fields } from '../process.ts';
import { type Raster, readSmooth, writeCells } from '../sampling.ts';
import { inheritRivers, type Parent } from './inherit.ts';
import { hillsideM, lifted, type Setting } from './law.ts';
import { overlapOf } from './overlaps.ts';
import { patternOver } from './patterns.ts';
import { Slopes, UNREACHED_M } from './slopes.ts';

export interface RefineJob {
  readonly parent: Parent;
  readonly land: Fields<'heightsM'>;
  readonly setting: Setting;
  readonly sweeps: number;
  /** On the last level only: what `unresolvedReliefM` gives for its cells. */
  readonly unresolvedM?: Raster<Float32Array>;
}

/** Rivers that drain this many of the new level's cells are held. A smaller basin fits in the margin of a tile. */
const HELD_CELLS = 48;
const MARGIN_CELLS = 16;
const JITTER = 0.3;
const TRUE_GRADIENT_SWEEPS = 2;
const MOST_SMOOTHING_PASSES = 6;

/** The border stands for all the land beyond it, at the parent's heights. */
function holdBorder({ grid, box, cells, stride, heightsM }: Slopes, parent: Parent): void {
  const sides = [
    { ...box, height: 1 },
    { ...box, row: box.row + box.height - 1, height: 1 },
    { ...box, width: 1 },
    { ...box, column: cells.column + cells.width, width: stride - cells.width - 1 },
  ];
  for (const side of sides) {
    const formerM = readSmooth({ ...parent.grid, values: parent.heightsM }, grid, side);
    for (let i = 0; i < formerM.length; i++) {
      const at =
        (side.row - box.row + Math.floor(i / side.width)) * stride + side.column - box.column + (i % side.width);
      if (heightsM[at] === UNREACHED_M && formerM[i] > 0) heightsM[at] = formerM[i];
    }
  }
}

function lift(heightsM: Float32Array, liftsM: Float32Array): void {
  for (let at = 0; at < liftsM.length; at++) heightsM[at] = lifted(heightsM[at], liftsM[at]);
}

const SWAYS = ['sway east', 'sway south'].map((name) => ({ name, wavelengthCells: 14, octaves: 3 }));
const SWAY_CELLS = 0.65;

/**
 * Creep rounds off what is much shorter than a hillside. Then the ground is swayed a little, which gives it knolls and
 * hollows, and bends the gullies that would run along the grid's own lines.
 */
function weather(slopes: Slopes, { seed, law }: Setting, unresolvedM: Raster<Float32Array>, room: Float32Array): void {
  const { grid, box, stride, heightsM: heights, memory } = slopes;
  if (hillsideM(law) < 2 * grid.cellM) lift(heights, readSmooth(unresolvedM, grid, box, slopes.floats()));
  const cellsAHillside = hillsideM(law) / grid.cellM;
  const passes = clamp(0.25 + 0.15 * cellsAHillside ** 2, 0, MOST_SMOOTHING_PASSES);
  for (let left = passes; left > 0; left--) slopes.smooth(Math.min(left, 1));
  const [easts, souths] = SWAYS.map((sway) => patternOver(sway, seed, grid, box, memory));
  const [out, cells] = [slopes.floats(), SWAY_CELLS / Math.hypot(1, cellsAHillside / 2)];
  out.set(heights);
  // A blend of cells is higher than the bed between them, so a river that falls gently would be dammed.
  for (let pass = 0; pass < 2; pass++) slopes.smooth(1, room);
  memory.kernels.swayHeights({ heights, out, easts, souths, room, cells, stride, rows: box.height });
  heights.set(out);
}

export function refineTile({ parent, land, setting, sweeps, unresolvedM }: RefineJob, tile: Tile): Float32Array {
  const { grid } = land;
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const slopes = new Slopes(grid, grownBy(tile, MARGIN_CELLS), setting, scratch);
    holdBorder(slopes, parent);
    const room = unresolvedM && slopes.floats().fill(1);
    inheritRivers(parent, slopes, {
      heldCells: HELD_CELLS * (parent.grid.width / grid.width) ** 2,
      keepsPonds: !unresolvedM,
      room,
    });
    for (let left = sweeps; left > 0; left--) {
      slopes.route(JITTER);
      slopes.findRises();
      slopes.climb(left <= TRUE_GRADIENT_SWEEPS);
    }
    if (unresolvedM && room) weather(slopes, setting, unresolvedM, room);
    writeCells(slopes.heightsM, slopes.box, tile, grid, land.heightsM);
    return overlapOf(slopes, tile);
  });
}
