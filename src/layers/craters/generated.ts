import type { Window } from '../../core/geometry/grid.ts';
import { stream } from '../../core/math/hash.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { attribute, Population, type PopulationOptions, type Searchable } from '../../terrain/features/population.ts';
import { DIAMETER, FeatureTable, ID, type Search, X, Y } from '../../terrain/features/table.ts';
import { scaled } from '../shared/density-map.ts';
import type { Ages } from './ages.ts';
import { AGE, largestThenById, STRIDE, WEAR } from './columns.ts';
import type { Abundance } from './given.ts';
import type { Relief } from './relief.ts';
import type { CraterConfig } from './schema.ts';
import { smallestKept, spacedOut } from './thinning.ts';

export interface GeneratedOptions extends Abundance {
  readonly config: CraterConfig;
  readonly body: Body;
  readonly ages: Ages;
  readonly relief: Relief;
  readonly manual: Searchable;
  /** With `max_craters`, the extent that they are counted in. */
  readonly site: Window | undefined;
  reachRadii(diameterM: number): number;
  /** What other layers supply of the density map's value, at a crater that is to make room for them. */
  others?(craters: FeatureTable, at: number): number;
}

/** A window's mean density is estimated at this many points each way. */
const PROBES = 24;

/** The craters that a layer draws: by its density and map, less those that a catalogue, spacing or the cap rule out. */
export class GeneratedCraters implements Searchable {
  private readonly population: Population;
  /** With `max_craters`, the row of the last crater that is kept. */
  private readonly lastKept: Float64Array | undefined;

  constructor(readonly options: GeneratedOptions) {
    const { config, body, ages, relief, densityMap, site, reachRadii } = options;
    const { min_diameter: minM, max_diameter: maxM, spacing } = config;
    const ageShare = attribute(config.seed, 'crater age');
    const exists = existenceOf(options);
    const drawing: PopulationOptions = {
      body,
      sizes: densityMap ? scaled(options.sizes, densityMap.peak) : options.sizes,
      seed: stream(config.seed, 'craters'),
      minDiameterM: minM,
      maxDiameterM: maxM,
      stride: STRIDE,
      complete(table, at) {
        if (!exists(table, at)) return false;
        const { values } = table;
        values[at + AGE] = ages.ageGyr(ages.lifetimeGyr(values[at + DIAMETER]), ageShare(values[at + ID]));
        values[at + WEAR] = relief.wearOf(values[at + DIAMETER], values[at + AGE]);
        return true;
      },
    };
    const all = new Population(drawing);
    this.population =
      spacing.separation > 0
        ? new Population(drawing, (cell) => spacedOut(cell, [all, options.manual], spacing, body))
        : all;
    this.lastKept = site && smallestKept(config.max_craters, this.population, site, { body, reachRadii, minM, maxM });
  }

  /** The diameter at and below which none is kept. */
  floorM(aboveM: number): number {
    return Math.max(aboveM, (this.lastKept?.[DIAMETER] ?? 0) * (1 - 1e-12));
  }

  search(search: Search, found: FeatureTable): void {
    const { lastKept } = this;
    const all = lastKept ? new FeatureTable(STRIDE) : found;
    this.population.search(lastKept ? { ...search, aboveM: this.floorM(search.aboveM) } : search, all);
    for (let at = 0; lastKept && at < all.end; at += STRIDE)
      if (largestThenById(all.values, at, 0, lastKept) <= 0) found.copy(all, at);
  }

  /** Those wider than a diameter, where the density is greatest and before any are dropped. */
  mostPerM2(aboveM: number): number {
    return this.population.perM2(this.floorM(aboveM));
  }

  /** Those wider than a diameter, on average over a window, before any are dropped for their spacing. */
  meanPerM2(aboveM: number, { minX, minY, maxX, maxY }: Window): number {
    const { body, densityMap, completeness } = this.options;
    if (!densityMap && !completeness) return this.mostPerM2(aboveM);
    const [width, height] = [(maxX - minX) / PROBES, (maxY - minY) / PROBES];
    const place = new Float64Array(5);
    let [count, areaM2] = [0, 0];
    for (let row = 0, y = minY; row < PROBES; row++, y += height) {
      const cellM2 = body.areaM2({ minX, maxX, minY: y, maxY: y + height }) || 1;
      for (let column = 0; column < PROBES; column++) {
        body.place(minX + (column + 0.5) * width, y + height / 2, place, 0);
        const share = densityMap ? densityMap.factorAt(place[X], place[Y]) / densityMap.peak : 1;
        const completeM = completeness?.valueAt(place[X], place[Y]) ?? Number.NaN;
        const catalogued = Number.isNaN(completeM) ? 0 : this.mostPerM2(Math.max(aboveM, completeM));
        count += cellM2 * share * (this.mostPerM2(aboveM) - catalogued);
        areaM2 += cellM2;
      }
    }
    return count / areaM2;
  }
}

/** Craters are drawn at the map's peak, and each is kept with a chance of the local density over that. */
function existenceOf({ config, densityMap, completeness, others }: GeneratedOptions) {
  const chance = attribute(config.seed, 'crater density');
  return (table: FeatureTable, at: number): boolean => {
    const { values } = table;
    if (completeness && values[at + DIAMETER] >= completeness.valueAt(values[at + X], values[at + Y])) return false;
    if (!densityMap) return true;
    const needed = chance(values[at + ID]) * densityMap.peak;
    if (needed >= densityMap.factorAt(values[at + X], values[at + Y])) return false;
    return !others || needed < densityMap.factorAt(values[at + X], values[at + Y], others(table, at));
  };
}
