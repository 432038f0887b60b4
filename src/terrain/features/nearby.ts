import type { Disc } from '../bodies/body.ts';
import type { FeatureSource } from './source.ts';
import type { FeatureTable } from './table.ts';

/** Enough for the wheels of several vehicles. */
const REMEMBERED = 16;

interface Searched {
  atX: number;
  atY: number;
  atZ: number;
  slackM: number;
  spacingM: number;
  table: FeatureTable;
}

/** Answers for lone points from recent, wider searches, since a simulator asks again and again in about one place. */
export class Nearby {
  /** The latest first. */
  private readonly recent: Searched[] = [];

  constructor(private readonly source: FeatureSource) {}

  /** As the source's `near`, but for a point it may hold features that are up to `slackM` too far away. */
  near(disc: Disc, spacingM: number, slackM: number): FeatureTable {
    if (disc.radius > 0) return this.source.near(disc, spacingM);
    const { x, y, z } = disc;
    for (const known of this.recent) {
      const squared = (x - known.atX) ** 2 + (y - known.atY) ** 2 + (z - known.atZ) ** 2;
      if (known.spacingM === spacingM && squared < known.slackM ** 2) return known.table;
    }
    const table = this.source.near({ x, y, z, radius: slackM }, spacingM);
    if (this.recent.unshift({ atX: x, atY: y, atZ: z, slackM, spacingM, table }) > REMEMBERED) this.recent.pop();
    return table;
  }
}
