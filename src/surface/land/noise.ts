import { Fractal } from '../../core/kernels/noise.ts';
import { lerp, smoothstep, wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Ground } from '../../terrain/ground.ts';
import { atScale } from '../../terrain/neighbourhood.ts';
import { addFractal } from '../../terrain/noise.ts';
import { Samples } from '../../terrain/samples.ts';

/** Octaves this far apart share no lattice lines. */
const LACUNARITY = 2.13;
/** An octave needs this many samples to its wavelength, and no more octaves than these are summed. */
const [LEAST_SAMPLES, MOST_OCTAVES] = [2, 7];
/** West of a world's seam, the noise gives way over this distance to that from east of it. */
const SEAM_BLEND_M = 300;

/**
 * Noise with a standard deviation of about 0.5, in kernel memory within the caller's scope. Octaves too fine for the
 * spacing are left out, so a coarse sample is near the mean of the fine ones.
 */
export function landNoise({ body, base }: Ground, seed: number, longestM: number, shortestM: number, gain: number) {
  const fractalAt = atScale(shortestM / LEAST_SAMPLES, (pitchM) => {
    const octaves = Array.from({ length: MOST_OCTAVES }, (_, index) => ({
      wavelengthM: longestM / power(LACUNARITY, index),
      amplitude: 1.6 * Math.sqrt(1 - gain * gain) * power(gain, index),
    })).filter(({ wavelengthM }) => wavelengthM >= LEAST_SAMPLES * pitchM);
    return octaves.length > 0 && new Fractal({ seed, dimensions: body.dimensions, octaves });
  });
  const read = (samples: Samples) => {
    const [values, fractal] = [samples.scratch.array(Float64Array, samples.count).fill(0), fractalAt(samples.spacingM)];
    if (fractal) addFractal(fractal, samples, values);
    return values;
  };
  const periodM = base?.periodM;
  if (!periodM) return read;
  return (samples: Samples) => {
    const { axes, window, spacingM } = samples;
    if (window.minX >= 0 && window.maxX <= periodM - SEAM_BLEND_M) return read(samples);
    const moved = (turns: number) => {
      const move = (x: number) => wrap(x, periodM) + turns * periodM;
      if (axes) return new Samples(body, { xs: axes.xs.map(move), ys: axes.ys }, spacingM);
      return new Samples(body, { x: samples.coordinates.x.map(move), y: samples.coordinates.y }, spacingM);
    };
    const [western, eastern, { x }] = [read(moved(0)), read(moved(-1)), samples.coordinates];
    for (let i = 0; i < x.length; i++)
      western[i] = lerp(western[i], eastern[i], smoothstep((wrap(x[i], periodM) - periodM) / SEAM_BLEND_M + 1));
    return western;
  };
}
