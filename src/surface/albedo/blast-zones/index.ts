import { isOn } from '../../../core/input/conditions.ts';
import { within } from '../../../core/input/errors.ts';
import { group, list, number, type Parsed, seed, when } from '../../../core/input/fields.ts';
import { lerp, RADIANS_PER_DEGREE, smoothstep } from '../../../core/math/curves.ts';
import { stream } from '../../../core/math/hash.ts';
import { checkPlace } from '../../../terrain/region.ts';
import { albedoLayerType, applyChanges } from '../layer.ts';
import { raggedShare, Stamp, softEdge } from '../stamp.ts';

const zoneSchema = group('Blast zone', {
  x: number({ default: 0 }, "The lander's x, or longitude."),
  y: number({ default: 0 }, "The lander's y, or latitude."),
  area: number(
    { default: 28785, above: 0, unit: 'm^2' },
    "Without the halo. The default is Apollo's mean; Luna's is 2,100 and Surveyor's 215.",
  ),
  elongation: number({ default: 1.14, min: 1 }, 'Its length over its width.'),
  heading_degrees: number({ default: 90, unit: 'deg' }, 'Which way its length lies, counter-clockwise from east.'),
  change: number({ default: 0.109, above: -1 }, 'How much brighter it is on average: 0.109 is 10.9%.'),
  halo_change: number({ default: 0.04, above: -1 }, 'How much brighter its edge is, where the halo starts.'),
  halo_reach: number({ default: 1.9, min: 1 }, 'Where the halo has faded out, in radii of the zone. With 1, none.'),
  core_radius: number({ default: 0, min: 0, unit: 'm' }, 'Size of the disturbed spot at the lander. With 0, none.'),
  ...when(isOn('core_radius'), {
    core_change: number({ default: -0.2, above: -1 }, 'The change of reflectance in that spot.'),
  }),
  raggedness: number({ default: 0.15, min: 0, below: 1 }, 'The deepest bays in its edge, over its radius.'),
  seed: seed(0, 'Picks the shape of the edge.'),
});

/** The mean of the inner profile over the unit disc. */
const INNER_MEAN = 0.447;

/** Δ = peak · I + (1 − I) · halo · G, with the peak chosen so that the mean over the zone is `change`. */
function addZone(zone: Parsed<typeof zoneSchema>, stamp: Stamp, changes: Float64Array): void {
  const { halo_change, halo_reach, core_radius } = zone;
  const minorM = Math.sqrt(zone.area / (Math.PI * zone.elongation));
  const majorM = zone.elongation * minorM;
  if (!stamp.gather(zone.x, zone.y, Math.max(majorM * halo_reach, core_radius))) return;
  const { easts, norths, distances, indices } = stamp;
  const noise = stamp.ringNoise(stream(zone.seed, 'blast zone'), 45, 3);
  const heading = zone.heading_degrees * RADIANS_PER_DEGREE;
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const peak = (zone.change - (1 - INNER_MEAN) * halo_change) / INNER_MEAN;
  for (let i = 0; i < stamp.count; i++) {
    const along = (easts[i] * cos + norths[i] * sin) / majorM;
    const across = (norths[i] * cos - easts[i] * sin) / minorM;
    const radii = Math.sqrt(along * along + across * across) / raggedShare(zone.raggedness, noise[i]);
    const halo = radii <= 1 ? 1 : 1 - smoothstep((radii - 1) / (halo_reach - 1));
    const change = lerp(halo_change * halo, peak, softEdge(radii, 0.7));
    const core = core_radius > 0 ? softEdge(distances[i] / core_radius, 0.3) : 0;
    changes[indices[i]] += lerp(change, zone.core_change, core);
  }
}

export const blastZones = albedoLayerType({
  type: 'blast_zones',
  description: 'Brightens the soil that descent engines have swept smooth (Clegg et al. 2014).',
  fields: { zones: list(zoneSchema, { default: [] }, 'One for each lander.') },
  create({ zones }, { body }) {
    for (const [index, { x, y }] of zones.entries()) within(['zones', index], () => checkPlace(body, x, y));
    return {
      costNs: () => 5,
      apply(samples, bands) {
        const changes = samples.scratch.array(Float64Array, samples.count).fill(0);
        const stamp = new Stamp(samples);
        for (const zone of zones) addZone(zone, stamp, changes);
        applyChanges(bands, changes);
      },
    };
  },
});
