/** Domes, with their facets and fillets, on the GPU. relief.ts has the formulas. */
import { LARGEST_FLOAT, Layout } from '../../core/kernels/device/words.ts';
import { FEATURES, FeatureList } from '../../terrain/device/features.ts';
import { FINER_THAN_GRID, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import { EXPOSED } from './columns.ts';
import type { BoulderField } from './field.ts';
import type { BoulderConfig } from './schema.ts';

/** A facet is its height at the centre, and its rises east and north. */
const BOULDER = new Layout('Boulder', {
  diameterM: 'f32',
  exposedM: 'f32',
  weight: 'f32',
  isDome: 'u32',
  facet: 'vec3<f32>',
  keel: 'vec3<f32>',
});
const LAYER = new Layout('Layer', { boulders: 'u32', spacingM: 'f32', filletShare: 'f32', filletWidths: 'f32' });
const NO_FACET = [LARGEST_FLOAT, 0, 0];

const source = layerShader(/* wgsl */ `
  ${FEATURES}${BOULDER.wgsl}${LAYER.wgsl}

  // The mean of √(1 − t²) from a to b. With t = sin θ its integral is (Δθ + sin Δθ cos Σθ) / 2, which unlike a
  // difference of two areas keeps its digits over a narrow band.
  fn meanOfArc(middle: f32, halfBand: f32) -> f32 {
    let sines = min(middle + vec2(-halfBand, halfBand), vec2(1));
    let cosines = sqrt((1 - sines) * (1 + sines));
    let width = max(0, min(2 * halfBand, 1 - sines.x));
    let crossed = sines.yx * cosines;
    var sine = crossed.x - crossed.y;
    if (sines.x > 0) { sine = width * (sines.x + sines.y) / max(crossed.x + crossed.y, 1e-18); }
    let turned = angleOf(vec2(cosines.x * cosines.y + sines.x * sines.y, sine));
    return (turned + sine * (cosines.x * cosines.y - sines.x * sines.y)) / (4 * halfBand);
  }

  fn apply(record: u32, sample: Sample, height: f32) -> f32 {
    let layer = readLayer(record);
    var highestM = 0.0;
    var search = searchOf(layer.boulders, sample);
    while (findNext(&search)) {
      let boulder = readBoulder(search.record);
      let offset = offsetOf(search);
      let radii = 2 * offset.z / boulder.diameterM;
      let halfBand = min(0.5, layer.spacingM / boulder.diameterM);
      var riseM = 0.0;
      if (boulder.isDome != 0 && radii < 1 + halfBand) {
        let groundDownM = min(dot(boulder.facet, vec3(1, offset.xy)), dot(boulder.keel, vec3(1, offset.xy)));
        riseM = min(boulder.exposedM * meanOfArc(radii, halfBand), groundDownM);
      }
      if (layer.filletShare > 0) {
        let beyond = saturate((radii - 1) / (2 * layer.filletWidths));
        riseM = max(riseM, layer.filletShare * boulder.exposedM * square(1 - beyond));
      }
      highestM = max(highestM, boulder.weight * riseM);
    }
    return height + highestM;
  }`);

export function boulderKernel(config: BoulderConfig, field: BoulderField, spacingM: number): Kernel | string {
  if (config.relief === 'shape') return 'relief "shape" has no kernel';
  if (field.finestM(spacingM) < spacingM) return FINER_THAN_GRID;
  const { thresholds } = field;
  const { height_share: filletShare, width_ratio: filletWidths } = config.fillet;
  return {
    source,
    record(batch) {
      const { words, samples } = batch;
      const list = new FeatureList(batch);
      const boulders = field.near(samples.body.discAround(samples.window), spacingM);
      const { values } = boulders;
      for (let at = 0; at < boulders.end; at += boulders.stride) {
        const diameterM = values[at + DIAMETER];
        const isRelief = thresholds.isRelief(diameterM, spacingM);
        if (!isRelief && !thresholds.isModel(diameterM, spacingM)) continue;
        const reachM = field.drawnReachM(boulders, at, spacingM);
        if (!list.reaches(values[at + X], values[at + Y], reachM)) continue;
        const [facet = NO_FACET, keel = NO_FACET] = field.rocks.ventifacts
          .facetsOf(values, at)
          .map(({ normal, distance }) => [distance, -normal[0], -normal[1]]);
        const boulder = BOULDER.put(words, {
          diameterM,
          exposedM: values[at + EXPOSED],
          weight: field.fade.weight(diameterM, spacingM),
          isDome: isRelief && config.relief === 'dome' ? 1 : 0,
          facet,
          keel,
        });
        list.add(values[at + X], values[at + Y], reachM, boulder);
      }
      return list.isEmpty ? 0 : LAYER.put(words, { boulders: list.finish(), spacingM, filletShare, filletWidths });
    },
  };
}
