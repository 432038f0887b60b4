/** Bedforms on the GPU. */
import { BEDFORMS_FORMULAS } from '../../core/kernels/device/formulas.generated.ts';
import { Layout, wgslConstants } from '../../core/kernels/device/words.ts';
import { FEATURES, FeatureList } from '../../terrain/device/features.ts';
import { fractalWgsl, putFractal } from '../../terrain/device/fractal.ts';
import { FINER_THAN_GRID, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import { FIRST_OWN_COLUMN, X, Y } from '../../terrain/features/table.ts';
import type { PatternNoise } from '../shared/pattern-noise.ts';
import type { Scatter } from '../shared/scatter.ts';
import * as shape from './layout.ts';
import type { BedformConfig } from './schema.ts';

/** The noises are the outline, the bends, and the two parts of the forks. */
const LAYER = new Layout('Layer', { patches: 'u32', noises: 'vec4<u32>', heightM: 'f32', leeFraction: 'f32' });

const BEDFORMS = /* wgsl */ `
${FEATURES}${BEDFORMS_FORMULAS}${LAYER.wgsl}
${wgslConstants(shape)}

fn apply(record: u32, sample: Sample, height: f32) -> f32 {
  let layer = readLayer(record);
  var search = searchOf(layer.patches, sample);
  if (!findNext(&search)) { return height; }
  let noises = fractalsAt(layer.noises, sample);
  // The weighted wave and its weights; the masks, plain and scaled.
  var wave = vec3f(0);
  var masks = vec2f(0);
  loop {
    let at = search.record;
    let offset = offsetOf(search);
    let depth = depthInPatch(offset.z * numberAt(at + PER_RADIUS), noises.x);
    let waves = offset.x * numberAt(at + WAVES_EAST) + offset.y * numberAt(at + WAVES_NORTH);
    let phase = fract(waves) + numberAt(at + PHASE) + noises.y * numberAt(at + LEANING);
    wave += waveWeight(depth) * vec3(cosTurns(phase), cosTurns(phase - 0.25), 1);
    masks += patchMask(depth) * vec2(1, numberAt(at + SCALE));
    if (!findNext(&search)) { break; }
  }
  if (wave.z < 1e-18) { return height; }
  let profile = crestProfile(wave.x / wave.z, wave.y / wave.z, noises.z, noises.w, noises.y, layer.leeFraction);
  return height + layer.heightM * profile * masks.y / max(masks.x, 1);
}`;

export function bedformKernel(
  config: BedformConfig,
  patches: Scatter,
  noises: PatternNoise[],
  heightM: number,
  spacingM: number,
): Kernel | string {
  if (heightM !== 0 && config.field_size < spacingM) return FINER_THAN_GRID;
  return {
    source: layerShader(fractalWgsl(noises[0].fractal.plan.dimensions) + BEDFORMS),
    record(batch) {
      if (heightM === 0) return 0;
      const { words, samples } = batch;
      const list = new FeatureList(batch);
      const { values, end, stride } = patches.near(samples.body.discAround(samples.window));
      for (let at = 0; at < end; at += stride) {
        const patch = words.putFloats(values.subarray(at + FIRST_OWN_COLUMN, at + stride));
        list.add(values[at + X], values[at + Y], patches.reachM(values, at), patch);
      }
      if (list.isEmpty) return 0;
      const fractals = noises.map(({ fractal }) => putFractal(batch.places, fractal));
      return LAYER.put(words, { patches: list.finish(), noises: fractals, heightM, leeFraction: config.lee_fraction });
    },
  };
}
