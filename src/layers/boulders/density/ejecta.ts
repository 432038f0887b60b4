/** Where craters have thrown blocks, and how many are left. */

import { anyOf, is, isGiven, isOn } from '../../../core/input/conditions.ts';
import { group, number, oneOf, optional, type Parsed, when } from '../../../core/input/fields.ts';
import { smoothstep } from '../../../core/math/curves.ts';
import { power } from '../../../core/math/power.ts';
import { type Body, type Disc, Frame } from '../../../terrain/bodies/body.ts';
import { Footprint } from '../../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, MAP, X, Y } from '../../../terrain/features/table.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { AGE } from '../../craters/columns.ts';
import type { CraterField } from '../../craters/field.ts';

/** `group` leads from the field in hand to the ejecta's own. */
export const hasBlocks = (group: string) =>
  anyOf(isOn(`${group}min_crater_diameter`), isGiven(`${group}regolith_thickness`));

export const ejectaSchema = group('Crater blocks', {
  min_crater_diameter: number(
    { default: 0, min: 0, unit: 'm' },
    'Narrower craters throw none. Set this or regolith_thickness to turn blocks on.',
  ),
  regolith_thickness: optional(
    number({ above: 0, unit: 'm' }),
    'The depth of loose soil. A crater must dig through it to find rock.',
  ),
  ...when(isGiven('regolith_thickness'), {
    excavation_depth_ratio: number({ default: 0.1, above: 0, max: 1 }, 'How deep a crater digs, over its diameter.'),
  }),
  ...when(hasBlocks(''), {
    ...when(is('../ejecta_sizes.type', 'golombek_rapp'), {
      coverage: number({ default: 0.1, above: 0, below: 1 }, 'For golombek_rapp ejecta_sizes, k on a fresh rim.'),
    }),
    profile: oneOf(
      {
        smoothstep: 'Even within the rim, then easing to nothing at the reach.',
        exponential: 'Sparse on the floor, densest at the rim, and decaying beyond it, as in synthterrain.',
      },
      'smoothstep',
      'How blocks thin out with distance.',
    ),
    reach: number({ default: 3, above: 1 }, "Where they end, in radii from the crater's centre."),
    ...when(is('profile', 'exponential'), {
      decay_radii: number(
        { default: 0.7, above: 0 },
        'For the exponential profile, the radii over which they fall by e.',
      ),
      floor_share: number({ default: 0.05, min: 0, max: 1 }, "For that profile, the floor's density over the rim's."),
    }),
    aging: oneOf(
      {
        freshness: 'They go as the crater fills in.',
        age: 'The share left is (1 - age / lifetime_gyr)^aging_exponent, as in synthterrain.',
      },
      'freshness',
      'How blocks are lost.',
    ),
    ...when(is('aging', 'freshness'), {
      min_freshness: number(
        { default: 0.7, min: 0, below: 1 },
        'None is left once a crater has this share of its depth.',
      ),
    }),
    ...when(is('aging', 'age'), {
      lifetime_gyr: number({ default: 4, above: 0, unit: 'Gyr' }, 'Aging by age leaves none this old.'),
      aging_exponent: number({ default: 3, min: 0 }, 'The greater this is, the sooner most are gone.'),
    }),
  }),
  ...when(isGiven('regolith_thickness'), {
    gravity: optional(
      number({ above: 0 }),
      'In metres per second squared. With regolith_thickness, it limits the throw.',
    ),
  }),
});

export type EjectaConfig = Parsed<typeof ejectaSchema>;

/** The narrowest crater that throws blocks; 0 if none does. */
export const smallestSourceM = (config: EjectaConfig): number =>
  Math.max(config.min_crater_diameter, (config.regolith_thickness ?? 0) / config.excavation_depth_ratio);

/** Bart and Melosh (2010), equation 9: blocks land within L = (138.5 / g) (D / H)^0.7086 metres of the centre. */
export function reachRadii({ reach, gravity, regolith_thickness }: EjectaConfig, diameterM: number): number {
  if (gravity === null || regolith_thickness === null) return reach;
  const throwM = (138.5 / gravity) * power(diameterM / regolith_thickness, 0.7086);
  return Math.min(reach, Math.max(1, (2 * throwM) / diameterM));
}

