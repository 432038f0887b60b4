export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

/** 3t² − 2t³, with t held to [0, 1]. */
export const smoothstep = (t: number): number => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));

/** 6t⁵ − 15t⁴ + 10t³, with t held to [0, 1]. */
export const smootherstep = (t: number): number => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * t * (t * (6 * t - 15) + 10));

export const FALLOFF_SHAPES = ['linear', 'smoothstep', 'smootherstep', 'gaussian'] as const;
export type FalloffShape = (typeof FALLOFF_SHAPES)[number];

const GAUSSIAN_AT_THREE_SIGMA = Math.exp(-4.5);

/** 1 up to `start`, 0 from `end`, and the chosen curve between. */
export function falloff(shape: FalloffShape, value: number, start: number, end: number): number {
  if (value <= start) return 1;
  if (value >= end) return 0;
  const t = (value - start) / (end - start);
  if (shape === 'smootherstep') return 1 - smootherstep(t);
  if (shape === 'smoothstep') return 1 - smoothstep(t);
  if (shape === 'linear') return 1 - t;
  return (Math.exp(-4.5 * t * t) - GAUSSIAN_AT_THREE_SIGMA) / (1 - GAUSSIAN_AT_THREE_SIGMA);
}

/** The remainder in [0, period), also for a negative value. */
export const wrap = (value: number, period: number): number => value - period * Math.floor(value / period);

export const RADIANS_PER_DEGREE = Math.PI / 180;

/** Catmull and Rom's (1974) spline from b to c. */
export const catmullRom = (a: number, b: number, c: number, d: number, t: number): number =>
  b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
