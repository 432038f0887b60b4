import { byteLengthOf, Cache } from '../../../core/cache.ts';
import { formatNumber, refuse, within } from '../../../core/input/errors.ts';
import { lerp } from '../../../core/math/curves.ts';
import { idFrom, mix, mixReal, mixWide, poisson, stream, uniform } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { Drawn } from '../../../layers/shared/drawn.ts';
import { powerLaw } from '../../../layers/sizes/laws.ts';
import { type Body, type Disc, FRAME, Frame, type Lattice } from '../../../terrain/bodies/body.ts';
import { CellCache } from '../../../terrain/cell-cache.ts';
import { attribute, Population, type Searchable } from '../../../terrain/features/population.ts';
import { DIAMETER, FeatureTable, ID, MAP, type Search, X, Y } from '../../../terrain/features/table.ts';
import { checkPlace } from '../../../terrain/region.ts';
import { discAroundCell, isInCell } from '../cells.ts';
import type { AlbedoContext } from '../layer.ts';
import { AGE, POINTING, STRIDE } from './columns.ts';
import type { SplotchConfig, SwarmConfig } from './schema.ts';
import { Tones } from './tones.ts';

/** Of the splotches that all craters within range of one place throw. */
const MAX_THROWN = 1e7;
const LEAST_CRATER_M = 1e-3;
const MOST_ELONGATION = 1000;
const CELLS_IN_RANGE = 8;

/**
 * The splotches that new craters throw. A crater of diameter D throws a Poisson number with mean N₀ (D / D₀)^(3 + a),
 * of which the share beyond a range r falls as r^−a, with a = 1.5 μ (Housen and Holsapple 2011).
 */
export class Swarms implements Searchable {
  /** No splotch is wider, nor reaches farther than this many of its radii. */
  readonly largestM: number;
  readonly reachRadii: number;
  private readonly config: SwarmConfig;
  private readonly body: Body;
  private readonly start: number;
  private readonly tones: Tones;
  private readonly diameter: Drawn;
  private readonly generated: Population;
  private readonly manual = new FeatureTable(STRIDE);
  private readonly lattice: Lattice;
  private readonly cells: CellCache<FeatureTable>;
  /** For each crater, the map positions of its splotches. */
  private readonly landings = new Cache<number, Float64Array>(byteLengthOf);
  private readonly origin = new Frame();
  private readonly target = new Frame();
  private readonly moved = new Float64Array(2);

  constructor({ swarms: config, seed, lifetime_myr }: SplotchConfig, { body, warn }: AlbedoContext) {
    const { min_range, max_range, min_crater_diameter: lowM, max_crater_diameter: highM, crater_slope } = config;
    if (max_range <= min_range) refuse('max_range', `must be above min_range (${min_range}), not ${max_range}`);
    if (lowM < LEAST_CRATER_M) refuse('min_crater_diameter', `must be at least ${LEAST_CRATER_M}, not ${lowM}`);
    if (config.wedge_elongation > MOST_ELONGATION)
      refuse('wedge_elongation', `must be at most ${MOST_ELONGATION}, not ${config.wedge_elongation}`);
    if (highM <= lowM) refuse('max_crater_diameter', `must be above min_crater_diameter (${lowM}), not ${highM}`);
    this.config = config;
    this.body = body;
    this.start = stream(seed, 'swarms');
    this.tones = new Tones(config);
    this.diameter = within('splotch_diameter', () => new Drawn(config.splotch_diameter, { above: 0 }));
    this.largestM = this.diameter.highest;
    this.reachRadii = Math.sqrt(config.wedge_elongation);

    const age = attribute(seed, 'swarm age');
    this.generated = new Population({
      body,
      seed: stream(seed, 'swarm craters'),
      sizes: powerLaw(config.crater_rate * power(10, crater_slope) * lifetime_myr, crater_slope),
      minDiameterM: lowM,
      maxDiameterM: highM,
      stride: STRIDE,
      complete({ values }, at) {
        values[at + AGE] = age(values[at + ID]);
        return true;
      },
    });
    for (const [index, { x, y, diameter, age_gyr, id }] of config.craters.entries()) {
      within(['craters', index], () => checkPlace(body, x, y));
      const share = (1000 * age_gyr) / lifetime_myr;
      if (share >= 1) warn(`swarms.craters[${index}] is older than lifetime_myr, so its splotches have faded`);
      else this.addManual(x, y, diameter, share, id);
    }
    this.checkCount();
    this.lattice = body.lattice(Math.max(max_range / CELLS_IN_RANGE, 16 * this.largestM));
    this.cells = new CellCache(
      (cell) => cell.values.byteLength,
      (face, i, j) => this.landedIn(face, i, j),
    );
  }

  private addManual(x: number, y: number, diameterM: number, age: number, id: number): void {
    const at = this.manual.add();
    const { values } = this.manual;
    this.body.place(x, y, values, at);
    values[at + DIAMETER] = diameterM;
    values[at + AGE] = age;
    values[at + ID] = id || mixReal(mixReal(mixReal(0, values[at + X]), y), diameterM);
  }

