import { Fractal } from '../../core/kernels/noise.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { addFractal } from '../../terrain/noise.ts';
import { Samples } from '../../terrain/samples.ts';

/**
 * Patches of a given size, from −1 to 1 with a standard deviation of about 0.55:
 * P = clamp(2.5 [0.7 N(p / size) + 0.3 N(4 p / size)], −1, 1).
 */
export class PatchNoise {
  private readonly fractal: Fractal;

  /** `seed` is a hash, as `stream` gives. */
  constructor(
    private readonly body: Body,
    sizeM: number,
    seed: number,
  ) {
    const octaves = [
      { wavelengthM: sizeM, amplitude: 2.5 * 0.7 },
      { wavelengthM: sizeM / 4, amplitude: 2.5 * 0.3 },
    ];
    this.fractal = new Fractal({ seed, dimensions: body.dimensions, octaves });
  }

  /** Writes the value at each sample. */
  read(samples: Samples, out: Float64Array): void {
    addFractal(this.fractal, samples, out.fill(0));
    for (let i = 0; i < out.length; i++) out[i] = clamp(out[i], -1, 1);
  }

  /** The value at surface coordinates. A batch is far cheaper for each point. */
  at(x: number, y: number): number {
    const { scratch } = this.body;
    return scratch.scoped(() => {
      const [xs, ys, out] = [x, y, 0].map((value) => scratch.array(Float64Array, 1).fill(value));
      this.read(new Samples(this.body, { x: xs, y: ys }, 0), out);
      return out[0];
    });
  }
}
