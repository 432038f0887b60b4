import type { Disc } from '../bodies/body.ts';

/** Enough for the wheels of several vehicles. */
const REMEMBERED = 16;

interface Searched<Found> {
  atX: number;
  atY: number;
  atZ: number;
  slackM: number;
  spacingM: number;
  found: Found;
}

/** Answers for lone points from recent, wider searches, since a simulator asks again and again in about one place. */
export class Nearby<Found> {
  /** The latest first. */
  private readonly recent: Searched<Found>[] = [];

  constructor(private readonly search: (disc: Disc, spacingM: number) => Found) {}

  /** As `search`, but for a point it may hold features that are up to `slackM` too far away. */
  near(disc: Disc, spacingM: number, slackM: number): Found {
    if (disc.radius > 0) return this.search(disc, spacingM);
    const { x, y, z } = disc;
    for (const known of this.recent) {
      const squared = (x - known.atX) ** 2 + (y - known.atY) ** 2 + (z - known.atZ) ** 2;
      if (known.spacingM === spacingM && squared < known.slackM ** 2) return known.found;
    }
    const found = this.search({ x, y, z, radius: slackM }, spacingM);
    if (this.recent.unshift({ atX: x, atY: y, atZ: z, slackM, spacingM, found }) > REMEMBERED) this.recent.pop();
    return found;
  }
}
