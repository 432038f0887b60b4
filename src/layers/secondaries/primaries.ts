import { Cache } from '../../core/cache.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { formatNumber, InputError, within } from '../../core/input/errors.ts';
import { power } from '../../core/math/power.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import type { Searchable } from '../../terrain/features/population.ts';
import { DIAMETER, FeatureTable } from '../../terrain/features/table.ts';
import { AGE, keyOf, largestThenById, MANUAL, STRIDE } from '../craters/columns.ts';
import type { CraterField } from '../craters/field.ts';
import type { DensityMapConfig } from '../shared/density-map.ts';
import { RayLayout } from '../shared/rays.ts';
import { Primary } from './primary.ts';
import type { SecondaryConfig } from './schema.ts';
import { Throw } from './throw.ts';

const MOST_VISITED = 100_000;
/** An estimate counts this many of the largest primaries one by one, and the first few of those closely. */
const COUNTED = 60;
const CLOSELY_COUNTED = 6;

/** An old surface has some hundreds. */
const MOST_IN_RANGE = 50_000;

/** Of craters that reach a disc, each reaches a given place in it with a chance of (reach / (reach + radius))². */
function checkOverlap({ values, end }: FeatureTable, radiusM: number, reachPerDiameter: number): void {
  let inRange = 0;
  for (let at = 0; at < end; at += STRIDE)
    inRange += 1 / (1 + radiusM / (reachPerDiameter * values[at + DIAMETER])) ** 2;
  if (inRange <= MOST_IN_RANGE) return;
  const many = `more than ${formatNumber(MOST_IN_RANGE)} craters throw secondaries to one place`;
  throw new InputError(`${many}; lower their density, or raise min_primary_diameter`);
}

/** The craters of a layer that throw secondaries. */
export class Primaries {
  private readonly layout: RayLayout | undefined;
  private readonly known = new Cache<number, Primary>(() => 2000);
  private readonly thresholdsM = new Cache<number, number>();
  private readonly widest: Throw;

  constructor(
    private readonly config: SecondaryConfig,
    private readonly craters: CraterField,
    private readonly body: Body,
  ) {
    this.layout = config.rays.enabled ? within(['rays', 'layout'], () => new RayLayout(config.rays.layout)) : undefined;
    this.widest = new Throw(config, Math.min(craters.largestM, config.max_primary_diameter ?? Infinity));
    const map = craters.config.density_map;
    if (map) {
      const belowM = this.thresholdM(map.min_diameter);
      craters.makeRoom(belowM, (sources, table, at) => this.measureAt(map, sources, table, at));
    }
  }

  /** No crater this narrow throws a secondary wider than `aboveM`. */
  private thresholdM(aboveM: number): number {
    const { config } = this;
    const known = this.thresholdsM.get(aboveM);
    if (known !== undefined) return known;
    const leastM = Math.max(aboveM, config.min_diameter);
    let diameterM = Math.max(leastM, config.min_primary_diameter * (1 - 1e-12));
    while (diameterM < this.widest.diameterM && new Throw(config, 1.01 * diameterM).largestBetweenM() <= leastM)
      diameterM *= 1.01;
    return this.thresholdsM.set(aboveM, diameterM);
  }

  /** The largest first: those that may throw a secondary wider than `aboveM` to within its own reach of a disc. */
  near(disc: Disc, aboveM: number, reachPerSecondary: number, source: Searchable = this.craters): Primary[] {
    const { config, body, widest } = this;
    const thresholdM = this.thresholdM(aboveM);
    if (thresholdM >= widest.diameterM) return [];
    // Larger craters throw farther for their size, and no secondary is wider than its primary.
    const reachPerDiameter = (widest.outerM / widest.diameterM) * body.stretch + reachPerSecondary;
    const found = new FeatureTable(STRIDE);
    source.search({ disc, aboveM: thresholdM, reachPerDiameter }, found);
    checkOverlap(found, disc.radius, reachPerDiameter);
    const { values } = found;
    const primaries: Primary[] = [];
    for (const at of found.rowsInOrder(largestThenById)) {
      if (values[at + DIAMETER] > widest.diameterM || (values[at + MANUAL] > 0 && !config.manual)) continue;
      if (values[at + AGE] < config.min_age_gyr || values[at + AGE] > (config.max_age_gyr ?? Infinity)) continue;
      const key = keyOf(found, at);
      const primary =
        this.known.get(key) ?? this.known.set(key, new Primary(config, body, this.layout, key, found, at));
      const [nearM, farM] = primary.rangesOver({ ...disc, radius: disc.radius + reachPerSecondary * primary.largestM });
      if (nearM <= farM) primaries.push(primary);
    }
    return primaries;
  }

  /** Their secondaries wider than a diameter that are centred in a window. */
  expectedIn(window: Window, aboveM: number): number {
    const { body } = this;
    const excess = this.craters.requestedAbove(window, this.thresholdM(aboveM)) / MOST_VISITED;
    if (excess > 1) {
      // Too many to visit, so the middle of the window stands for all of it.
      const [x, y] = [(window.minX + window.maxX) / 2, (window.minY + window.maxY) / 2];
      const part = body.windowAround(x, y, Math.sqrt(body.areaM2(window) / excess) / 4);
      return (this.expectedIn(part, aboveM) * body.areaM2(window)) / body.areaM2(part);
    }
    const primaries = this.near(body.discAround(window), aboveM, 0);
    let sum = 0;
    for (let first = 0; first < primaries.length; ) {
      // Runs lengthen as the primaries shrink, and each is counted by its middle one.
      const run = Math.min(1 + Math.floor(power(first / COUNTED, 1.5)), primaries.length - first);
      sum += run * primaries[first + (run >> 1)].expectedIn(window, aboveM, first < CLOSELY_COUNTED ? 32 : 8);
      first += run;
    }
    return sum;
  }

  /** What a density map would read from the secondaries alone, at a crater's centre. */
  private measureAt(map: DensityMapConfig, source: Searchable, craters: FeatureTable, at: number): number {
    const [lowM, highM] = [map.min_diameter, map.max_diameter ?? Infinity];
    let sum = 0;
    for (const primary of this.near(craters.discAt(at, 0), lowM, 0, source)) {
      const { thrown, bearings } = primary;
      const rangeM = bearings.rangeM(craters.values, at);
      const even =
        map.measure === 'count' ? thrown.perM2(rangeM, lowM, highM) * map.area_unit : thrown.cover(rangeM, lowM, highM);
      sum += even * primary.rayFactor(rangeM, craters.values, at);
    }
    return sum;
  }
}
