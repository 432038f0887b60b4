/**
 * Layered rock. On a given drainage, the steady heights of flat beds are those of even rock passed through one rising
 * function, which is steep in hard beds and gentle in soft ones. A plateau is land that erosion has not reached: it
 * stands at its cap, and keeps only a trace of the relief that it would have had, so that it drains.
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { unitNoise } from '../cylinder-noise.ts';
import { defineProcess, type Fields } from '../process.ts';
import { type Raster, readNoise, readSmooth } from '../sampling.ts';
import { forEachCell } from '../stamps.ts';

export interface Beds {
  /** From 0 to 255: how much of each place is this rock. */
  readonly shares: Raster<Uint8Array>;
  /** The usual height of a hard bed and the soft one above it. */
  readonly thicknessM: number;
  /** How many times steeper a hard bed stands than a soft one. */
  readonly contrast: number;
  /** The top of the highest hard bed. */
  readonly topM: number;
  readonly isPlateau: boolean;
}

const HARD_SHARE = 0.45;
/** The share of the relief above a plateau's cap that is kept. */
export const KEPT_ON_PLATEAU = 0.09;
const TABLE_STEPS = 4096;

/** The layered height for each height of even rock, from 0 to the top. The top of each hard bed stays where it is. */
export function bedTable({ thicknessM, contrast, topM }: Omit<Beds, 'shares'>, seed: number): Float32Array {
  const table = new Float32Array(TABLE_STEPS + 2).fill(topM);
  const key = stream(seed, 'beds');
  for (let step = TABLE_STEPS, bed = 0, highM = topM; step >= 0; bed++) {
    const lowM = Math.max(0, highM - thicknessM * (0.45 + 1.1 * uniform(mix(key, bed))));
    const hard = HARD_SHARE * (0.6 + 0.8 * uniform(mix(~key, bed)));
    // Of the even rock's rise, the hard bed takes this share.
    const taken = hard / (hard + contrast * (1 - hard));
    for (; step >= 0 && (topM * step) / TABLE_STEPS >= lowM; step--) {
      const down = (highM - (topM * step) / TABLE_STEPS) / (highM - lowM);
      table[step] = lerp(
        highM,
        lowM,
        down < taken ? (hard * down) / taken : lerp(hard, 1, (down - taken) / (1 - taken)),
      );
    }
    highM = lowM;
  }
  return table;
}

export function layerTile(
  { land, beds, seed }: { land: Fields<'heightsM'>; beds: readonly Beds[]; seed: number },
  tile: Tile,
) {
  const { grid, heightsM } = land;
  for (const each of beds) {
    const shares = readSmooth(each.shares, grid, tile);
    if (!shares.some((share) => share > 0)) continue;
    const { thicknessM, topM, isPlateau } = each;
    const table = bedTable(each, seed);
    // Beds bend gently, or their ledges would read as contour lines.
    const folds = readNoise(
      unitNoise(seed, 'folds', Math.max(60 * thicknessM, 16 * grid.cellM), 3, 0.4),
      grid,
      tile,
      4,
    );
    const tableM = (heightM: number) => {
      if (heightM >= topM) return topM + (heightM - topM) * (isPlateau ? KEPT_ON_PLATEAU : 1);
      const place = (heightM * TABLE_STEPS) / topM;
      return lerp(table[place | 0], table[(place | 0) + 1], place - (place | 0));
    };
    forEachCell(grid, tile, (at, cell) => {
      if (heightsM[cell] <= 0 || shares[at] === 0) return;
      // A fold stretches the pile, so its base stays at the sea.
      const stretch = Math.exp((0.16 * folds[at] * Math.min(thicknessM, topM / 4)) / topM);
      heightsM[cell] = lerp(heightsM[cell], stretch * tableM(heightsM[cell] / stretch), smoothstep(shares[at] / 200));
    });
  }
}

export const layeredRock = defineProcess(
  { reads: ['heightsM'], writes: ['heightsM'] },
  async (land, settings: { beds: readonly Beds[]; seed: number }, { tiles, crew }) => {
    await crew.each(layerTile, { land, ...settings }, tiles);
  },
);
