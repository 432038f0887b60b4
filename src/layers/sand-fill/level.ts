import { CachedField } from '../../terrain/cached-field.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Surroundings } from '../../terrain/surroundings.ts';

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * The mean height between half the reach and the reach, on a lattice of the given pitch. Points on just those two rings
 * would print echoes of every crack in the sand, so they are spread over the band between, in crosses of four.
 */
export function surroundingLevel(ground: Ground, reachM: number, pitchM: number): CachedField {
  const heights = ground.cached(pitchM, 'cubic');
  // About as many as the lattice can tell apart.
  const crosses = Math.ceil((reachM / pitchM) ** 2 / 5);
  const offsets = Array.from({ length: crosses }, (_, cross) => {
    const radiusM = reachM * Math.sqrt(0.25 + (0.75 * (cross + 0.5)) / crosses);
    const [eastM, northM] = [Math.cos, Math.sin].map((part) => radiusM * part((cross * GOLDEN_RATIO * Math.PI) / 2));
    return [
      [eastM, northM],
      [-northM, eastM],
    ];
  }).flat();
  const compute = (nodes: Samples) => {
    const { scratch } = nodes;
    const around = new Surroundings(nodes);
    const [ahead, behind, sums, counts] = Array.from({ length: 4 }, () =>
      scratch.array(Float64Array, nodes.count).fill(0),
    );
    for (const [eastM, northM] of offsets) {
      around.read(heights, eastM, northM, ahead);
      around.read(heights, -eastM, -northM, behind);
      scratch.kernels.addPair({ ahead, behind, count: nodes.count, sums, counts });
    }
    for (let i = 0; i < sums.length; i++) sums[i] /= counts[i];
    return sums;
  };
  return new CachedField(ground.body, pitchM, compute, 'cubic');
}
