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

const sine = (gradient: number) => gradient / Math.sqrt(1 + gradient * gradient);

/** Along a line, the mean sine of the two horizons. On a plane of any slope they cancel. */
function hiddenAt(nodes: Samples, heights: CachedField, pitchM: number): Float64Array {
  const { scratch } = nodes;
  const around = new Surroundings(nodes);
  const [here, there, ahead, behind, hidden] = [0, 0, 0, 0, 0].map(() =>
    scratch.array(Float64Array, nodes.count).fill(0),
  );
  around.read(heights, 0, 0, here);
  const findHorizon = (angle: number, gradients: Float64Array) => {
    gradients.fill(-1e6);
    for (const cells of REACHES) {
      const reachM = cells * pitchM;
      around.read(heights, reachM * Math.cos(angle), reachM * Math.sin(angle), there);
      for (let i = 0; i < there.length; i++) {
        const gradient = (there[i] - here[i]) / reachM;
        if (gradient > gradients[i]) gradients[i] = gradient;
      }
    }
  };
  for (let line = 0; line < LINES; line++) {
    findHorizon((Math.PI * line) / LINES, ahead);
    findHorizon((Math.PI * line) / LINES + Math.PI, behind);
    for (let i = 0; i < hidden.length; i++) hidden[i] += Math.max(0, sine(ahead[i]) + sine(behind[i])) / (2 * LINES);
  }
  return hidden;
}

const lattices = new WeakMap<Ground, Cache<number, CachedField>>();

/** From 1 on open ground toward 0 in a pit, in kernel memory. `bends` bring in what is too fine for the lattice. */
export function openness(ground: Ground, samples: Samples, bends: Float32Array): Float32Array {
  const pitchM = PITCH_SAMPLES * samples.spacingM;
  const { scratch } = samples;
  const byPitch = lattices.get(ground) ?? new Cache();
  lattices.set(ground, byPitch);
  const create = () =>
    new CachedField(ground.body, pitchM, (nodes) => hiddenAt(nodes, ground.cached(pitchM), pitchM), 'cubic');
  const [hidden, open] = [scratch.array(Float64Array, samples.count), scratch.array(Float32Array, samples.count)];
  byPitch.remember(pitchM, create).read(samples, hidden);
  for (let i = 0; i < open.length; i++) open[i] = (1 - hidden[i]) * (bends[i] > 0 ? 1 - sine(bends[i]) : 1);
  return open;
}
