import { within } from '../../../core/input/errors.ts';
import { stream } from '../../../core/math/hash.ts';
import type { Body } from '../../../terrain/bodies/body.ts';
import type { Area } from '../../../terrain/features/uneven-population.ts';
import type { LayerContext } from '../../../terrain/layer.ts';
import { Samples } from '../../../terrain/samples.ts';
import type { DensityMap } from '../../shared/density-map.ts';
import { Exposure } from '../../shared/exposure.ts';
import { PatchNoise } from '../../shared/patch-noise.ts';
import type { BoulderConfig } from '../schema.ts';
import { Bedrock } from './bedrock.ts';
import { Clusters } from './clusters.ts';
import type { Blur } from './source.ts';

interface Factor {
  readonly peak: number;
  /** `values` lies in kernel memory. */
  multiply(samples: Samples, values: Float64Array): void;
}

const MEAN_PROBES = 2 ** 14;

/** The mean of spread^P, from points far apart in patches of a size that suits any body. */
function meanOfPatches(spread: number, body: Body): number {
  const { scratch } = body;
  const [sizeM, extent] = body.whole ? [body.meanRadiusM / 1000, 60] : [1, 1000];
  return scratch.scoped(() => {
    const [x, y, patches] = [0, 0, 0].map(() => scratch.array(Float64Array, MEAN_PROBES));
    for (let i = 0; i < MEAN_PROBES; i++)
      [x[i], y[i]] = [extent * ((i * 0.754877666) % 1), extent * ((i * 0.569840291) % 1)];
    new PatchNoise(body, sizeM, 0).read(new Samples(body, { x, y }, 0), patches);
    // The noise is as often below 0 as above.
    return patches.reduce((sum, patch) => sum + Math.cosh(patch * Math.log(spread)), 0) / MEAN_PROBES;
  });
}

/** spread^P, over its mean if `isLevelled`. */
function patchesOf({ patches: { spread, size }, seed }: BoulderConfig, body: Body, isLevelled: boolean): Factor {
  const noise = new PatchNoise(body, size, stream(seed, 'boulder patches'));
  const [mean, logarithm] = [isLevelled ? meanOfPatches(spread, body) : 1, Math.log(spread)];
  return {
    peak: spread / mean,
    multiply(samples, values) {
      const patches = samples.scratch.array(Float64Array, samples.count);
      noise.read(samples, patches);
      samples.scratch.kernels.multiplyByPatches({
        values,
        patches,
        count: samples.count,
        rate: logarithm,
        scale: 1 / mean,
      });
    },
  };
}

/**
 * Patches, bedrock and clusters. Richness makes more boulders, and for Golombek-Rapp sizes larger ones; gathering only
 * moves them about. Clusters gather. Patches and bedrock enrich, unless a density map has fixed the totals.
 */
export class Variations {
  readonly isVaried: boolean;
  readonly peakRichness: number;
  readonly peakGathering: number;
  private readonly factors: Factor[] = [];
  private readonly clusters: Clusters | undefined;
  /** The most that patches and bedrock gather. */
  private readonly peakLevelled: number;

  constructor(
    private readonly config: BoulderConfig,
    { body, beneath }: LayerContext,
    private readonly map: DensityMap | undefined,
  ) {
    const { patches, clusters, exposure, exposure_spacing, bedrock_abundance, bedrock_mean_size, seed } = config;
    if (patches.spread > 1) this.factors.push(patchesOf(config, body, map !== undefined));
    if (exposure) {
      const square = map && { sideM: map.field.cellM ?? bedrock_mean_size, finestM: exposure_spacing };
      this.factors.push(
        new Bedrock(new Exposure(exposure, beneath, exposure_spacing), bedrock_abundance, body, square),
      );
    }
    if (clusters.share > 0) this.clusters = within('clusters', () => new Clusters(clusters, seed, body));
    const peak = this.factors.reduce((product, factor) => product * factor.peak, 1);
    [this.peakRichness, this.peakLevelled] = map ? [1, peak] : [peak, 1];
    this.peakGathering = this.peakLevelled * (this.clusters?.peak ?? 1);
    this.isVaried = this.factors.length > 0 || this.clusters !== undefined;
  }

  multiply(samples: Samples, blur: Blur, richnesses: Float64Array, gatherings: Float64Array): void {
    for (const factor of this.factors) factor.multiply(samples, this.map ? gatherings : richnesses);
    if (blur.clustersM < 4 * this.config.clusters.radius) this.clusters?.multiply(samples, gatherings);
  }

  mostGathering(area: Area): number {
    return this.peakLevelled * (this.clusters?.mostIn(area.disc) ?? 1);
  }
}
