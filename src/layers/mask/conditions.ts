/** Each condition of a mask scales the weights by a share from 0 to 1. */
import { refuse, within } from '../../core/input/errors.ts';
import { unknownWord } from '../../core/input/validate.ts';
import { RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { baseCellM } from '../../terrain/base.ts';
import { ClassShares } from '../../terrain/class-shares.ts';
import { Areas } from '../../terrain/features/areas.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { atScale, steepness } from '../../terrain/neighbourhood.ts';
import type { Samples } from '../../terrain/samples.ts';
import { readShapes } from '../shared/geojson-shapes.ts';
import { openScalarField } from '../shared/scalar-field.ts';
import type { MaskConfig } from './schema.ts';
import type { Weights } from './weighted.ts';

type Condition = (samples: Samples, weights: Float64Array, heights: () => Float64Array) => void;
type Given<Key extends keyof MaskConfig> = NonNullable<MaskConfig[Key]>;

const SLOPE_SCALE_M = 5;
/** The blur of a class's edge, in cells of the bake. */
const CLASS_BLUR_CELLS = 6;
/** A class of land or sea has its full effect this far above or below the waterline. */
const SHORE_M = 2;

/** 1 from `low` to `high`, and 0 from `feather` beyond either, or for NaN. */
function inRange(value: number, low: number, high: number, feather: number): number {
  const beyond = Math.max(low - value, value - high);
  return beyond <= 0 ? 1 : beyond < feather ? smoothstep(1 - beyond / feather) : 0;
}

function ofClasses(names: string[], beneath: Ground): Condition {
  const { base } = beneath;
  if (!base?.classes) refuse([], 'needs a painted world: a base of type "bake"');
  const { classes } = base;
  const known = classes.map(({ name }) => name);
  for (const [at, name] of names.entries()) if (!known.includes(name)) refuse(at, unknownWord('class', name, known));
  const shares = new ClassShares(beneath, CLASS_BLUR_CELLS * baseCellM(base, beneath.body));
  const sides = [false, true].flatMap((isSea) => {
    const chosen = classes.filter(({ name, sea }) => sea === isSea && names.includes(name));
    return chosen.length > 0 ? [{ read: shares.of(chosen), perM: (isSea ? -1 : 1) / SHORE_M }] : [];
  });
  return (samples, weights, heightsOf) => {
    const [sums, heights] = [samples.scratch.array(Float64Array, samples.count).fill(0), heightsOf()];
    for (const { read, perM } of sides) {
      const share = read(samples);
      for (let i = 0; i < sums.length; i++) sums[i] += smoothstep(2 * share[i] - 0.5) * smoothstep(heights[i] * perM);
    }
    for (let i = 0; i < sums.length; i++) weights[i] *= sums[i] || 0;
  };
}

function ofSlope({ min_degrees, max_degrees, feather_degrees, scale }: Given<'slope'>, beneath: Ground): Condition {
  if (max_degrees < min_degrees) refuse('max_degrees', `must be at least min_degrees (${min_degrees})`);
  const finestM = scale ?? (beneath.base ? baseCellM(beneath.base, beneath.body) : SLOPE_SCALE_M);
  const gradientsAt = atScale(finestM, (pitchM) => steepness(beneath, pitchM));
  return (samples, weights) => {
    const gradients = samples.scratch.array(Float64Array, samples.count);
    gradientsAt(samples.spacingM).read(samples, gradients);
    for (let i = 0; i < weights.length; i++)
      weights[i] *= inRange(Math.atan(gradients[i]) / RADIANS_PER_DEGREE, min_degrees, max_degrees, feather_degrees);
  };
}

function ofHeight({ min, max, feather }: Given<'height'>): Condition {
  if (min === null && max === null) refuse([], 'needs a min, a max or both');
  const [lowM, highM] = [min ?? -Infinity, max ?? Infinity];
  if (highM < lowM) refuse('max', `must be at least min (${min})`);
  return (_, weights, heightsOf) => {
    const heights = heightsOf();
    for (let i = 0; i < weights.length; i++) weights[i] *= inRange(heights[i], lowM, highM, feather);
  };
}

async function ofRaster(config: Given<'raster'>, context: LayerContext): Promise<Condition> {
  const field = await openScalarField(config, context);
  const [lowest, highest] = field.range();
  if (lowest < 0 || highest > 1 + 1e-3)
    refuse([], `runs from ${lowest} to ${highest}, but must lie from 0 to 1; for a picture, set scale to 0.00392157`);
  return ({ coordinates: { x, y } }, weights) => {
    for (let i = 0; i < weights.length; i++)
      if (weights[i] > 0) weights[i] *= Math.min(1, field.valueAt(x[i], y[i]) || 0);
  };
}

async function ofPolygons(config: Given<'polygons'>, isOutside: boolean, context: LayerContext): Promise<Condition> {
  const shapes = await within('path', () => readShapes(config.path, context, ['Polygon']));
  const areas = new Areas(
    context.body,
    shapes.map(({ parts }) => parts),
    config.feather,
  );
  return (samples, weights) => {
    const distancesM = areas.distancesM(samples);
    for (let i = 0; i < weights.length; i++) {
      const share = inRange(distancesM[i], 0, 0, config.feather);
      weights[i] *= isOutside ? 1 - share : share;
    }
  };
}

function ofRiverGap(gapM: number, beneath: Ground): Condition {
  const distanceOf = beneath.field('river_distance') ?? refuse([], 'needs a painted world: a base of type "bake"');
  return (samples, weights) => {
    const distancesM = samples.scratch.array(Float32Array, samples.count);
    distanceOf(samples, distancesM);
    for (let i = 0; i < weights.length; i++) weights[i] *= inRange(distancesM[i], 4 * gapM, Infinity, 3 * gapM);
  };
}

/** Undefined for a mask with no conditions. */
export async function openConditions(config: MaskConfig, context: LayerContext): Promise<Weights | undefined> {
  const { beneath } = context;
  const conditions: Condition[] = [];
  async function add<Key extends keyof MaskConfig>(
    key: Key,
    open: (given: Given<Key>) => Condition | Promise<Condition>,
  ) {
    const given = config[key];
    if (given !== null) conditions.push(await within(key, () => open(given)));
  }
  await add('classes', (names) => ofClasses(names, beneath));
  await add('polygons', (polygons) => ofPolygons(polygons, false, context));
  await add('outside', (polygons) => ofPolygons(polygons, true, context));
  await add('height', ofHeight);
  await add('slope', (slope) => ofSlope(slope, beneath));
  await add('river_gap', (gapM) => ofRiverGap(gapM, beneath));
  await add('raster', (raster) => ofRaster(raster, context));
  if (conditions.length === 0) return undefined;
  return (samples, known) => {
    const { scratch } = samples;
    const weights = scratch.array(Float64Array, samples.count).fill(1);
    scratch.scoped(() => {
      let heights = known;
      for (const condition of conditions) {
        condition(samples, weights, () => (heights ??= beneath.evaluate(samples)));
        if (!weights.some((weight) => weight > 0)) return;
      }
    });
    return weights;
  };
}
