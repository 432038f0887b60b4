import { refuse, within } from '../../../core/input/errors.ts';
import { lerp, smoothstep } from '../../../core/math/curves.ts';
import { power } from '../../../core/math/power.ts';
import { AGE, MANUAL } from '../../../layers/craters/columns.ts';
import type { CraterField } from '../../../layers/craters/field.ts';
import { CraterLayer } from '../../../layers/craters/layer.ts';
import { Fade } from '../../../terrain/fade.ts';
import { attribute } from '../../../terrain/features/population.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../../../terrain/features/table.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { chosenLayers } from '../chosen-layers.ts';
import { type AlbedoContext, type AlbedoLayer, albedoLayerType, applyChanges, type Bands } from '../layer.ts';
import { Maturity } from '../maturity.ts';
import { Stamp } from '../stamp.ts';
import { type BrightCrater, BrightCraters, type Marking } from './bright-craters.ts';
import { Rays } from './rays.ts';
import { createRetention } from './retention.ts';
import { type CraterAlbedoConfig, craterAlbedoFields } from './schema.ts';
import { Texture } from './texture.ts';
import { farthestM, Zones } from './zones.ts';

/** Adds up the maturity of craters' interiors, ejecta and rays, brightens the ground by it, and then adds their zones. */
class CraterAlbedo implements AlbedoLayer {
  private readonly fade: Fade;
  private readonly maturity: Maturity;
  private readonly retentionMyr: (diameterM: number) => number;
  private readonly rays: Rays;
  private readonly texture: Texture;
  private readonly zones: Zones;
  private readonly chance: (id: number) => number;
  private readonly sources: { field: CraterField; bright: BrightCraters }[];

  constructor(
    private readonly config: CraterAlbedoConfig,
    { ground, body }: AlbedoContext,
  ) {
    for (const [least, most] of [
      ['min_diameter', 'max_diameter'],
      ['min_age_gyr', 'max_age_gyr'],
    ] as const) {
      if ((config[most] ?? Infinity) < config[least])
        refuse(most, `must be at least ${least} (${config[least]}), not ${config[most]}`);
    }
    this.fade = new Fade(config.fade);
    this.maturity = new Maturity(config);
    this.retentionMyr = within('retention', () => createRetention(config.retention));
    this.rays = within('rays', () => new Rays(config.rays, config.seed));
    this.texture = new Texture(config.texture);
    this.zones = within('zones', () => new Zones(config.zones, config.fade_exponent, this.texture, ground));
    this.chance = attribute(config.seed, 'bright crater');
    this.sources = chosenLayers(ground, CraterLayer, 'crater', config.crater_layer).map(({ field }) => ({
      field,
      bright: new BrightCraters(field, this.markingOf(field), body),
    }));
  }

  /** How far the ejecta may reach, in radii of the rim. */
  private get ejectaRadii(): number {
    return this.config.ejecta_reach_radii * (1 + this.config.texture.lobes);
  }

  private markingOf(field: CraterField): Marking {
    const { config, rays, zones } = this;
    const ejectaM = (diameterM: number) => (this.ejectaRadii * field.widestOutline * diameterM) / 2;
    return {
      mostReachM: (lowM, highM) =>
        highM < config.min_diameter || lowM >= (config.max_diameter ?? Infinity)
          ? 0
          : Math.max(ejectaM(highM), rays.mostReachM(highM), zones.mostReachM(lowM, highM)),
      reachM: (craters, at) => {
        const crater = this.ifBright(craters, at);
        if (!crater) return 0;
        const { id, diameterM } = crater;
        return Math.max(
          ejectaM(diameterM),
          rays.reachM(rays.of(id, diameterM), diameterM),
          farthestM(zones.of(crater)),
        );
      },
    };
  }

  private ifBright({ values }: FeatureTable, at: number): BrightCrater | undefined {
    const { config } = this;
    const diameterM = values[at + DIAMETER];
    const ageGyr = values[at + AGE];
    const id = values[at + ID];
    const life = 1 - (1000 * ageGyr) / this.retentionMyr(diameterM);
    if (life <= 0 || (values[at + MANUAL] > 0 && !config.manual)) return undefined;
    if (diameterM < config.min_diameter || diameterM > (config.max_diameter ?? Infinity)) return undefined;
    if (ageGyr < config.min_age_gyr || ageGyr > (config.max_age_gyr ?? Infinity)) return undefined;
    if (this.chance(id) >= config.share) return undefined;
    return { x: values[at + X], y: values[at + Y], diameterM, id, ageMyr: 1000 * ageGyr, life };
  }

  costNs(spacingM: number): number {
    const aboveM = Math.max(this.fade.cutoffM(spacingM), this.config.min_diameter);
    return this.sources.reduce((sum, { field }) => sum + 20 + 500 * field.perM2(aboveM) * spacingM ** 2, 0);
  }

