import { Cache } from '../../core/cache.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { formatNumber, InputError, refuse, within } from '../../core/input/errors.ts';
import { idFrom, mix, mixWide, poisson, stream, uniform } from '../../core/math/hash.ts';
import { type Body, type Disc, Frame } from '../../terrain/bodies/body.ts';
import { Fade } from '../../terrain/fade.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import { createAges } from '../craters/ages.ts';
import { AGE } from '../craters/columns.ts';
import { type Crater, type CraterField, craterRecord } from '../craters/field.ts';
import { MORPHOMETRIES } from '../craters/morphometry.ts';
import { Profile } from '../craters/profiles.ts';
import { ScaledRelief } from '../craters/relief.ts';
import { checkOrder } from '../shared/check-order.ts';
import { Drawn } from '../shared/drawn.ts';
import { azimuthFrom } from './bearings.ts';
import { Primaries } from './primaries.ts';
import type { Primary, SecondarySizes } from './primary.ts';
import type { SecondaryConfig } from './schema.ts';

/** A secondary's own columns, after its age: its length over its width, and the azimuth of its length. */
export const ELLIPTICITY = AGE + 1;
export const HEADING = AGE + 2;
const STRIDE = AGE + 3;

const NONE = new FeatureTable(STRIDE, 0);
/** For one search, such as one tile's. */
const MAX_SEARCHED = 5e6;

/**
 * Which secondaries there are. Each is drawn from a hash of its primary, its band of sizes and its cell, at the most
 * that the density comes to in that cell, and then kept by the density at its own place.
 */
export class SecondaryField implements FeatureSource {
  readonly kind = 'craters';
  readonly fade = new Fade({ start_samples: 2, end_samples: 4, shape: 'smoothstep' });
  readonly relief: ScaledRelief;
  private readonly profile: Profile;
  private readonly primaries: Primaries;
  private readonly ellipticity: Drawn;
  /** The square root of the greatest ellipticity. */
  private readonly longest: number;
  private readonly cells = new Cache<string, FeatureTable>((cell) => cell.values.byteLength);
  private readonly start: number;
  private readonly frame = new Frame();

  constructor(
    private readonly config: SecondaryConfig,
    craters: CraterField,
    private readonly body: Body,
  ) {
    if (config.onset_count === null)
      refuse('onset_count', 'missing; no paper gives one, so choose a number, such as 5');
    if ((config.max_diameter ?? Infinity) <= config.min_diameter)
      refuse('max_diameter', `must be above min_diameter (${config.min_diameter}), not ${config.max_diameter}`);
    checkOrder(config, 'min_primary_diameter', 'max_primary_diameter');
    checkOrder(config, 'min_age_gyr', 'max_age_gyr');
    this.ellipticity = within(['shapes', 'ellipticity'], () => new Drawn(config.shapes.ellipticity, { min: 1 }));
    this.longest = config.shapes.elongated_share > 0 ? Math.sqrt(this.ellipticity.highest) : 1;
    const morphometry = MORPHOMETRIES[config.morphometry];
    this.profile = new Profile(craters.config.profile, morphometry, body.scratch);
    const unworn = { type: 'none', depth_ratio: config.depth_ratio } as const;
    this.relief = new ScaledRelief(unworn, this.profile, morphometry, createAges({ type: 'fresh' }));
    this.primaries = new Primaries(config, craters, body);
    this.start = stream(config.seed, 'secondaries');
  }

  finestM(spacingM: number): number {
    return Math.max(this.config.min_diameter, this.fade.cutoffM(spacingM));
  }

  reachM({ values }: FeatureTable, at: number): number {
    const diameterM = values[at + DIAMETER];
    return (this.relief.reachRadii(diameterM) * Math.sqrt(values[at + ELLIPTICITY]) * diameterM) / 2;
  }

  private reachPerDiameter(diameterM: number): number {
    return (this.relief.reachRadii(diameterM) * this.longest * this.body.stretch) / 2;
  }

  near(disc: Disc, spacingM: number): FeatureTable {
    return this.widerThan(this.fade.cutoffM(spacingM), disc);
  }

  widerThan(aboveM: number, disc: Disc): FeatureTable {
    const found = new FeatureTable(STRIDE);
    for (const { primary, band, covered } of this.bandsOver(disc, aboveM)) {
      const search = { disc, aboveM, reachPerDiameter: this.reachPerDiameter(band.highM) };
      band.lattice.cover(covered, (face, i, j) => {
        const key = `${primary.key} ${band.index} ${face} ${i} ${j}`;
        found.collect(this.cells.get(key) ?? this.cells.set(key, this.draw(primary, band, face, i, j)), search);
        checkSearch(found.count, band);
      });
    }
    return found;
  }

