/** Noise is summed in 32 bits. Hills kilometres high so rise in steps of a millimetre, which show as hatching close up. */
import { power } from '../../core/math/power.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { NoiseStack } from './stack.ts';

/** Over this share of the amplitude, a step is too gentle a slope to see. */
const PITCH_SHARE = 1e-4;
const NODES_A_WAVE = 8;

/** Adds the stack, by splines between such nodes where the samples are finer still. Cliffs are left as they are. */
export function smoothed(stack: NoiseStack, body: Body): NoiseStack['addTo'] {
  const configs = stack.entries.map(({ config }) => config);
  const finestM = configs.map(({ basis, wavelength, lacunarity, octaves, warp_amplitude, warp_wavelength }) =>
    basis === 'voronoi'
      ? 0
      : Math.min(wavelength / power(lacunarity, octaves - 1), warp_amplitude ? warp_wavelength / 4 : Infinity),
  );
  const amplitudeM = configs.reduce((sum, { amplitude }) => sum + Math.abs(amplitude), 0);
  const pitchM = Math.min(PITCH_SHARE * amplitudeM, Math.min(...finestM) / NODES_A_WAVE);
  const valuesAt = (nodes: Samples) => {
    const values = nodes.scratch.array(Float64Array, nodes.count).fill(0);
    stack.addTo(nodes, values);
    return values;
  };
  let field: CachedField | undefined;
  return (samples, heights) => {
    if (2 * samples.spacingM >= pitchM) return stack.addTo(samples, heights);
    const values = samples.scratch.array(Float64Array, samples.count);
    field ??= new CachedField(body, pitchM, valuesAt, 'cubic');
    field.read(samples, values);
    for (let i = 0; i < heights.length; i++) heights[i] += values[i];
  };
}
