import { number, seed } from '../../input/fields.ts';
import { scratch } from '../../kernels/memory.ts';
import { smoothstep } from '../../math/curves.ts';
import { mixWide, stream, uniform } from '../../math/hash.ts';
import { UnitCurve } from '../../math/unit-curve.ts';
import { BEDROCK } from '../../terrain/cover.ts';
import { layerType } from '../../terrain/layer.ts';
import { anchored, anchorFields } from '../shared/anchor.ts';
import { RIGHT_ANGLE } from '../shared/wind.ts';

/** The share of a bed over which its soil gives way to the cliff's bedrock. */
const CLIFF_FOOT = 0.05;

/**
 * A point's level in the pile of beds is z + tan(dip) · (its distance down the dip). A share u of the way up a bed of
 * thickness T, the ground is lowered to z + strength · T (u^sharpness − u).
 */
export const strata = layerType({
  type: 'strata',
  description:
    'Cuts slopes into the benches and cliffs of layered rock, turning hills into buttes. Cliffs are bedrock.',
  fields: {
    bed_thickness: number({ default: 2, above: 0, unit: 'm' }, 'Average vertical distance from one bed to the next.'),
    thickness_variation: number(
      { default: 0.4, min: 0, below: 1 },
      'Beds are thinner or thicker than the average by up to this share.',
    ),
    dip: number({ default: 0, min: 0, below: RIGHT_ANGLE, unit: 'rad' }, 'Tilt of the beds.'),
    dip_azimuth: number({ default: 0, unit: 'rad' }, 'Where they tilt down to, anticlockwise from east.'),
    sharpness: number({ default: 4, min: 1 }, "How many times steeper than the original slope a hard bed's cliff is."),
    strength: number({ default: 1, min: 0, max: 1 }, 'Blends from the original slope, at 0, to full steps.'),
    cliff_share: number({ default: 0.3, above: 0, max: 1 }, 'The upper share of each hard bed that shows as bedrock.'),
    seed: seed(1, 'Picks the thickness and hardness of each bed.'),
    ...anchorFields('the beds are'),
    hard_share: number({ default: 1, min: 0, max: 1 }, 'The chance that a bed is hard. Soft beds show no bedrock.'),
    soft_sharpness: number({ default: 1, min: 1 }, 'As sharpness, for soft beds.'),
  },
  create(config, { body }) {
    const { bed_thickness, thickness_variation, strength, cliff_share } = config;
    const [boundaries, hardness] = ['bed boundary', 'bed hardness'].map((name) => stream(config.seed, name));
    const bottomOf = (bed: number) =>
      bed_thickness * (bed + thickness_variation * (uniform(mixWide(boundaries, bed)) - 0.5));
    const [hardCut, softCut] = [config.sharpness, config.soft_sharpness].map(
      (power) => new UnitCurve((u) => strength * (u ** power - u)),
    );
    const fallEast = Math.tan(config.dip) * Math.cos(config.dip_azimuth);
    const fallNorth = Math.tan(config.dip) * Math.sin(config.dip_azimuth);
    return anchored(config, body, {
      laysMaterial: true,
      costNs: () => 5,
      apply(charted, heights, cover) {
        const { x, y } = charted.coordinates;
        const bare = cover && scratch.array(Float64Array, heights.length).fill(0);
        let [bottom, top, perMetre, isHard] = [0, 0, 0, false];
        for (let i = 0; i < heights.length; i++) {
          const level = heights[i] + fallEast * x[i] + fallNorth * y[i];
          // Neighbours are mostly in the same bed.
          if (!(level >= bottom && level < top)) {
            const nearest = Math.round(level / bed_thickness);
            const bed = level < bottomOf(nearest) ? nearest - 1 : nearest;
            bottom = bottomOf(bed);
            top = bottomOf(bed + 1);
            perMetre = 1 / (top - bottom);
            isHard = uniform(mixWide(hardness, bed)) < config.hard_share;
          }
          const u = (level - bottom) * perMetre;
          heights[i] += (top - bottom) * (isHard ? hardCut : softCut).at(u);
          if (bare && isHard) bare[i] = smoothstep((u - 1 + cliff_share) / CLIFF_FOOT + 0.5);
        }
        if (bare) cover.layAll(BEDROCK, bare);
      },
    });
  },
});