  private meanCount(diameterM: number): number {
    const { reference_count, reference_diameter, mu } = this.config;
    return reference_count * power(diameterM / reference_diameter, 3 + 1.5 * mu);
  }

  private checkCount(): void {
    const { config, generated, manual } = this;
    const areaM2 = Math.PI * Math.min(config.max_range, 2 * this.body.meanRadiusM) ** 2;
    let thrown = 0;
    for (let lowM = config.min_crater_diameter; lowM < config.max_crater_diameter; lowM *= 1.1)
      thrown += areaM2 * (generated.perM2(lowM) - generated.perM2(1.1 * lowM)) * (1 + this.meanCount(1.05 * lowM));
    for (let at = 0; at < manual.end; at += STRIDE) thrown += this.meanCount(manual.values[at + DIAMETER]);
    if (thrown <= MAX_THROWN) return;
    const counts = `about ${formatNumber(Math.round(thrown))} splotches, over the limit of ${formatNumber(MAX_THROWN)}`;
    refuse([], `the craters within range would throw ${counts}; use fewer or smaller craters, or lower max_range`);
  }

  search(search: Search, found: FeatureTable): void {
    if (this.largestM <= search.aboveM) return;
    const disc = { ...search.disc, radius: search.disc.radius + search.reachPerDiameter * this.largestM };
    this.lattice.cover(disc, (face, i, j) => found.collect(this.cells.get(face, i, j), search));
  }

  private landedIn(face: number, i: number, j: number): FeatureTable {
    const { body, lattice } = this;
    const cell = discAroundCell(lattice, face, i, j);
    const disc: Disc = { ...cell, radius: cell.radius + this.config.max_range * body.stretch };
    const craters = new FeatureTable(STRIDE);
    const search = { disc, aboveM: 0, reachPerDiameter: 0 };
    this.generated.search(search, craters);
    craters.collect(this.manual, search);
    const landed = new FeatureTable(STRIDE);
    for (let crater = 0; crater < craters.end; crater += STRIDE) {
      const { values } = craters;
      const hash = mixWide(this.start, values[crater + ID]);
      body.setFrame(values[crater + X], values[crater + Y], this.origin);
      // Two manual craters may share an id, but not a place as well.
      const key = idFrom(mixReal(mixReal(mixReal(0, this.origin.x), this.origin.y), values[crater + DIAMETER]), hash);
      const places = this.landings.get(key) ?? this.landings.set(key, this.throwAll(hash, values[crater + DIAMETER]));
      for (let at = 0; at < places.length; at += 3) {
        const squared = (places[at] - cell.x) ** 2 + (places[at + 1] - cell.y) ** 2 + (places[at + 2] - cell.z) ** 2;
        if (squared <= cell.radius * cell.radius && isInCell(lattice, places, at, face, i, j))
          this.addSplotch(mix(hash, at), values[crater + AGE], landed);
      }
    }
    return landed;
  }

  /** Where every splotch of the crater at `origin` lands. */
  private throwAll(crater: number, diameterM: number): Float64Array {
    const places = new Float64Array(3 * poisson(mix(crater, -1), this.meanCount(diameterM)));
    const placed = new Float64Array(5);
    for (let at = 0; at < places.length; at += 3) {
      this.land(mix(crater, at), placed, 0);
      for (let axis = 0; axis < 3; axis++) places[at + axis] = placed[MAP + axis];
    }
    return places;
  }

  /** Writes a splotch's place as `Body.place` does: NaN for one that is thrown clear of a small body. */
  private land(hash: number, out: Float64Array, at: number): void {
    const { min_range, max_range, mu } = this.config;
    const exponent = -1.5 * mu;
    const rangeM = power(
      lerp(power(min_range, exponent), power(max_range, exponent), uniform(mix(hash, 0))),
      1 / exponent,
    );
    const landsM = rangeM <= Math.PI * this.body.meanRadiusM ? rangeM : Number.NaN;
    const azimuth = 2 * Math.PI * uniform(mix(hash, 1));
    this.body.move(this.origin, landsM * Math.cos(azimuth), landsM * Math.sin(azimuth), this.moved);
    this.body.place(this.moved[0], this.moved[1], out, at);
  }

  private addSplotch(hash: number, age: number, table: FeatureTable): void {
    const at = table.add();
    const { values } = table;
    this.land(hash, values, at);
    values[at + DIAMETER] = this.diameter.draw(mix(hash, 2));
    values[at + ID] = idFrom(mix(hash, 3), hash);
    values[at + AGE] = age;
    this.tones.draw(mix(hash, 4), values, at);
    const isWedge = uniform(mix(hash, 5)) < this.config.wedge_share;
    values[at + POINTING] = isWedge ? this.bearingBack(values[at + X], values[at + Y]) : Number.NaN;
  }

  /** The direction from a place to the crater at `origin`. */
  private bearingBack(x: number, y: number): number {
    this.body.setFrame(x, y, this.target);
    const [from, to] = [this.target.values, this.origin.values];
    const along = (axis: number) =>
      [0, 1, 2].reduce((sum, part) => sum + (to[part] - from[part]) * from[axis + part], 0);
    return Math.atan2(along(FRAME.north), along(FRAME.east));
  }
}
