/** The sea's shore below the bake's cell: sand and rock, a ragged waterline, and fallen blocks. */
import { Cache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { Fractal, geometricOctaves } from '../../core/kernels/noise.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { type Cover, ROCK, SAND } from '../../terrain/cover.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';
import { chosenOf, placesAmong, shown, type TileReader } from './sheet.ts';
import { SAND_HEIGHT_M, type ShoreMaps, shoreMaps } from './shore-maps.ts';
import type { BakeSource } from './source.ts';
import { BLOCK_CELLS, SparseMap } from './sparse.ts';

/** In cells of the bake: the widest cove, and the most that the waterline moves. */
const [COVE_CELLS, MOST_SHIFT_CELLS] = [4, 1.5];
const [FINEST_COVE_M, COVE_GAIN, COVE_AMPLITUDE] = [0.5, 0.55, 6.5];
const BLOCK_SIZES_M = [11, 4.3, 1.6, 0.6];
const BLOCK_HEIGHT_SHARE = 0.075;
/** The noise of blocks is about this far below 0 in the joints between them. */
const JOINT_M = 0.9;
/** Ground with less sea than this around it is land. */
const DRY_SHARE = 0.15;
const LEAST_LAND_M = 1e-3;
const DOME_SHARE = 0.02;

/** A spline's height, held down to that of the land alone. What is dry stays dry. */
export const withoutDome = (heightM: number, landM: number): number =>
  Math.min(heightM, Math.max(landM, DOME_SHARE * heightM));

/** The samples near the waterline, the share of rock at every sample, and the fallen blocks at each that is near. */
export interface Strand {
  readonly chosen: Int32Array;
  readonly rocks: Float64Array;
  readonly blocksM: Float64Array;
}

export class Shore {
  private readonly maps: Record<'nearness' | 'sand' | 'rock', SparseMap> & Record<'wet' | 'heightsM', RasterSampler>;
  private readonly noises = new Cache<number, Fractal[]>();

  constructor(
    private readonly bake: BakeSource,
    private readonly land: RasterSampler | undefined,
  ) {
    const known = new Cache<string, { maps?: ShoreMaps }>(({ maps }) => 5 * (maps?.wet.byteLength ?? 0));
    const { sheet } = bake;
    const mapsOf = (tile: Tile) => known.remember(JSON.stringify(tile), () => ({ maps: shoreMaps(bake, tile) })).maps;
    const sparse = (key: keyof ShoreMaps) => new SparseMap(sheet, sheet.grid, (tile) => mapsOf(tile)?.[key]);
    const curved = (key: keyof ShoreMaps, inland: TileReader) =>
      sheet.sampler(
        'cubic',
        sheet.kept(BLOCK_CELLS, (block) => new Float32Array(mapsOf(block)?.[key] ?? inland(block))).read,
      );
    this.maps = {
      nearness: sparse('nearness'),
      sand: sparse('sand'),
      rock: sparse('rock'),
      wet: curved('wet', (tile) => bake.heights(tile).map((heightM) => +(heightM < 0))),
      heightsM: curved('heightsM', bake.heights),
    };
  }

  /** The waterline's moves east and south, and the blocks. */
  private noisesAt(spacingM: number): Fractal[] {
    return this.noises.remember(spacingM, () => {
      const { seed } = this.bake.meta;
      const widestM = COVE_CELLS * this.bake.sheet.grid.cellM;
      const coves = geometricOctaves(
        widestM,
        COVE_AMPLITUDE,
        Math.max(1, Math.ceil(Math.log2(widestM / FINEST_COVE_M))),
        COVE_GAIN,
      );
      const blocks = BLOCK_SIZES_M.map((wavelengthM) => ({ wavelengthM, amplitude: BLOCK_HEIGHT_SHARE * wavelengthM }));
      return [
        ...['east', 'south'].map(
          (axis) =>
            new Fractal({ seed: stream(seed, `coves ${axis}`), dimensions: 3, octaves: shown(coves, spacingM) }),
        ),
        new Fractal({
          seed: stream(seed, 'shore rocks'),
          dimensions: 3,
          basis: 'worley_f2_minus_f1',
          octaves: shown(blocks, spacingM),
        }),
      ];
    });
  }

  /**
   * Moving where heights are read from crenulates a waterline of any slope: sharply in rock, and barely in sand. `dryM`
   * is how far `heights` stand over the water, and moves with them.
   */
  move(samples: Samples, heights: Float64Array, dryM: Float64Array): Strand | undefined {
    const { scratch } = samples;
    const nearness = this.maps.nearness.at(samples);
    if (!nearness) return undefined;
    const chosen = chosenOf(samples, nearness, 0);
    if (chosen.length === 0) return undefined;
    const { sheet } = this.bake;
    const rocks = this.maps.rock.at(samples) ?? scratch.array(Float64Array, samples.count).fill(0);
    const { x, y } = placesAmong(samples, chosen);
    const [easts, souths, blocksM] = sheet.noisesAmong(samples, chosen, this.noisesAt(samples.spacingM));
    for (let at = 0; at < chosen.length; at++) {
      const i = chosen[at];
      const freedom = nearness[i] * lerp(0.05, 0.45, rocks[i]);
      const east = clamp(freedom * easts[at], -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS);
      const south = clamp(freedom * souths[at], -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS);
      const movedM = this.heightAt(
        sheet.xAt(sheet.columnAt(x[at]) + east),
        sheet.yAt(clamp(sheet.rowAt(y[at]) + south, 0, sheet.grid.height)),
      );
      const changeM = smoothstep(4 * nearness[i]) * (movedM - heights[i]);
      heights[i] += changeM;
      dryM[i] += changeM;
      // Blocks lie thick in some coves, and others are bare.
      const jointM = JOINT_M * clamp(0.75 + 0.4 * easts[at], -0.4, 1.3);
      blocksM[at] = nearness[i] * rocks[i] * Math.max(0, blocksM[at] + jointM);
    }
    return { chosen, rocks, blocksM };
  }

  private heightAt(x: number, y: number): number {
    const { maps, land } = this;
    const heightM = maps.heightsM.valueAt(x, y);
    // A spline dips at the foot of a cliff, which would leave a line of puddles there.
    if (heightM < LEAST_LAND_M && heightM > -SAND_HEIGHT_M && maps.wet.valueAt(x, y) < DRY_SHARE) return LEAST_LAND_M;
    return land ? withoutDome(heightM, land.valueAt(x, y)) : heightM;
  }

  /** Lays sand over the relief that has been added to `baseM`, and blocks on it. */
  dress(samples: Samples, heights: Float64Array, baseM: Float64Array, strand?: Strand, cover?: Cover): void {
    const sands = this.maps.sand.at(samples);
    for (let i = 0; sands && i < heights.length; i++)
      if (sands[i] > 0) heights[i] = lerp(heights[i], baseM[i], sands[i]);
    for (let at = 0; strand && at < strand.chosen.length; at++) {
      const i = strand.chosen[at];
      heights[i] += strand.blocksM[at];
      cover?.lay(ROCK, i, strand.rocks[i]);
    }
    // No sand lies on a cliff or in deep water that has been moved to where it lay.
    for (let i = 0; cover && sands && i < heights.length; i++)
      if (sands[i] > 0) cover.lay(SAND, i, sands[i] * smoothstep(2 - Math.abs(heights[i]) / SAND_HEIGHT_M));
  }
}
