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
  scatter,
} from './population.ts';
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
  /** Thins, locates and completes one cell's candidates, which were drawn at its bound and lie about `apartM` apart. */
  refine(candidates: FeatureTable, bound: number, apartM: number): FeatureTable;
  /** How far `refine` may move a feature of this diameter, in map metres. */
  strayM(diameterM: number): number;
}

/** A square of a band's lattice, `level` times quartered. */
interface Cell {
  readonly band: SizeLattice;
  readonly level: number;
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly disc: Disc;
  /** Unset if the cell is quartered again. */
  readonly features: FeatureTable | undefined;
}

/** The largest cells are this many times as wide as those of the densest ground. */
const COARSENING = 64;
const MOST_PER_CELL = 48;
const NONE = new FeatureTable(1, 0);

/**
 * Features scattered as a Poisson process whose density varies widely. A cell is quartered until few are expected at
 * its own bound, so empty ground costs next to nothing; its candidates are then thinned (Lewis and Shedler 1979).
 */
export class UnevenPopulation implements Searchable {
  private readonly bands: SizeLattice[];
  private readonly cells = new Cache<number, Cell>(({ features }) => features?.values.byteLength ?? 0);
  /** One table serves every cell, since most candidates are dropped and arrays are slow to make. */
  private readonly candidates: FeatureTable;
  private readonly placed = new Float64Array(10);

  constructor(private readonly options: UnevenOptions) {
    this.candidates = new FeatureTable(options.stride);
    this.bands = bandsOf(options, options.bound ? COARSENING : 1);
  }

  /** Bands that start at `belowM` or above are passed over. */
  search(search: Search, found: FeatureTable, belowM = Infinity): void {
    const { disc, aboveM, reachPerDiameter } = search;
    for (const band of this.bands) {
      const { lowM, highM, perM2 } = band.sizes;
      if (highM <= aboveM) return;
      if (lowM >= belowM) continue;
      const radius = disc.radius + reachPerDiameter * highM + this.options.strayM(highM);
      const expected = Math.PI * Math.min(radius, 2 * this.options.body.meanRadiusM) ** 2 * perM2;
      checkSearch(this.options.bound ? expected / COARSENING ** 2 : expected, band);
      const before = found.count;
      const visit = (level: number, face: number, i: number, j: number) => {
        const { disc: own, features } = this.cellAt(band, level, face, i, j);
        if ((own.x - disc.x) ** 2 + (own.y - disc.y) ** 2 + (own.z - disc.z) ** 2 > (own.radius + radius) ** 2) return;
        if (features) found.collect(features, search);
        else for (let part = 0; part < 4; part++) visit(level + 1, face, 2 * i + (part & 1), 2 * j + (part >> 1));
        checkSearch(found.count - before, band);
      };
      band.lattice.cover({ x: disc.x, y: disc.y, z: disc.z, radius }, (face, i, j) => visit(0, face, i, j));
    }
  }

  private cellAt(band: SizeLattice, level: number, face: number, i: number, j: number): Cell {
    // Small integers make the fastest keys. Cells may share one, so the entry is checked.
    const key = hashOfCell(level, band, face, i, j) >> 2;
    const known = this.cells.get(key);
    const isSame =
      known?.band === band && known.level === level && known.face === face && known.i === i && known.j === j;
    return isSame ? known : this.cells.set(key, this.createCell(band, level, face, i, j));
  }

  private createCell(band: SizeLattice, level: number, face: number, i: number, j: number): Cell {
    const { options } = this;
    const side = 2 ** -level;
    const area = this.areaOf(band, face, i, j, side);
    const bound = Math.min(1, options.bound?.(area, band.sizes) ?? 1);
    const perM2 = bound * band.sizes.perM2;
    const mean = perM2 * band.lattice.largestCellM2 * side * side;
    if (mean > MOST_PER_CELL) return { band, level, face, i, j, disc: area.disc, features: undefined };
    const { candidates } = this;
    scatter(band, { seed: mix(options.seed, level), face, i, j, side }, mean, candidates);
    const kept = candidates.count > 0 ? options.refine(candidates, bound, 1 / Math.sqrt(perM2)) : candidates;
    const features = kept.count > 0 ? kept.compact() : NONE;
    return { band, level, face, i, j, disc: area.disc, features };
  }

  /** A cell's edges are straight, so no point is farther from its middle than a corner is. */
  private areaOf({ lattice }: SizeLattice, face: number, i: number, j: number, side: number): Area {
    const { placed } = this;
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
    return { disc, x: placed[0], y: placed[1] };
  }
}
