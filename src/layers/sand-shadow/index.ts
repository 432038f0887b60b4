import { refuse } from '../../core/input/errors.ts';
import { number } from '../../core/input/fields.ts';
import { Frame } from '../../terrain/bodies/body.ts';

import { SAND } from '../../terrain/cover.ts';
import { Fade, fadeField } from '../../terrain/fade.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import { layerType } from '../../terrain/layer.ts';
import { EXPOSED } from '../boulders/columns.ts';
import { BoulderField } from '../boulders/field.ts';
import { ANGLE_OF_REPOSE, RIGHT_ANGLE, windField } from '../shared/wind.ts';

/** The lowest share of a tail, which curves out to meet the ground without a crease. */
const FOOT = 0.2;

/**
 * A tail is as wide as its boulder, with a triangular section. From the boulder's lee edge it shrinks evenly to a
 * point. Upwind of that edge it runs on into the rock, and only what stands above the rock is added.
 */
export const sandShadow = layerType({
  type: 'sand_shadow',
  description: 'Trails a tapering drift of sand downwind of each boulder of the last boulders layer before it.',
  fields: {
    wind_azimuth: windField('Tails point that way.'),
    length_ratio: number(
      { default: 1.1, above: 0 },
      "From a boulder's downwind edge to the tip of its tail, in diameters. Lighter winds leave longer tails, up to about 5.",
    ),
    flank_angle: number(
      { default: ANGLE_OF_REPOSE, above: 0, below: RIGHT_ANGLE, unit: 'rad' },
      "Steepness of a tail's sides, unless that would make it higher than its boulder.",
    ),
    min_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Smaller boulders have no tail.'),
    cover_thickness: number({ default: 0.02, above: 0, unit: 'm' }, 'Sand this deep hides the material beneath.'),
    fade: fadeField('How tails drop out when their boulders are too small for the spacing.'),
  },
  create(config, { body, beneath }) {
    const { length_ratio, min_diameter, cover_thickness } = config;
    const boulders = beneath.lastPlacing(BoulderField);
    if (!boulders) refuse([], 'needs a boulders layer before it, and not inside a region');
    const { field } = boulders;
    const risesAt = beneath.watch(boulders.layer);
    const fade = new Fade(config.fade);
    const frame = new Frame();
    const [cos, sin] = [Math.cos(config.wind_azimuth), Math.sin(config.wind_azimuth)];
    const flankGradient = Math.tan(config.flank_angle);
    const reachPerDiameter = Math.max(Math.SQRT1_2, 0.5 + length_ratio);
    // A boulder that has itself faded away leaves no tail.
    const aboveAt = (spacingM: number) =>
      Math.max(fade.cutoffM(spacingM), field.fade.cutoffM(spacingM), min_diameter * (1 - 1e-12));

    function stamp(footprint: Footprint, diameterM: number, summitM: number, depths: Float64Array): void {
      const count = footprint.gather(frame, reachPerDiameter * diameterM);
      const { float64, int32 } = footprint.scratch;
      const { easts, norths, indices } = footprint;
      const [perRadius, taper] = [2 / diameterM, 0.5 / length_ratio];
      for (let i = 0; i < count; i++) {
        const across = Math.abs(float64[norths + i] * cos - float64[easts + i] * sin) * perRadius;
        if (across >= 1) continue;
        const along = (float64[easts + i] * cos + float64[norths + i] * sin) * perRadius;
        const share =
          along < 0 ? 1 - Math.sqrt(along * along + across * across) : 1 - across - Math.max(0, along - 1) * taper;
        if (share <= 0) continue;
        const foot = Math.min(1, share / FOOT);
        const sample = int32[indices + i];
        depths[sample] = Math.max(depths[sample], summitM * share * foot * (2 - foot));
      }
    }

    return {
      laysMaterial: true,
      costNs: (spacingM) => 3 + 600 * field.perM2(aboveAt(spacingM)) * spacingM ** 2,
      apply(samples, heights, cover) {
        const { spacingM, scratch } = samples;
        const aboveM = aboveAt(spacingM);
        const depths = scratch.array(Float64Array, samples.count).fill(0);
        const footprint = new Footprint(samples);
        footprint.forEachPatch(Math.max(aboveM, field.finestM(spacingM)), (disc) => {
          const { values, end, stride } = field.widerThan(aboveM, disc, reachPerDiameter * body.stretch);
          for (let at = 0; at < end; at += stride) {
            const diameterM = values[at + DIAMETER];
            const weight = Math.min(fade.weight(diameterM, spacingM), field.fade.weight(diameterM, spacingM));
            body.setFrame(values[at + X], values[at + Y], frame);
            stamp(
              footprint,
              diameterM,
              weight * Math.min((diameterM / 2) * flankGradient, values[at + EXPOSED]),
              depths,
            );
          }
        });
        const rises = risesAt(samples);
        for (let i = 0; i < depths.length; i++) {
          if (depths[i] === 0) continue;
          depths[i] = depths[i] > rises[i] ? depths[i] - rises[i] : 0;
          heights[i] += depths[i];
        }
        if (!cover) return;
        scratch.kernels.smoothsteps(depths, depths.length, 1 / cover_thickness);
        cover.layAll(SAND, depths);
      },
    };
  },
});
