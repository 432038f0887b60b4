import { anyOf, isOn } from '../../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  nested,
  number,
  optional,
  type Parsed,
  seed,
  type Values,
  when,
} from '../../../core/input/fields.ts';
import { fadeField } from '../../../terrain/fade.ts';
import { originField } from '../maturity.ts';
import { raysSchema } from './rays.ts';
import { retentionSchema } from './retention.ts';
import { zonesSchema } from './zone-schema.ts';

const textureSchema = group('Crater albedo texture', {
  streaks: number({ default: 0, min: 0, max: 1 }, 'How much brightness is lost between radial filaments.'),
  ...when(isOn('streaks'), {
    streak_width_degrees: number({ default: 3, above: 0, unit: 'deg' }, 'About how wide a filament is.'),
    streak_length_radii: number({ default: 1.5, above: 0 }, 'About how long, in radii of its crater.'),
    continuous_radii: number({ default: 0, min: 0 }, 'The filaments set in over this many radii outside the rim.'),
  }),
  lobes: number(
    { default: 0, min: 0, max: 0.9 },
    "The most that the ejecta's reach varies with direction, as a share.",
  ),
  ...when(isOn('lobes'), {
    lobe_count: integer({ default: 8, min: 1, max: 64 }, 'About how many times it does so around the crater.'),
  }),
  floor_share: number({ default: 1, min: 0, max: 1 }, "The floor's excess over the walls'."),
  ...when(anyOf(isOn('streaks'), isOn('lobes')), { seed: seed(0, 'Picks the filaments and lobes.') }),
});

export const craterAlbedoFields = {
  crater_layer: optional(integer({ min: 0 }), 'Uses only this one of the top-level craters layers. The first is 0.'),
  seed: seed(0, 'Picks the bright craters, their rays and their angles of impact.'),
  min_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Narrower craters are left unmarked.'),
  max_diameter: optional(number({ min: 0, unit: 'm' }), 'So are wider ones.'),
  min_age_gyr: number({ default: 0, min: 0, unit: 'Gyr' }, 'Younger craters are left unmarked.'),
  max_age_gyr: optional(number({ min: 0, unit: 'Gyr' }), 'So are older ones.'),
  manual: boolean(true, 'Set to false to leave manual craters unmarked.'),
  share: number({ default: 1, min: 0, max: 1 }, 'The chance that any other crater is marked.'),
  background_maturity: number(
    { default: 0.202, above: 0 },
    'The optical maturity (OMAT) of undisturbed ground. Higher OMAT is fresher; a lower background gives more contrast.',
  ),
  max_maturity: number({ default: 0.42 }, 'OMAT never exceeds this, however many craters overlap.'),
  interior_excess: number({ default: 0.132, min: 0 }, 'The OMAT that a new crater adds inside its rim.'),
  texture: nested(textureSchema, {}, 'Breaks up the smooth pattern.'),
  zones: nested(zonesSchema, {}, 'The faint bright and dark haloes of very new, small craters (Speyerer et al. 2016).'),
  ejecta_excess: number({ default: 0.076, min: 0 }, 'The OMAT that it adds just outside its rim.'),
  ejecta_exponent: number({ default: 3, above: 0 }, 'That falls as distance to the power of minus this.'),
  ejecta_reach_radii: number({ default: 3, above: 1 }, 'And ends this many radii from the centre.'),
  rays: nested(raysSchema, {}, 'Bright streaks that run far beyond the ejecta.'),
  retention: nested(retentionSchema, {}, 'The age at which a crater has darkened to match the ground.'),
  fade_exponent: number({ default: 1, above: 0 }, 'Brightness goes as the share of that time left, to this power.'),
  origin_reflectance: originField,
  fade: fadeField('How the marks of craters too small for the spacing drop out.'),
};

export type CraterAlbedoConfig = Values<typeof craterAlbedoFields>;
export type TextureConfig = Parsed<typeof textureSchema>;
