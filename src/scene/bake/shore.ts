/** The sea's shore below the bake's cell: sand and rock, a ragged waterline, and fallen blocks. */
import { Cache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { Fractal, geometricOctaves } from '../../core/kernels/noise.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { type Cover, ROCK, SAND } from '../../terrain/cover.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';
import { placesAmong, shown, type TileReader } from './sheet.ts';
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

export class Shore {
  private readonly maps: Record<'nearness' | 'sand' | 'rock', SparseMap> & Record<'wet' | 'heightsM', RasterSampler>;
  private readonly noises = new Cache<number, Fractal[]>();

  constructor(private readonly bake: BakeSource) {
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

  /** `heights` hold the relief that has been added to the bake's own, `baseM`. */
  apply(samples: Samples, heights: Float64Array, baseM: Float64Array, cover: Cover | undefined): void {
    const [nearness, sands] = [this.maps.nearness.at(samples), this.maps.sand.at(samples)];
    for (let i = 0; sands && i < heights.length; i++)
      if (sands[i] > 0) heights[i] = lerp(heights[i], baseM[i], sands[i]);
    const chosen = samples.scratch.array(Int32Array, samples.count);
    let count = 0;
    for (let i = 0; nearness && i < chosen.length; i++) if (nearness[i] > 0) chosen[count++] = i;
    if (nearness && count > 0) this.shape(samples, chosen.subarray(0, count), nearness, heights, baseM, cover);
    // No sand lies on a cliff or in deep water that has been moved to where it lay.
    for (let i = 0; cover && sands && i < heights.length; i++)
      if (sands[i] > 0) cover.lay(SAND, i, sands[i] * smoothstep(2 - Math.abs(heights[i]) / SAND_HEIGHT_M));
  }

  /** Moving where heights are read from crenulates a waterline of any slope: sharply in rock, and barely in sand. */
  private shape(
    samples: Samples,
    chosen: Int32Array,
    nearness: Float64Array,
    heights: Float64Array,
    baseM: Float64Array,
    cover?: Cover,
  ) {
    const { sheet } = this.bake;
    const rocks = this.maps.rock.at(samples) ?? samples.scratch.array(Float64Array, samples.count).fill(0);
    const { x, y } = placesAmong(samples, chosen);
    const [easts, souths, blocks] = sheet.noisesAmong(samples, chosen, this.noisesAt(samples.spacingM));
    for (let at = 0; at < chosen.length; at++) {
      const i = chosen[at];
      const freedom = nearness[i] * lerp(0.05, 0.45, rocks[i]);
      const row = sheet.rowAt(y[at]);
      const fromX = sheet.xAt(sheet.columnAt(x[at]) + clamp(freedom * easts[at], -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS));
      const fromY = sheet.yAt(
        clamp(row + clamp(freedom * souths[at], -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS), 0, sheet.grid.height),
      );
      let movedM = this.maps.heightsM.valueAt(fromX, fromY);
      // A spline dips at the foot of a cliff, which would leave a line of puddles there.
      if (movedM < LEAST_LAND_M && movedM > -SAND_HEIGHT_M && this.maps.wet.valueAt(fromX, fromY) < DRY_SHARE)
        movedM = LEAST_LAND_M;
      const reliefM =
        (heights[i] - baseM[i]) * lerp(1, smoothstep(Math.min(movedM, baseM[i]) / SAND_HEIGHT_M - 0.5), nearness[i]);
      // Blocks lie thick in some coves, and others are bare.
      const strewnM =
        nearness[i] * rocks[i] * Math.max(0, blocks[at] + JOINT_M * clamp(0.75 + 0.4 * easts[at], -0.4, 1.3));
      heights[i] = lerp(baseM[i], movedM, smoothstep(4 * nearness[i])) + reliefM + strewnM;
      cover?.lay(ROCK, i, rocks[i]);
    }
  }
}
