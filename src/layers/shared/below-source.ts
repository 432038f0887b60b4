/** Over a refined DEM, features are made only where it could not show them, and leave its mean height alone. */

import { middleOf } from '../../core/geometry/grid.ts';
import { boolean } from '../../core/input/fields.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { mixReal, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import type { ScalarField } from './scalar-field.ts';

/** A DEM begins to show a feature that spans this many of the cells that it resolves, and shows all of twice that. */
const SHOWN_CELLS = 1.25;
/** The mean height is measured on squares of this many samples a side, at these places about the base's middle. */
const PROBE_SIDE = 64;
const PROBE_OFFSETS = [-1.5, -0.5, 0.5];
/** Features smaller than this share of the largest add too little to count. */
const OCTAVES = 8;

export const belowSourceField = boolean(
  true,
  'After a refine layer, generates only those too small for its DEM to show, and takes out the mean height that they add.',
);

interface Sized {
  readonly below_source: boolean;
  readonly min_diameter: number;
  readonly max_diameter: number;
}

/** From a catalogue's completeness to one that counts the DEM as a catalogue too. */
export type Narrowing = (given: ScalarField | undefined) => ScalarField | undefined;

/** The limit differs from feature to feature, so that they thin out evenly across an octave. */
const narrowingTo =
  (largestM: number): Narrowing =>
  (given) => ({
    cellM: given?.cellM,
    valueAt(x, y) {
      const shownM = largestM * power(2, -uniform(mixReal(mixReal(0, x), y)));
      const cataloguedM = given?.valueAt(x, y) ?? Number.NaN;
      return Number.isNaN(cataloguedM) ? shownM : Math.min(cataloguedM, shownM);
    },
    range: () => [0, largestM],
    rangeIn: () => [0, largestM, false],
  });

/** The mean height that a layer adds at a spacing. Each octave of sizes is measured on a grid that just resolves it. */
function meanRiseOf(layer: Layer, beneath: Ground, largestM: number): (spacingM: number) => number {
  const { body, base, scratch } = beneath;
  const [x, y] = base && !body.whole ? middleOf(base.grid) : [0, 0];
  const sums = [0];
  function stepAt(octave: number): number {
    const spacingM = largestM / 2 ** (octave + 1);
    let [sum, count] = [0, 0];
    for (const offset of PROBE_OFFSETS) {
      const along = (middle: number, unitM: number) =>
        new Float64Array(PROBE_SIDE).map((_, i) => middle + ((offset * PROBE_SIDE + i) * 2 * spacingM) / unitM);
      const axes = { xs: along(x, body.metresPerX), ys: along(y, body.metresPerUnit) };
      scratch.scoped(() => {
        const [finer, coarser] = [spacingM, 2 * spacingM].map((atM) => {
          const samples = new Samples(body, axes, atM);
          const heights = beneath.evaluate(samples);
          const before = heights.slice();
          layer.apply(samples, heights);
          return before.map((height, i) => heights[i] - height);
        });
        const rises = finer.map((rise, i) => rise - coarser[i]).filter(Number.isFinite);
        for (const rise of rises) sum += rise;
        count += rises.length;
      });
    }
    return count > 0 ? sum / count : 0;
  }
  return (spacingM) => {
    // Nothing shows on samples half as far apart as it is wide.
    const octave = clamp(Math.log2(largestM / spacingM) - 1, 0, OCTAVES);
    while (sums.length <= Math.ceil(octave)) sums.push(sums[sums.length - 1] + stepAt(sums.length));
    return lerp(sums[Math.floor(octave)], sums[Math.ceil(octave)], octave % 1);
  };
}

/** Builds a layer of features. `generatedOnly` is what takes its manual ones out of its config. */
export async function belowSource<Config extends Sized>(
  config: Config,
  context: LayerContext,
  generatedOnly: Partial<Config>,
  create: (config: Config, context: LayerContext, narrow: Narrowing) => Promise<Layer>,
): Promise<Layer> {
  const { beneath } = context;
  const resolvedM = beneath.layers.findLast((layer) => layer.resolvedM)?.resolvedM;
  if (!resolvedM || !config.below_source) return create(config, context, (given) => given);
  const largestM = 2 * SHOWN_CELLS * resolvedM;
  if (config.min_diameter >= largestM)
    context.warn(
      `the base shows all features of ${config.min_diameter} m and more, so none is generated; see below_source`,
    );
  const fitted =
    config.min_diameter < largestM ? { ...config, max_diameter: Math.min(config.max_diameter, largestM) } : config;
  const narrow = narrowingTo(largestM);
  const probe = await create({ ...fitted, ...generatedOnly }, context, narrow);
  const meanRiseAt = meanRiseOf(probe, beneath, fitted.max_diameter);
  const lower: Layer['apply'] = ({ spacingM }, heights) => {
    const riseM = meanRiseAt(spacingM);
    for (let i = 0; i < heights.length; i++) heights[i] -= riseM;
  };
  // The features stand on the lowered ground, so that lists and models agree with the heights.
  const layer = await create(fitted, { ...context, beneath: beneath.with({ apply: lower, costNs: () => 0 }) }, narrow);
  const [apply, kernel] = [layer.apply.bind(layer), layer.kernel?.bind(layer)];
  return Object.assign<Layer, Partial<Layer>>(layer, {
    apply(samples, heights, cover) {
      lower(samples, heights);
      apply(samples, heights, cover);
    },
    async kernel(spacingM) {
      const own = (await kernel?.(spacingM)) ?? 'it has no kernel';
      if (typeof own === 'string') return own;
      const riseM = meanRiseAt(spacingM);
      return {
        ...own,
        record(batch) {
          batch.levelM -= riseM;
          return own.record(batch);
        },
      };
    },
  });
}
