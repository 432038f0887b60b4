import type { Window } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { lerp } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { attribute, type Searchable } from '../../terrain/features/population.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import { DIAMETER, type FeatureTable, ID, MAP, type Search, X, Y } from '../../terrain/features/table.ts';
import { UnevenPopulation } from '../../terrain/features/uneven-population.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { countBetween, scaled } from '../shared/density-map.ts';
import type { ScalarField } from '../shared/scalar-field.ts';
import { STRIDE } from './columns.ts';
import { type Blur, SHARP, type Source } from './density/source.ts';
import { tabulated } from './density/table.ts';
import type { Rocks } from './rocks.ts';
import { rolled } from './rolling.ts';
import type { BoulderConfig } from './schema.ts';

/** A window's mean density is estimated at this many points each way. */
const PROBES = 20;
const TABLE_STEPS = 128;

/** Adds measures of the local sizes at each sample to `outs`. */
export type Integrals = (samples: Samples, blur: Blur, outs: Float64Array[]) => void;

function addProducts(out: Float64Array, constant: number, factors?: Float64Array, values?: Float64Array): void {
  if (factors && values) for (let i = 0; i < out.length; i++) out[i] += factors[i] && constant * factors[i] * values[i];
  else for (let i = 0; i < out.length; i++) out[i] += constant;
}

/** The boulders that a layer draws: by their sources, less those a catalogue stands in for, then rolled and broken. */
export class GeneratedBoulders implements Searchable {
  private readonly populations: UnevenPopulation[];

  constructor(
    private readonly config: BoulderConfig,
    private readonly sources: readonly Source[],
    private readonly completeness: ScalarField | undefined,
    private readonly rocks: Rocks,
    private readonly beneath: Ground,
  ) {
    if (config.roll_distance !== null && config.max_slope === null)
      refuse('max_slope', 'missing; roll_distance needs it, to tell where boulders come to rest');
    this.populations = sources.map((source) => this.populationOf(source));
  }

  private populationOf(source: Source): UnevenPopulation {
    const { config, rocks, beneath } = this;
    const { seed, max_slope, roll_distance } = config;
    const { mostIn, peak, family } = source;
    const { isOn, strayPerDiameter } = rocks.fragmentation;
    const chance = attribute(seed, 'boulder density');
    return new UnevenPopulation({
      body: beneath.body,
      seed: stream(seed, source.name),
      sizes: scaled(family.envelope, peak),
      minDiameterM: config.min_diameter,
      maxDiameterM: config.max_diameter,
      stride: STRIDE,
      bound: mostIn && ((area, band) => mostIn(area, band) / peak),
      strayM: (diameterM) =>
        ((roll_distance ?? 0) + (isOn ? (rocks.radiusPerDiameter + strayPerDiameter) * diameterM : 0)) *
        beneath.body.stretch,
      refine: (candidates, bound, apartM) => {
        const kept = this.thinned(candidates, source, apartM, (id) => chance(id) * bound * peak);
        const resting = max_slope === null ? kept : rolled(kept, beneath, max_slope, roll_distance ?? 0);
        return rocks.withFragments(this.uncatalogued(resting));
      },
    });
  }

  /** Keeps and completes the candidates whose local density passes what each one needs. */
  private thinned(candidates: FeatureTable, source: Source, apartM: number, needed: (id: number) => number) {
    const { poses } = this.rocks;
    const { values } = candidates;
    const { body, scratch } = this.beneath;
    return scratch.scoped(() => {
      const column = (axis: number) => candidates.column(MAP + axis, scratch.array(Float64Array, candidates.count));
      const here =
        source.mostIn &&
        source.at(new Samples(body, { map: { x: column(0), y: column(1), z: column(2) } }, apartM), SHARP);
      return candidates.retain((at) => {
        const row = at / STRIDE;
        const density =
          here?.factors[row] && here.factors[row] * source.family.share(here.values[row], values[at + DIAMETER]);
        if (density !== undefined && needed(values[at + ID]) >= density) return false;
        candidates.locate(at, body);
        poses.complete(values, at, here?.wears?.[row]);
        return true;
      });
    });
  }

