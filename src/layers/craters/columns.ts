import { DIAMETER, type FeatureTable, FIRST_OWN_COLUMN, ID, type RowComparison } from '../../terrain/features/table.ts';

/** A crater's own columns in a feature table. */
export const AGE = FIRST_OWN_COLUMN;
/** How worn it is, as `Relief.wearOf` gives it. */
export const WEAR = FIRST_OWN_COLUMN + 1;
/** 0 for a generated crater; for a manual one, its place in the list, from 1. */
export const MANUAL = FIRST_OWN_COLUMN + 2;
export const STRIDE = FIRST_OWN_COLUMN + 3;

/** Names a crater in a cache. Users may give two manual craters one id. */
export const keyOf = ({ values }: FeatureTable, at: number): number => -values[at + MANUAL] || values[at + ID];

/** Negative if the first row goes before the second, and 0 only if they are one crater. */
export type Comparison = RowComparison &
  ((values: Float64Array, first: number, second: number, secondValues: Float64Array) => number);

/** Orders by one column and then another, each descending or, with −1, ascending. Ties go to the smaller id. */
function by(column: number, sign: number, next: number): Comparison {
  const compare = (a: Float64Array, i: number, j: number, b = a) =>
    sign * (b[j + column] - a[i + column]) ||
    b[j + next] - a[i + next] ||
    a[i + ID] - b[j + ID] ||
    a[i + MANUAL] - b[j + MANUAL];
  return Object.assign(compare, { column, sign: -sign });
}

export const ORDERS = { oldest_first: by(AGE, 1, DIAMETER), largest_first: by(DIAMETER, 1, AGE) };
export const youngestFirst = by(AGE, -1, DIAMETER);
export const largestThenById = by(DIAMETER, 1, DIAMETER);