  apply(samples: Samples, bands: Bands): void {
    const { config, fade } = this;
    const { spacingM, count } = samples;
    const aboveM = fade.cutoffM(spacingM);
    const [excesses, changes, streaks] = [0, 0, 0].map((start) =>
      samples.scratch.array(Float64Array, count).fill(start),
    );
    const stamp = new Stamp(samples);
    const smallestM = Math.min(...this.sources.map(({ bright }) => bright.smallestM), Number.MAX_SAFE_INTEGER);
    // Marks are several times wider than their craters.
    stamp.footprint.forEachPatch(2 * Math.max(aboveM, config.min_diameter, smallestM), (disc) => {
      for (const { field, bright } of this.sources) {
        bright.forEachNear(disc, aboveM, (craters, at) => {
          const crater = this.ifBright(craters, at) as BrightCrater;
          const weight = fade.weight(crater.diameterM, spacingM);
          if (this.gatherMarked(crater, field, stamp)) {
            this.texture.streaks(crater.id, stamp, 2 / crater.diameterM, streaks);
            this.measureInRadii(field, craters, at, stamp);
            this.addExcess(crater, weight * power(crater.life, config.fade_exponent), stamp, streaks, excesses);
          }
          this.zones.paint(crater, weight, stamp, changes);
        });
      }
    });
    this.maturity.freshen(bands, excesses);
    if (config.zones.enabled) applyChanges(bands, changes);
  }

  /** Gathers the samples on a crater's ejecta or rays, with the rays' excess as their values. False if there are none. */
  private gatherMarked({ id, x, y, diameterM }: BrightCrater, field: CraterField, stamp: Stamp): boolean {
    const rays = this.rays.of(id, diameterM);
    const ejectaM = (this.ejectaRadii * field.widestOutline * diameterM) / 2;
    if (!stamp.gather(x, y, Math.max(ejectaM, this.rays.reachM(rays, diameterM)))) return false;
    this.rays.paint(rays, diameterM, stamp);
    if (rays.length > 0) stamp.keepMarked(ejectaM);
    return stamp.count > 0;
  }

  /** Turns distances into radii of the rim. Far out on the rays its outline makes no difference, and is not looked up. */
  private measureInRadii(field: CraterField, craters: FeatureTable, at: number, stamp: Stamp): void {
    const { distances, easts, norths } = stamp;
    const radiusM = craters.values[at + DIAMETER] / 2;
    const nearRadii = Math.max(this.ejectaRadii, 1 + this.config.texture.continuous_radii);
    const nearM = field.widestOutline === 1 ? 0 : nearRadii * field.widestOutline * radiusM;
    let rimM: ((azimuth: number) => number) | undefined;
    for (let i = 0; i < stamp.count; i++) {
      if (distances[i] < nearM) {
        rimM ??= field.outline(craters, at);
        distances[i] /= rimM(Math.atan2(norths[i], easts[i]));
      } else {
        distances[i] /= radiusM;
      }
    }
  }

  /** Ejecta thin as McGetchin et al. (1973) found, lowered to end at their reach Z: (ρ^−B − Z^−B) / (1 − Z^−B). */
  private addExcess(
    { id }: BrightCrater,
    weight: number,
    stamp: Stamp,
    streaks: Float64Array,
    out: Float64Array,
  ): void {
    const { interior_excess, ejecta_excess, ejecta_exponent: exponent, ejecta_reach_radii: reach } = this.config;
    const { floor_share, continuous_radii, lobes } = this.config.texture;
    const { distances: radii, values: rays, indices } = stamp;
    const lobeNoise = this.texture.lobes(id, stamp);
    const atReach = power(reach, -exponent);
    for (let i = 0; i < stamp.count; i++) {
      if (radii[i] < 1) {
        const wall = smoothstep((radii[i] - 0.3) / 0.6);
        out[indices[i]] += weight * interior_excess * lerp(floor_share, 1, wall) * lerp(1, streaks[i], wall);
        continue;
      }
      const lobed = lobeNoise ? Math.max(1, radii[i] / (1 + lobes * lobeNoise[i])) : radii[i];
      const ejecta = lobed < reach ? (ejecta_excess * (power(lobed, -exponent) - atReach)) / (1 - atReach) : 0;
      const broken = continuous_radii > 0 ? smoothstep((radii[i] - 1) / continuous_radii) : 1;
      out[indices[i]] += weight * (ejecta + rays[i]) * lerp(1, streaks[i], broken);
    }
  }
}

export const craters = albedoLayerType({
  type: 'craters',
  description: "Brightens young craters' interiors, ejecta and rays, until space weathering has darkened them again.",
  fields: craterAlbedoFields,
  create: (config, context) => new CraterAlbedo(config, context),
});