  /** Each band that may reach a disc, with where its centres can lie. Too many are refused before any is drawn. */
  private bandsOver(disc: Disc, aboveM: number): { primary: Primary; band: SecondarySizes; covered: Disc }[] {
    const bands = [];
    let fewest = 0;
    for (const primary of this.primaries.near(disc, aboveM, this.reachPerDiameter(Infinity))) {
      const { thrown } = primary;
      for (const band of primary.bandsAbove(aboveM)) {
        const reached = { ...disc, radius: disc.radius + this.reachPerDiameter(band.highM) * band.highM };
        const [nearM, farM] = primary.rangesOver(reached);
        if (thrown.largestBetweenM(nearM, farM) <= band.lowM) continue;
        const around = primary.bearings.discTo(farM);
        const covered = around.radius < reached.radius ? around : reached;
        const areaM2 = Math.min(Math.PI * covered.radius ** 2, 2 * covered.radius * (farM - nearM));
        fewest += thrown.atOnset(Math.max(aboveM, band.lowM), band.highM) * thrown.thinning(farM) * areaM2;
        checkSearch(fewest, band);
        bands.push({ primary, band, covered });
      }
    }
    return bands;
  }

  private draw(primary: Primary, band: SecondarySizes, face: number, i: number, j: number): FeatureTable {
    const { lattice, lowM, highM } = band;
    const { thrown } = primary;
    const most = primary.mostIn(band, face, i, j);
    const hashOfCell = (start: number) =>
      mixWide(mixWide(mix(mix(mixWide(start, primary.id), band.index), face), i), j);
    // Two chains, because one 32-bit hash could not tell millions of secondaries apart.
    const [cell, twin] = [hashOfCell(this.start), hashOfCell(~this.start)];
    const count = poisson(cell, most * thrown.atOnset(lowM, highM) * lattice.largestCellM2);
    if (count === 0) return NONE;
    const table = new FeatureTable(STRIDE, Math.min(count, 8));
    for (let index = 0; index < count; index++) {
      const hash = mix(cell, index);
      const at = table.add();
      const { values } = table;
      lattice.place(face, i + uniform(mix(hash, 0)), j + uniform(mix(hash, 1)), values, at);
      values[at + DIAMETER] = thrown.diameterAt(uniform(mix(hash, 2)), lowM, highM);
      const rangeM = primary.bearings.rangeM(values, at);
      const density = thrown.thinning(rangeM) * primary.rayFactor(rangeM, values, at) * lattice.areaShare(values, at);
      if (uniform(mix(hash, 3)) * most < density && values[at + DIAMETER] < thrown.largestM(rangeM)) {
        values[at + ID] = idFrom(mix(twin, index), hash);
        values[at + AGE] = primary.ageGyr;
        this.elongate(primary, rangeM, mix(hash, 4), values, at);
      } else table.dropLast();
    }
    return table;
  }

  /** e = 1 + (drawn − 1)(r₁ − r) / (r₁ − r₀), along the line to the primary. */
  private elongate(
    { thrown, bearings }: Primary,
    rangeM: number,
    hash: number,
    values: Float64Array,
    at: number,
  ): void {
    values[at + ELLIPTICITY] = 1;
    if (uniform(hash) >= this.config.shapes.elongated_share) return;
    const nearness = (thrown.outerM - rangeM) / (thrown.outerM - thrown.onsetM);
    values[at + ELLIPTICITY] += (this.ellipticity.draw(mix(hash, 0)) - 1) * nearness;
    this.body.setFrame(values[at + X], values[at + Y], this.frame);
    values[at + HEADING] = azimuthFrom(this.body, this.frame, bearings.frame.x, bearings.frame.y);
  }

  expectedCount(window: Window, spacingM: number): number {
    return this.requestedAbove(window, this.fade.cutoffM(spacingM));
  }

  requestedAbove(window: Window, aboveM: number): number {
    return this.primaries.expectedIn(window, aboveM);
  }

  record(secondaries: FeatureTable, at: number): Crater {
    const diameterM = secondaries.values[at + DIAMETER];
    return craterRecord(secondaries, at, this.relief.measure(diameterM, 1), false, this.profile.isComplex(diameterM));
  }
}

function checkSearch(count: number, { lowM }: SecondarySizes): void {
  if (count <= MAX_SEARCHED) return;
  const many = `more than ${formatNumber(MAX_SEARCHED)} secondaries of about ${formatNumber(lowM)} m and up reach one tile`;
  throw new InputError(`${many}; raise their min_diameter, or lower onset_count`);
}
