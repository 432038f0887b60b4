import { group, integer, list, number, oneOf, optional, type Parsed, seed, text } from '../../core/input/fields.ts';
import { LAND_KINDS, type LandKind } from '../../terrain/habitat.ts';

const FORMS = {
  conifer: 'A cone on a trunk.',
  broadleaf: 'A round crown on a trunk.',
  palm: 'Fronds on a tall stem.',
  shrub: 'A low bush.',
  grass: 'A tuft of blades.',
  prop: 'A box, for anything that is not a plant.',
};

export type Form = keyof typeof FORMS;

const chance = number({ default: 0, min: 0, max: 1 }, 'The chance that a site on this kind of ground has one.');
const chances = Object.fromEntries(LAND_KINDS.slice(0, -2).map((kind) => [kind, chance]));

export const speciesSchema = group('Species', {
  name: text({}, 'What lists and exports call it: lower-case letters, digits and underscores.'),
  form: oneOf(FORMS, 'broadleaf', 'The shape of its stand-in model.'),
  height: optional(number({ above: 0, unit: 'm' }), 'That of a usual one. Left out, it suits the form.'),
  width: optional(number({ above: 0, unit: 'm' }), 'Left out, it suits the form and the height.'),
  variation: number({ default: 0.3, min: 0, below: 1 }, 'By what share one may be larger or smaller than usual.'),
  colour: optional(list(integer({ min: 0, max: 255 }), { minItems: 3, maxItems: 3 }, ''), 'Of its leaves, in sRGB.'),
  abundance: number({ default: 1, above: 0, max: 1 }, 'Multiplies its chance at every site.'),
  on: optional(
    group('Kinds of ground', chances as Record<Exclude<LandKind, 'river' | 'road'>, typeof chance>),
    'Where it grows. Left out, on all dry ground.',
  ),
  max_slope_degrees: number(
    { default: 45, above: 0, max: 90, unit: 'deg' },
    'It thins out over the last quarter of this.',
  ),
  min_temperature: optional(number({ unit: '°C' }), "The year's mean at which it is half as common. Trees end at 0."),
  max_temperature: optional(number({ unit: '°C' }), 'The same, at the warm end.'),
  min_moisture: optional(
    number({ min: 0 }),
    'The moisture at which it is half as common: 0.15 is desert, and 1 wet forest.',
  ),
  max_moisture: optional(number({ min: 0 }), 'The same, at the wet end.'),
});

export type SpeciesConfig = Parsed<typeof speciesSchema>;

export const scatterFields = {
  species: optional(
    list(speciesSchema, { minItems: 1, maxItems: 64 }, ''),
    'What may stand at a site. Left out, trees, shrubs and reeds that suit the biome.',
  ),
  spacing: number(
    { default: 8, min: 0.05, unit: 'm' },
    'The distance between sites. Each holds at most one thing, so this is how close they stand where they are thickest.',
  ),
  seed: seed(0, 'Picks the sites, and what stands at each.'),
};
