import { Cover, MATERIALS } from './cover.ts';
import type { Layer } from './layer.ts';
import { Samples } from './samples.ts';

/**
 * Applies a layer with a weight from 0 to 1 at each sample, to heights and materials alike. The layer sees only the
 * samples that it may change, so a dense field in a small region costs little.
 */
export function applyInPart(
  layer: Layer,
  weights: Float64Array,
  samples: Samples,
  heights: Float64Array,
  cover: Cover | undefined,
): void {
  const { scratch } = samples;
  const touched = scratch.array(Int32Array, samples.count);
  let count = 0;
  let least = 1;
  for (let i = 0; i < samples.count; i++) {
    if (weights[i] > 0) touched[count++] = i;
    if (weights[i] < least) least = weights[i];
  }
  if (count === 0) return;
  if (least === 1) {
    layer.apply(samples, heights, cover);
    return;
  }
  const pick = <Values extends Float32Array | Float64Array>(values: Values, picked: Values) => {
    for (let i = 0; i < count; i++) picked[i] = values[touched[i]];
    return picked;
  };
  const blend = (values: Float32Array | Float64Array, changed: Float32Array | Float64Array) => {
    for (let i = 0; i < count; i++) {
      const weight = weights[touched[i]];
      values[touched[i]] = weight * changed[i] + (1 - weight) * values[touched[i]];
    }
  };
  const picked = (values: Float64Array) => pick(values, scratch.array(Float64Array, count));
  const part =
    count === samples.count
      ? samples
      : new Samples(
          samples.body,
          { x: picked(samples.coordinates.x), y: picked(samples.coordinates.y) },
          samples.spacingM,
        );
  part.boulders = samples.boulders;
  const changed = picked(heights);
  if (cover && layer.laysMaterial) {
    const laid = new Cover(count, scratch);
    for (const material of MATERIALS.keys()) pick(cover.sharesOf(material), laid.sharesOf(material));
    layer.apply(part, changed, laid);
    for (const material of MATERIALS.keys()) blend(cover.sharesOf(material), laid.sharesOf(material));
  } else {
    layer.apply(part, changed);
  }
  blend(heights, changed);
}
