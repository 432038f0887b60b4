/** The last, smooth corrections that bring solved land to the heights that were asked for. */
import type { Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { wrapsX } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { type Raster, readSmooth, valueAt } from '../sampling.ts';
import { forEachCell } from '../stamps.ts';

type Ground = Fields<'heightsM'>;

export interface Peak {
  readonly classIndex: number;
  readonly peakM: number;
  /** From 0 to 255: how much of each place is the class. */
  readonly shares: Raster<Uint8Array>;
}

export function topsOfTile({ land, classes }: { land: Ground; classes: Uint8Array }, tile: Tile): Float32Array {
  const { grid, heightsM } = land;
  const topsM = new Float32Array(256);
  for (let row = tile.row; row < tile.row + tile.height; row++) {
    for (let cell = row * grid.width + tile.column, end = cell + tile.width; cell < end; cell++) {
      if (heightsM[cell] > topsM[classes[cell]]) topsM[classes[cell]] = heightsM[cell];
    }
  }
  return topsM;
}

/** z ← z (1 + (peak / top − 1) z / top), which moves summits and leaves valleys nearly as they were. */
export function liftTile({ land, lifts }: { land: Ground; lifts: (Peak & { topM: number })[] }, tile: Tile): void {
  const { grid, heightsM } = land;
  for (const { shares, peakM, topM } of lifts) {
    const own = readSmooth(shares, grid, tile);
    if (!own.some((share) => share > 0)) continue;
    forEachCell(grid, tile, (at, cell) => {
      if (own[at] === 0 || heightsM[cell] <= 0) return;
      const up = Math.min(1, heightsM[cell] / topM);
      heightsM[cell] += smoothstep(own[at] / 128) * (peakM - topM) * up * up;
    });
  }
}

const TOLERANCE = 0.015;
const ROUNDS = 10;
/** Lowering a summit by more than this share at once would hollow it. */
const MOST_LOWERED = 0.35;

/** Brings the highest ground of each class to its peak. */
export const summits = defineProcess(
  { reads: ['heightsM'], writes: ['heightsM'] },
  async (land, { peaks, classes }: { peaks: readonly Peak[]; classes: Uint8Array }, { tiles, crew }) => {
    for (let round = 0; round < ROUNDS; round++) {
      const parts = await crew.each(topsOfTile, { land, classes }, tiles);
      const lifts = peaks
        .map((peak) => ({ ...peak, topM: parts.reduce((most, topsM) => Math.max(most, topsM[peak.classIndex]), 0) }))
        .filter(({ peakM, topM }) => topM > 0 && Math.abs(topM / peakM - 1) > TOLERANCE)
        .map((lift) => ({ ...lift, peakM: Math.max(lift.peakM, (1 - MOST_LOWERED) * lift.topM) }));
      if (lifts.length === 0) return;
      await crew.each(liftTile, { land, lifts }, tiles);
    }
  },
);

/** Adds a smooth field. Land stays land, and low ground moves less, so the coast stays where it is. */
export function shiftTile({ land, shiftsM }: { land: Ground; shiftsM: Raster<Float32Array> }, tile: Tile): void {
  const { grid, heightsM } = land;
  const ownM = readSmooth(shiftsM, grid, tile);
  forEachCell(grid, tile, (at, cell) => {
    if (heightsM[cell] > 0) heightsM[cell] = shifted(heightsM[cell], ownM[at]);
  });
}

export const shifted = (heightM: number, shiftM: number): number =>
  heightM + (shiftM * heightM) / Math.sqrt(heightM * heightM + 2 * shiftM * shiftM);

/** In cells of the target: forms much smaller than this are erosion's own. */
export const KEPT_FORM_CELLS = 3;

/** Brings the land's large forms to those of a heightmap (after Schott et al. 2024). */
export const largeForms = defineProcess(
  { reads: ['heightsM'], writes: ['heightsM'] },
  async (land, target: Raster<Float32Array>, { tiles, crew }) => {
    const { grid } = land;
    const { width, height } = target;
    const solved = { ...grid, values: land.heightsM };
    for (let round = 0; round < 2; round++) {
      const values = sharedArray(Float32Array, width * height);
      for (let node = 0; node < values.length; node++) {
        const heightM = valueAt(
          solved,
          grid,
          ((node % width) + 0.5) / width,
          (Math.floor(node / width) + 0.5) / height,
        );
        if (heightM > 0) values[node] = target.values[node] - heightM;
      }
      blur(values, { width, height, wrapsX: wrapsX(grid) }, KEPT_FORM_CELLS);
      await crew.each(shiftTile, { land, shiftsM: { width, height, values } }, tiles);
    }
  },
);
