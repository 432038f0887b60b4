import type { CellGrid } from '../drainage/lattice.ts';

/**
 * Land to erode, by dz/dt = U − e (K Aᵐ Sⁿ − D ∇²z), with e the erodibility. The box's first and last rows are held at
 * base level whatever `land` says, and so are its first and last columns unless it wraps.
 */
export interface ErosionProblem extends CellGrid {
  /** The box's place in the world grid, in this problem's cells. Any whole numbers will do. */
  originColumn: number;
  originRow: number;
  /** Where originColumn + x wraps, in this problem's cells. */
  worldColumns: number;
  seed: number;
  /** 0 is held at base level, height 0. */
  land: Uint8Array;
  upliftMPerYr: Float32Array;
  /** The multiplier on `k` and on the diffusivity. */
  erodibility: Float32Array;
  k: number;
  m: number;
  n: number;
  /** That of the true geology cell, in a draft too. */
  diffusivityM2PerYr: number;
  reposeDeg: number;
  /** Streams cut only where they drain at least this. */
  criticalAreaM2: number;
  /** Effort: 1000 converges, and fewer give a quicker draft of the same world. For `stepwise`, the number of steps. */
  steps: number;
  /** The step of `stepwise`. A steady state does not depend on it. */
  dtYr: number;
  solver: 'multigrid' | 'stepwise';
  /** 1 for a full solve; 2, 4 or 8 where the cells are that many true geology cells wide. See `draftSample`. */
  coarsening: number;
}

export interface Landscape {
  heightsM: Float32Array;
  /** The lower neighbour that each cell drains to; its own index at base level. */
  receivers: Int32Array;
  /** The land that drains through each cell, its own included. At base level, what arrives there. */
  areaM2: Float32Array;
}

/** Told the share done, often. It may throw to cancel. */
export type Progress = (share: number) => void;

/** The coarsest draft. */
export const MAX_COARSENING = 8;

/**
 * The column or row of the full world grid that a draft's column or row stands for. Fill a draft's arrays from these
 * cells, with ceil(full columns / coarsening) world columns, and its coarse levels are those of the full solve, bit
 * for bit. Neither box need be aligned. Drafts sampled in any other way share only the relief and most large rivers.
 */
export const draftSample = (index: number, coarsening: number): number =>
  index * coarsening + (0b101 & (coarsening - 1));
