import type { Fractal } from '../core/kernels/noise.ts';
import type { Samples } from './samples.ts';

/** Adds a fractal at each sample to `out`, by the fastest path that serves it. */
export function addFractal(fractal: Fractal, samples: Samples, out: Float64Array): void {
  if (fractal.hasGridPath && samples.positionAxes) fractal.addOnGrid(samples.scratch, samples.positionAxes, out);
  else fractal.addAtPoints(samples.scratch, samples.positions, out);
}
