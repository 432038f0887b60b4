import { Cache } from '../../core/cache.ts';
import { mix } from '../../core/math/hash.ts';
import type { Disc } from '../bodies/body.ts';
import {
  bandsOf,
  checkSearch,
  hashOfCell,
  type Scattering,
  type Searchable,
  type SizeLattice,
  type Square,
  scatter,
} from './population.ts';
import { isWithinSides } from './sides.ts';
import type { SizeBand } from './sizes.ts';
import { FeatureTable, MAP, type Search } from './table.ts';

/** Part of the surface: a disc of map positions, and the surface coordinates of its middle. */
export interface Area {
  readonly disc: Disc;
  readonly x: number;
  readonly y: number;
}

export interface UnevenOptions extends Scattering {
  /** No less than the density of a band anywhere in an area, as a share of what `sizes` gives. Unset, it is 1. */
  readonly bound?: (area: Area, band: SizeBand) => number;
  /**
   * Thins, locates and completes candidates of one band, which were drawn at one bound and lie about `apartM` apart.
   * What it does with each must not depend on the others.
   */
  refine(candidates: FeatureTable, bound: number, apartM: number): FeatureTable;
  /** How far `refine` may move a feature of this diameter, in map metres. If it moves none, it must widen none. */
  strayM(diameterM: number): number;
}

const placed = new Float64Array(10);

/** A square of a band's lattice, `level` times quartered. */
class Cell implements Area, Square {
  readonly side: number;
  /** As `UnevenOptions.bound` gives it, and the candidates to be expected at that. */
  readonly bound: number;
  readonly mean: number;
  /** Once drawn, its features: all those wider than `floorM`. */
  features: FeatureTable | undefined = undefined;
  floorM = Infinity;
  private area: Area | undefined = undefined;

  constructor(
    readonly band: SizeLattice,
    readonly level: number,
    readonly face: number,
    readonly i: number,
    readonly j: number,
    boundOf: UnevenOptions['bound'],
  ) {
    this.side = 2 ** -level;
    this.bound = Math.min(1, boundOf?.(this, band.sizes) ?? 1);
    this.mean = this.bound * band.sizes.perM2 * band.lattice.largestCellM2 * this.side * this.side;
  }

  get disc(): Disc {
    return this.measured().disc;
  }

  get x(): number {
    return this.measured().x;
  }

  get y(): number {
    return this.measured().y;
  }

  /** A cell's edges are straight, so no point is farther from its middle than a corner is. */
  private measured(): Area {
    if (this.area) return this.area;
    const { face, i, j, side } = this;
    const { lattice } = this.band;
    lattice.place(face, (i + 0.5) * side, (j + 0.5) * side, placed, 0);
    let squared = 0;
    for (let corner = 0; corner < 4; corner++) {
      lattice.placeOnMap(face, (i + (corner & 1)) * side, (j + (corner >> 1)) * side, placed, 5);
      squared = Math.max(
        squared,
        (placed[7] - placed[2]) ** 2 + (placed[8] - placed[3]) ** 2 + (placed[9] - placed[4]) ** 2,
      );
    }
    const disc = { x: placed[MAP], y: placed[MAP + 1], z: placed[MAP + 2], radius: Math.sqrt(squared) * (1 + 1e-6) };
    this.area = { disc, x: placed[0], y: placed[1] };
    return this.area;
  }
}

/** The largest cells are this many times as wide as those of the densest ground. */
const COARSENING = 64;
const MOST_PER_CELL = 48;
/** A search this many times as wide as a cell has all the cell's quarters drawn together, if they hold few enough. */
const WIDE_SEARCH = 6;
const MOST_TOGETHER = 4096;
const NONE = new FeatureTable(1, 0);

/**
 * Features scattered as a Poisson process whose density varies widely. A cell is quartered until few are expected at
 * its own bound, so empty ground costs next to nothing; its candidates are then thinned (Lewis and Shedler 1979).
 */
export class UnevenPopulation implements Searchable {
  private readonly bands: SizeLattice[];
  private readonly cells = new Cache<number, Cell>(({ features }) => features?.values.byteLength ?? 0);
  /** These serve every cell, since most candidates are dropped and arrays are slow to make. */
  private readonly candidates: FeatureTable;
  private readonly kept: FeatureTable;
  /** One of the cells that the candidates came from. */
  private drawn: Cell | undefined;

  constructor(private readonly options: UnevenOptions) {
    this.candidates = new FeatureTable(options.stride);
    this.kept = new FeatureTable(options.stride);
    this.bands = bandsOf(options, options.bound ? COARSENING : 1);
  }

