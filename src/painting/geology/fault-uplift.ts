import { smoothstep } from '../../core/math/curves.ts';
import { NO_CLASS } from '../settings/legend.ts';
import type { Fabric } from './fabric.ts';
import type { Fault, Segment } from './faults.ts';

/** Distances from the trace, towards the raised side: the foot and crest of the front, and the ends of both flanks. */
const FOOT_M = -300;
const CREST_M = 800;
const BACK_M = 6000;
const BASIN_M = -3000;
/** The share of the throw by which the low side sinks. */
const SINKING = 0.2;
const FRAY_M = 350;
/** Faults together give at most this many times what the strongest gives alone. */
const SATURATION = 1.6;

/** The share of the throw at a distance across the trace. From foot to crest it rises by exactly 1. */
function profileAcross(acrossM: number): number {
  if (acrossM < FOOT_M) return -SINKING * smoothstep((acrossM - BASIN_M) / (FOOT_M - BASIN_M));
  if (acrossM < CREST_M) return smoothstep((acrossM - FOOT_M) / (CREST_M - FOOT_M)) - SINKING;
  return (1 - SINKING) * smoothstep((BACK_M - acrossM) / (BACK_M - CREST_M));
}

/** Leaves a sum alone up to its strongest term, and beyond that bends it smoothly onto the bound. */
function saturate(sum: number, strongest: number): number {
  const excess = Math.abs(sum) - strongest;
  const room = (SATURATION - 1) * strongest;
  return excess <= 0 ? sum : Math.sign(sum) * (strongest + (room * excess) / Math.sqrt(room * room + excess * excess));
}

/** The metres that faults raise each node of a fabric by, over the whole run. */
export function faultThrows(faults: readonly Fault[], fabric: Pick<Fabric, 'lattice' | 'window' | 'home' | 'fray'>) {
  const { lattice, window, home, fray } = fabric;
  const sum = new Float32Array(home.length);
  const strongest = new Float32Array(home.length);

  const add = ({ y, alongX, alongY, halfLengthM, bowM, throwM }: Segment, x: number) => {
    const acrossM = BACK_M + FRAY_M + Math.abs(bowM);
    const nodesWithin = (centre: number, reach: number, first: number, count: number) => [
      Math.max(0, Math.ceil((centre - reach) / lattice.cellM - 0.5) - first),
      Math.min(count - 1, Math.floor((centre + reach) / lattice.cellM - 0.5) - first),
    ];
    const [left, right] = nodesWithin(
      x,
      Math.abs(alongX) * halfLengthM + Math.abs(alongY) * acrossM,
      window.column,
      window.width,
    );
    const [top, bottom] = nodesWithin(
      y,
      Math.abs(alongY) * halfLengthM + Math.abs(alongX) * acrossM,
      window.row,
      window.height,
    );
    for (let j = top; j <= bottom && left <= right; j++) {
      const dy = (window.row + j + 0.5) * lattice.cellM - y;
      for (let i = left; i <= right; i++) {
        const node = j * window.width + i;
        const dx = (window.column + i + 0.5) * lattice.cellM - x;
        const t = (dx * alongX + dy * alongY) / halfLengthM;
        if (t <= -1 || t >= 1 || home[node] === NO_CLASS) continue;
        const bell = (1 - t * t) * (1 - t * t);
        const raised = throwM * bell * profileAcross(dy * alongX - dx * alongY - bowM * t * t + FRAY_M * fray[node]);
        sum[node] += raised;
        strongest[node] = Math.max(strongest[node], Math.abs(raised));
      }
    }
  };

  const roundM = lattice.width * lattice.cellM;
  for (const segment of faults.flatMap(({ segments }) => segments)) {
    // On a small planet one fault may reach all the way round, and meet itself.
    const laps = 1 + Math.min(64, Math.ceil((2 * segment.halfLengthM + BACK_M) / roundM));
    for (let lap = -laps; lap <= laps; lap++) add(segment, segment.x + lap * roundM);
  }
  for (let node = 0; node < sum.length; node++) if (sum[node] !== 0) sum[node] = saturate(sum[node], strongest[node]);
  return sum;
}
