/** Draws values that a schema allows, from usual ones to absurd ones. */
import { describe, fieldsOf } from '../../src/core/input/describe.ts';
import { mix, stream, uniform } from '../../src/core/math/hash.ts';

const EXTREMES = [0, 5e-324, 1e-300, 1e-30, 1e15, 1e30, 1e300, Number.MAX_VALUE];

export class Dice {
  draws = 0;
  /** Draws only the ends of ranges. */
  isExtreme = false;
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
    const choices = [
      (usual || 1) * dice.decades(1),
      (usual || 1) * dice.decades(1),
      sign * (usual || 1) * dice.decades(3),
      sign * dice.decades(10),
      minimum + (maximum - minimum) * dice.next(),
      dice.pick([minimum, maximum, minimum + 1e-9, maximum - 1e-9, sign * dice.pick(EXTREMES)]),
    ];
    const drawn = dice.isExtreme ? choices.at(-1) : dice.pick(choices);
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

export function drawValue(dice, schema, usual) {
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

/** The plain values and lists among some places, by their fields' names. */
export function byField(places) {
  const fields = new Map();
  for (const place of places) {
    if (place.value && describe(place.schema).kind !== 'array' && typeof place.value === 'object') continue;
    const { name } = place.way.at(-1);
    if (!fields.has(name)) fields.set(name, []);
    fields.get(name).push(place);
  }
  return [...fields.values()];
}
