import { scratch } from '../../kernels/memory.ts';
import { Fractal, geometricOctaves } from '../../kernels/noise.ts';
import { stream } from '../../math/hash.ts';
import { addFractal } from '../../terrain/noise.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { NoiseConfig } from './schema.ts';

/** One entry of a stack. */
class Entry {
  readonly fractal: Fractal;
  /** One for each axis. */
  readonly warps: Fractal[];

  constructor(
    readonly config: NoiseConfig,
    dimensions: 2 | 3,
    amplitude: number,
  ) {
    const { seed, basis, wavelength, lacunarity, hurst, warp_amplitude, warp_wavelength } = config;
    const gain = hurst === null ? config.gain : lacunarity ** -hurst;
    const octaves = geometricOctaves(wavelength, amplitude, config.octaves, gain, lacunarity);
    this.fractal = new Fractal({
      seed: stream(seed, 'noise'),
      dimensions,
      octaves,
      basis,
      sum: config.fractal,
      ridgeOffset: config.offset,
    });
    const warp = [{ wavelengthM: warp_wavelength, amplitude: warp_amplitude }];
    const axes = warp_amplitude > 0 ? ['x', 'y', 'z'].slice(0, dimensions) : [];
    this.warps = axes.map((axis) => new Fractal({ seed: stream(seed, `warp ${axis}`), dimensions, octaves: warp }));
  }

  get costNs(): number {
    const isFast = this.fractal.hasGridPath && this.warps.length === 0;
    return (this.config.octaves + this.warps.length) * (isFast ? 0.7 : 8);
  }

  addTo(samples: Samples, out: Float64Array): void {
    if (this.warps.length === 0) {
      addFractal(this.fractal, samples, out);
      return;
    }
    const { x, y, z } = samples.positions;
    const warped = this.warps.map((warp, axis) => {
      const coordinate = scratch.array(Float64Array, samples.count);
      coordinate.set([x, y, z][axis] as Float64Array);
      addFractal(warp, samples, coordinate);
      return coordinate;
    });
    this.fractal.addAtPoints({ x: warped[0], y: warped[1], z: warped[2] }, out);
  }
}

/** Fractal noises, each blended with the result of those before it. */
export class NoiseStack {
  readonly entries: Entry[];
  private readonly isPlainSum: boolean;

  constructor(configs: NoiseConfig[], dimensions: 2 | 3) {
    const enabled = configs.filter((config) => config.enabled);
    this.entries = enabled.map((config, index) => {
      const blend = index === 0 ? 'add' : config.blend;
      // A mask is used over its own amplitude, which may be 0.
      return new Entry({ ...config, blend }, dimensions, blend === 'mask' ? 1 : config.amplitude);
    });
    this.isPlainSum = this.entries.every(({ config }) => config.blend === 'add');
  }

  get costNs(): number {
    return this.entries.reduce((sum, entry) => sum + entry.costNs, 0);
  }

  /** Takes kernel memory in the caller's scope. */
  addTo(samples: Samples, out: Float64Array): void {
    if (this.isPlainSum) {
      for (const entry of this.entries) entry.addTo(samples, out);
      return;
    }
    const sum = scratch.array(Float64Array, samples.count).fill(0);
    const next = scratch.array(Float64Array, samples.count);
    for (const entry of this.entries) {
      const { blend } = entry.config;
      entry.addTo(samples, blend === 'add' ? sum : next.fill(0));
      if (blend === 'max') for (let i = 0; i < sum.length; i++) sum[i] = Math.max(sum[i], next[i]);
      if (blend === 'min') for (let i = 0; i < sum.length; i++) sum[i] = Math.min(sum[i], next[i]);
      if (blend === 'mask') for (let i = 0; i < sum.length; i++) sum[i] *= (next[i] + 1) / 2;
    }
    for (let i = 0; i < sum.length; i++) out[i] += sum[i];
  }
}
