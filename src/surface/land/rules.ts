/** What users may say of a landscape, in a config, a manifest or a class of a legend. */

import { isLeftOut } from '../../core/input/conditions.ts';
import { refuse } from '../../core/input/errors.ts';
import {
  group,
  integer,
  list,
  nested,
  number,
  oneOf,
  optional,
  type Parsed,
  seed,
  when,
} from '../../core/input/fields.ts';
import type { Triple } from '../../core/math/rotation.ts';
import { LAND_KINDS, type LandKind } from '../../terrain/habitat.ts';

/** In sRGB. */
export const LAND_COLOURS = {
  rock: [118, 112, 104],
  scree: [146, 139, 128],
  soil: [136, 114, 86],
  sand: [190, 172, 136],
  grass: [84, 108, 56],
  forest: [50, 70, 42],
  wet: [72, 90, 58],
  snow: [236, 240, 246],
  river: [112, 108, 94],
  road: [140, 130, 112],
} satisfies Record<LandKind, Triple>;

/** `moisture` is rain over what closed forest needs. Below a third it is steppe, and below a sixth desert. */
export const BIOMES = {
  temperate: { seaLevelC: 12, moisture: 0.85, forest: 0.5, words: 'Woods and meadows.' },
  forest: { seaLevelC: 11, moisture: 1.1, forest: 0.95, words: 'Closed forest of mixed trees.' },
  grassland: { seaLevelC: 12, moisture: 0.6, forest: 0.08, words: 'Green and open.' },
  boreal: { seaLevelC: 4, moisture: 0.95, forest: 0.8, words: 'Conifers and bogs.' },
  alpine: {
    seaLevelC: 9,
    moisture: 1,
    forest: 0.7,
    words: 'Conifers to 1400 m, then turf and rock, and snow from 2300 m.',
  },
  tundra: { seaLevelC: -1.5, moisture: 0.7, forest: 0, words: 'Cold heath.' },
  ice: { seaLevelC: -18, moisture: 0.5, forest: 0, words: 'Snow on all but cliffs.' },
  steppe: { seaLevelC: 13, moisture: 0.3, forest: 0.1, words: 'Dry grass.' },
  savanna: { seaLevelC: 25, moisture: 0.38, forest: 0.3, words: 'Dry grass, with trees by the streams.' },
  desert: { seaLevelC: 24, moisture: 0.04, forest: 0, words: 'Sand, stony ground and rock.' },
  jungle: { seaLevelC: 26, moisture: 1.3, forest: 1, words: 'Tropical rain forest.' },
  marsh: { seaLevelC: 13, moisture: 2.2, forest: 0.2, words: 'Wet wherever it is level.' },
};

export type Biome = keyof typeof BIOMES;

const meanings = Object.fromEntries(Object.entries(BIOMES).map(([name, { words }]) => [name, words]));
const colour = optional(list(integer({ min: 0, max: 255 }), { minItems: 3, maxItems: 3 }, ''), 'Red, green and blue.');
const colours = Object.fromEntries(LAND_KINDS.map((kind) => [kind, colour])) as Record<LandKind, typeof colour>;

const ruleFields = {
  biome: optional(
    oneOf(meanings as Record<Biome, string>, undefined, ''),
    "Stands in for the climate. Left out, a class whose name holds one of these words has that biome; other ground has the painted world's climate, that of its latitude on a whole body, or else a temperate one.",
  ),
  tree_line: optional(number({ unit: 'm' }), 'The height at which trees end, if not where the climate puts it.'),
  snow_line: optional(number({ unit: 'm' }), 'The height from which snow lies.'),
  forest: optional(number({ min: 0, max: 1 }), 'Roughly how much is wooded, of the ground where trees could grow.'),
  rock_slope_degrees: optional(
    number({ min: 5, max: 80, unit: 'deg' }),
    'The slope at which green ground is half bare rock. Left out, 44. Dry or cold ground is bare sooner.',
  ),
  colours: nested(group('Ground colours', colours), {}, 'In sRGB, for any kind of ground whose own does not suit.'),
};

export const USUAL_WEATHER = 0.25;

export const classRulesSchema = group('Class surface', ruleFields);
export const landSchema = group('Surface', {
  ...ruleFields,
  ...when(isLeftOut('biome'), {
    weather: number(
      { default: USUAL_WEATHER, min: 0, max: 1 },
      "How far a painted world's rain decides how dry its ground is. With 1, belts of desert cross every class.",
    ),
  }),
  seed: seed(0, 'Picks the patches of wood and meadow.'),
});

export type LandRules = Parsed<typeof classRulesSchema>;
export type LandConfig = Parsed<typeof landSchema>;

export function checkRules({ tree_line, snow_line }: LandRules): void {
  if (tree_line !== null && snow_line !== null && snow_line <= tree_line)
    refuse('snow_line', `must be above tree_line (${tree_line}), not ${snow_line}`);
}
