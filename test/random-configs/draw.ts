/** Draws configs from the schema: whole layers at random, and working configs with a few fields drawn again. */

import { describe, fieldsOf } from '../../src/core/input/describe.ts';
import { validate } from '../../src/core/input/validate.ts';
import { mix, stream, uniform } from '../../src/core/math/hash.ts';
import { layerSchema } from '../../src/layers/index.ts';
import { configSchema } from '../../src/outputs/config-schema.ts';
import { placesIn, withChange } from '../live-fields/changes.ts';
import { hosts } from '../live-fields/hosts.ts';
import { overHills } from '../live-fields/parts.ts';
import { withoutUnread } from '../live-fields/switches.ts';

const BODIES = [
  { type: 'plane' },
  { type: 'sphere', radius: 1_737_400 },
  { type: 'ellipsoid', radii: [900, 600, 500] },
  { type: 'shape_model', path: 'potato.icq' },
];
const EXTREMES = [0, 5e-324, 1e-300, 1e-30, 1e15, 1e30, 1e300, Number.MAX_VALUE];

class Dice {
  draws = 0;
  constructor(seed) {
    this.key = stream(seed, 'random config');
  }
  next = () => uniform(mix(this.key, this.draws++));
  pick = (items) => items[Math.floor(this.next() * items.length)];
  decades = (most) => 10 ** (most * (2 * this.next() - 1));
}

function drawNumber(dice, bounds, usual) {
  const { kind, minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum } = bounds;
  for (;;) {
    const sign = dice.pick([1, 1, -1]);
    const drawn = dice.pick([
      (usual || 1) * dice.decades(1),
      (usual || 1) * dice.decades(1),
      sign * (usual || 1) * dice.decades(3),
      sign * dice.decades(10),
      minimum + (maximum - minimum) * dice.next(),
      dice.pick([minimum, maximum, minimum + 1e-9, maximum - 1e-9, sign * dice.pick(EXTREMES)]),
    ]);
    const value = kind === 'integer' ? Math.round(drawn) : drawn;
    const isAbove = exclusiveMinimum ? value > minimum : value >= minimum;
    const isBelow = exclusiveMaximum ? value < maximum : value <= maximum;
    if (Number.isFinite(value) && isAbove && isBelow) return value;
  }
}

function drawFields(dice, schema) {
  const fields = fieldsOf(schema);
  const drawn = fields.filter((field) => field.default === undefined || dice.next() < 2 / fields.length);
  return Object.fromEntries(drawn.map((field) => [field.name, drawValue(dice, field.schema, field.default)]));
}

function drawValue(dice, schema, usual) {
  const kind = describe(schema);
  switch (kind.kind) {
    case 'number':
    case 'integer':
      return drawNumber(dice, kind, usual);
    case 'boolean':
      return dice.next() < 0.5;
    case 'string':
      return usual || 'dem.tif';
    case 'enum':
      return dice.pick(Object.keys(kind.meanings));
    case 'optional':
      return dice.next() < 0.2 ? null : drawValue(dice, kind.of, usual);
    case 'array': {
      const length = Math.min((kind.minItems ?? 0) + dice.pick([0, 1, 1, 2]), kind.maxItems ?? Infinity);
      return Array.from({ length }, () => drawValue(dice, kind.of, usual?.[0]));
    }
    case 'object':
      return drawFields(dice, schema);
    default: {
      const { type, schema: chosen } = dice.pick(kind.alternatives);
      return { ...drawFields(dice, chosen), type };
    }
  }
}

let parsedHosts = null;

/** A config, and the part of it that was drawn. */
export function drawConfig(seed) {
  const dice = new Dice(seed);
  if (dice.next() < 0.3) {
    const drawn = { body: dice.pick(BODIES), layer: drawValue(dice, layerSchema()) };
    return { config: withoutUnread({ schema_version: 1, ...overHills([drawn.layer], { body: drawn.body }) }), drawn };
  }
  parsedHosts ??= hosts().map((typed) => validate(configSchema(), typed));
  let config = dice.pick(parsedHosts);
  const drawn = {};
  for (let left = dice.pick([1, 1, 2, 3]); left > 0; left--) {
    // A larger grid is only a longer job.
    const places = [...placesIn(configSchema(), config, config)].filter(
      ({ path, value }) =>
        (typeof value !== 'object' || value === null) &&
        !['width', 'height', 'cells_per_face'].includes(path[0] === 'outputs' && path.at(-1)),
    );
    const { path, schema, value } = dice.pick(places);
    const redrawn = drawValue(dice, schema, value);
    drawn[`${config[path[0]]?.[path[1]]?.type ?? ''} ${path.join('.')}`] = redrawn;
    config = withChange(config, path, redrawn);
  }
  return { config: withoutUnread(config), drawn };
}
