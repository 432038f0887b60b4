/** What lies around a place, worked out on lattices so that every window sees the same. */
import type { Body } from './bodies/body.ts';
import { CachedField } from './cached-field.ts';
import type { Ground } from './ground.ts';
import { Surroundings } from './surroundings.ts';

/** A thing for each spacing, made on a lattice of `finestM` or of the first doubling of it that is no finer. */
export function atScale<Made>(finestM: number, make: (pitchM: number) => Made): (spacingM: number) => Made {
  const made: Made[] = [];
  return (spacingM) => {
    const octave = Math.max(0, Math.ceil(Math.log2(spacingM / finestM) - 1e-6));
    made[octave] ??= make(finestM * 2 ** octave);
    return made[octave];
  };
}

/** The binomial filter of nine taps, whose standard deviation is √2 of them. */
const TAPS = [1, 8, 28, 56, 70, 56, 28, 8, 1].map((count) => count / 256);
export const BLUR_PITCHES = Math.SQRT2;

function addKnown(values: Float64Array, weight: number, sums: Float64Array, totals: Float64Array): void {
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    sums[i] += weight * values[i];
    totals[i] += weight;
  }
}

/** A field blurred by `BLUR_PITCHES` of its lattice. Voids have no say. */
export function blurred(body: Body, field: CachedField, pitchM: number): CachedField {
  const pass = (from: CachedField, eastM: number, northM: number, interpolation: 'linear' | 'cubic') =>
    new CachedField(
      body,
      pitchM,
      (nodes) => {
        const around = new Surroundings(nodes);
        const [sums, totals, values] = [0, 0, 0].map(() => nodes.scratch.array(Float64Array, nodes.count).fill(0));
        for (const [tap, weight] of TAPS.entries()) {
          around.read(from, (tap - 4) * eastM, (tap - 4) * northM, values);
          addKnown(values, weight, sums, totals);
        }
        for (let i = 0; i < sums.length; i++) sums[i] /= totals[i];
        return sums;
      },
      interpolation,
    );
  return pass(pass(field, pitchM, 0, 'linear'), 0, pitchM, 'cubic');
}

/** The gradient of the ground toward the east and the north, between points one pitch to either side. */
export function gradientsAround(around: Surroundings, heights: CachedField, pitchM: number, count: number) {
  const { scratch } = around.samples;
  const behind = scratch.array(Float64Array, count);
  const along = (eastM: number, northM: number) => {
    const ahead = scratch.array(Float64Array, count);
    around.read(heights, eastM, northM, ahead);
    around.read(heights, -eastM, -northM, behind);
    for (let i = 0; i < count; i++) ahead[i] = (ahead[i] - behind[i]) / (2 * pitchM);
    return ahead;
  };
  return { east: along(pitchM, 0), north: along(0, pitchM) };
}

/** The size of that gradient; 0 beside a void. */
export const steepness = (ground: Ground, pitchM: number): CachedField =>
  new CachedField(ground.body, pitchM, (nodes) => {
    const { east, north } = gradientsAround(new Surroundings(nodes), ground.cached(pitchM), pitchM, nodes.count);
    return east.map((rise, i) => Math.sqrt(rise * rise + north[i] * north[i]) || 0);
  });
