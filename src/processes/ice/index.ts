/**
 * Ice: troughs with the parabolic section of Graf (1970). Their heads are cirques, and the ground left between them
 * arêtes. A thin glacier hangs above a thick one; a snout leaves a basin for a lake; a trough under the sea is a fjord.
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import { unitNoise } from '../cylinder-noise.ts';
import type { RiverGraph } from '../drainage/river-graph.ts';
import { moveGround } from '../edits.ts';
import { DRAINED, LAKE_BED } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { readNoise } from '../sampling.ts';
import { forEachCell, forEachUnder, stampsByTile } from '../stamps.ts';
import { planTroughs, THICKNESS, type Trough, WALL_REACH } from './glaciers.ts';

export interface IceSettings {
  readonly rivers: RiverGraph;
  /** As `iceFluxesOf` gives them. */
  readonly iceFluxes: Float64Array;
  readonly seed: number;
}

/** The share of the old spurs and gullies that the top of a wall keeps. */
const KEPT_ON_WALLS = 0.45;

/** The height above a trough's bed, in widths, at so many widths from its middle. Past the rim the wall is at 45°. */
export const sectionAt = (widths: number): number =>
  widths < 0.5 ? 4 * THICKNESS * widths * widths : THICKNESS + (widths - 0.5) * 4 * THICKNESS;

export function carveTile(
  { land, seed }: { land: Fields<'heightsM' | 'sedimentCm' | 'hollows'>; seed: number },
  { tile, stamps }: { tile: Tile; stamps: readonly Trough[] },
): void {
  const { grid, heightsM, hollows } = land;
  const groundM = new Float32Array(tile.width * tile.height);
  forEachCell(grid, tile, (at, cell) => {
    groundM[at] = heightsM[cell];
  });
  const carvedM = groundM.slice();
  const buttresses = readNoise(unitNoise(seed, 'buttresses', Math.max(500, 8 * grid.cellM), 3, 0.55), grid, tile, 2);
  for (const trough of stamps) {
    const { eastM: alongX, southM: alongY } = trough;
    const [[firstBedM, lastBedM], [firstWidthM, lastWidthM]] = [trough.bedsM, trough.widthsM];
    const perSquare = 1 / (alongX * alongX + alongY * alongY);
    const lowestM = Math.min(firstBedM, lastBedM);
    forEachUnder(grid, tile, trough, (at, eastM, southM) => {
      if (carvedM[at] <= lowestM) return;
      const along = Math.min(Math.max((eastM * alongX + southM * alongY) * perSquare, 0), 1);
      const widthM = lerp(firstWidthM, lastWidthM, along);
      const widths = Math.sqrt((eastM - along * alongX) ** 2 + (southM - along * alongY) ** 2) / widthM;
      if (widths >= WALL_REACH) return;
      const wallM = lerp(firstBedM, lastBedM, along) + widthM * sectionAt(widths * (1 + 0.09 * buttresses[at]));
      if (wallM >= groundM[at]) return;
      const out = widths / WALL_REACH;
      const kept = Math.max(KEPT_ON_WALLS * Math.min(1, 4 * widths * widths), out * out * out * out);
      carvedM[at] = Math.min(carvedM[at], lerp(wallM, groundM[at], kept));
    });
  }
  forEachCell(grid, tile, (at, cell) => {
    if (carvedM[at] === groundM[at]) return;
    moveGround(land, cell, carvedM[at]);
    if (hollows[cell] === DRAINED) hollows[cell] = LAKE_BED;
  });
}

export const ice = defineProcess(
  { reads: ['heightsM', 'links'], writes: ['heightsM', 'sedimentCm', 'hollows'] },
  async (land, { rivers, iceFluxes, seed }: IceSettings, { tiles, crew }) => {
    const items = stampsByTile(land.grid, tiles, planTroughs(land, rivers, iceFluxes));
    await crew.each(
      carveTile,
      { land, seed },
      items.filter(({ stamps }) => stamps.length > 0),
    );
  },
);
