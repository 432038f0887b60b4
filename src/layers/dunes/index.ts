import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { SAND } from '../../terrain/cover.ts';
import { Fade } from '../../terrain/fade.ts';
import { type Layer, layerType } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import { chartsOf } from '../shared/anchor.ts';
import { CHART, type Pattern } from '../shared/chart.ts';
import { Barchans } from './barchans.ts';
import { bury } from './burial.ts';
import type { DuneForm } from './form.ts';
import { Grainflows } from './grainflows.ts';
import { sandOver } from './joins.ts';
import { Ridges } from './ridges.ts';
import { Ripples } from './ripples.ts';
import { duneFields } from './schema.ts';

/** A twentieth of a dune's height hides the ground. */
const HIDING_DEPTHS = 20;

export const dunes = layerType({
  type: 'dunes',
  description: 'Adds a field of sand dunes, as barchans, domes or ridges, with ripples and avalanches close up.',
  fields: duneFields,
  create(config, { body, beneath }) {
    const { shape, stoss_slope, slip_face_angle, wavelength, height } = config;
    if (stoss_slope >= slip_face_angle)
      refuse('stoss_slope', `must be below slip_face_angle (${slip_face_angle}), not ${stoss_slope}`);
    const tallestM = 0.8 * wavelength * Math.tan(slip_face_angle);
    if ((shape === 'transverse' || shape === 'barchanoid') && height > tallestM) {
      refuse(
        'height',
        `dunes ${wavelength} m apart have room for slip faces about ${formatNumber(tallestM)} m high, not ${height}; lower it, or raise wavelength`,
      );
    }
    const fade = new Fade(config.fade);
    const form = shape === 'barchan' || shape === 'dome' ? new Barchans(config, body.stretch) : new Ridges(config);
    const ripples = within('ripples', () => new Ripples(config, form));
    const grainflows = within('grainflows', () => new Grainflows(config, form));
    const interdune = config.ripples.wavelength > 0 ? config.ripples.interdune_cover : 0;
    let meanShare: number | undefined;
    const sandShares = (weight: number) => {
      // Dunes too small for the spacing are still sand.
      if (weight < 1) meanShare ??= meanSandShare(form);
      return { unresolved: lerp(interdune, 1, (1 - weight) * (meanShare ?? 0)), resolved: (1 - interdune) * weight };
    };

    const charts = chartsOf(config, body, form.joins);
    const pattern: Pattern = {
      laysMaterial: true,
      needsChart: (spacingM) =>
        fade.weight(form.sizeM, spacingM) + ripples.heightM(spacingM) + grainflows.thicknessM(spacingM) > 0,
      draw(sheets, samples, heights, cover) {
        const { count, spacingM } = samples;
        const weight = fade.weight(form.sizeM, spacingM);
        if (weight === 0 && !cover && ripples.heightM(spacingM) === 0) return;
        const { unresolved, resolved } = sandShares(weight);
        const { depthsM: sandM, shares } = sandOver(form, sheets, samples, weight > 0);
        if (weight > 0) bury(beneath, form.heightM, samples, sandM, weight, heights);
        const sand = samples.scratch.array(Float64Array, count);
        for (let i = 0; i < count; i++) {
          sand[i] = unresolved + resolved * sandShare(sandM[i], form);
          sandM[i] *= weight;
          heights[i] += sandM[i];
        }
        for (const [index, { charted }] of sheets.entries()) {
          const own = shares?.[index];
          for (let i = 0; own && i < count; i++) own.ripples[i] *= sand[i];
          ripples.add(charted, sandM, own?.ripples ?? sand, heights);
          grainflows.add(charted, heights, own?.grainflows);
        }
        cover?.layAll(SAND, sand);
      },
    };
    const apply: Layer['apply'] = (samples, heights, cover) => charts.apply(pattern, samples, heights, cover);

    return {
      laysMaterial: true,
      costNs: (spacingM) =>
        (fade.weight(form.sizeM, spacingM) > 0 ? 20 : 0) +
        (ripples.heightM(spacingM) > 0 ? 40 : 0) +
        (grainflows.thicknessM(spacingM) > 0 ? 15 : 0),
      async kernel(spacingM) {
        const weight = fade.weight(form.sizeM, spacingM);
        const sand = { ...body.scratch.scoped(() => sandShares(weight)), hidingM: form.heightM / HIDING_DEPTHS };
        return (await import('./device.ts')).duneKernel(
          { beneath, charts, apply, form, ripples, grainflows, weight, ...sand },
          spacingM,
        );
      },
      apply,
    };
  },
});

const sandShare = (depthM: number, form: DuneForm): number =>
  depthM > 0 ? smoothstep((HIDING_DEPTHS * depthM) / form.heightM) : 0;

function meanSandShare(form: DuneForm): number {
  const axis = new Float64Array(128).map((_, i) => i * 0.173 * form.spacingM);
  const depths = form.heightsOver(new Samples(CHART, { xs: axis, ys: axis }, 0));
  return depths.reduce((sum, depthM) => sum + sandShare(depthM, form), 0) / depths.length;
}
