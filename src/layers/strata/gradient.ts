import { CachedField } from '../../terrain/cached-field.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Surroundings } from '../../terrain/surroundings.ts';

/** The gradient that is assumed where neither side has data. */
const UNKNOWN_RISE = 0.15;

/** How fast the ground climbs through beds that fall by [east, north], from differences on a lattice of this pitch. */
export function climbField(ground: Ground, fall: readonly number[], pitchM: number): CachedField {
  const heights = ground.cached(pitchM);
  return new CachedField(ground.body, pitchM, (nodes) => {
    const around = new Surroundings(nodes);
    const read = (east: number, north: number) => {
      const values = nodes.scratch.array(Float64Array, nodes.count);
      around.read(heights, east * pitchM, north * pitchM, values);
      return values;
    };
    const [here, east, west, north, south] = [read(0, 0), read(1, 0), read(-1, 0), read(0, 1), read(0, -1)];
    const rise = (behindM: number, hereM: number, aheadM: number) => {
      if (!Number.isNaN(aheadM - behindM)) return (aheadM - behindM) / (2 * pitchM);
      const stepM = Number.isNaN(aheadM) ? hereM - behindM : aheadM - hereM;
      return Number.isNaN(stepM) ? UNKNOWN_RISE : stepM / pitchM;
    };
    for (let i = 0; i < here.length; i++) {
      const eastward = rise(west[i], here[i], east[i]) + fall[0];
      const northward = rise(south[i], here[i], north[i]) + fall[1];
      here[i] = Math.sqrt(eastward * eastward + northward * northward);
    }
    return here;
  });
}
