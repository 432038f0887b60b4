import type { Disc } from '../bodies/body.ts';
import type { FeatureSource } from './source.ts';
import type { FeatureTable } from './table.ts';

/** Enough for the wheels of several vehicles. */
const REMEMBERED = 16;

/** Answers for lone points from recent, wider searches, since a simulator asks again and again in about one place. */
export class Nearby {
  private readonly recent: { disc: Disc; spacingM: number; table: FeatureTable }[] = [];
  private oldest = 0;

  constructor(private readonly source: FeatureSource) {}

  /** As the source's `near`, but for a point it may hold features that are up to `slackM` too far away. */
  near(disc: Disc, spacingM: number, slackM: number): FeatureTable {
    if (disc.radius > 0) return this.source.near(disc, spacingM);
    for (const { disc: known, spacingM: knownSpacingM, table } of this.recent) {
      const squared = (disc.x - known.x) ** 2 + (disc.y - known.y) ** 2 + (disc.z - known.z) ** 2;
      if (knownSpacingM === spacingM && squared < known.radius * known.radius) return table;
    }
    const wider = { ...disc, radius: slackM };
    const table = this.source.near(wider, spacingM);
    this.recent[this.oldest] = { disc: wider, spacingM, table };
    this.oldest = (this.oldest + 1) % REMEMBERED;
    return table;
  }
}
