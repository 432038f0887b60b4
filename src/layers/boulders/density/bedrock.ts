import { clamp, lerp } from '../../../core/math/curves.ts';
import type { Body, Lattice } from '../../../terrain/bodies/body.ts';
import { CellCache } from '../../../terrain/cell-cache.ts';
import { Samples } from '../../../terrain/samples.ts';
import type { Exposure } from '../../shared/exposure.ts';

/** Along each side of a square whose mean is wanted. */
const MOST_PROBES = 8;

/** Bare rock sheds more boulders than soil: the factor is 1 + exposure × (abundance − 1). */
export class Bedrock {
  /** The greatest factor anywhere. */
  readonly peak: number;
  private readonly squares: { lattice: Lattice; means: CellCache<number> } | undefined;
  private readonly located = new Float64Array(5);

  /** With `square`, the factor is divided by its mean over squares of that side, read no finer than `finestM`. */
  constructor(
    private readonly exposure: Exposure,
    private readonly abundance: number,
    private readonly body: Body,
    square?: { sideM: number; finestM: number },
  ) {
    const { scratch } = body;
    this.peak = Math.max(abundance, square ? 1 / abundance : 1);
    if (!square) return;
    const lattice = body.lattice(square.sideM);
    const probes = clamp(Math.round(square.sideM / square.finestM), 1, MOST_PROBES);
    const meanOf = (face: number, i: number, j: number) =>
      scratch.scoped(() => {
        const [x, y] = [0, 0].map(() => scratch.array(Float64Array, probes * probes));
        const placed = new Float64Array(5);
        for (let probe = 0; probe < x.length; probe++) {
          const [across, up] = [(probe % probes) + 0.5, Math.floor(probe / probes) + 0.5];
          lattice.place(face, i + across / probes, j + up / probes, placed, 0);
          [x[probe], y[probe]] = placed;
        }
        const factors = this.factorsAt(new Samples(body, { x, y }, square.sideM / probes));
        return factors.reduce((sum, factor) => sum + factor) / factors.length;
      });
    this.squares = { lattice, means: new CellCache(() => 0, meanOf) };
  }

  private factorsAt(samples: Samples): Float64Array {
    const factors = samples.scratch.array(Float64Array, samples.count);
    this.exposure.read(samples, factors);
    for (let i = 0; i < factors.length; i++) factors[i] = lerp(1, this.abundance, factors[i]);
    return factors;
  }

  /** Multiplies each sample's value by the factor there. */
  multiply(samples: Samples, values: Float64Array): void {
    const factors = this.factorsAt(samples);
    const { x, y, z } = samples.positions;
    for (let i = 0; i < values.length; i++) values[i] *= factors[i] / this.meanToward(x[i], y[i], z ? z[i] : 0);
  }

  /** Bilinear between the middles of the squares. */
  private meanToward(x: number, y: number, z: number): number {
    if (!this.squares) return 1;
    const { lattice, means } = this.squares;
    lattice.locate(x, y, z, this.located);
    const last = lattice.cellsAcross - 1;
    const within = (place: number) => (this.body.whole ? clamp(place - 0.5, 0, last) : place - 0.5);
    const [face, u, v] = [this.located[0], within(this.located[1]), within(this.located[2])];
    const [i, j] = [Math.floor(u), Math.floor(v)];
    const along = (row: number) => lerp(means.get(face, i, row), means.get(face, Math.min(i + 1, last), row), u - i);
    return lerp(along(j), along(Math.min(j + 1, last)), v - j);
  }
}
