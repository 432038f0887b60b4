/** How fast craters form: by size today, and over time. */

import { oneOf } from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';

export const productionField = (description: string) =>
  oneOf(
    {
      neukum: 'The Moon, 10 m to 300 km (Neukum, Ivanov and Hartmann 2001).',
      extended_neukum: 'The same, carried down to 1 cm with an exponent of 2.85.',
      ivanov: 'Mars, 15 m to 362 km (Ivanov 2001).',
    },
    'extended_neukum',
    description,
  );

export const chronologyField = (description: string) =>
  oneOf(
    { neukum: 'The Moon (Neukum, Ivanov and Hartmann 2001).', ivanov: 'Mars (Ivanov 2001).' },
    'neukum',
    description,
  );

export interface Production {
  readonly minM: number;
  readonly maxM: number;
  /** Craters at least this wide that form at today's flux, per m² and Gyr. */
  rate(diameterM: number): number;
  /** −d ln(rate) / d ln(D). */
  exponent(diameterM: number): number;
}

/** lg P = Σ aⱼ (lg D)ʲ, with D in km and P per km² and Gyr. It is meaningless outside its range. */
function polynomial(minM: number, maxM: number, a: number[]): Production {
  const slopes = a.slice(1).map((coefficient, j) => (j + 1) * coefficient);
  const evaluate = (coefficients: number[], diameterM: number) => {
    const x = Math.log10(diameterM / 1000);
    let sum = 0;
    for (let j = coefficients.length - 1; j >= 0; j--) sum = sum * x + coefficients[j];
    return sum;
  };
  return {
    minM,
    maxM,
    rate: (diameterM) => power(10, evaluate(a, diameterM) - 6),
    exponent: (diameterM) => -evaluate(slopes, diameterM),
  };
}

// a₀ is lg(8.38e-4), to agree with the chronology; the paper prints −3.0876.
const neukum = polynomial(
  10,
  300_000,
  [
    -3.076756, -3.557528, 0.781027, 1.021521, -0.156012, -0.444058, 0.019977, 0.08685, -0.005874, -0.006809, 8.25e-4,
    5.54e-5,
  ],
);

const ivanov = polynomial(
  15,
  362_000,
  [
    -3.383677, -3.197453, 1.256814, 0.7915374, -0.4860814, -0.3630098, 0.1015683, 0.06755923, -0.01180639, -0.004753462,
    6.232845e-4, 5.805492e-5,
  ],
);

const SMALL_EXPONENT = 2.85;
const RATE_AT_10_M = neukum.rate(10);

const extendedNeukum: Production = {
  minM: 0.01,
  maxM: neukum.maxM,
  rate: (diameterM) =>
    diameterM < 10 ? RATE_AT_10_M * power(diameterM / 10, -SMALL_EXPONENT) : neukum.rate(diameterM),
  exponent: (diameterM) => (diameterM < 10 ? SMALL_EXPONENT : neukum.exponent(diameterM)),
};

export const PRODUCTIONS = { neukum, extended_neukum: extendedNeukum, ivanov };

const DECAY_PER_GYR = 6.93;

/** N₁(T) = A (exp(6.93 T) − 1) + B T craters at least 1 km wide, per km², on a surface T Gyr old. */
class Chronology {
  constructor(
    private readonly early: number,
    private readonly steady: number,
  ) {}

  count(ageGyr: number): number {
    return this.early * Math.expm1(DECAY_PER_GYR * ageGyr) + this.steady * ageGyr;
  }

  rate(ageGyr: number): number {
    return DECAY_PER_GYR * this.early * Math.exp(DECAY_PER_GYR * ageGyr) + this.steady;
  }

  /** The inverse of `count`. Either term alone overestimates the age, and from above Newton's method cannot miss. */
  ageOf(count: number): number {
    let ageGyr = Math.min(count / this.steady, Math.log1p(count / this.early) / DECAY_PER_GYR);
    for (let step = Number.POSITIVE_INFINITY; step > 1e-7 * ageGyr; ageGyr -= step) {
      step = (this.count(ageGyr) - count) / this.rate(ageGyr);
    }
    return ageGyr;
  }
}

export const CHRONOLOGIES = { neukum: new Chronology(5.44e-14, 8.38e-4), ivanov: new Chronology(2.68e-14, 4.13e-4) };

/** Where each new crater erases an old one: N(D) = coefficient · D^−exponent per m², with D in metres. */
export const EQUILIBRIA = {
  trask: { coefficient: power(10, -1.1), exponent: 2 },
  // 10^−1.14 per km², with D in km.
  hartmann: { coefficient: power(10, -1.14 - 6 + 3 * 1.83), exponent: 1.83 },
};

export const MAX_AGE_GYR = 4.6;
