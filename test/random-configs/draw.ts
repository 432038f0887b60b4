/** Draws configs from the schema: whole layers at random, and working configs with a few fields drawn again. */
import { validate } from '../../src/core/input/validate.ts';
import { layerSchema } from '../../src/layers/index.ts';
import { configSchema } from '../../src/outputs/config-schema.ts';
import { placesIn, withChange } from '../live-fields/changes.ts';
import { hosts } from '../live-fields/hosts.ts';
import { overHills, ROCKS } from '../live-fields/parts.ts';
import { withoutUnread } from '../live-fields/switches.ts';
import { byField, Dice, drawValue } from './dice.ts';

const BODIES = [
  { type: 'plane' },
  { type: 'sphere', radius: 1_737_400 },
  { type: 'ellipsoid', radii: [900, 600, 500] },
  { type: 'shape_model', path: 'potato.icq' },
];
const NEEDED_BENEATH = { secondaries: [{ type: 'craters', max_diameter: 400 }], sand_shadow: [ROCKS] };

/** A larger grid is only a longer job. */
const isSize = ({ path }) =>
  ['outputs', 'body'].includes(path[0]) && ['region', 'width', 'height', 'cells_per_face', 'q'].includes(path.at(-1));
const placesOf = (config, typed) =>
  [...placesIn(configSchema(), config, typed)].filter((place) => !isSize(place)).map((place) => ({ ...place, config }));

let fields = null;

/** A config, and the part of it that was drawn. Three seeds in four take the schema's fields in turn. */
export function drawConfig(seed) {
  const dice = new Dice(seed);
  if (seed % 4 === 0) {
    const drawn = { body: dice.pick(BODIES), layer: drawValue(dice, layerSchema()) };
    // Most masks that are drawn whole ask for a painted world.
    if (dice.next() < 0.8) delete drawn.layer.mask;
    if (drawn.layer.type === 'secondaries') drawn.layer.onset_count ??= 5;
    const layers = [...(NEEDED_BENEATH[drawn.layer.type] ?? []), drawn.layer];
    return { config: withoutUnread({ schema_version: 1, ...overHills(layers, { body: drawn.body }) }), drawn };
  }
  fields ??= byField(hosts().flatMap((typed) => placesOf(validate(configSchema(), typed), typed)));
  // A field most likely applies where its host spells it out. The stride is prime, so that few seeds range widely.
  const places = fields[(389 * (seed - Math.ceil(seed / 4))) % fields.length];
  const nearest = Math.min(...places.map(({ distance }) => distance));
  const first = dice.pick(places.filter(({ distance }) => distance === nearest));
  let { config } = first;
  const drawn = {};
  for (let turn = 0, turns = dice.pick([1, 1, 2, 3]); turn < turns; turn++) {
    const { path, schema, value } = turn === 0 ? first : dice.pick(dice.pick(byField(placesOf(config, config))));
    const redrawn = [0, 1, 2]
      .map(() => drawValue(dice, schema, value))
      .reduce((kept, next) => (kept === value ? next : kept));
    drawn[`${config[path[0]]?.[path[1]]?.type ?? ''} ${path.join('.')}`] = redrawn;
    config = withChange(config, path, redrawn);
    // What was drawn has no defaults filled in, to draw again.
    if (typeof redrawn === 'object') break;
  }
  return { config: withoutUnread(config), drawn };
}
