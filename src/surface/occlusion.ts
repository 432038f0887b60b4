/** How much of the sky the ground around hides. */
import { Cache } from '../core/cache.ts';
import { CachedField } from '../terrain/cached-field.ts';
import type { Ground } from '../terrain/ground.ts';
import type { Samples } from '../terrain/samples.ts';
import { Surroundings } from '../terrain/surroundings.ts';

/** The horizon is sought on a lattice of this many samples, at these numbers of its cells, along so many lines. */
const PITCH_SAMPLES = 4;
const REACHES = [1, 3, 9];
const LINES = 4;

/** Along each line, the mean sine of the two horizons. */
function hiddenAt(nodes: Samples, heights: CachedField, pitchM: number): Float64Array {
  const { scratch, count } = nodes;
  const around = new Surroundings(nodes);
  const [here, there, ahead, behind, hidden] = [0, 0, 0, 0, 0].map(() => scratch.array(Float64Array, count).fill(0));
  around.read(heights, 0, 0, here);
  for (let way = 0; way < 2 * LINES; way++) {
    const angle = (Math.PI * (way >> 1)) / LINES + Math.PI * (way % 2);
    const gradients = (way % 2 ? behind : ahead).fill(-1e6);
    for (const cells of REACHES) {
      const reachM = cells * pitchM;
      around.read(heights, reachM * Math.cos(angle), reachM * Math.sin(angle), there);
      scratch.kernels.raiseHorizons({ here, there, reachM, count, gradients });
    }
    if (way % 2) scratch.kernels.addHidden({ ahead, behind, share: 1 / (2 * LINES), count, hidden });
  }
  return hidden;
}

const lattices = new WeakMap<Ground, Cache<number, CachedField>>();

/** From 1 on open ground toward 0 in a pit, in kernel memory. `bends`, which lie there too, bring in what is too fine for the lattice. */
export function openness(ground: Ground, samples: Samples, bends: Float32Array): Float32Array {
  const pitchM = PITCH_SAMPLES * samples.spacingM;
  const { scratch } = samples;
  const byPitch = lattices.get(ground) ?? new Cache();
  lattices.set(ground, byPitch);
  const create = () =>
    new CachedField(ground.body, pitchM, (nodes) => hiddenAt(nodes, ground.cached(pitchM), pitchM), 'cubic');
  const [hidden, open] = [scratch.array(Float64Array, samples.count), scratch.array(Float32Array, samples.count)];
  byPitch.remember(pitchM, create).read(samples, hidden);
  scratch.kernels.leaveOpen({ hidden, bends, count: samples.count, open });
  return open;
}
