/** A number that differs from one feature to the next. */

import { is } from '../../core/input/conditions.ts';
import { type Bounds, rangeInWords } from '../../core/input/describe.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import type { Range } from '../../core/input/fields.ts';
import { group, number, oneOf, optional, preset, type Values, when } from '../../core/input/fields.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { normal, uniform } from '../../core/math/hash.ts';

const drawnFields = {
  kind: oneOf(
    {
      constant: 'Every draw is a.',
      uniform: 'Any value from a to b is equally likely.',
      normal: 'A bell curve about a, of standard deviation b.',
      log_normal: 'Half of all draws are below a, and their natural logarithms have a standard deviation of b.',
    },
    'constant',
    'How the values are spread. Keys that you leave out keep the defaults of the field that this fills.',
  ),
  a: number({ default: 0 }, 'The first parameter, as the kind reads it.'),
  ...when(is('kind', 'uniform', 'normal', 'log_normal'), {
    b: number({ default: 0 }, 'The second. A constant has none.'),
  }),
  min: optional(number({}), 'Lower draws become this.'),
  max: optional(number({}), 'Higher draws become this. The normal and log_normal kinds need it.'),
};

export type DrawnConfig = Values<typeof drawnFields>;

/** A field's own min and max hold unless they are replaced, and would swallow values typed beyond them. */
function refuseSwallowed(typed: object, { kind, a, b, min, max }: DrawnConfig): void {
  const overrules = (bound: string) => !(bound in typed) || kind === 'constant' || kind === 'uniform';
  if (min !== null && (kind === 'uniform' ? b : a) < min && overrules('min'))
    refuse('min', `is ${min}, above the values asked for; lower it, or set it to null`);
  if (max !== null && a > max && overrules('max')) refuse('max', `is ${max}, below the values asked for; raise it`);
}

const drawnSchema = group('Drawn value', drawnFields, refuseSwallowed);

/** A field whose value is drawn. What a user's object leaves out is taken from `value`. */
export const drawnField = (value: Partial<DrawnConfig>, description: string) => preset(drawnSchema, value, description);

export class Drawn {
  /** No draw lies outside these. */
  readonly lowest: number;
  readonly highest: number;

  /** Refuses a spread that is malformed or can leave the limits. Call it `within` its field. */
  constructor(
    private readonly config: DrawnConfig,
    limits: Range = {},
  ) {
    const { kind, a, b, min, max } = config;
    const hasTails = kind === 'normal' || kind === 'log_normal';
    if (kind === 'uniform' && b < a) refuse('b', `must be at least a (${a}), not ${b}`);
    if (hasTails && b < 0) refuse('b', `is a standard deviation, so must be at least 0, not ${b}`);
    if (kind === 'log_normal' && a <= 0) refuse('a', `is a median of logarithms, so must be above 0, not ${a}`);
    if (hasTails && max === null) refuse('max', `missing; the ${kind} kind has no upper end of its own`);
    if (min !== null && max !== null && max < min) refuse('max', `must be at least min (${min}), not ${max}`);

    // A tail with no min of its own stops where the field's range does.
    const floor = limits.min ?? (limits.above === undefined ? -Infinity : limits.above + Number.EPSILON);
    const tail = Math.max(floor, kind === 'normal' ? -Infinity : Number.MIN_VALUE);
    const [low, high] = hasTails && b > 0 ? [tail, Infinity] : [a, kind === 'uniform' ? b : a];
    this.lowest = clamp(low, min ?? -Infinity, max ?? Infinity);
    this.highest = clamp(high, min ?? -Infinity, max ?? Infinity);
    checkLimits(this.lowest, limits);
    checkLimits(this.highest, limits);
  }

  /** The value for a hash, such as `mixWide(stream(seed, 'name'), id)`. */
  draw(hash: number): number {
    const { kind, a, b } = this.config;
    if (kind === 'constant') return this.lowest;
    if (kind === 'uniform') return clamp(lerp(a, b, uniform(hash)), this.lowest, this.highest);
    const spread = b * normal(hash);
    return clamp(kind === 'normal' ? a + spread : a * Math.exp(spread), this.lowest, this.highest);
  }
}

function checkLimits(value: number, { min, max, above, below }: Range): void {
  const isAboveFloor = value >= (min ?? -Infinity) && (above === undefined || value > above);
  if (isAboveFloor && value <= (max ?? Infinity) && (below === undefined || value < below)) return;
  const bounds: Bounds = {
    minimum: min ?? above,
    maximum: max ?? below,
    exclusiveMinimum: above !== undefined,
    exclusiveMaximum: below !== undefined,
  };
  refuse(
    [],
    `can draw ${formatNumber(value)}, but every value must be ${rangeInWords(bounds)}; change a, b, min or max`,
  );
}
