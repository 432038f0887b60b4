import type { FlatArrays } from '../terrain/layer.ts';

/** Results of layers' `once`, by a name that is the same on every thread. */
export type PreparedArrays = Map<string, FlatArrays>;

/** The work that a project's layers do once, ahead of any sample. */
export class Prepared {
  private readonly jobs = new Map<string, { costNs: number; build: () => FlatArrays }>();

  /** `results` may come filled from another thread. */
  constructor(readonly results: PreparedArrays = new Map()) {}

  /** One core's time for all that is not yet done. */
  get costNs(): number {
    return [...this.jobs].reduce((sum, [name, job]) => sum + (this.results.has(name) ? 0 : job.costNs), 0);
  }

  add<Arrays extends FlatArrays>(name: string, costNs: number, build: () => Arrays): () => Arrays {
    this.jobs.set(name, { costNs, build });
    return () => {
      if (!this.results.has(name)) this.results.set(name, build());
      return this.results.get(name) as Arrays;
    };
  }

  /** Does all that is left, into memory from `allocate`. Layers are added from the bottom up, so are built so too. */
  buildAll(allocate: (bytes: number) => ArrayBufferLike): void {
    for (const [name, { build }] of this.jobs) {
      const moved = Object.entries(this.results.get(name) ?? build()).map(([key, array]) => {
        const copy = new (array.constructor as new (buffer: ArrayBufferLike) => typeof array)(
          allocate(array.byteLength),
        );
        copy.set(array);
        return [key, copy];
      });
      this.results.set(name, Object.fromEntries(moved));
    }
  }
}
