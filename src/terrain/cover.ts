import type { KernelMemory } from '../core/kernels/memory.ts';

/** In the order of a material map's bands. */
export const MATERIALS = ['soil', 'sand', 'dust', 'bedrock', 'rock'] as const;
export const SOIL = 0;
export const SAND = 1;
export const DUST = 2;
export const BEDROCK = 3;
export const ROCK = 4;
export type Material = typeof SOIL | typeof SAND | typeof DUST | typeof BEDROCK | typeof ROCK;

/**
 * What the ground is made of at each sample: a share for each material, summing to 1. It starts as soil. Like a
 * batch it lives in kernel memory, and is good only within the scope that made it.
 */
export class Cover {
  /** Material by material, `count` shares each. */
  readonly values: Float32Array;

  constructor(
    readonly count: number,
    readonly scratch: KernelMemory,
  ) {
    this.values = scratch.array(Float32Array, MATERIALS.length * count);
    this.values.fill(1, 0, count).fill(0, count);
  }

  sharesOf(material: number): Float32Array {
    return this.values.subarray(material * this.count, (material + 1) * this.count);
  }

  /** Hides a share, up to 1, of whatever is at a sample under a material. A share of NaN lays nothing. */
  lay(material: Material, sample: number, share: number): void {
    if (!(share > 0)) return;
    const { values, count } = this;
    for (let at = sample; at < values.length; at += count) values[at] *= 1 - share;
    values[material * count + sample] += share;
  }

  /** As `lay`, with a share for every sample. */
  layAll(material: Material, shares: Float64Array): void {
    const { scratch } = this;
    const { top } = scratch;
    scratch.kernels.layMaterial({
      values: this.values,
      count: this.count,
      material,
      shares: scratch.addressOf(shares),
    });
    scratch.top = top;
  }

  /** Takes the shares of a run of samples from another cover. */
  copy(to: number, source: Cover, from: number, length: number): void {
    for (let material = 0; material < MATERIALS.length; material++) {
      const start = material * source.count + from;
      this.values.set(source.values.subarray(start, start + length), material * this.count + to);
    }
  }
}
