import { smootherstep, smoothstep } from './curves.formula.ts';

export * from './curves.formula.ts';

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

const bits = new DataView(new ArrayBuffer(8));

/** The greatest power of two that is at most a positive value. Exact, and quicker than a logarithm. */
export function powerOfTwoBelow(value: number): number {
  bits.setFloat64(0, value);
  bits.setUint32(0, bits.getUint32(0) & 0x7ff00000);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

export const RADIANS_PER_DEGREE = Math.PI / 180;
