import { type Body, type Disc, Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Population } from '../../terrain/features/population.ts';
import { DIAMETER, FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { Samples } from '../../terrain/samples.ts';

export interface ScatterOptions {
  body: Body;
  /** A hash, as `stream` gives. */
  seed: number;
  perM2: number;
  /** Diameters are uniform between these. */
  minDiameterM: number;
  maxDiameterM: number;
  /** How far a feature reaches from its centre, in its diameters. */
  reachPerDiameter: number;
  stride: number;
  /** Fills a new row's own columns. */
  complete(values: Float64Array, at: number): void;
  /** Drops features, a few neighbours at a time. */
  thin?(cell: FeatureTable): FeatureTable;
}

/** Round features of about one size, scattered at random, that shape a pattern and appear in no list. */
export class Scatter {
  private readonly population: Population;
  private readonly frame = new Frame();

  constructor(private readonly options: ScatterOptions) {
    const { perM2, minDiameterM: minM, maxDiameterM: maxM } = options;
    const cumulative = (diameterM: number) => (perM2 * (maxM - diameterM)) / (maxM - minM);
    const complete = (table: FeatureTable, at: number) => {
      options.complete(table.values, at);
      return true;
    };
    this.population = new Population(
      { ...options, sizes: { minM, maxM, breaksM: [], cumulative }, complete },
      options.thin,
    );
  }

  /** The features that reach a disc. */
  near(disc: Disc): FeatureTable {
    const { body, stride, reachPerDiameter } = this.options;
    const found = new FeatureTable(stride);
    this.population.search({ disc, aboveM: 0, reachPerDiameter: reachPerDiameter * body.stretch }, found);
    return found;
  }

  reachM(values: Float64Array, at: number): number {
    return this.options.reachPerDiameter * values[at + DIAMETER];
  }

  /** Calls `stamp` for each feature that reaches the batch, with the `count` samples that it covers gathered. */
  forEach(
    samples: Samples,
    stamp: (values: Float64Array, at: number, footprint: Footprint, count: number) => void,
  ): void {
    const { body, stride, minDiameterM } = this.options;
    const footprint = new Footprint(samples);
    footprint.forEachPatch(minDiameterM, (disc) => {
      const { values, end } = this.near(disc);
      for (let at = 0; at < end; at += stride) {
        body.setFrame(values[at + X], values[at + Y], this.frame);
        const count = footprint.gather(this.frame, this.reachM(values, at));
        if (count > 0) stamp(values, at, footprint, count);
      }
    });
  }
}
