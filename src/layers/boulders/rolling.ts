import { Frame } from '../../terrain/bodies/body.ts';
import { DIAMETER, FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { gradientsAcross } from './gradient.ts';

const MOST_STEPS = 128;

/**
 * Rolls boulders of one octave of sizes down the slope until the ground is gentle enough, and drops those that find
 * none within `distanceM`. The ground is read at a detail set by their size, so every output sees the same boulders.
 */
export function rolled(boulders: FeatureTable, ground: Ground, maxSlope: number, distanceM: number): FeatureTable {
  const { body } = ground;
  const resting = new FeatureTable(boulders.stride, boulders.count);
  const spacingM = 2 ** Math.floor(Math.log2(boulders.values[DIAMETER])) / 2;
  const [frame, moved, steepest] = [new Frame(), new Float64Array(2), Math.tan(maxSlope)];
  for (let steps = 1, rolling = boulders; rolling.count > 0; steps++) {
    const { values, stride } = rolling;
    const centres = { x: rolling.column(X), y: rolling.column(Y) };
    const gradients = gradientsAcross(body, centres, rolling.column(DIAMETER), (at) => ground.heightsAt(at, spacingM));
    const next = new FeatureTable(stride, 1);
    for (const [row, [east, north]] of gradients.entries()) {
      const at = row * stride;
      const slope = Math.sqrt(east * east + north * north);
      const stepM = Math.max(values[at + DIAMETER], distanceM / MOST_STEPS);
      if (slope <= steepest) resting.copy(rolling, at);
      if (slope <= steepest || steps * stepM > distanceM * (1 + 1e-12)) continue;
      body.setFrame(values[at + X], values[at + Y], frame);
      body.move(frame, (-stepM * east) / slope, (-stepM * north) / slope, moved);
      body.place(moved[0], moved[1], values, at);
      next.copy(rolling, at);
    }
    rolling = next;
  }
  return resting;
}
