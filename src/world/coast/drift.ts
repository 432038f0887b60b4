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
  const leaving = (from: number, to: number, drift: number) => {
    const excessM3 = Math.max(sandM3[from] - roomM3[from], 0);
    const isOpen = sandM3[to] < roomM3[to];
    const share = STIRRED * (0.25 + 0.75 * waves[from].exposure) + (isOpen ? CARRIED * Math.max(drift, 0) : 0);
    return share * sandM3[from] + SPILLED * excessM3;
  };
  for (let step = 0; step < STEPS; step++) {
    for (let i = 0; i < stations.length; i++) {
      const { next } = stations[i];
      const drift = (waves[i].drift + waves[next].drift) / 2;
      movedM3[i] = leaving(i, next, drift) - leaving(next, i, -drift);
    }
    for (let i = 0; i < stations.length; i++) {
      sandM3[i] -= movedM3[i];
      sandM3[stations[i].next] += movedM3[i];
    }
  }
  return sandM3;
}
