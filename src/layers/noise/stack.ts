import { within } from '../../core/input/errors.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Entry } from './entry.ts';
import type { NoiseConfig } from './schema.ts';

/** Fractal noises, each blended with the result of those before it. */
export class NoiseStack {
  readonly entries: Entry[];
  private readonly isPlainSum: boolean;

  constructor(configs: NoiseConfig[], dimensions: 2 | 3) {
    const enabled = configs.filter((config) => config.enabled);
    this.entries = enabled.map((config, index) => {
      const blend = index === 0 ? 'add' : config.blend;
      // A mask is used over its own amplitude, which may be 0.
      const amplitude = blend === 'mask' ? 1 : config.amplitude;
      return within([configs.indexOf(config)], () => new Entry({ ...config, blend }, dimensions, amplitude));
    });
    this.isPlainSum = this.entries.every(({ config }) => config.blend === 'add');
  }

  costNs(spacingM: number): number {
    return this.entries.reduce((sum, entry) => sum + entry.costNs(spacingM), 0);
  }

  /** Takes kernel memory in the caller's scope. */
  addTo(samples: Samples, out: Float64Array): void {
    const { scratch } = samples;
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
