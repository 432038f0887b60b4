import type { Window } from '../../core/geometry/grid.ts';
import { power } from '../../core/math/power.ts';
import type { Body, Disc, Lattice } from '../../terrain/bodies/body.ts';
import { DIAMETER, type FeatureTable, ID, MAP, X, Y } from '../../terrain/features/table.ts';
import { AGE } from '../craters/columns.ts';
import type { RayLayout } from '../shared/rays.ts';
import { Bearings } from './bearings.ts';
import { Chains } from './chains.ts';
import type { SecondaryConfig } from './schema.ts';
import { Throw } from './throw.ts';

/** Secondaries from one diameter up to another, and the cells that they are drawn in. */
export interface SecondarySizes {
  readonly index: number;
  readonly lowM: number;
  readonly highM: number;
  readonly lattice: Lattice;
}

/** Sizes fall so steeply that a whole octave would be nearly all below any cutoff within it. */
const BANDS_PER_OCTAVE = 2;
/** Cells that would hold fewer or more than these, where the density is middling, are tripled or cut in three. */
const FEWEST_PER_CELL = 2;
const MOST_PER_CELL = 100;
/** A middling density is taken as no less than this share of the onset's. */
const LEAST_MIDDLING = 1 / 30;
const SMALLEST_CELL_M = 1e-6;

const CORNERS = [0, 1, 2, 3].map((corner) => [corner & 1, corner >> 1]);
const placed = new Float64Array(10);
const nearest = new Float64Array(2);

/** A crater that throws secondaries. */
export class Primary {
  readonly id: number;
  readonly ageGyr: number;
  readonly thrown: Throw;
  readonly bearings: Bearings;
  readonly largestM: number;
  private readonly bands = new Map<number, SecondarySizes>();
  private gathering: Chains | null | undefined;

  constructor(
    private readonly config: SecondaryConfig,
    private readonly body: Body,
    private readonly layout: RayLayout | undefined,
    /** Unique to this crater. Its id may not be, since users can repeat one. */
    readonly key: number,
    { values }: FeatureTable,
    at: number,
  ) {
    this.id = values[at + ID];
    this.ageGyr = values[at + AGE];
    this.thrown = new Throw(config, values[at + DIAMETER]);
    this.bearings = new Bearings(body, values, at);
    this.largestM = this.thrown.largestBetweenM();
  }

  private get chains(): Chains | null {
    if (this.gathering === undefined) {
      const rays = this.layout?.raysOf(this.id) ?? [];
      this.gathering = rays.length > 0 ? new Chains(this.config.rays, rays, this.thrown) : null;
    }
    return this.gathering;
  }

  /** Those that hold any secondary wider than a diameter, the largest first. */
  *bandsAbove(aboveM: number): Generator<SecondarySizes> {
    const leastM = Math.max(aboveM, this.config.min_diameter);
    if (this.largestM <= leastM) return;
    const top = Math.ceil(BANDS_PER_OCTAVE * Math.log2(this.largestM)) - 1;
    for (let index = top; power(2, (index + 1) / BANDS_PER_OCTAVE) > leastM; index--) {
      const band = this.bands.get(index) ?? this.band(index);
      this.bands.set(index, band);
      yield band;
    }
  }

  private band(index: number): SecondarySizes {
    const { config, thrown } = this;
    const lowM = Math.max(power(2, index / BANDS_PER_OCTAVE), config.min_diameter);
    const highM = Math.min(power(2, (index + 1) / BANDS_PER_OCTAVE), this.largestM);
    const perM2 = thrown.atOnset(lowM, highM) * Math.max(LEAST_MIDDLING, Math.sqrt(thrown.thinning(thrown.outerM)));
    let sideM = Math.max(SMALLEST_CELL_M, Math.min(config.cell_size_factor * highM, 3 * thrown.outerM));
    while (perM2 * sideM * sideM < FEWEST_PER_CELL && sideM < thrown.outerM) sideM *= 3;
    while (perM2 * sideM * sideM > MOST_PER_CELL && sideM > SMALLEST_CELL_M) sideM /= 3;
    return { index, lowM, highM, lattice: this.body.lattice(sideM) };
  }

