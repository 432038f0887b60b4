import { lerp } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { type Cover, SAND } from '../../terrain/cover.ts';
import type { Kernel } from '../../terrain/device/recording.ts';
import { Fade } from '../../terrain/fade.ts';
import { attribute } from '../../terrain/features/population.ts';
import { DIAMETER, type FeatureTable, FIRST_OWN_COLUMN, ID, X, Y } from '../../terrain/features/table.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import { Exposure } from '../shared/exposure.ts';
import { PatternNoise } from '../shared/pattern-noise.ts';
import { Scatter } from '../shared/scatter.ts';
import { PATCH_COLUMNS } from './layout.ts';
import type { BedformConfig } from './schema.ts';

const STRIDE = FIRST_OWN_COLUMN + PATCH_COLUMNS;
/** Patches are uniformly this much narrower or wider than `field_size`. */
const SIZE_SPREAD = 3 / 11;
/** The most that noise moves a patch's outline, in radii. */
const RAGGEDNESS = 0.6;
/** The mean of a patch's mask over its area, less than 1 because of its fringe. */
const MEAN_MASK = 0.72;

export class BedformLayer implements Layer {
  readonly laysMaterial = true;
  private readonly fade: Fade;
  private readonly exposure: Exposure | null;
  private readonly patches: Scatter;
  private readonly outline: PatternNoise;
  /** The crests' bends, then the two parts of the noise that forks them. */
  private readonly crestNoises: PatternNoise[];

  constructor(
    private readonly config: BedformConfig,
    { body, beneath }: LayerContext,
  ) {
    const { seed, field_size, wavelength, sinuosity } = config;
    this.fade = new Fade(config.fade);
    this.exposure = config.exposure && new Exposure(config.exposure, beneath, config.exposure_spacing);
    const noise = (name: string, ...octaves: [number, number][]) =>
      new PatternNoise(seed, name, octaves, body.dimensions);
    this.outline = noise('outline', [0.45 * field_size, 0.75 * RAGGEDNESS], [0.14 * field_size, 0.25 * RAGGEDNESS]);
    const forking = Math.min(3, 6 * sinuosity);
    this.crestNoises = [
      noise('bends', [5 * wavelength, sinuosity], [1.7 * wavelength, 0.2 * sinuosity]),
      noise('forks', [6.1 * wavelength, forking]),
      noise('fork sides', [7.3 * wavelength, forking]),
    ];

    const [scaleOf, turnOf, phaseOf, leaningOf, luckOf] = ['scale', 'wind', 'phase', 'leaning', 'exposure'].map(
      (name) => attribute(seed, name),
    );
    const meanAreaM2 = (Math.PI / 4) * field_size ** 2 * (1 + SIZE_SPREAD ** 2 / 3);
    const offBareRock = (cell: FeatureTable) =>
      body.scratch.scoped(() => {
        if (!this.exposure || cell.count === 0) return cell;
        const [x, y] = [X, Y].map((column) =>
          new Float64Array(cell.count).map((_, row) => cell.values[row * STRIDE + column]),
        );
        const bare = new Float64Array(cell.count);
        this.exposure.read(new Samples(body, { x, y }, field_size), bare);
        return cell.filtered((at) => luckOf(cell.values[at + ID]) > bare[at / STRIDE]);
      });
    this.patches = new Scatter({
      body,
      seed: stream(seed, 'bedforms'),
      // Patches overlap at random, so they leave exp(−density · area) of the ground uncovered.
      perM2: -Math.log(1 - config.cover) / meanAreaM2,
      minDiameterM: field_size * (1 - SIZE_SPREAD),
      maxDiameterM: field_size * (1 + SIZE_SPREAD),
      reachPerDiameter: (1 + RAGGEDNESS) / 2,
      stride: STRIDE,
      complete(values, at) {
        const id = values[at + ID];
        const scale = lerp(0.8, 1.2, scaleOf(id));
        const wind = config.wind_azimuth + config.azimuth_spread * (2 * turnOf(id) - 1);
        const waves = [Math.cos(wind), Math.sin(wind)].map((part) => part / (scale * wavelength));
        values.set(
          [2 / values[at + DIAMETER], scale, ...waves, phaseOf(id), 2 * leaningOf(id) - 1],
          at + FIRST_OWN_COLUMN,
        );
      },
      thin: offBareRock,
    });
  }

  costNs(spacingM: number): number {
    return this.fade.weight(this.config.wavelength, spacingM) > 0 ? 10 + 20 * this.config.cover : 0;
  }

  /** The crests' height, faded for a spacing. */
  private heightM(spacingM: number): number {
    return this.config.height * this.fade.weight(this.config.wavelength, spacingM);
  }

  async kernel(spacingM: number): Promise<Kernel | string> {
    const { config, patches, outline, crestNoises } = this;
    const heightM = config.cover > 0 ? this.heightM(spacingM) : 0;
    return (await import('./device.ts')).bedformKernel(config, patches, [outline, ...crestNoises], heightM, spacingM);
  }

  apply(samples: Samples, heights: Float64Array, cover?: Cover): void {
    const { config, fade } = this;
    const patchWeight = fade.weight(Math.max(config.field_size, config.wavelength), samples.spacingM);
    const heightM = this.heightM(samples.spacingM);
    if (config.cover === 0 || (heightM === 0 && !cover)) return;
    const sand = samples.scratch.array(Float64Array, samples.count).fill(0);
    if (patchWeight > 0) this.addCrests(samples, heightM, heights, sand);
    if (!cover) return;
    if (patchWeight < 1) this.blendToMeanCover(samples, patchWeight, sand);
    cover.layAll(SAND, sand);
  }

  private addCrests(samples: Samples, heightM: number, heights: Float64Array, sand: Float64Array): void {
    const { scratch } = samples;
    const sums = scratch.array(Float64Array, 5 * (samples.count + 1)).fill(0).byteOffset;
    const outlines = this.outline.over(samples).byteOffset;
    const [bends, real, imaginary] = this.crestNoises.map((noise) => noise.over(samples).byteOffset);
    const patch = scratch.array(Float64Array, PATCH_COLUMNS);

    this.patches.forEach(samples, (values, at, { distances, easts, norths, indices }, count) => {
      patch.set(values.subarray(at + FIRST_OWN_COLUMN, at + STRIDE));
      scratch.kernels.addBedformPatch({
        patch,
        distances: distances * 8,
        easts: easts * 8,
        norths: norths * 8,
        indices: indices * 4,
        count,
        outlines,
        bends,
        sums,
      });
    });

    scratch.kernels.addBedformCrests({
      sums,
      bends,
      forksReal: real,
      forksImaginary: imaginary,
      count: samples.count,
      height: heightM,
      leeFraction: this.config.lee_fraction,
      heights,
      sand,
    });
  }

  /** Patches too small for the spacing are still sand. */
  private blendToMeanCover(samples: Samples, patchWeight: number, sand: Float64Array): void {
    const bare = samples.scratch.array(Float64Array, samples.count).fill(0);
    this.exposure?.read(samples, bare);
    const exponent = MEAN_MASK * Math.log(1 - this.config.cover);
    for (let i = 0; i < sand.length; i++) sand[i] = lerp(1 - Math.exp(exponent * (1 - bare[i])), sand[i], patchWeight);
  }
}
