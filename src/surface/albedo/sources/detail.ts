import { Cache } from '../../../core/cache.ts';
import { tileAt, tileCount } from '../../../core/geometry/grid.ts';
import { refuse } from '../../../core/input/errors.ts';
import { boolean, group, integer, number, optional, type Parsed, seed } from '../../../core/input/fields.ts';
import { Fractal } from '../../../core/kernels/noise.ts';
import { clamp } from '../../../core/math/curves.ts';
import { stream } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { perlinStructure } from '../../../layers/roughness/structure.ts';
import type { Body } from '../../../terrain/bodies/body.ts';
import { Fade, fadeField } from '../../../terrain/fade.ts';
import { addFractal } from '../../../terrain/noise.ts';
import type { Cells } from '../../../terrain/raster/cells.ts';
import type { Raster } from '../../../terrain/raster/open.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { AlbedoLayer, Bands } from '../layer.ts';

export const detailSchema = group('Albedo detail', {
  enabled: boolean(true, 'Set to false for the map alone.'),
  seed: seed(0, 'Picks the pattern.'),
  octaves: integer({ default: 4, min: 1, max: 16 }, "How many halvings below the map's cell size are filled in."),
  scale: number({ default: 1, min: 0 }, 'Multiplies the contrast that was measured.'),
  hurst: optional(number({ min: 0, max: 1 }), "Replaces the map's own Hurst exponent. Lower is grainier."),
  fade: fadeField('How octaves too fine for the spacing drop out.'),
});

/** The contrast is an exponent, which soon overflows. */
const MOST_SCALE = 10;
const LAGS = [1, 2, 4, 8];
const BLOCK = 512;
/** A larger map is measured on about this many blocks, spread over it. */
const MOST_BLOCKS = 64;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

/** Φ(l) = ⟨(g(p + l) − g(p))²⟩ along rows and columns at each lag, with g the logarithm of the bands' mean. */
function structureOf(bands: Cells[]): number[] {
  const [map] = bands;
  const sums = LAGS.map(() => ({ squares: 0, pairs: 0 }));
  const blocks = tileCount(map, BLOCK);
  for (let step = 0; step < Math.min(blocks, MOST_BLOCKS); step++) {
    const block = tileAt(map, BLOCK, blocks > MOST_BLOCKS ? Math.floor(((step * GOLDEN_SHARE) % 1) * blocks) : step);
    const width = Math.min(BLOCK + Math.max(...LAGS), map.width - block.column);
    const height = Math.min(BLOCK + Math.max(...LAGS), map.height - block.row);
    const values = bands.map((band) => band.read({ ...block, width, height }));
    const logs = values[0].map((first, i) => {
      const mean = values.length === 3 ? (first + values[1][i] + values[2][i]) / 3 : first;
      return mean > 0 ? Math.log(mean) : Number.NaN;
    });
    const addPairs = (sum: (typeof sums)[0], columns: number, rows: number, apart: number) => {
      for (let row = 0; row < rows; row++) {
        for (let at = row * width; at < row * width + columns; at++) {
          const square = (logs[at + apart] - logs[at]) ** 2;
          if (Number.isNaN(square)) continue;
          sum.squares += square;
          sum.pairs++;
        }
      }
    };
    for (const [index, lag] of LAGS.entries()) {
      addPairs(sums[index], Math.min(block.width, width - lag), block.height, lag);
      addPairs(sums[index], block.width, Math.min(block.height, height - lag), lag * width);
    }
  }
  return sums.map(({ squares, pairs }) => squares / pairs || 0);
}

/** Half the least-squares slope of ln Φ against ln l. With too few lags to fit, that of a random walk. */
function hurstOf(structure: number[]): number {
  const points = structure.flatMap((value, index) => (value > 0 ? [[Math.log(LAGS[index]), Math.log(value)]] : []));
  if (points.length < 2) return 0.5;
  const meanX = points.reduce((sum, [x]) => sum + x, 0) / points.length;
  const moment = (axis: number) => points.reduce((sum, point) => sum + (point[0] - meanX) * point[axis], 0);
  return clamp(moment(1) / moment(0) / 2, 0, 1);
}

/** Carries a map's contrast on below its cells: octave i has wavelength cell / 2ⁱ and RMS √(Φ(1) / 2) · 2^(−iH). */
export class Detail implements AlbedoLayer {
  private readonly fade: Fade;
  private readonly wavelengthsM: number[];
  private readonly fractals = new Cache<number, Fractal>();
  /** Measured only once a grid is fine enough to show any. */
  private structure: number[] | undefined;

  constructor(
    private readonly config: Parsed<typeof detailSchema>,
    private readonly rasters: Raster[],
    private readonly body: Body,
  ) {
    if (config.scale > MOST_SCALE) refuse('scale', `must be at most ${MOST_SCALE}, not ${config.scale}`);
    this.fade = new Fade(config.fade);
    const cellM = rasters[0].placement.spacingM;
    this.wavelengthsM = Array.from({ length: config.enabled ? config.octaves : 0 }, (_, i) => cellM / 2 ** (i + 1));
  }

  private resolvedM(spacingM: number): number[] {
    return this.wavelengthsM.filter((wavelengthM) => wavelengthM > this.fade.cutoffM(spacingM));
  }

  costNs(spacingM: number): number {
    return 10 * this.resolvedM(spacingM).length;
  }

  private fractalAt(spacingM: number): Fractal {
    const { config, fade } = this;
    const { dimensions } = this.body;
    this.structure ??= structureOf(this.rasters.map(({ cells }) => cells));
    const hurst = config.hurst ?? hurstOf(this.structure);
    // At a long lag, a structure function is twice the variance.
    const factor = config.scale * Math.sqrt(this.structure[0] / perlinStructure(Infinity, dimensions));
    const octaves = this.resolvedM(spacingM).map((wavelengthM, index) => ({
      wavelengthM,
      amplitude: factor * power(2, -(index + 1) * hurst) * fade.weight(wavelengthM, spacingM),
    }));
    return new Fractal({ seed: stream(config.seed, 'albedo detail'), dimensions, octaves, turned: true });
  }

  apply(samples: Samples, bands: Bands): void {
    const { spacingM } = samples;
    if (this.resolvedM(spacingM).length === 0) return;
    const factors = samples.scratch.array(Float64Array, samples.count).fill(0);
    addFractal(
      this.fractals.remember(spacingM, () => this.fractalAt(spacingM)),
      samples,
      factors,
    );
    for (let i = 0; i < factors.length; i++) factors[i] = Math.exp(factors[i]);
    for (const band of bands) {
      for (let i = 0; i < band.length; i++) band[i] *= factors[i];
    }
  }
}
