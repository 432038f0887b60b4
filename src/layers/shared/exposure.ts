import { isOn } from '../../core/input/conditions.ts';
import { refuse } from '../../core/input/errors.ts';
import { group, number, optional, type Parsed, seed, when } from '../../core/input/fields.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Surroundings } from '../../terrain/surroundings.ts';
import { PatchNoise } from './patch-noise.ts';

export const exposureSchema = group('Exposure', {
  reach: number({ default: 12, above: 0, unit: 'm' }, 'How far away the ground is sampled to find its rise and slope.'),
  rise_soil: number(
    { default: 0.01 },
    'Ground that stands no more than this many reaches above its neighbours keeps its soil.',
  ),
  rise_boulder: number(
    { default: 0.035 },
    'Ground that stands this many reaches above them is bare. More than rise_soil.',
  ),
  slope_soil: number({ default: 0.2 }, 'Gradients up to this keep their soil.'),
  slope_boulder: number({ default: 0.4 }, 'Gradients from this up are bare. More than slope_soil.'),
  floor_cover: number(
    { default: 0, min: 0, below: 1 },
    'Roughly how much of the level ground is bare as well, in patches.',
  ),
  ...when(isOn('floor_cover'), {
    floor_patch: number({ default: 60, above: 0, unit: 'm' }, 'Size of those patches.'),
    seed: seed(0, 'Picks the patches.'),
  }),
});

export type ExposureConfig = Parsed<typeof exposureSchema>;

/** A layer's `exposure`, which is off unless given. */
export const exposureField = (description: string) => optional(exposureSchema, description);

export const exposureSpacingField = () =>
  number(
    { default: 1, above: 0, unit: 'm' },
    'The detail at which exposure sees the ground, whatever the spacing of the output.',
  );

/** Samples this many lattice cells apart would each cost more nodes than the nine heights that they need. */
const SPARSE_CELLS = 3;
const COMPASS_POINTS = 8;

/**
 * How bare the rock is, from 0 for soil to 1, judged from the shape of the ground. With the height h at a point and
 * at eight compass points a distance r away, rise = (h − their mean) / r and slope = |(E − W, N − S)| / 2r. Exposure is
 * the greatest of a smoothstep of each between its two thresholds, and of the floor patches. No-data is soil.
 */
export class Exposure {
  /** The smoothstep's argument, which unlike exposure itself interpolates well. */
  private readonly bareness: CachedField;
  private readonly floor: PatchNoise | undefined;

  /** Refuses thresholds out of order, as fields of `exposure`. `spacingM` is what the ground is read at. */
  constructor(
    private readonly config: ExposureConfig,
    private readonly ground: Ground,
    private readonly spacingM: number,
  ) {
    for (const measure of ['rise', 'slope'] as const) {
      const [soil, bare] = [config[`${measure}_soil`], config[`${measure}_boulder`]];
      if (bare <= soil)
        refuse(['exposure', `${measure}_boulder`], `must be above ${measure}_soil (${soil}), not ${bare}`);
    }
    const compute = (nodes: Samples) => {
      const [around, heights] = [new Surroundings(nodes), ground.cached(spacingM)];
      return this.barenessFrom(nodes.count, (eastM, northM, out) => around.read(heights, eastM, northM, out));
    };
    this.bareness = new CachedField(ground.body, spacingM, compute, 'cubic');
    if (config.floor_cover > 0)
      this.floor = new PatchNoise(ground.body, config.floor_patch, stream(config.seed, 'floor'));
  }

  /** At surface coordinates. For places more than a few spacings apart, `read` is much cheaper. */
  at(x: number, y: number): number {
    const fromShape = smoothstep(this.bareness.valueAt(x, y)) || 0;
    return this.floor ? Math.max(fromShape, this.onFloor(this.floor.at(x, y))) : fromShape;
  }

  /** Writes the exposure at each sample. The batch's spacing need only say about how far apart its samples are. */
  read(samples: Samples, out: Float64Array): void {
    const { scratch } = samples;
    const { top } = scratch;
    if (samples.spacingM > SPARSE_CELLS * this.spacingM) {
      const around = new Surroundings(samples);
      out.set(
        this.barenessFrom(samples.count, (eastM, northM, heights) =>
          around.evaluate(this.ground, this.spacingM, eastM, northM, heights),
        ),
      );
    } else {
      this.bareness.read(samples, out);
    }
    const address = scratch.addressOf(out);
    scratch.kernels.smoothsteps(address, out.length, 1);
    scratch.copyBack(address, out);
    if (this.floor) {
      const patches = scratch.array(Float64Array, samples.count);
      this.floor.read(samples, patches);
      for (let i = 0; i < out.length; i++) out[i] = Math.max(out[i], this.onFloor(patches[i]));
    }
    scratch.top = top;
  }

  private onFloor(patch: number): number {
    return smoothstep((patch - (1 - 2 * this.config.floor_cover) + 0.2) / 0.4);
  }

  private barenessFrom(
    count: number,
    readAt: (eastM: number, northM: number, out: Float64Array) => void,
  ): Float64Array {
    const { scratch } = this.ground;
    const { reach, rise_soil, rise_boulder, slope_soil, slope_boulder } = this.config;
    const [here, ahead, behind, rises, slopes] = Array.from({ length: 5 }, () =>
      scratch.array(Float64Array, count).fill(0),
    );
    readAt(0, 0, here);
    for (let point = 0; point < COMPASS_POINTS / 2; point++) {
      const angle = (2 * Math.PI * point) / COMPASS_POINTS;
      readAt(reach * Math.cos(angle), reach * Math.sin(angle), ahead);
      readAt(-reach * Math.cos(angle), -reach * Math.sin(angle), behind);
      const isCardinal = point % 2 === 0;
      scratch.kernels.addRiseAndSlope({ here, ahead, behind, count, weight: Number(isCardinal), rises, slopes });
    }
    const [perRise, perSlope] = [1 / (rise_boulder - rise_soil), 1 / (slope_boulder - slope_soil)];
    const [toRise, toSlope] = [1 / (COMPASS_POINTS * reach), 1 / (2 * reach)];
    for (let i = 0; i < count; i++) {
      if (Number.isNaN(here[i])) continue;
      here[i] = Math.max(
        (rises[i] * toRise - rise_soil) * perRise,
        (Math.sqrt(slopes[i]) * toSlope - slope_soil) * perSlope,
      );
    }
    return here;
  }
}
