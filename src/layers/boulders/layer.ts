import { Frame } from '../../bodies/body.ts';
import { scratch } from '../../kernels/memory.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { countBetween } from '../shared/density-map.ts';
import { EXPOSED } from './columns.ts';
import { BoulderField } from './field.ts';
import type { BoulderConfig } from './schema.ts';

/** ∫ √(1 − t²) dt from 0, with t held to ±1. */
const underArc = (t: number): number =>
  Math.abs(t) >= 1 ? (Math.sign(t) * Math.PI) / 4 : (t * Math.sqrt(1 - t * t) + Math.asin(t)) / 2;

/** Draws a field's boulders into the ground. They do not stack: the highest at each sample shows. */
export class BoulderLayer implements Layer {
  readonly field: BoulderField;
  readonly features: BoulderField[];
  private readonly nearby: Nearby;
  private readonly frame = new Frame();

  constructor(
    private readonly config: BoulderConfig,
    context: LayerContext,
    manual: Catalogue,
  ) {
    this.field = new BoulderField(config, context, manual);
    this.features = [this.field];
    this.nearby = new Nearby(this.field);
  }

  costNs(spacingM: number): number {
    return 3 + 1000 * this.field.perM2(this.field.fade.cutoffM(spacingM)) * spacingM ** 2;
  }

  apply(samples: Samples, heights: Float64Array): void {
    const rises = scratch.array(Float64Array, samples.count).fill(0);
    this.draw(samples, rises, scratch.array(Float64Array, samples.count).fill(0));
    for (let i = 0; i < rises.length; i++) heights[i] += rises[i];
  }

  /** Writes the share of each sample that is on a drawn boulder or under a model, weighted by that boulder's fade. */
  resolvedCover(samples: Samples, out: Float64Array): void {
    scratch.scoped(() => this.draw(samples, scratch.array(Float64Array, samples.count).fill(0), out.fill(0)));
  }

  /**
   * Writes the expected share of each sample that boulders too small to resolve cover, ∫ (1 − W) a n dD with
   * a = πD²/4, and its variance, ∫ (1 − W) a² n dD / spacing².
   */
  unresolvedCover({ spacingM }: Samples, mean: Float64Array, variance: Float64Array): void {
    const { min_diameter, max_diameter, fade } = this.config;
    const endM = Math.min(max_diameter, fade.end_samples * spacingM);
    let [first, second] = [0, 0];
    for (let lowM = min_diameter; lowM < endM; lowM *= 1.02) {
      const highM = Math.min(endM, lowM * 1.02);
      const areaM2 = (Math.PI / 4) * lowM * highM;
      const unresolved = 1 - this.field.fade.weight(Math.sqrt(lowM * highM), spacingM);
      const cover = unresolved * areaM2 * countBetween(this.field.sizes, lowM, highM);
      first += cover;
      second += (cover * areaM2) / spacingM ** 2;
    }
    mean.fill(first);
    variance.fill(second);
  }

  private draw(samples: Samples, rises: Float64Array, cover: Float64Array): void {
    const { field, frame } = this;
    const { fillet, relief } = this.config;
    const { body, spacingM } = samples;
    const { float64, int32 } = scratch;
    const footprint = new Footprint(samples);
    const finestM = field.finestM(spacingM);
    footprint.forEachPatch(finestM, (disc) => {
      const boulders = this.nearby.near(disc, spacingM, 4 * finestM);
      const { values } = boulders;
      for (let at = 0; at < boulders.end; at += boulders.stride) {
        const diameterM = values[at + DIAMETER];
        const isDrawn = field.thresholds.isRelief(diameterM, spacingM);
        const isModel = field.thresholds.isModel(diameterM, spacingM);
        if (!isDrawn && !isModel) continue;
        body.setFrame(values[at + X], values[at + Y], frame);
        const count = footprint.gather(frame, Math.max(0.75 * diameterM, field.reachM(boulders, at)));
        const weight = field.fade.weight(diameterM, spacingM);
        const half = Math.min(0.5, spacingM / diameterM);
        const isDome = isDrawn && relief === 'dome';
        for (let i = 0; i < count; i++) {
          const radii = (2 * float64[footprint.distances + i]) / diameterM;
          const sample = int32[footprint.indices + i];
          const dome = isDome ? (underArc(radii + half) - underArc(radii - half)) / (2 * half) : 0;
          const bank = fillet.height_share * Math.max(0, 1 - Math.max(0, radii - 1) / (2 * fillet.width_ratio)) ** 2;
          rises[sample] = Math.max(rises[sample], weight * values[at + EXPOSED] * Math.max(dome, bank));
          if (radii < 1 && (isDome || isModel)) cover[sample] = Math.max(cover[sample], weight);
        }
      }
    });
  }
}
