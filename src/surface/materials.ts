import { Cache } from '../core/cache.ts';
import { isOn } from '../core/input/conditions.ts';
import { group, nested, number, optional, type Parsed, seed, when } from '../core/input/fields.ts';
import { smoothstep } from '../core/math/curves.ts';
import { stream } from '../core/math/hash.ts';
import { Exposure, exposureSchema } from '../layers/shared/exposure.ts';
import { PatchNoise } from '../layers/shared/patch-noise.ts';
import { BEDROCK, Cover, DUST } from '../terrain/cover.ts';
import type { Ground } from '../terrain/ground.ts';
import type { Samples } from '../terrain/samples.ts';
import { Photometry, photometrySchema } from './photometry.ts';

export const materialsSchema = group('Materials', {
  exposure: optional(
    exposureSchema,
    'Where the ground is bare bedrock, judged before any layer lays a material. With null, nowhere.',
    {},
  ),
  dust_cover: number({ default: 0, min: 0, below: 1 }, 'Roughly how much of the ground has patches of dust on it.'),
  ...when(isOn('dust_cover'), {
    dust_patch: number({ default: 50, above: 0, unit: 'm' }, 'Size of those patches.'),
    seed: seed(0, 'Picks the patches.'),
  }),
  photometry: nested(photometrySchema, {}, 'How each material scatters light.'),
});

/** Exposure reads the ground no finer than its reach over this: it tells rises from hollows, not pebbles. */
const CELLS_IN_REACH = 16;

/** What the ground is made of before its layers lay anything: soil, then bedrock where it is exposed, then dust. */
export class Materials {
  readonly photometry: Photometry;
  private readonly dust: PatchNoise;
  private readonly exposures = new Cache<number, Exposure>();

  constructor(
    private readonly config: Parsed<typeof materialsSchema>,
    private readonly ground: Ground,
  ) {
    this.photometry = new Photometry(config.photometry);
    this.dust = new PatchNoise(ground.body, config.dust_patch, stream(config.seed, 'dust'));
    // Now, so that its thresholds are checked.
    this.exposureAt(0);
  }

  private pitchFor(spacingM: number): number {
    return Math.max(spacingM, (this.config.exposure?.reach ?? Infinity) / CELLS_IN_REACH);
  }

  private exposureAt(spacingM: number): Exposure | undefined {
    const { exposure } = this.config;
    if (!exposure) return undefined;
    const pitchM = this.pitchFor(spacingM);
    // A lattice coarser than the reach is read a cell apart. On ground that smooth, rise grows in step with distance.
    const times = Math.max(1, pitchM / exposure.reach);
    const { reach, rise_soil, rise_boulder } = exposure;
    const scaled = {
      ...exposure,
      reach: times * reach,
      rise_soil: times * rise_soil,
      rise_boulder: times * rise_boulder,
    };
    return this.exposures.remember(pitchM, () => new Exposure(scaled, this.ground.beneathMaterials, pitchM));
  }

  /** Beyond that of the heights. */
  costNs(spacingM: number): number {
    const pitchM = this.pitchFor(spacingM);
    const nodeNs = this.config.exposure ? 60 + this.ground.beneathMaterials.costNs(pitchM) : 0;
    return 15 + nodeNs * (spacingM / pitchM) ** 2;
  }

  /** A cover for the layers to lay their own materials on, in kernel memory within the caller's scope. */
  startingCover(samples: Samples): Cover {
    const { scratch } = samples;
    const { dust_cover } = this.config;
    const cover = new Cover(samples.count, samples.scratch);
    scratch.scoped(() => {
      const shares = scratch.array(Float64Array, samples.count);
      const exposure = this.exposureAt(samples.spacingM);
      if (exposure) {
        exposure.read(samples, shares);
        cover.layAll(BEDROCK, shares);
      }
      if (dust_cover === 0) return;
      this.dust.read(samples, shares);
      for (let i = 0; i < shares.length; i++) shares[i] = smoothstep((shares[i] - (1 - 2 * dust_cover)) / 0.2);
      cover.layAll(DUST, shares);
    });
    return cover;
  }
}
