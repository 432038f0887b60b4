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

  /** The bytes of all results so far, which threads hold between them. */
  get bytes(): number {
    return [...this.results.values()].flatMap(Object.values).reduce((sum, array) => sum + array.byteLength, 0);
  }

  async read<Arrays extends FlatArrays>(name: string, read: () => Promise<Arrays>): Promise<Arrays> {
    if (!this.results.has(name)) this.results.set(name, shared(await read()));
    return this.results.get(name) as Arrays;
  }

  /** Does all that is left, for other threads to share. Layers are added from the bottom up, so are built so too. */
  buildAll(): void {
    for (const [name, { build }] of this.jobs) this.results.set(name, shared(this.results.get(name) ?? build()));
  }
}

/** A copy in shared memory, which some browser pages lack. */
function shared(arrays: FlatArrays): FlatArrays {
  if (typeof SharedArrayBuffer === 'undefined') return arrays;
  const copies = Object.entries(arrays).map(([key, array]) => {
    if (array.buffer instanceof SharedArrayBuffer) return [key, array];
    const copy = new (array.constructor as new (buffer: ArrayBufferLike) => typeof array)(
      new SharedArrayBuffer(array.byteLength),
    );
    copy.set(array);
    return [key, copy];
  });
  return Object.fromEntries(copies);
}
