export const square = (value: number): number => value * value;

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

/** 3t² − 2t³, with t held to [0, 1]. */
export function smoothstep(value: number): number {
  const t = clamp(value, 0, 1);
  return t * t * (3 - 2 * t);
}

/** 6t⁵ − 15t⁴ + 10t³, with t held to [0, 1]. */
export function smootherstep(value: number): number {
  const t = clamp(value, 0, 1);
  return t * t * t * (t * (6 * t - 15) + 10);
}

/** Catmull and Rom's (1974) spline from b to c. */
export const catmullRom = (a: number, b: number, c: number, d: number, t: number): number =>
  b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