  private uncatalogued(boulders: FeatureTable): FeatureTable {
    const { completeness } = this;
    const { values } = boulders;
    if (!completeness) return boulders;
    return boulders.retain((at) => !(values[at + DIAMETER] >= completeness.valueAt(values[at + X], values[at + Y])));
  }

  search(search: Search, found: FeatureTable): void {
    const belowM = this.completeAboveM(search);
    for (const population of this.populations) population.search(search, found, belowM);
  }

  /** From what size the catalogue holds every boulder that a search could find. None larger need be drawn. */
  private completeAboveM({ disc, reachPerDiameter }: Search): number {
    const { completeness, config, beneath } = this;
    // For a few boulders, drawing them is quicker than reading the map.
    if (!completeness || disc.radius < (completeness.cellM ?? 0)) return Infinity;
    const middle = new Float64Array(2);
    beneath.body.coordinatesAt(disc.x, disc.y, disc.z, middle, 0);
    const reachM =
      disc.radius + (reachPerDiameter + this.rocks.fragmentation.strayPerDiameter + 1) * config.max_diameter;
    const [, highestM, hasGaps] = completeness.rangeIn(
      beneath.body.windowAround(middle[0], middle[1], reachM * beneath.body.stretch),
    );
    return hasGaps ? Infinity : highestM;
  }

  /** On average over a window, before any roll or break. */
  meanPerM2(aboveM: number, { minX, minY, maxX, maxY }: Window): number {
    const { min_diameter, max_diameter } = this.config;
    const { body } = this.beneath;
    const along = (from: number, to: number) =>
      new Float64Array(PROBES).map((_, i) => lerp(from, to, (i + 0.5) / PROBES));
    const axes = { xs: along(minX, maxX), ys: along(minY, maxY) };
    const apartM = Math.max(min_diameter, Math.sqrt(body.areaM2({ minX, minY, maxX, maxY })) / PROBES);
    const [leastM, probes] = [Math.max(aboveM, min_diameter), PROBES ** 2];
    const mostM = Array.from({ length: probes }, (_, at) => {
      const completeM =
        this.completeness?.valueAt(axes.xs[at % PROBES], axes.ys[Math.floor(at / PROBES)]) ?? Number.NaN;
      // Each different size takes a table, so those of a map are rounded.
      return completeM < max_diameter
        ? this.completeness?.cellM
          ? Number(completeM.toPrecision(2))
          : completeM
        : max_diameter;
    });
    const limitsM = [...new Set(mostM)].filter((limitM) => limitM > leastM);
    const counts = limitsM.map(() => new Float64Array(probes));
    const measures = limitsM.map((limitM) => (sizes: SizeDistribution) => countBetween(sizes, leastM, limitM));
    if (limitsM.length > 0)
      this.integralsOf(measures)(
        new Samples(body, axes, apartM),
        { ...SHARP, clustersM: (PROBES * apartM) / 4 },
        counts,
      );
    return mostM.reduce((sum, limitM, at) => sum + (counts[limitsM.indexOf(limitM)]?.[at] ?? 0), 0) / probes;
  }

  /** The number wider than a diameter on a square metre of typical ground between craters. */
  perM2(aboveM: number): number {
    const { min_diameter, max_diameter } = this.config;
    return countBetween(this.sources[0].family.member(1), Math.max(aboveM, min_diameter), max_diameter);
  }

  /** Each measure must be in proportion to the density. */
  integralsOf(measures: ((sizes: SizeDistribution) => number)[]): Integrals {
    const tables = this.sources.map(({ family }) =>
      measures.map((measure) => tabulated((value) => measure(family.member(value)), family.range, TABLE_STEPS)),
    );
    return (samples, blur, outs) => {
      const { scratch } = samples;
      for (const [index, source] of this.sources.entries()) {
        const { top } = scratch;
        const here = source.mostIn && source.at(samples, blur);
        for (const [which, out] of outs.entries()) {
          const table = tables[index][which];
          const peak = source.family.range[1];
          if (!here) addProducts(out, table(1));
          else if (source.family.isScaled) addProducts(out, table(peak) / peak || 0, here.factors, here.values);
          else
            for (let i = 0; i < out.length; i++) out[i] += here.factors[i] && here.factors[i] * table(here.values[i]);
        }
        scratch.top = top;
      }
    };
  }
}
