/** As FALLOFF_SHAPES in math/curves.ts. */
export enum Falloff {
  Linear,
  Smoothstep,
  Smootherstep,
  Gaussian,
}

const GAUSSIAN_AT_THREE_SIGMA = 0.011108996538242306;

/** 1 up to `start`, 0 from `end`, and the chosen curve between. */
export function falloff(shape: Falloff, value: f64, start: f64, end: f64): f64 {
  if (value <= start) return 1;
  if (value >= end) return 0;
  const t = (value - start) / (end - start);
  if (shape === Falloff.Smootherstep) return 1 - t * t * t * (t * (6 * t - 15) + 10);
  if (shape === Falloff.Smoothstep) return 1 - t * t * (3 - 2 * t);
  if (shape === Falloff.Linear) return 1 - t;
  return (Math.exp(-4.5 * t * t) - GAUSSIAN_AT_THREE_SIGMA) / (1 - GAUSSIAN_AT_THREE_SIGMA);
}
