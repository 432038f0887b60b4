import type { Station } from './shoreline.ts';
import type { Waves } from './waves.ts';

const STEPS = 160;
/** Shares of a station's sand that may leave by one end in a step. Together they stay under a half. */
const CARRIED = 0.2;
const STIRRED = 0.12;
const SPILLED = 0.15;

/**
 * Moves sand along each coast, from station to station, so none is made or lost. Drift carries it off headlands and
 * into bays, waves stir it both ways, and a full station spills into its neighbours.
 */
export function driftSand(
  stations: Station[],
  waves: Waves[],
  suppliedM3: Float64Array,
  roomM3: number[],
): Float64Array {
  const sandM3 = suppliedM3.slice();
  const movedM3 = new Float64Array(stations.length);
  const nexts = Int32Array.from(stations, ({ next }) => next);
  const stirred = Float64Array.from(waves, ({ exposure }) => STIRRED * (0.25 + 0.75 * exposure));
  const carried = Float64Array.from(nexts, (next, i) => (CARRIED * (waves[i].drift + waves[next].drift)) / 2);
  const leavingM3 = (from: number, to: number, pushed: number) => {
    const share = stirred[from] + (pushed > 0 && sandM3[to] < roomM3[to] ? pushed : 0);
    return share * sandM3[from] + SPILLED * Math.max(sandM3[from] - roomM3[from], 0);
  };
  for (let step = 0; step < STEPS; step++) {
    for (let i = 0; i < nexts.length; i++) {
      movedM3[i] = leavingM3(i, nexts[i], carried[i]) - leavingM3(nexts[i], i, -carried[i]);
    }
    for (let i = 0; i < nexts.length; i++) {
      sandM3[i] -= movedM3[i];
      sandM3[nexts[i]] += movedM3[i];
    }
  }
  return sandM3;
}
