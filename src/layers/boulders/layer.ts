import { Cache } from '../../core/cache.ts';
import { power } from '../../core/math/power.ts';
import { type Cover, ROCK } from '../../terrain/cover.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { countBetween } from '../shared/density-map.ts';
import type { BoulderField } from './field.ts';
import type { Integrals } from './generated.ts';
import { RockRelief } from './relief.ts';
import type { BoulderConfig } from './schema.ts';

const BOULDER_NS = { dome: 1200, shape: 20_000, none: 800 };
/** The ratio between neighbouring diameters in a sum over sizes. */
const SIZE_STEP = 1.03;

export class BoulderLayer implements Layer {
  readonly features: BoulderField[];
  readonly laysMaterial = true;
  private readonly relief: RockRelief;
  private readonly unresolved = new Cache<number, Integrals>();
  /** Once albedo has asked for cover, it is kept with each batch's heights, so that the boulders are drawn once. */
  private drawnCovers: WeakMap<Samples, Float64Array> | undefined;

  constructor(
    private readonly config: BoulderConfig,
    readonly field: BoulderField,
    private readonly beneath: Ground,
  ) {
    this.features = [field];
    this.relief = new RockRelief(config, field, beneath);
  }

  costNs(spacingM: number): number {
    return 4 + BOULDER_NS[this.config.relief] * this.field.perM2(this.field.fade.cutoffM(spacingM)) * spacingM ** 2;
  }

  async kernel(spacingM: number) {
    return (await import('./device.ts')).boulderKernel(this.config, this.field, spacingM);
  }

  apply(samples: Samples, heights: Float64Array, cover?: Cover): void {
    const { rises, covers } = this.relief.draw(samples, heights);
    for (let i = 0; i < rises.length; i++) heights[i] += rises[i];
    cover?.layAll(ROCK, covers);
    if (samples.axes) this.drawnCovers?.set(samples, covers.slice());
  }

  /** Writes the share of each sample that is on a drawn boulder or under a model, weighted by that boulder's fade. */
  resolvedCover(samples: Samples, out: Float64Array): void {
    if (samples.boulders !== 'as relief') return void out.fill(samples.boulders === 'underfoot' ? 1 : 0);
    this.drawnCovers ??= new WeakMap();
    const draw = () => {
      const heights = this.config.relief === 'shape' ? this.beneath.evaluate(samples) : new Float64Array(0);
      return this.relief.draw(samples, heights).covers;
    };
    samples.scratch.scoped(() => out.set(this.drawnCovers?.get(samples) ?? draw()));
  }

  /**
   * Writes the expected share of each sample that boulders too small to resolve cover, ∫ (1 − W) a n dD with
   * a = πD²/4, and its variance, ∫ (1 − W) a² n dD / spacing².
   */
  unresolvedCover(samples: Samples, mean: Float64Array, variance: Float64Array): void {
    const { spacingM } = samples;
    mean.fill(0);
    variance.fill(0);
    if (this.config.min_diameter >= this.config.fade.end_samples * spacingM) return;
    const integrals =
      this.unresolved.get(spacingM) ??
      this.field.generated.integralsOf([
        (sizes) => this.unresolvedMoment(sizes, spacingM, 1),
        (sizes) => this.unresolvedMoment(sizes, spacingM, 2) / spacingM ** 2,
      ]);
    const blur = { clustersM: spacingM, cratersM: spacingM / 2 };
    this.unresolved.set(spacingM, integrals)(samples, blur, [mean, variance]);
  }

  private unresolvedMoment(sizes: SizeDistribution, spacingM: number, exponent: number): number {
    const { min_diameter, max_diameter, fade } = this.config;
    const endM = Math.min(max_diameter, fade.end_samples * spacingM);
    let sum = 0;
    for (let lowM = min_diameter; lowM < endM; lowM *= SIZE_STEP) {
      const highM = Math.min(endM, lowM * SIZE_STEP);
      const unresolved = 1 - this.field.fade.weight(Math.sqrt(lowM * highM), spacingM);
      sum += unresolved * power((Math.PI / 4) * lowM * highM, exponent) * countBetween(sizes, lowM, highM);
    }
    return sum;
  }
}
