import { formatNumber, InputError } from '../../core/input/errors.ts';
import { idFrom, mix, mixWide, poisson, stream, uniform } from '../../core/math/hash.ts';
import type { Body, Lattice } from '../bodies/body.ts';
import { CellCache } from '../cell-cache.ts';
import { SizeBand, type SizeDistribution } from './sizes.ts';
import { DIAMETER, FeatureTable, ID, type Search } from './table.ts';

export interface Scattering {
  body: Body;
  /** A hash, as `stream` gives. */
  seed: number;
  sizes: SizeDistribution;
  minDiameterM: number;
  maxDiameterM: number;
  stride: number;
}

export interface PopulationOptions extends Scattering {
  /** Fills a new row's own columns, drawing on its id. The feature exists only if this returns true. */
  complete(table: FeatureTable, at: number): boolean;
}

/** Something that can be searched for features. */
export interface Searchable {
  search(search: Search, found: FeatureTable): void;
}

/** One octave of sizes, and the cells that its features are drawn in. */
export interface SizeLattice {
  readonly octave: number;
  readonly sizes: SizeBand;
  readonly lattice: Lattice;
}

/** A cell is sized for between a quarter of this many features and all of them. */
const MOST_PER_CELL = 16;
const LARGEST_CELL_M = 2 ** 24;
/** For one search, such as one tile's. */
const MAX_SEARCHED = 5e6;

/**
 * Features scattered as a Poisson process. Each is drawn from a hash of the seed, its band of sizes, its cell and its
 * place in that cell, so cost follows what is in view and resolved, and no feature depends on any other.
 */
export class Population implements Searchable {
  private readonly bands: SizeLattice[];
  private readonly cells: CellCache<FeatureTable>[];
  /** For each band, the last cell seen at each place of a 16 × 16 square: searches come in crowds, and a cache is slower. */
  private readonly atHand: ({ face: number; i: number; j: number; features: FeatureTable } | undefined)[];
  private spare: FeatureTable | undefined;

  /** With `thin`, each cell's features pass through it once, before they are remembered. */
  constructor(
    private readonly options: PopulationOptions,
    thin: (cell: FeatureTable) => FeatureTable = (cell) => cell,
  ) {
    this.bands = bandsOf(options);
    this.atHand = new Array(this.bands.length << 8).fill(undefined);
    const weigh = (cell: FeatureTable) => cell.values.byteLength;
    this.cells = this.bands.map((band) => new CellCache(weigh, (face, i, j) => thin(this.draw(band, face, i, j))));
  }

  /** The expected number wider than a diameter, per square metre. */
  perM2(aboveM: number): number {
    const { sizes, minDiameterM, maxDiameterM } = this.options;
    return aboveM >= maxDiameterM
      ? 0
      : sizes.cumulative(Math.max(aboveM, minDiameterM)) - sizes.cumulative(maxDiameterM);
  }

  search(search: Search, found: FeatureTable): void {
    const { disc, aboveM, reachPerDiameter } = search;
    for (let index = 0; index < this.bands.length && this.bands[index].sizes.highM > aboveM; index++) {
      const { sizes, lattice } = this.bands[index];
      const radius = disc.radius + reachPerDiameter * sizes.highM;
      const expected = Math.PI * Math.min(radius, 2 * this.options.body.meanRadiusM) ** 2 * sizes.perM2;
      checkSearch(expected, this.bands[index]);
      lattice.cover({ x: disc.x, y: disc.y, z: disc.z, radius }, (face, i, j) =>
        found.collect(this.cellAt(index, face, i, j), search),
      );
    }
  }

  private cellAt(band: number, face: number, i: number, j: number): FeatureTable {
    const slot = (band << 8) | ((j & 15) << 4) | (i & 15);
    const known = this.atHand[slot];
    if (known?.i === i && known.j === j && known.face === face) return known.features;
    const features = this.cells[band].get(face, i, j);
    this.atHand[slot] = { face, i, j, features };
    return features;
  }

  private draw(band: SizeLattice, face: number, i: number, j: number): FeatureTable {
    const { options } = this;
    const mean = band.sizes.perM2 * band.lattice.largestCellM2;
    // Completing a feature may search this population again.
    const table = this.spare ?? new FeatureTable(options.stride);
    this.spare = undefined;
    table.end = 0;
    scatter(band, options.seed, { face, i, j, side: 1 }, mean, table);
    table.retain((at) => {
      table.locate(at, options.body);
      return options.complete(table, at);
    });
    this.spare = table;
    return table.compact();
  }
}

/** A band for each octave of sizes, the largest first. `coarsening` widens their cells. */
export function bandsOf({ body, sizes, minDiameterM, maxDiameterM }: Scattering, coarsening = 1): SizeLattice[] {
  const bands: SizeLattice[] = [];
  for (let octave = Math.floor(Math.log2(minDiameterM)); 2 ** octave < maxDiameterM; octave++) {
    const band = new SizeBand(sizes, Math.max(2 ** octave, minDiameterM), Math.min(2 ** (octave + 1), maxDiameterM));
    const sideM = Math.min(LARGEST_CELL_M, coarsening * 2 ** Math.floor(Math.log2(MOST_PER_CELL / band.perM2) / 2));
    if (band.perM2 > 0) bands.unshift({ octave, sizes: band, lattice: body.lattice(sideM) });
  }
  return bands;
}

export function checkSearch(count: number, { sizes }: SizeLattice): void {
  if (count <= MAX_SEARCHED) return;
  const features = `${formatNumber(MAX_SEARCHED)} features of about ${formatNumber(sizes.lowM)} m`;
  throw new InputError(`more than ${features} reach one tile; lower their density`);
}

export const hashOfCell = (start: number, { octave }: SizeLattice, face: number, i: number, j: number): number =>
  mixWide(mixWide(mix(mix(start, octave), face), i), j);

/** Square (i, j) of a face, whose side is given in cells of a band's lattice. */
export interface Square {
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly side: number;
}

/** Adds a square's features to a table, but for the narrowest `leastShare` of the band. X and Y are left to `locate`. */
export function scatter(
  band: SizeLattice,
  seed: number,
  { face, i, j, side }: Square,
  mean: number,
  table: FeatureTable,
  leastShare = 0,
): void {
  const { sizes, lattice } = band;
  // Two chains, because one 32-bit hash could not tell millions of features apart.
  const cell = hashOfCell(seed, band, face, i, j);
  const twin = hashOfCell(~seed, band, face, i, j);
  const count = poisson(cell, mean);
  for (let index = 0; index < count; index++) {
    const hash = mix(cell, index);
    const share = uniform(mix(hash, 2));
    if (share < leastShare) continue;
    const at = table.add();
    const { values } = table;
    lattice.placeOnMap(face, (i + uniform(mix(hash, 0))) * side, (j + uniform(mix(hash, 1))) * side, values, at);
    // Drawn for the largest cell and thinned to this one's true area, density is even over any body.
    if (uniform(mix(hash, 3)) >= lattice.areaShare(values, at)) {
      table.dropLast();
      continue;
    }
    values[at + DIAMETER] = sizes.diameterAt(share);
    values[at + ID] = idFrom(mix(twin, index), hash);
  }
}

/** A draw in (0, 1) for one attribute of a feature. Make one for each attribute: they are independent. */
export function attribute(seed: number, name: string): (id: number) => number {
  const start = stream(seed, name);
  return (id) => uniform(mixWide(start, id));
}
