import type { Body } from '../../bodies/body.ts';
import { kernels, scratch } from '../../kernels/memory.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Surroundings } from '../../terrain/surroundings.ts';

/** The radius of the blur, in reaches. */
const BLUR = 1 / 6;
/** Of the two rings together, in reaches squared. */
const MEAN_SQUARED_RADIUS = (1 + 1 / 4) / 2;

/** The mean height on two rings of eight points, at the reach and at half of it, on a lattice of the given pitch. */
export function surroundingLevel(ground: Ground, reachM: number, pitchM: number): CachedField {
  const heights = ground.cached(pitchM, 'cubic');
  const rings = (radiusM: number) => Array.from({ length: 8 }, (_, pair) => (pair % 2 === 0 ? radiusM : radiusM / 2));
  if (pitchM >= reachM / 4) return meanAround(ground.body, pitchM, heights, rings(reachM));
  // Sixteen points would print sixteen echoes of every crack in the sand, so the ground is blurred first. The rings
  // shrink to make up for it, and a bowl is as deep as it would be without.
  const blurred = meanAround(ground.body, pitchM, heights, Array(4).fill(BLUR * reachM));
  return meanAround(ground.body, pitchM, blurred, rings(reachM * Math.sqrt(1 - BLUR ** 2 / MEAN_SQUARED_RADIUS)));
}

/** The mean of a field over opposite pairs of points, one pair at each radius, in evenly spread directions. */
function meanAround(body: Body, pitchM: number, field: CachedField, radiiM: number[]): CachedField {
  const compute = (nodes: Samples) => {
    const around = new Surroundings(nodes);
    const [ahead, behind, sums, counts] = Array.from({ length: 4 }, () =>
      scratch.array(Float64Array, nodes.count).fill(0),
    );
    for (const [pair, radiusM] of radiiM.entries()) {
      const [eastM, northM] = [Math.cos, Math.sin].map((part) => radiusM * part((Math.PI * pair) / radiiM.length));
      around.read(field, eastM, northM, ahead);
      around.read(field, -eastM, -northM, behind);
      kernels.addPair(ahead.byteOffset, behind.byteOffset, nodes.count, sums.byteOffset, counts.byteOffset);
    }
    for (let i = 0; i < sums.length; i++) sums[i] /= counts[i];
    return sums;
  };
  return new CachedField(body, pitchM, compute, 'cubic');
}
