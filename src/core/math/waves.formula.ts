/** Waves, with angles in turns. Good to about 10⁻⁵, and the same on every machine. */

/** By the series of the sine, within a quarter turn of zero. */
export function cosTurns(turns: number): number {
  const x = 2 * Math.PI * (0.25 - Math.abs(turns - Math.round(turns)));
  const s = x * x;
  return x * (1 + s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s / 371000))));
}

/** The tangent of a vector's angle to the nearest axis. */
export const offAxis = (y: number, x: number): number =>
  Math.min(Math.abs(x), Math.abs(y)) / Math.max(Math.max(Math.abs(x), Math.abs(y)), 1e-30);

/** From that angle to the vector's own, in the unit of `halfTurn`. */
export function unfolded(angle: number, y: number, x: number, halfTurn: number): number {
  const quarter = Math.abs(y) > Math.abs(x) ? halfTurn / 2 - angle : angle;
  const upper = x < 0 ? halfTurn - quarter : quarter;
  return y < 0 ? -upper : upper;
}

/** atan2(y, x), from −½ to ½ (Abramowitz and Stegun 1964, 4.4.47). */
export function angleTurns(y: number, x: number): number {
  const t = offAxis(y, x);
  const s = t * t;
  const series = 0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351)));
  return unfolded((t * series) / (2 * Math.PI), y, x, 0.5);
}

/** From 0 in a trough, at each whole phase, to 1 on the crest. The way down takes a share of the wave. */
export function sawtooth(phase: number, fallingShare: number): number {
  const t = phase - Math.floor(phase);
  return Math.min(t / (1 - fallingShare), (1 - t) / fallingShare);
}
