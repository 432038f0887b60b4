/** A finer level from a coarser one. The large rivers keep their heights, so each tile can be solved by itself. */

import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Fields } from '../process.ts';
import { type Raster, readSmooth, writeCells } from '../sampling.ts';
import { inheritRivers, type Parent } from './inherit.ts';
import { hillsideM, lifted, type Setting } from './law.ts';
import { type Overlap, overlapOf } from './overlaps.ts';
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

const KNOLLS = { name: 'knolls', wavelengthCells: 6, octaves: 2 };

/** Creep rounds off what is much shorter than a hillside. On longer cells the ground keeps knolls and hollows. */
function weather(slopes: Slopes, { seed, law }: Setting, unresolvedM: Raster<Float32Array>): void {
  const { grid, box, stride, heightsM: heights, risesM: rises, drained, links, memory } = slopes;
  if (hillsideM(law) < 2 * grid.cellM) lift(heights, readSmooth(unresolvedM, grid, box, slopes.floats()));
  const cellsAHillside = hillsideM(law) / grid.cellM;
  const passes = clamp(0.5 + 0.15 * cellsAHillside ** 2, 0, MOST_SMOOTHING_PASSES);
  for (let left = passes; left > 0; left--) slopes.smooth(Math.min(left, 1));
  const bumps = patternOver(KNOLLS, seed, grid, box, memory);
  const amount = 0.22 / Math.hypot(1, cellsAHillside / 2);
  memory.kernels.addKnolls({ heights, rises, drained, links, bumps, cells: stride * box.height, amount });
}

export function refineTile({ parent, land, setting, sweeps, unresolvedM }: RefineJob, tile: Tile): Overlap {
  const { grid } = land;
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const slopes = new Slopes(grid, grownBy(tile, MARGIN_CELLS), setting, scratch);
    holdBorder(slopes, parent);
    inheritRivers(parent, slopes, {
      heldCells: HELD_CELLS * (parent.grid.width / grid.width) ** 2,
      keepsPonds: !unresolvedM,
    });
    for (let left = sweeps; left > 0; left--) {
      slopes.route(JITTER);
      slopes.findRises();
      slopes.climb(left <= TRUE_GRADIENT_SWEEPS);
    }
    if (unresolvedM) weather(slopes, setting, unresolvedM);
    writeCells(slopes.heightsM, slopes.box, tile, grid, land.heightsM);
    return overlapOf(slopes, tile);
  });
}
