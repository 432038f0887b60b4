import type { Tile } from '../../core/geometry/grid.ts';
import { number, oneOf, optional, seed } from '../../core/input/fields.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { mix, stream } from '../../core/math/hash.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Field } from '../../terrain/fields.ts';
import { type Layer, type LayerContext, layerType } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import { LEAST_GAINS, type Process } from './design.ts';
import { FIELD_NAMES } from './fields.ts';
import { Pyramid } from './pyramid.ts';
import { Refinement } from './refinement.ts';
import { type Guides, sourcesOf } from './source.ts';

const EARTH_RADIUS_M = 6_371_000;
/** For each cell of a level, with the levels above it. */
const COST_NS = { water: 130, impacts: 35 };
/** The detail of a coarse DEM fades out over this many of its cells around a finer one. */
const HANDOVER_CELLS = 1.5;

/** Ground that lies nowhere is taken for the Earth's. */
function usualProcess({ projection }: Body): Process {
  return !projection || Math.abs(projection.radiiM[0] / EARTH_RADIUS_M - 1) < 0.01 ? 'water' : 'impacts';
}

/** Calls `use` with each refinement that has a part in the samples, and with its weights if it shares them. */
function forEachSource(all: Refinement[], samples: Samples, use: (one: Refinement, weights?: Float64Array) => void) {
  if (all.length === 1) return use(all[0]);
  const { body, coordinates } = samples;
  const [left, nearest] = [new Float64Array(samples.count).fill(1), new Float64Array(2)];
  for (const [index, refinement] of all.entries()) {
    const { window } = refinement.pyramid.source;
    const reachM = HANDOVER_CELLS * (all[index + 1]?.pyramid.source.sheet.cellM ?? 0);
    const weights = left.map((share, i) => {
      if (!window || share === 0) return share;
      body.nearestIn(window, coordinates.x[i], coordinates.y[i], nearest);
      return (
        share * (1 - smoothstep(body.distanceM(coordinates.x[i], coordinates.y[i], nearest[0], nearest[1]) / reachM))
      );
    });
    for (let i = 0; i < left.length; i++) left[i] -= weights[i];
    if (weights.some((weight) => weight > 0)) use(refinement, weights);
  }
}

interface RefineConfig {
  readonly process: Process | null;
  readonly amount: number;
  readonly source_cell: number | null;
  readonly min_roughness: number;
  readonly seed: number;
}

/** `guidesAt` is for a computed source, whose own cells are carved too. */
export function refineLayer(
  config: RefineConfig,
  { body, beneath }: LayerContext,
  guidesAt?: (samples: Samples) => Guides,
): Layer {
  const process = config.process ?? usualProcess(body);
  const refinements = sourcesOf(beneath, config.source_cell, LEAST_GAINS[process], !!guidesAt).map((source, index) => {
    const brief = {
      process,
      survey: source.survey,
      cellM: source.sheet.cellM,
      leastRoughness: config.min_roughness,
      isCarved: !!guidesAt,
    };
    const { sheet } = source;
    const guidesOver =
      guidesAt &&
      ((face: number, tile: Tile) => guidesAt(new Samples(body, sheet.centresOf(face, tile, 1), sheet.cellM)));
    return new Refinement(new Pyramid({ ...source, guidesOver }, brief, mix(stream(config.seed, 'refine'), index)));
  });
  const fieldOf = (name: (typeof FIELD_NAMES)[number]): Field => {
    const [scale, most] = name === 'wear' ? [config.amount, Infinity] : [1, name === 'sediment' ? Infinity : 1];
    return (samples, out) =>
      samples.scratch.scoped(() => {
        const { scratch, count } = samples;
        const values = scratch.array(Float32Array, count).fill(0);
        forEachSource(refinements, samples, (one, weights) =>
          one.addField(samples, FIELD_NAMES.indexOf(name), values, weights),
        );
        scratch.kernels.finishField({ values, count, most, scale });
        out.set(values);
      });
  };
  const [{ survey, sheet }] = refinements.map(({ pyramid }) => pyramid.source);
  return {
    resolvedM: beneath.base || body.figure?.cellM ? sheet.cellM * 2 ** survey.unresolvedLevels : undefined,
    kernel: async (spacingM) =>
      refinements.length > 1
        ? 'its base is a chain'
        : (await import('./device.ts')).refineKernel(refinements[0], config.amount, spacingM),
    prefersSquares: true,
    costNs: (spacingM) => (refinements.some((one) => one.detailLevelsAt(spacingM).length > 0) ? COST_NS[process] : 0),
    fields: process === 'water' ? Object.fromEntries(FIELD_NAMES.map((name) => [name, fieldOf(name)])) : undefined,
    apply(samples, heights) {
      const given = refinements.length > 1 ? heights.slice() : heights;
      forEachSource(refinements, samples, (one, weights) =>
        one.addDetail(samples, given, heights, config.amount, weights),
      );
    },
  };
}

export const refine = layerType({
  type: 'refine',
  description: 'Measures the ground beneath it, and continues it to finer scales than its source resolves.',
  fields: {
    process: optional(
      oneOf<Process>(
        {
          water: 'Branching gullies, sharp ridges, rounded hillslopes and ledges on cliffs.',
          impacts: 'Hummocks and hollows with no direction, which carry on the roughness spectrum.',
        },
        undefined,
        '',
      ),
      'What shaped the ground. Left out, it is water on the Earth or on a plane that lies nowhere, and otherwise impacts.',
    ),
    amount: number({ default: 1, min: 0, max: 4 }, 'Multiplies the detail. 1 is as measured.'),
    source_cell: optional(
      number({ above: 0, unit: 'm' }),
      'The finest cell that holds real relief in the ground beneath. Left out, it is measured.',
    ),
    min_roughness: number(
      { default: 0, min: 0, max: 0.5 },
      'For a drawn or computed source that is smoother than real ground: the least roughness it is taken to have, as a share of its slope. Soil has about 0.04, and rugged mountains 0.2.',
    ),
    seed: seed(1, 'Picks the pattern.'),
  },
  create: (config, context) => refineLayer(config, context),
});