  /** Bands that start at `belowM` or above are passed over. */
  search(search: Search, found: FeatureTable, belowM = Infinity): void {
    const { disc, aboveM, reachPerDiameter } = search;
    for (const band of this.bands) {
      const { lowM, highM, perM2 } = band.sizes;
      if (highM <= aboveM) return;
      if (lowM >= belowM) continue;
      const strayM = this.options.strayM(highM);
      const radius = disc.radius + reachPerDiameter * highM + strayM;
      const expected = Math.PI * Math.min(radius, 2 * this.options.body.meanRadiusM) ** 2 * perM2;
      checkSearch(this.options.bound ? expected / COARSENING ** 2 : expected, band);
      const before = found.count;
      const floorM = strayM > 0 || aboveM <= lowM ? 0 : aboveM;
      const visit = (level: number, face: number, i: number, j: number) => {
        const cell = this.cellAt(band, level, face, i, j);
        if (!reaches(cell.disc, disc, radius)) return;
        if (cell.mean <= (disc.radius > WIDE_SEARCH * cell.disc.radius ? MOST_TOGETHER : MOST_PER_CELL))
          found.collect(this.featuresOf(cell, floorM), search);
        else for (let part = 0; part < 4; part++) visit(level + 1, face, 2 * i + (part & 1), 2 * j + (part >> 1));
        checkSearch(found.count - before, band);
      };
      if (disc.isOnce && !this.options.bound) this.searchAfresh(band, search, radius, floorM, found);
      else band.lattice.cover({ x: disc.x, y: disc.y, z: disc.z, radius }, (face, i, j) => visit(0, face, i, j));
    }
  }

  /** Where the density is even, cells are small, and remembering them costs more than drawing them. */
  private searchAfresh(band: SizeLattice, search: Search, radius: number, floorM: number, found: FeatureTable): void {
    const { kept, candidates } = this;
    const { x, y, z } = search.disc;
    const leastShare = band.sizes.shareBelow(floorM);
    const flush = () => {
      this.refineCandidates();
      found.collect(kept, search);
      kept.end = 0;
    };
    kept.end = candidates.end = 0;
    band.lattice.cover({ x, y, z, radius }, (face, i, j) => {
      const cell = new Cell(band, 0, face, i, j, undefined);
      if (reaches(cell.disc, search.disc, radius)) this.draw(cell, leastShare);
      if (candidates.count > MOST_TOGETHER / 8) flush();
    });
    flush();
  }

  private cellAt(band: SizeLattice, level: number, face: number, i: number, j: number): Cell {
    const key = keyOf(band, level, face, i, j);
    const known = this.cells.get(key);
    const isSame =
      known?.band === band && known.level === level && known.face === face && known.i === i && known.j === j;
    return isSame ? known : this.cells.set(key, new Cell(band, level, face, i, j, this.options.bound));
  }

  /** Most of a band can be too small for a spacing, so those are drawn only when a finer one asks. */
  private featuresOf(cell: Cell, floorM: number): FeatureTable {
    if (cell.features && cell.floorM <= floorM) return cell.features;
    const { band, level, face, i, j } = cell;
    const { kept } = this;
    cell.floorM = cell.features ? 0 : floorM;
    cell.features = undefined;
    kept.end = this.candidates.end = 0;
    this.draw(cell, band.sizes.shareBelow(cell.floorM));
    this.refineCandidates();
    cell.features = kept.count > 0 ? kept.compact() : NONE;
    // Again, so that the cache counts its features.
    this.cells.set(keyOf(band, level, face, i, j), cell);
    return cell.features;
  }

  private draw(cell: Cell, leastShare: number): void {
    const { band, level, face, i, j, mean } = cell;
    const { options } = this;
    if (mean > MOST_PER_CELL) {
      for (let part = 0; part < 4; part++)
        this.draw(new Cell(band, level + 1, face, 2 * i + (part & 1), 2 * j + (part >> 1), options.bound), leastShare);
      return;
    }
    if (cell.bound !== this.drawn?.bound) this.refineCandidates();
    this.drawn = cell;
    scatter(band, mix(options.seed, level), cell, mean, this.candidates, leastShare);
  }

  private refineCandidates(): void {
    const { candidates, drawn } = this;
    if (!drawn || candidates.end === 0) return;
    this.kept.append(this.options.refine(candidates, drawn.bound, 1 / Math.sqrt(drawn.bound * drawn.band.sizes.perM2)));
    candidates.end = 0;
  }
}

/** Whether a cell's disc comes within a radius of a search's centre, and within its sides. */
function reaches(own: Disc, { x, y, z, sides }: Disc, radius: number): boolean {
  if ((own.x - x) ** 2 + (own.y - y) ** 2 + (own.z - z) ** 2 > (own.radius + radius) ** 2) return false;
  return !sides || isWithinSides(sides, own.x, own.y, own.z, own.radius + radius);
}

/** Small integers make the fastest keys. Cells may share one, so an entry is checked. */
const keyOf = (band: SizeLattice, level: number, face: number, i: number, j: number): number =>
  hashOfCell(level, band, face, i, j) >> 2;
