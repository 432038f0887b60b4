import type { Body, Lattice } from '../../bodies/body.ts';
import type { Searchable } from './population.ts';
import { DIAMETER, FeatureTable, MAP, type Search } from './table.ts';

/** A cell's side, in its band's largest diameters. */
const CELL_DIAMETERS = 64;

class Band {
  readonly cells = new Map<string, FeatureTable>();
  readonly lattice: Lattice;

  constructor(
    readonly highM: number,
    body: Body,
  ) {
    this.lattice = body.lattice(CELL_DIAMETERS * highM);
  }
}

/** Features that were given rather than drawn, indexed by size and place. */
export class Catalogue implements Searchable {
  readonly smallestM: number;
  private readonly bands: Band[];

  constructor(
    readonly all: FeatureTable,
    body: Body,
  ) {
    const bands = new Map<number, Band>();
    const located = new Float64Array(3);
    const { values } = all;
    let smallestM = Number.POSITIVE_INFINITY;
    for (let at = 0; at < all.end; at += all.stride) {
      smallestM = Math.min(smallestM, values[at + DIAMETER]);
      const highM = 2 ** Math.ceil(Math.log2(values[at + DIAMETER]));
      const band = bands.get(highM) ?? new Band(highM, body);
      bands.set(highM, band);
      band.lattice.locate(values[at + MAP], values[at + MAP + 1], values[at + MAP + 2], located);
      const [face, i, j] = located.map((place, axis) =>
        axis ? Math.min(Math.floor(place), band.lattice.cellsAcross - 1) : place,
      );
      const cell = band.cells.get(keyOf(face, i, j)) ?? new FeatureTable(all.stride, 1);
      band.cells.set(keyOf(face, i, j), cell);
      cell.copy(all, at);
    }
    this.smallestM = smallestM;
    this.bands = [...bands.values()];
  }

  search(search: Search, found: FeatureTable): void {
    const { disc, aboveM, reachPerDiameter } = search;
    for (const { highM, cells, lattice } of this.bands) {
      if (highM <= aboveM) continue;
      const radius = disc.radius + reachPerDiameter * highM;
      // Whichever are fewer: the cells that hold anything, or those under the disc.
      if (cells.size <= (2 + (2 * radius) / (CELL_DIAMETERS * highM)) ** 2) {
        for (const cell of cells.values()) found.collect(cell, search);
        continue;
      }
      lattice.cover({ ...disc, radius }, (face, i, j) => {
        const cell = cells.get(keyOf(face, i, j));
        if (cell) found.collect(cell, search);
      });
    }
  }
}

const keyOf = (face: number, i: number, j: number): string => `${face} ${i} ${j}`;
