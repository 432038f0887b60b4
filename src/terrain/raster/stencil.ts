import { APRON, BLOCK } from './blocks.ts';
import { type Resampling, setWeights } from './interpolation.ts';

/**
 * Where a sample falls along one axis of a raster, as numbers in an array: four weights; the cell, within its padded
 * block, whose centre is at or before the sample; the fraction past that; and the block, or −1 outside the raster.
 */
export const STENCIL = { cell: 4, fraction: 5, block: 6, length: 7 } as const;

/** In cells. Rounding must not move a sample off a cell's centre, nor out past the raster's edge. */
export const SNAP = 1e-7;

/** `position` counts from the raster's outer edge, and `cells` is its length. */
export function setStencil(method: Resampling, position: number, cells: number, out: Float64Array, at: number): void {
  const before = Math.floor(position - 0.5 + SNAP);
  const past = position - 0.5 - before;
  const fraction = past < SNAP ? 0 : past;
  const block = before > 0 ? Math.floor(before / BLOCK) : 0;
  setWeights(method, fraction, out, at);
  out[at + STENCIL.cell] = before - block * BLOCK + APRON;
  out[at + STENCIL.fraction] = fraction;
  out[at + STENCIL.block] = position >= -SNAP && position <= cells + SNAP ? block : -1;
}

/** The stretches of consecutive stencils that fall in one block. */
export function runsByBlock(stencils: Float64Array): { block: number; first: number; end: number }[] {
  const runs: { block: number; first: number; end: number }[] = [];
  for (let i = 0; i < stencils.length / STENCIL.length; i++) {
    const block = stencils[i * STENCIL.length + STENCIL.block];
    const last = runs.at(-1);
    if (last?.block === block) last.end++;
    else runs.push({ block, first: i, end: i + 1 });
  }
  return runs.filter(({ block }) => block >= 0);
}
