import type { Fractal } from '../../core/kernels/noise.ts';
import { fractalWgsl, putFractal } from '../../terrain/device/fractal.ts';
import { type Kernel, layerShader } from '../../terrain/device/recording.ts';

export const roughnessKernel = (fractal: Fractal): Kernel => ({
  source: layerShader(/* wgsl */ `
    ${fractalWgsl(fractal.plan.dimensions)}
    fn apply(record: u32, sample: Sample, height: f32) -> f32 { return height + fractalAt(record, sample, vec3(0)); }`),
  record: (batch) => (fractal.plan.octaves.length > 0 ? putFractal(batch.places, fractal) : 0),
});
