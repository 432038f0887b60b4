/** DEMs laid one over another. */

import { columnAndRowOf, type Grid, type Tile, windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Body } from '../bodies/body.ts';
import { Blend, type Dem, type Heights, REACH_NODES } from './blend.ts';
import { gridAround } from './mosaic.ts';
import { RasterSampler } from './sampler.ts';

/** Unless told otherwise, a blend is this many cells of the ground beneath wide, within these levels of its own. */
const COARSE_CELLS = 8;
const USUAL_LEVELS = [3, 8] as const;
/** A blend reads the DEM as far as it reaches. */
const MAX_LEVELS = 10;

const levelsFor = (widthM: number, { placement }: Dem): number =>
  Math.round(Math.log2(widthM / REACH_NODES / placement.spacingM));

export const samplerOf = ({ cells, placement, resampling }: Dem): RasterSampler =>
  new RasterSampler(cells, placement.grid, placement, resampling);

/** `blendM` is how far from a DEM's rim the ground is moved to meet it; null leaves that to the cells' sizes. */
export type Link = Dem & { readonly blendM: number | null };

/** The first shows wherever it has data, and the others through its gaps. */
export function chainOf([first, ...others]: readonly Link[], body: Body): Heights {
  if (others.length === 0) return samplerOf(first);
  const beneath = chainOf(others, body);
  if (first.blendM === 0) return unblended(samplerOf(first), beneath);
  const coarsestM = Math.max(...others.map(({ placement }) => placement.spacingM));
  const levels = first.blendM
    ? Math.max(1, levelsFor(first.blendM, first))
    : clamp(levelsFor(COARSE_CELLS * coarsestM, first), ...USUAL_LEVELS);
  if (levels > MAX_LEVELS) {
    const mostM = REACH_NODES * 2 ** MAX_LEVELS * first.placement.spacingM;
    refuse(
      'blend',
      `may be at most about ${formatNumber(Math.round(mostM))} m for cells of ${formatNumber(first.placement.spacingM)} m`,
    );
  }
  return new Blend(first, beneath, body, levels);
}

const unblended = (first: Heights, beneath: Heights): Heights => ({
  sample(samples, heights) {
    const { scratch } = samples;
    first.sample(samples, heights);
    if (!heights.includes(Number.NaN)) return;
    scratch.scoped(() => {
      const filler = scratch.array(Float64Array, samples.count);
      beneath.sample(samples, filler);
      for (let i = 0; i < heights.length; i++) if (Number.isNaN(heights[i])) heights[i] = filler[i];
    });
  },
});

/** The first grid, grown by whole cells until it holds the others. */
export function unionOf([first, ...others]: readonly Grid[]): Grid {
  const tileUnder = (grid: Grid): Tile => {
    const { minX, minY, maxX, maxY } = windowOf(grid);
    const corners = [minX, maxX].flatMap((x) => [minY, maxY].map((y) => columnAndRowOf(first, x, y)));
    const [[column, right], [row, bottom]] = [0, 1].map((axis) => {
      const places = corners.map((corner) => corner[axis]);
      return [Math.round(Math.min(...places)), Math.round(Math.max(...places))];
    });
    return { column, row, width: right - column, height: bottom - row };
  };
  const { width, height, transform } = gridAround(first, [{ ...first, column: 0, row: 0 }, ...others.map(tileUnder)]);
  return others.length > 0 ? { width, height, transform } : first;
}
