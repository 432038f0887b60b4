/** A dune field on the GPU. The chart, the smoothed ground that sand rests on, and joins are worked out on the CPU. */
import { Layout } from '../../core/kernels/device/words.ts';
import { FEATURES } from '../../terrain/device/features.ts';
import { fractalWgsl } from '../../terrain/device/fractal.ts';
import { Batch, FINER_THAN_GRID, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer } from '../../terrain/layer.ts';
import { plus } from '../../terrain/surroundings.ts';
import type { Charts } from '../shared/chart.ts';
import { Barchans } from './barchans.ts';
import { restingGround } from './burial.ts';
import { GRAINFLOW_WGSL, RIPPLE_WGSL, recordGrainflows, recordRipples } from './device-detail.ts';
import { barchanForm, ridgeForm } from './device-forms.ts';
import type { Grainflows } from './grainflows.ts';
import type { Ridges } from './ridges.ts';
import type { Ripples } from './ripples.ts';

export interface DuneField {
  readonly beneath: Ground;
  readonly charts: Charts;
  /** The same field on the CPU. */
  readonly apply: Layer['apply'];
  readonly form: Barchans | Ridges;
  readonly ripples: Ripples;
  readonly grainflows: Grainflows;
  /** How much of the dunes shows at the spacing. */
  readonly weight: number;
  /** The share of sand everywhere, and what a dune adds to it. */
  readonly unresolved: number;
  readonly resolved: number;
  /** The depth of sand that hides the ground. */
  readonly hidingM: number;
}

/** `changes`, `resting` and `nearness` are the addresses of a value for each sample. The first is the whole answer. */
const LAYER = new Layout('Layer', {
  changes: 'u32',
  form: 'u32',
  ripples: 'u32',
  grainflows: 'u32',
  resting: 'u32',
  restingShare: 'f32',
  nearness: 'u32',
  weight: 'f32',
  unresolved: 'f32',
  resolved: 'f32',
  hidingM: 'f32',
});

const DUNES = /* wgsl */ `
${FEATURES}${fractalWgsl(2)}${RIPPLE_WGSL}${GRAINFLOW_WGSL}${LAYER.wgsl}

fn apply(record: u32, sample: Sample, height: f32) -> f32 {
  let layer = readLayer(record);
  if (layer.changes != 0) { return height + numberAt(layer.changes + sample.index); }
  var sandM = 0.0;
  if (layer.form != 0) { sandM = sandAt(layer.form, sample); }
  var change = layer.weight * sandM;
  if (layer.resting != 0 && sandM > 0 && !isVoid(words[layer.resting + sample.index])) {
    change += layer.restingShare * settling(sandM, numberAt(layer.resting + sample.index) - height);
  }
  let sand = layer.unresolved + layer.resolved * smoothstep(sandM / layer.hidingM);
  if (HAS_RIPPLES && sand > 0) { change += sand * ripplesAt(layer.ripples, sample, layer.weight * sandM); }
  if (HAS_GRAINFLOWS && layer.grainflows != 0) { change += grainflowsAt(layer.grainflows, sample); }
  if (layer.nearness != 0) { change *= numberAt(layer.nearness + sample.index); }
  return height + change;
}`;

export function duneKernel(field: DuneField, spacingM: number): Kernel | string {
  const { beneath, charts, form, ripples, grainflows, weight } = field;
  const { config } = ripples;
  const hasRipples = ripples.heightM(spacingM) !== 0;
  const isShown = weight > 0 || hasRipples;
  const hasGrainflows = isShown && grainflows.thicknessM(spacingM) !== 0;
  const isTooFine = [
    weight > 0 && form.spacingM < 2 * spacingM,
    hasRipples && config.ripples.wavelength < spacingM,
    hasGrainflows && grainflows.cellM < spacingM,
  ];
  if (isTooFine.includes(true)) return FINER_THAN_GRID;
  const onDevice = form instanceof Barchans ? barchanForm(form) : ridgeForm(form);
  return {
    source: layerShader(
      `const HAS_RIPPLES = ${hasRipples}; const HAS_GRAINFLOWS = ${hasGrainflows}; ${onDevice.wgsl}${DUNES}`,
    ),
    record(batch) {
      if (!isShown) return 0;
      const { words, samples } = batch;
      const single = charts.single(samples);
      if (!single) {
        const before = beneath.evaluate(samples);
        const after = plus(batch.samples.scratch, before, 0);
        field.apply(samples, after);
        const changes = words.putFloats(after.map((height, i) => height - before[i] || 0));
        const unread = { form: 0, ripples: 0, grainflows: 0, resting: 0, restingShare: 0, nearness: 0 };
        return LAYER.put(words, { ...field, ...unread, changes });
      }
      const { shares } = single;
      if (shares?.every((share) => share === 0)) return 0;
      const charted = new Batch(batch.recording, single.charted, batch.width);
      const resting = restingGround(beneath, form.heightM, samples, weight);
      return LAYER.put(words, {
        ...field,
        changes: 0,
        form: weight > 0 ? onDevice.record(charted) : 0,
        ripples: hasRipples ? recordRipples(ripples, charted) : 0,
        grainflows: hasGrainflows ? recordGrainflows(grainflows, charted) : 0,
        resting: resting ? batch.putHeights(resting.heights) : 0,
        restingShare: resting?.share ?? 0,
        nearness: shares?.some((share) => share < 1) ? words.putFloats(shares) : 0,
      });
    },
  };
}
