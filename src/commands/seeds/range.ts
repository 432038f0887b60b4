/** Both ends are included. */
export interface SeedRange {
  readonly first: number;
  readonly last: number;
}

export const MAX_SEEDS = 100_000;