/** Past this many craters, looking at those of an area costs more than it saves. */
const MOST_CRATERS = 300;

export class Ejecta {
  private readonly smallestM: number;

  constructor(
    private readonly config: EjectaConfig,
    private readonly craters: CraterField,
    private readonly body: Body,
  ) {
    this.smallestM = smallestSourceM(config) * (1 - 1e-12);
  }

  /** The share of a crater's blocks that are left. */
  private retention(craters: FeatureTable, at: number): number {
    const { aging, min_freshness, lifetime_gyr, aging_exponent } = this.config;
    if (aging === 'freshness')
      return smoothstep((this.craters.freshness(craters, at) - min_freshness) / (1 - min_freshness));
    const life = 1 - craters.values[at + AGE] / lifetime_gyr;
    return life > 0 ? power(life, aging_exponent) : 0;
  }

  private profile(radii: number, endRadii: number): number {
    const { profile, floor_share, decay_radii } = this.config;
    if (radii >= endRadii) return 0;
    if (profile === 'smoothstep') return radii <= 1 ? 1 : smoothstep((endRadii - radii) / (endRadii - 1));
    return radii <= 1 ? floor_share : Math.exp((1 - radii) / decay_radii);
  }

  private sourcesNear(disc: Disc, aboveM: number): FeatureTable {
    return this.craters.widerThan(aboveM, disc, (this.config.reach / 2) * this.body.stretch);
  }

  /**
   * The density of blocks at each sample over that of a fresh rim, and their wear, both from the one crater that gives
   * the most. Craters no wider than `ignoredM` are passed over. The arrays lie in kernel memory.
   */
  at(samples: Samples, ignoredM = 0): { shares: Float64Array; wears: Float64Array } {
    const { scratch } = samples;
    const [shares, wears] = [0, 0].map(() => scratch.array(Float64Array, samples.count).fill(0));
    const [footprint, frame] = [new Footprint(samples), new Frame()];
    const aboveM = Math.max(ignoredM, this.smallestM);
    footprint.forEachPatch(Math.max(aboveM, this.craters.finestM(0)), (disc) => {
      const craters = this.sourcesNear(disc, aboveM);
      for (let at = 0; at < craters.end; at += craters.stride) {
        const retention = this.retention(craters, at);
        if (retention === 0) continue;
        const radiusM = craters.values[at + DIAMETER] / 2;
        const endRadii = reachRadii(this.config, 2 * radiusM);
        this.body.setFrame(craters.values[at + X], craters.values[at + Y], frame);
        for (let i = footprint.gather(frame, endRadii * radiusM) - 1; i >= 0; i--) {
          const sample = scratch.int32[footprint.indices + i];
          const share = retention * this.profile(scratch.float64[footprint.distances + i] / radiusM, endRadii);
          if (share <= shares[sample]) continue;
          shares[sample] = share;
          wears[sample] = 1 - retention;
        }
      }
    });
    return { shares, wears };
  }

  mostIn(disc: Disc): number {
    if (Math.PI * disc.radius ** 2 * this.craters.perM2(this.smallestM) > MOST_CRATERS) return 1;
    const craters = this.sourcesNear(disc, this.smallestM);
    const { values } = craters;
    let most = 0;
    for (let at = 0; at < craters.end && most < 1; at += craters.stride) {
      const apart = Math.hypot(values[at + MAP] - disc.x, values[at + MAP + 1] - disc.y, values[at + MAP + 2] - disc.z);
      const radii = (2 * (apart - disc.radius)) / this.body.stretch / values[at + DIAMETER];
      const share = radii <= 1 ? 1 : this.profile(radii, reachRadii(this.config, values[at + DIAMETER]));
      if (share > most) most = Math.max(most, share * this.retention(craters, at));
    }
    return most;
  }
}
