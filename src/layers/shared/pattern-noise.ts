import { Fractal } from '../../core/kernels/noise.ts';
import { stream } from '../../core/math/hash.ts';
import { addFractal } from '../../terrain/noise.ts';
import type { Samples } from '../../terrain/samples.ts';

/** Perlin noise that bends or varies a pattern. Each octave is given as [wavelength in metres, amplitude]. */
export class PatternNoise {
  readonly fractal: Fractal;

  constructor(seed: number, name: string, octaves: [number, number][], dimensions: 2 | 3 = 2) {
    this.fractal = new Fractal({
      seed: stream(seed, name),
      dimensions,
      octaves: octaves.map(([wavelengthM, amplitude]) => ({ wavelengthM, amplitude })),
    });
  }

  /** The value at each sample, in kernel memory. */
  over(samples: Samples): Float64Array {
    const values = samples.scratch.array(Float64Array, samples.count).fill(0);
    addFractal(this.fractal, samples, values);
    return values;
  }
}