  /** What rays multiply the density by at a place. */
  rayFactor(rangeM: number, place: Float64Array, at: number): number {
    const { thrown } = this;
    if (rangeM < thrown.onsetM || rangeM >= thrown.outerM) return 0;
    return this.chains?.factorAt(rangeM, this.bearings.azimuth(place, at)) ?? 1;
  }

  /** The ranges within which a disc and this primary's secondaries overlap; the first is not the less if they do not. */
  rangesOver({ x, y, z, radius }: Disc): [nearM: number, farM: number] {
    const { bearings, thrown } = this;
    const chord = bearings.chordTo(x, y, z);
    const nearM = bearings.rangeOf(Math.max(0, chord - radius));
    return [Math.max(thrown.onsetM, nearM), Math.min(thrown.outerM, bearings.rangeOf(chord + radius))];
  }

  /** The most that thinning and rays together come to in a cell; 0 if none of the band can lie there. */
  mostIn({ lattice, lowM }: SecondarySizes, face: number, i: number, j: number): number {
    const { bearings, thrown } = this;
    lattice.place(face, i + 0.5, j + 0.5, placed, 0);
    const [x, y, z] = [placed[MAP], placed[MAP + 1], placed[MAP + 2]];
    const azimuth = this.layout ? bearings.azimuth(placed, 0) : 0;
    let [radius, turn] = [0, 0];
    for (const [across, up] of CORNERS) {
      lattice.place(face, i + across, j + up, placed, 5);
      radius = Math.max(radius, Math.hypot(placed[5 + MAP] - x, placed[6 + MAP] - y, placed[7 + MAP] - z));
      if (this.layout) turn = Math.max(turn, Math.acos(Math.cos(bearings.azimuth(placed, 5) - azimuth)));
    }
    const [nearM, farM] = this.rangesOver({ x, y, z, radius });
    if (thrown.largestBetweenM(nearM, farM) <= lowM) return 0;
    // A cell that spans a wide angle may hold the primary or its antipode, and so every azimuth.
    const slack = turn > 1 ? Math.PI : 1.1 * turn;
    return thrown.thinning(nearM) * (this.chains?.mostWithin(nearM, farM, azimuth, slack) ?? 1);
  }

  /** Its secondaries wider than a diameter that are centred in a window, from about `probes` squared places. */
  expectedIn(window: Window, aboveM: number, probes: number): number {
    const { body, bearings, thrown } = this;
    const disc = body.discAround(window);
    const [nearM, farM] = this.rangesOver(disc);
    if (nearM >= farM) return 0;
    const perM2 = (rangeM: number) => thrown.perM2(rangeM, aboveM) * this.rayFactor(rangeM, placed, 0);
    let sum = 0;
    if (disc.radius < thrown.onsetM) {
      const [width, height] = [(window.maxX - window.minX) / probes, (window.maxY - window.minY) / probes];
      for (let row = 0, minY = window.minY; row < probes; row++, minY += height) {
        const cellM2 = body.areaM2({ ...window, minY, maxY: minY + height }) / probes;
        for (let column = 0; column < probes; column++) {
          body.place(window.minX + (column + 0.5) * width, minY + height / 2, placed, 0);
          sum += cellM2 * perM2(bearings.rangeM(placed, 0));
        }
      }
      return sum;
    }
    // A spiral of probes, so that no two share a range or an azimuth.
    const count = 2 * probes * probes;
    for (let probe = 0; probe < count; probe++) {
      const rangeM = nearM * power(farM / nearM, (probe + 0.5) / count);
      const azimuth = probe * Math.PI * (3 - Math.sqrt(5));
      body.move(bearings.frame, rangeM * Math.cos(azimuth), rangeM * Math.sin(azimuth), nearest);
      body.place(nearest[0], nearest[1], placed, 0);
      body.nearestIn(window, placed[X], placed[Y], nearest);
      if (body.distanceM(placed[X], placed[Y], nearest[0], nearest[1]) < 1e-6 * rangeM)
        sum += perM2(rangeM) * bearings.circumferenceM(rangeM) * rangeM;
    }
    return (sum * Math.log(farM / nearM)) / count;
  }
}
