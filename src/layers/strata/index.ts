import { Cache } from '../../core/cache.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import type { CachedField } from '../../terrain/cached-field.ts';
import { BEDROCK } from '../../terrain/cover.ts';
import { Fade } from '../../terrain/fade.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { chartsOf } from '../shared/anchor.ts';
import type { Pattern, Sheet } from '../shared/chart.ts';
import { Beds } from './beds.ts';
import { climbField } from './gradient.ts';
import { strataFields } from './schema.ts';

/** The ground's slope is read at this many spacings, which costs a sixteenth of the layers beneath. */
const PITCH_SAMPLES = 4;
/** Steeper ground counts as this steep, so that on a fine grid no slope need be read. */
const STEEPEST = 2;
/** Dipping beds are offset between patches, as across a fault. In bed thicknesses. */
const FAULT = { join: 4, meander: 60 };

interface Cuts {
  readonly cutsM: Float64Array;
  readonly bare: Float64Array | undefined;
}

/** A point's level in the pile of beds is z + tan(dip) · (its distance down the dip). */
export const strata = layerType({
  type: 'strata',
  description:
    'Cuts slopes into the benches and cliffs of layered rock, turning hills into buttes. Cliffs are bedrock.',
  fields: strataFields,
  create(config, { body, beneath }) {
    const { scratch } = body;
    const { bed_thickness, dip, dip_azimuth } = config;
    const beds = new Beds(config);
    const fade = new Fade(config.fade);
    const [fallEast, fallNorth] = [Math.cos, Math.sin].map((part) => Math.tan(dip) * part(dip_azimuth));
    const charts = chartsOf(config, body, {
      joinM: FAULT.join * bed_thickness,
      meanderM: FAULT.meander * bed_thickness,
    });
    const steepest = STEEPEST + Math.tan(dip);
    const mayFade = (spacingM: number) => fade.weight(bed_thickness / steepest, spacingM) < 1;
    const climbs = new Cache<number, CachedField>();

    const cutsOn = (sheet: Sheet | undefined, heights: Float64Array, hasCover: boolean): Cuts => {
      const cutsM = scratch.array(Float64Array, heights.length);
      const bare = hasCover ? scratch.array(Float64Array, heights.length) : undefined;
      if (sheet) levelsOf(heights, sheet.charted, fallEast, fallNorth, cutsM);
      beds.cut(sheet ? cutsM : heights, cutsM, bare);
      return { cutsM, bare };
    };

    /** A bed shows as a band as wide as its thickness over the gradient. Bands too narrow give way to their mean. */
    const fadeOut = (samples: Samples, { cutsM, bare }: Cuts) => {
      const { spacingM } = samples;
      const field = climbs.remember(spacingM, () =>
        climbField(beneath, [fallEast, fallNorth], PITCH_SAMPLES * spacingM),
      );
      const gradients = samples.scratch.array(Float64Array, samples.count);
      field.read(samples, gradients);
      const gentle = bed_thickness / (config.fade.end_samples * spacingM);
      for (let i = nextSteep(gradients, 0, gentle); i < cutsM.length; i = nextSteep(gradients, i + 1, gentle)) {
        const weight = fade.weight(bed_thickness / Math.min(gradients[i], steepest), spacingM);
        cutsM[i] = lerp(beds.meanCutM, cutsM[i], weight);
        if (bare && !Number.isNaN(cutsM[i])) bare[i] = lerp(beds.meanBare, bare[i], weight);
      }
    };

    const pattern: Pattern = {
      laysMaterial: true,
      needsChart: () => dip > 0,
      draw(sheets, samples, heights, cover) {
        const cuts = cutsOn(sheets[0], heights, !!cover);
        if (sheets.length > 1) blend(cuts, sheets, (sheet) => cutsOn(sheet, heights, !!cover));
        if (mayFade(samples.spacingM)) fadeOut(samples, cuts);
        const { cutsM, bare } = cuts;
        addTo(heights, cutsM);
        if (bare) cover?.layAll(BEDROCK, bare);
      },
    };
    return {
      laysMaterial: true,
      costNs: (spacingM) =>
        5 + (mayFade(spacingM) ? 3 + beneath.costNs(PITCH_SAMPLES * spacingM) / PITCH_SAMPLES ** 2 : 0),
      apply: (samples, heights, cover) => charts.apply(pattern, samples, heights, cover),
    };
  },
});

function nextSteep(gradients: Float64Array, from: number, gentle: number): number {
  let i = from;
  while (i < gradients.length && gradients[i] < gentle) i++;
  return i;
}

function addTo(heights: Float64Array, cutsM: Float64Array): void {
  for (let i = 0; i < heights.length; i++) heights[i] += cutsM[i];
}

function levelsOf(
  heights: Float64Array,
  charted: Samples,
  fallEast: number,
  fallNorth: number,
  out: Float64Array,
): void {
  if (charted.axes) {
    const { xs, ys } = charted.axes;
    for (let row = 0, i = 0; row < ys.length; row++) {
      const northM = fallNorth * ys[row];
      for (let column = 0; column < xs.length; column++, i++) out[i] = heights[i] + fallEast * xs[column] + northM;
    }
    return;
  }
  const { x, y } = charted.coordinates;
  for (let i = 0; i < out.length; i++) out[i] = heights[i] + fallEast * x[i] + fallNorth * y[i];
}

/** Turns the first sheet's cuts into the mean of all, each weighted by how far within its border a sample lies. */
function blend({ cutsM, bare }: Cuts, sheets: Sheet[], cutsOn: (sheet: Sheet) => Cuts): void {
  const totals = sheets[0].charted.scratch.array(Float64Array, cutsM.length).fill(0);
  for (const [index, sheet] of sheets.entries()) {
    const own = index > 0 ? cutsOn(sheet) : { cutsM, bare };
    for (let i = 0; sheet.border && i < cutsM.length; i++) {
      const weight = smoothstep(0.5 + sheet.border.depthsM[i] / (2 * sheet.border.joinM));
      if (weight === 0) continue;
      totals[i] += weight;
      cutsM[i] = lerp(cutsM[i], own.cutsM[i], weight / totals[i]);
      if (bare && own.bare) bare[i] = lerp(bare[i], own.bare[i], weight / totals[i]);
    }
  }
}
