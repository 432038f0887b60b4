import { oneOf } from '../../core/input/fields.ts';

export type Resampling = 'nearest' | 'bilinear' | 'cubic';

export const resamplingField = (value: Resampling, description: string) =>
  oneOf<Resampling>(
    {
      nearest: 'Each cell is a flat square of its own value.',
      bilinear: 'Straight lines between the four nearest cell centres.',
      cubic: 'A smooth curve through the sixteen nearest (Keys 1981); the best for enlarging a DEM.',
    },
    value,
    description,
  );

/**
 * Writes the weights of the cells at −1, 0, 1 and 2 for a position `t` of the way from cell 0 to cell 1.
 * Cubic convolution takes a = −½, which reproduces parabolas (Keys 1981).
 */
export function setWeights(method: Resampling, t: number, out: Float64Array, at: number): void {
  const share = method === 'nearest' ? Math.round(t) : t;
  if (method === 'cubic') {
    out[at] = ((-0.5 * t + 1) * t - 0.5) * t;
    out[at + 1] = (1.5 * t - 2.5) * t * t + 1;
    out[at + 2] = ((-1.5 * t + 2) * t + 0.5) * t;
    out[at + 3] = (0.5 * t - 0.5) * t * t;
  } else {
    out[at] = out[at + 3] = 0;
    out[at + 1] = 1 - share;
    out[at + 2] = share;
  }
}

/** Four values in a row, by their weights. */
export const weigh = (values: Float64Array, at: number, weights: Float64Array): number =>
  weights[0] * values[at] + weights[1] * values[at + 1] + weights[2] * values[at + 2] + weights[3] * values[at + 3];

/**
 * The value where some of the sixteen cells are void: none if the nearest is, so that a void keeps its outline, and
 * otherwise bilinear over those of the four nearest that have data. `at` is the cell at (0, 0).
 */
export function besideVoid(
  method: Resampling,
  values: Float64Array,
  at: number,
  stride: number,
  tx: number,
  ty: number,
): number {
  const nearest = values[at + Math.round(ty) * stride + Math.round(tx)];
  if (method === 'nearest' || Number.isNaN(nearest)) return nearest;
  let [sum, total] = [0, 0];
  for (let corner = 0; corner < 4; corner++) {
    const value = values[at + (corner >> 1) * stride + (corner & 1)];
    const weight = (corner & 1 ? tx : 1 - tx) * (corner >> 1 ? ty : 1 - ty);
    if (Number.isNaN(value)) continue;
    sum += weight * value;
    total += weight;
  }
  return sum / total;
}
