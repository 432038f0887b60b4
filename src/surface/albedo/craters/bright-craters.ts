import { formatNumber, refuse } from '../../../core/input/errors.ts';
import type { CraterField } from '../../../layers/craters/field.ts';
import type { Body, Disc, Lattice } from '../../../terrain/bodies/body.ts';
import { CellCache } from '../../../terrain/cell-cache.ts';
import { DIAMETER, FeatureTable, MAP } from '../../../terrain/features/table.ts';
import { MAX_COORDINATE } from '../../../terrain/region.ts';
import { discAroundCell, isInCell } from '../cells.ts';

/** A crater that still shows. */
export interface BrightCrater {
  readonly x: number;
  readonly y: number;
  readonly diameterM: number;
  readonly id: number;
  readonly ageMyr: number;
  /** The share of its retention time that is left. */
  readonly life: number;
}

/** Which craters leave marks, and how far from their centres. */
export interface Marking {
  /** A bound for all craters between two diameters; 0 if none of them is marked. */
  mostReachM(lowM: number, highM: number): number;
  /** 0 for a crater with no marks. */
  reachM(craters: FeatureTable, at: number): number;
}

interface Cell {
  readonly craters: FeatureTable;
  readonly reachesM: Float64Array;
}

interface MarkedSizes {
  readonly highM: number;
  readonly reachM: number;
  readonly lattice: Lattice;
  readonly cells: CellCache<Cell>;
}

/** A cell's side is at least this many of its band's largest diameters. */
const CELL_DIAMETERS = 32;

/** The marked craters of one layer. They are few but reach far, so each cell is sifted for them once and remembered. */
export class BrightCraters {
  readonly smallestM: number;
  private readonly bands: MarkedSizes[] = [];

  constructor(
    private readonly field: CraterField,
    private readonly marking: Marking,
    private readonly body: Body,
  ) {
    const [smallestM, largestM] = field.diametersM;
    this.smallestM = smallestM;
    for (let lowM = 2 ** Math.ceil(Math.log2(smallestM) - 1); lowM < largestM; lowM *= 2) {
      const [aboveM, highM] = [lowM, 2 * lowM];
      const reachM = marking.mostReachM(lowM, Math.min(highM, largestM));
      if (reachM === 0) continue;
      if (!(reachM <= MAX_COORDINATE))
        refuse(
          [],
          `rays, ejecta or zones could reach beyond ${formatNumber(MAX_COORDINATE)} m; lower their coefficients or exponents`,
        );
      const lattice = body.lattice(Math.max(CELL_DIAMETERS * highM, reachM / 4));
      const cells = new CellCache<Cell>(
        ({ craters }) => craters.values.byteLength,
        (face, i, j) => this.sift(aboveM, lattice, face, i, j),
      );
      this.bands.unshift({ highM, reachM, lattice, cells });
    }
  }

  private sift(aboveM: number, lattice: Lattice, face: number, i: number, j: number): Cell {
    const all = this.field.widerThan(aboveM, discAroundCell(lattice, face, i, j));
    const rows: number[] = [];
    const reachesM: number[] = [];
    for (let at = 0; at < all.end; at += all.stride) {
      if (all.values[at + DIAMETER] > 2 * aboveM || !isInCell(lattice, all.values, at + MAP, face, i, j)) continue;
      const reachM = this.marking.reachM(all, at);
      if (reachM === 0) continue;
      rows.push(at);
      reachesM.push(reachM);
    }
    const craters = new FeatureTable(all.stride, rows.length);
    for (const at of rows) craters.copy(all, at);
    return { craters, reachesM: Float64Array.from(reachesM) };
  }

  /** Visits the craters wider than a diameter whose marks reach a disc. */
  forEachNear(disc: Disc, aboveM: number, visit: (craters: FeatureTable, at: number) => void): void {
    const { stretch } = this.body;
    for (const { highM, reachM, lattice, cells } of this.bands) {
      if (highM <= aboveM) return;
      lattice.cover({ ...disc, radius: disc.radius + reachM * stretch }, (face, i, j) => {
        const { craters, reachesM } = cells.get(face, i, j);
        for (let row = 0, at = 0; at < craters.end; row++, at += craters.stride) {
          if (craters.values[at + DIAMETER] > aboveM && craters.isNear(at, disc, reachesM[row] * stretch))
            visit(craters, at);
        }
      });
    }
  }
}
