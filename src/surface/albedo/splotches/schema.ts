import { IS_ENABLED, isGiven } from '../../../core/input/conditions.ts';
import {
  boolean,
  group,
  list,
  nested,
  number,
  optional,
  type Parsed,
  seed,
  share,
  type Values,
  when,
} from '../../../core/input/fields.ts';
import { drawnField } from '../../../layers/shared/drawn.ts';
import { manualSchema } from '../../../layers/sizes/manual.ts';
import { fadeField } from '../../../terrain/fade.ts';

const metres = (value: number, description: string) => number({ default: value, above: 0, unit: 'm' }, description);

const darkChange = drawnField(
  { kind: 'constant', a: -0.04 },
  'What a new dark one does to reflectance: -0.04 is 4% less.',
);
const BRIGHT_CHANGE = 'What a new bright one does to it.';
const DARK_SHARE = 'How many of them are dark.';
const BRIGHT_SHARE = 'How many are bright. Any left over have a dark side and a bright side.';

const swarmSchema = group('Splotch swarms', {
  enabled: boolean(false, 'Set to true to have them.'),
  ...when(IS_ENABLED, {
    crater_rate: number({ default: 4.84e-6, above: 0 }, 'Craters of 10 m and more that form on a km² in a year.'),
    crater_slope: number({ default: 3.06, above: 0 }, 'That rate falls as diameter to the power of minus this.'),
    min_crater_diameter: metres(10, 'Narrower craters throw no swarm.'),
    max_crater_diameter: metres(50, 'Nor do wider ones.'),
    reference_diameter: metres(18.8, 'The size of a crater whose splotches are known.'),
    reference_count: number({ default: 248, above: 0 }, 'How many it threw.'),
    mu: number(
      { default: 0.41, above: 0, below: 1 },
      "The ground's ejection-speed exponent. Higher gives large craters more splotches, and lands them nearer.",
    ),
    min_range: metres(4300, 'No splotch lands nearer its crater.'),
    max_range: metres(30000, 'None lands farther.'),
    splotch_diameter: drawnField({ kind: 'log_normal', a: 6, b: 0.6, min: 2, max: 22 }, 'Their sizes, in metres.'),
    dark_share: share(239 / 248, DARK_SHARE),
    bright_share: share(3 / 248, BRIGHT_SHARE),
    dark_change: darkChange,
    bright_change: drawnField({ kind: 'uniform', a: 0.04, b: 0.12 }, BRIGHT_CHANGE),
    wedge_share: share(0.2, 'How many taper toward their crater.'),
    wedge_elongation: number({ default: 2, min: 1 }, "A wedge's length over its width."),
    craters: list(manualSchema, { default: [] }, 'Known impacts that throw swarms too. They leave no crater.'),
  }),
});

export const splotchFields = {
  seed: seed(0, 'Picks the splotches.'),
  rate_coefficient: number({ default: 1.483e-11, above: 0 }, 'Splotches of 1 km and more on a km² in a year.'),
  rate_exponent: number({ default: 4.144, above: 0 }, 'That rate falls as diameter to the power of minus this.'),
  lifetime_myr: number({ default: 0.081, above: 0, unit: 'Myr' }, 'A splotch fades evenly to nothing in this time.'),
  min_diameter: metres(1, 'None is narrower.'),
  max_diameter: metres(40, 'None is this wide.'),
  dark_share: share(0.907, DARK_SHARE),
  bright_share: share(0.074, BRIGHT_SHARE),
  dark_change: darkChange,
  bright_change: drawnField({ kind: 'constant', a: 0.1 }, BRIGHT_CHANGE),
  steep_bright_share: optional(number({ min: 0, max: 1 }), 'Replaces bright_share on steep ground.'),
  ...when(isGiven('steep_bright_share'), {
    steep_slope_degrees: number({ default: 15, above: 0, below: 90, unit: 'deg' }, 'What counts as steep.'),
  }),
  softness: number({ default: 0.3, above: 0, max: 1 }, 'The width of the blurred edge, over the radius.'),
  raggedness: number({ default: 0.15, min: 0, below: 1 }, 'The deepest bays in the edge, over the radius.'),
  fade: fadeField('How splotches too small for the spacing drop out.'),
  swarms: nested(swarmSchema, {}, 'Further splotches, thrown far and wide by new craters (Robinson et al. 2015).'),
};

export type SplotchConfig = Values<typeof splotchFields>;
export type SwarmConfig = Parsed<typeof swarmSchema>;
